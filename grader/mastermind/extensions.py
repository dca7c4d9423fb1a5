"""Tests of the handout's extensions. One that is not seen to work is simply not earned."""

from __future__ import annotations

import functools
import re
from typing import Callable

from codes import codes_in
from dialect import Reply
from gradeline import Failure, Game, menu_key
from phrases import PLAINLY_SHORT_OR_LONG, RANKING, has
from questions import Asks
from seat import Seat
from study import study_of
from trials import miss, win

LEVELS = {6: ("intermediate", "medium", "normal"), 8: ("advanced", "hard", "expert")}


def optional(player: Callable[[Game], None]) -> Callable[[Game], None]:
    """No one has to review a submission for want of an extension."""

    @functools.wraps(player)
    def play(game: Game) -> None:
        try:
            player(game)
        except Failure as fault:
            raise Failure(fault.message, detail=fault.detail, at=fault.at) from fault

    return play


@optional
def difficulty(game: Game) -> None:
    dialect = study_of(game).dialect
    seat, at = Seat(game, dialect), dialect.stop(Asks.LEVEL)
    if at is None:
        game.fail("The program does not ask for a difficulty.")
    easiest, offer = dialect.route[at].answer, dialect.route[at].turn.text
    for rank, (length, names) in enumerate(LEVELS.items(), 2):
        name = next((it for it in names if has(it, re.sub(r"\W", "", offer))), names[0])
        key = menu_key(offer, *names) or (str(rank) if easiest == "1" else name[: len(easiest)])
        seat.start(stops=at)
        game.send(name if len(easiest) > 1 else key.upper() if easiest.isupper() else key)
        for stop in dialect.route[at + 1 :]:
            game.send(stop.answer)
        guess = (dialect.colors[:4] * 2)[:length]
        reply, turn = seat.guess(guess)
        is_taken = reply is Reply.SCORED and not has(PLAINLY_SHORT_OR_LONG, turn.text)
        game.require(is_taken, f"The {name} level does not score a guess of {length} letters.")
        reply, turn = seat.guess(guess[:4])
        is_refused = reply is not Reply.SCORED or has(PLAINLY_SHORT_OR_LONG, turn.text)
        game.require(is_refused, f"The {name} level scores a guess of only 4 letters.")


@optional
def top_ten(game: Game) -> None:
    study = study_of(game)
    is_shown = study.sample and has(RANKING, study.sample.end.text)
    game.require(is_shown, "A win shows no ranking.", at=study.sample.end if study.sample else None)
    seat = Seat(game, study.dialect)
    seat.name = "Zelda"
    first = win(study, seat) or game.fail("The grader could not win a game.")
    seat.name = "Yorick"
    second = win(study, seat) or game.fail("The grader could not win a second game.")
    ranking = re.split(RANKING, second.end.text.lower(), maxsplit=1)[-1]
    is_kept = "zelda" in ranking or first.winner in codes_in(ranking, study.dialect.colors)
    is_full = len(ranking.strip().splitlines()) > 10 and has(r"\b10\b", ranking)
    game.require(is_kept or is_full, "The ranking does not keep a win from an earlier run.")


@optional
def history(game: Game) -> None:
    seat = Seat(game, study_of(game).dialect)
    seat.start()
    guesses = {miss(seat), miss(seat)}
    for word in ("history", "h"):
        turn = seat.type(word)
        is_refused = has(PLAINLY_SHORT_OR_LONG, turn.text)
        if guesses <= set(codes_in(turn.text, seat.dialect.colors)) and not is_refused:
            return
    game.fail("Neither 'history' nor 'h' lists the guesses so far.")


@optional
def wrapper(game: Game) -> None:
    scripts = (name for name in game.files() if name.lower().rpartition("/")[2] == "mastermind")
    is_there = any((game.read(name) or "").startswith("#!") for name in scripts)
    game.require(is_there, "There is no script named mastermind that starts with a #! line.")
