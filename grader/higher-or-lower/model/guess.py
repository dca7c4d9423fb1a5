"""The player names a highest number, and then finds secrets between 1 and that number."""

import random


def whole_number(prompt: str) -> int:
    while True:
        text = input(prompt)
        if text.isdigit() and int(text) >= 1:
            return int(text)
        print("Invalid number.")


highest = whole_number("Highest number: ")
again = "y"
while again == "y":
    secret = random.randint(1, highest)
    tries = 1
    guess = whole_number("Guess: ")
    while guess != secret:
        print("Too low." if guess < secret else "Too high.")
        tries += 1
        guess = whole_number("Guess: ")
    print(f"You got it. Tries: {tries}")
    again = input("Play again? (y/n) ")
