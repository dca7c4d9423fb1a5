"""Hangman with five lives. A letter that was tried before, or is no letter, costs none."""

import random

word = random.choice(["lantern", "pebble", "orchid", "walnut"])
tried: set[str] = set()
lives = 5
while lives > 0 and not set(word) <= tried:
    print(" ".join(letter if letter in tried else "_" for letter in word))
    print(f"Lives: {lives}")
    guess = input("Letter: ")
    if len(guess) != 1 or not guess.isalpha():
        print("Invalid: type one letter.")
    elif guess in tried:
        print("You tried that before.")
    else:
        tried.add(guess)
        if guess not in word:
            lives -= 1
print("You win!" if lives else "You lose.")
print(f"The word was {word}.")
