"""Asks sums of three numbers until the time is up. Each is asked until it is right."""

import random
import time


def ask() -> None:
    sum_ = str(random.randint(1, 10))
    for _ in range(2):
        sum_ += random.choice("+-*") + str(random.randint(1, 10))
    result = eval(sum_)
    while (answer := int(input(f"{sum_} = "))) != result:
        print("Close. Try again." if abs(answer - result) <= 2 else "Keep trying.")
    print("Correct!")


if input("Do you want to play a game [yes/no]? ") == "yes":
    seconds = int(input("How long do you want to play for [seconds]? "))
    start, solved = time.time(), 0
    while time.time() - start < seconds:
        ask()
        solved += 1
    print(f"You got {solved} correct in {time.time() - start} seconds.")
else:
    print("Goodbye, have a nice day!")
