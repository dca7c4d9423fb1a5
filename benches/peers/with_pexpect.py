"""The checks of assignment.yaml as a plain pexpect script, with pexpect's own delays turned off.

Usage: with_pexpect.py JOBS CHECK,CHECK FOLDER...; prints each folder's verdicts as JSON.
"""

import json
import os
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from typing import Any, List, Tuple

import pexpect  # type: ignore[import-untyped]

OFFER = "Do you want to play a game [yes/no]? "


def start(folder: str, *arguments: str) -> Any:
    program = pexpect.spawn("python3", list(arguments), cwd=folder, encoding="utf-8", timeout=3)
    program.delaybeforesend = program.delayafterread = None
    program.ptyproc.delayafterclose = 0
    return program


def answer(program: Any, prompt: str, line: str) -> None:
    program.expect_exact(prompt)
    program.sendline(line)


def ends_well(program: Any) -> bool:
    program.expect(pexpect.EOF)
    return bool(program.wait() == 0)


def query(folder: str, equation: str, guesses: List[Tuple[str, str]]) -> bool:
    program = start(
        folder, "-c", f"import pa4_math_game as game; game.query_equation({equation!r})"
    )
    for guess, message in guesses:
        answer(program, f"{equation} = ", guess)
        program.expect_exact(f"{message}\r\n")
    return ends_well(program)


def declines(folder: str) -> bool:
    program = start(folder, "pa4_math_game.py")
    answer(program, OFFER, "no")
    return ends_well(program)


def feedback(folder: str) -> bool:
    far, close = "Keep trying.", "Close. Try again."
    wrong = [("25", far), ("24", far), ("23", close), ("19", close), ("18", far)]
    return query(folder, "5+9+7", [*wrong, ("21", "Correct!")])


def negative(folder: str) -> bool:
    return query(folder, "10-9*7", [("53", "Keep trying."), ("-53", "Correct!")])


def timed(folder: str) -> bool:
    program = start(folder, "pa4_math_game.py")
    answer(program, OFFER, "yes")
    answer(program, "How long do you want to play for [seconds]? ", "1")
    program.expect(r"([-+*\d]+) = ")
    time.sleep(1.1)
    program.sendline(str(eval(program.match[1])))
    program.expect(r"Correct!\r\nYou got 1 correct in ([\d.]+) seconds\.")
    return float(program.match[1]) > 1.05 and ends_well(program)


CHECKS = {check.__name__: check for check in (declines, feedback, negative, timed)}


def passes(check: str, folder: str) -> bool:
    try:
        return CHECKS[check](folder)
    except (pexpect.EOF, pexpect.TIMEOUT):
        return False


def main() -> None:
    jobs, checks, *folders = sys.argv[1:]
    with ProcessPoolExecutor(int(jobs)) as pool:
        pending = {
            f"{os.path.basename(folder)} {check}": pool.submit(passes, check, folder)
            for folder in folders
            for check in checks.split(",")
        }
        print(json.dumps({name: future.result() for name, future in pending.items()}))


if __name__ == "__main__":
    main()
