"""Tests of guesses and options that must be refused."""

from __future__ import annotations

import re

from gradeline import Crash, Failure, Game, shared
from rounds import (
    Refused,
    open_game,
    opening,
    phrases,
)
from screen import UUID, answer_lines, is_over, stated_range, vocabulary

COMPLAINT = r"(?i)invalid|error|warning|must|can(no|')t|not allowed|too (many|large|big)|instead"


def require_rejected(game: Game, typed: list[str]) -> None:
    known = phrases(game)
    ordinary = [vocabulary(" ".join(lines)) for lines in (known.too_low, known.too_high)]
    first = open_game(game)
    for line in typed:
        turn = game.send(line)
        said = answer_lines(turn, first)
        shown = repr(line if len(line) < 20 else f"{line[:20]}...")
        game.require(not is_over(turn), f"The game ended after the guess {shown}.")
        is_reworded = vocabulary(turn.text) - vocabulary(first.text)
        game.require(said or is_reworded, f"The guess {shown} got no message.")
        for count in range(1, len(said) + 1):
            if vocabulary(" ".join(said[:count])) in ordinary:
                game.fail(f"The guess {shown} was answered like any other, not refused.")


def not_a_number(game: Game) -> None:
    require_rejected(game, ["abc", "", "4.5", "x" * 101])


def out_of_range(game: Game) -> None:
    low, high = stated_range(opening(game, 0)) or (1, 100)
    require_rejected(game, [str(high + 1), str(low - 1), "-5"])


def require_refused(game: Game, commands: list[str], limit: str) -> None:
    usual = vocabulary(opening(game, 0).text)
    for options in commands:
        try:
            turn = game.start("play", *options.split())
        except Crash as crash:
            crash.message = f"`play {options}` should be refused with a message. {crash.message}"
            raise
        added = [line for line in turn.lines if not vocabulary(line) <= usual]
        has_begun = turn.waiting or usual <= vocabulary(turn.text) or turn.search(UUID)
        if has_begun and not re.search(COMPLAINT, " ".join(added)):
            game.fail(f"`play {options}` starts a game, but {limit}.")
        game.require(turn.lines, f"`play {options}` ends without a message.")


@shared
def is_refused(game: Game, options: str) -> bool:
    try:
        open_game(game, *options.split())
    except Failure as failure:
        return isinstance(failure, Refused)
    return False


def require_allowed(game: Game, options: str, ordinary: str) -> None:
    """If the option is refused with an ordinary value too, its own test has that bug."""
    if is_refused(game, options) and not is_refused(game, ordinary):
        game.start("play", *options.split())
        game.fail(f"`play {options}` is refused, but is within the limits.")


def attempts_checked(game: Game) -> None:
    require_refused(game, ["-a 1001", "-a 0"], "attempts go from 1 to 1000")
    for options in ("-a 1", "-a 1000"):
        require_allowed(game, options, "-a 4")


def range_checked(game: Game) -> None:
    commands = ["--min 2147483600 --max 2147483648", "--min 0", "--min 60 --max 40"]
    require_refused(game, commands, "a range goes upwards, within 1 to 2,147,483,647")
    require_allowed(game, "--min 2147483600 --max 2147483647", "--min 300 --max 900")
