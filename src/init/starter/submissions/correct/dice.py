"""Greets the player and rolls two dice."""

import random

name = input("What is your name? ")
print(f"Hello, {name}!")
first, second = random.randint(1, 6), random.randint(1, 6)
print(f"You rolled {first} and {second}, which makes {first + second}.")
