"""Tests of the lines that the handout fixes. Their numbers are for the behaviour tests."""

from __future__ import annotations

import difflib
import re

from ghost import observed
from gradeline import Blocked, Failure, Game, Turn
from races import CAR, losing, open_game, send, trial
from screen import stated_result

NUMBER = r"-?\d[\d,]*(?:\.\d+)?"


def require_lines(game: Game, turn: Turn, *samples: str) -> None:
    """Each sample must be a line of the turn, with any numbers."""
    for sample in samples:
        pattern = NUMBER.join(re.escape(part) for part in re.split(r"\d+(?:\.\d+)?", sample))
        if not any(re.fullmatch(pattern, line) for line in turn.lines):
            nearest = difflib.get_close_matches(sample, turn.lines, n=1, cutoff=0)
            game.fail(
                "A line differs from the handout's.",
                expected=sample,
                actual="".join(nearest),
                at=turn,
            )


def opening(game: Game) -> None:
    first = trial(game).opening
    require_lines(game, first, "Welcome to the Estimation Race!", "Name your car:", "Trial race")


def one_try(game: Game) -> None:
    race = trial(game)
    require_lines(game, race.opening, "What is 40 x 25?")
    # Whether the name is used is for car-name to judge.
    turn = race.tries[0].turn
    name = turn.search(r"^(.+) moves ")
    car = name[1].strip() if name else CAR
    require_lines(
        game, turn, "The answer is 1000. Your accuracy is 95%.", f"{car} moves 47.5 and is at 47.5."
    )


def ghost_race(game: Game) -> None:
    race = observed(losing(game), 1)
    require_lines(game, race.opening, "Race 1")
    require_lines(game, race.tries[0].turn, "The ghost moves 47.5 and is at 47.5.")
    # No behaviour test reads the number of a race.
    for number, race in enumerate(losing(game).races[1:], 1):
        shown = race.opening.search(r"^\s*Race (-?\d+)\s*$")
        if shown and int(shown[1]) != number:
            message = "The races after the trial are numbered from 1."
            game.fail(message, expected=f"Race {number}", actual=shown[0].strip(), at=race.opening)


def endings(game: Game) -> None:
    played = losing(game)
    win = observed(played, 0)
    if not win.has_ended:
        game.block("The trial race did not end.", at=win.end)
    require_lines(game, win.end, "You win!", "Your best is 3 tries.")
    if win.end.waiting:
        require_lines(game, win.end, "Race again [yes/no]?")
    # A loss that never comes, or is called a win, is for the behaviour tests to report.
    for loss in played.races[1:2]:
        if loss.has_ended and stated_result(loss.end.text) != "won":
            require_lines(game, loss.end, "Sorry, you lost this race! Try again.")


def complaint(game: Game) -> None:
    asked = open_game(game)
    try:
        turn = send(game, "lots")
    except Failure as failure:
        raise Blocked(f"There was no message to compare. {failure.message}") from None
    is_unremarked = turn.lines == [asked.prompt] or turn.search("accuracy")
    if is_unremarked and not turn.search("whole number"):
        game.block("The estimate 'lots' was not refused with a message.")
    require_lines(game, turn, "Please type a whole number.")
