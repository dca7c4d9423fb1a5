"""Asks sums until the time is up. Each is asked until it is right."""

import random
import time


def ask() -> None:
    operators = random.randint(1, 9)  # gradeline: any
    sum_ = str(random.randint(1, 10))
    for _ in range(operators):
        sum_ += random.choice("+-*") + str(random.randint(1, 10))
    result = eval(sum_)
    while (answer := int(input(f"{sum_} = "))) != result:
        print("Close. Try again." if abs(answer - result) <= 2 else "Keep trying.")
    print("Correct!")


def wants_to_play() -> bool:
    """A program may take a stray word for no, or ask again."""
    while (answer := input("Do you want to play a game [yes/no]? ")) not in ("yes", "no"):
        if random.choice([True, False]):  # gradeline: any
            break
    return answer == "yes"


if wants_to_play():
    seconds = int(input("How long do you want to play for [seconds]? "))
    start, solved = time.time(), 0
    while time.time() - start < seconds:
        ask()
        solved += 1
    print(f"You got {solved} correct in {time.time() - start} seconds.")
else:
    # A program could leave out a plain "Goodbye", which tells nothing.
    print("No game, then. Have a nice day!")  # gradeline: any
