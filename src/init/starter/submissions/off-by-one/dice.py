"""Flawed: these dice show 0 to 5."""

from random import randrange

print("Hello, " + input("What is your name? ") + "!")
dice = [randrange(6), randrange(6)]
print("You rolled", dice[0], "and", dice[1], "which makes", sum(dice))
