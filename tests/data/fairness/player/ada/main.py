import datetime
import os
import random
import select
import sys
import time
import tty


def roll(sides):
    return random.randint(1, sides)


def ask():
    return {"said": input("Say: ")}


if __name__ == "__main__":
    mode = sys.argv[1] if sys.argv[1:] else "echo"
    if mode == "count":
        runs = int(open("runs").read()) if os.path.exists("runs") else 0
        open("runs", "w").write(str(runs + 1))
    elif mode == "key":
        tty.setcbreak(0)
        print("pressed", sys.stdin.read(1))
    elif mode == "time":
        print(datetime.datetime.now().strftime("%H:%M"))
        began = time.time()
        print("quick" if select.select([0], [], [], 30)[0] else f"slow {time.time() - began:.0f}")
    elif mode == "roll":
        print(roll(10**9))
    elif mode == "chatty":
        print(input("Your name: "), input("Level (e)asy or (h)ard? "), input("Press Enter to start"))
        input("Guess: ")
        input("What is your quest? ")
    else:
        while (line := input("> ")) != "quit":
            print(1 / 0 if line == "boom" else line.upper())
        sys.exit(3)
