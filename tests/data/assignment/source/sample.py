"""Many ways to define a function."""

from json import loads as parse

double = lambda number: 2 * number  # noqa: E731


def play_game(duration, operators: int, level=1, *, quiet=False):
    """Plays.

    The docstring is not counted.
    """
    # Nor is a comment.
    score = 0

    for _ in range(duration):
        score += operators * level
    return None if quiet else score


def total(*numbers):
    def helper():
        return sum(numbers)

    return helper()


class Account:
    def __init__(self):
        self.balance = 0

    def deposit(self, amount):
        """Adds money."""
        self.balance += amount


start = play_game
