"""The checks of assignment.yaml for check50.

By default `stdin` takes any output for a prompt, and listens 100 ms for its end. With
AWAIT_PROMPTS set, each prompt is awaited by its text instead, which spares that time.
"""

import os
import time
from typing import Any, List, Tuple

import check50  # type: ignore[import-not-found]

OFFER = "Do you want to play a game [yes/no]? "


def answer(program: Any, prompt: str, line: str) -> Any:
    if os.environ.get("AWAIT_PROMPTS"):
        return program.stdout(prompt, regex=False).stdin(line, prompt=False)
    return program.stdin(line)


def query(equation: str, guesses: List[Tuple[str, str]]) -> None:
    program = check50.run(
        f"python3 -c 'import pa4_math_game as game; game.query_equation(\"{equation}\")'"
    )
    for guess, feedback in guesses:
        answer(program, f"{equation} = ", guess).stdout(f"{feedback}\n", regex=False)
    program.exit(0)


@check50.check()  # type: ignore[untyped-decorator]
def declines() -> None:
    """ends when the player says no"""
    answer(check50.run("python3 pa4_math_game.py"), OFFER, "no").exit(0)


@check50.check()  # type: ignore[untyped-decorator]
def feedback() -> None:
    """says whether a guess is close"""
    far, close = "Keep trying.", "Close. Try again."
    wrong = [("25", far), ("24", far), ("23", close), ("19", close), ("18", far)]
    query("5+9+7", [*wrong, ("21", "Correct!")])


@check50.check()  # type: ignore[untyped-decorator]
def negative() -> None:
    """accepts a negative answer"""
    query("10-9*7", [("53", "Keep trying."), ("-53", "Correct!")])


@check50.check()  # type: ignore[untyped-decorator]
def timed() -> None:
    """reports the time that the game really took"""
    program = answer(check50.run("python3 pa4_math_game.py"), OFFER, "yes")
    answer(program, "How long do you want to play for [seconds]? ", "1")
    equation = program.stdout(r"([-+*\d]+) = ").process.match[1]
    time.sleep(1.1)
    program.stdin(str(eval(equation)), prompt=False)
    program.stdout(r"Correct!\s+You got 1 correct in ([\d.]+) seconds\.")
    if float(program.process.match[1]) <= 1.05:
        raise check50.Failure("the time is not the real one")
    program.exit(0)
