"""Finds a way through a program's opening prompts. The grader chooses what to try next."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Callable, Iterator, NamedTuple

from ._channel import the_channel
from ._game import Game
from ._prompts import read_prompt
from ._turn import Turn
from ._verdicts import Crash


class Step(NamedTuple):
    """A prompt, and what was answered."""

    turn: Turn
    answer: Any


@dataclass
class Place:
    """Where some answers have led."""

    route: list[Step]
    turn: Turn
    crash: Crash | None
    #: What to try from here, the likeliest first. A player may change it; none is a dead end.
    answers: list[Any]


def explore(
    game: Game, restarts: int = 12, send: Callable[[Game, Any], Turn] = Game.send
) -> Iterator[Place]:
    """Starts the program and gives each place that answers lead to, until the caller has enough.

    A dead end is backed out of by starting again. `send` types an answer that is no plain text.
    """
    # The grader knows an answer by its index here.
    offered: list[Any] = []
    search = None
    place = _arrive(game, [], game.start(), [], send)
    while True:
        yield place
        # Going over a limit is slow, and a missing library is missing on every route.
        if place.crash and place.crash.kind not in ("crashed", "exited-early"):
            return
        indexes = list(range(len(offered), len(offered) + len(place.answers)))
        offered += place.answers
        search, move = the_channel().ask(
            "explore", search=search, restarts=restarts, text=place.turn.text, answers=indexes
        )
        if move == "give_up":
            return
        if "restart" in move:
            place = _arrive(game, [], game.start(), [offered[at] for at in move["restart"]], send)
        elif game.turn is place.turn:
            place = _arrive(game, place.route, place.turn, [offered[move["type"]]], send)
        else:
            # The player typed something to see where it was, so the program has moved on.
            answers = [*(step.answer for step in place.route), offered[move["type"]]]
            place = _arrive(game, [], game.start(), answers, send)


def _arrive(
    game: Game, route: list[Step], turn: Turn, answers: list[Any], send: Callable[[Game, Any], Turn]
) -> Place:
    for answer in answers:
        route = [*route, Step(turn, answer)]
        try:
            turn = send(game, answer)
        except Crash as crash:
            return Place(route, crash.at or Turn(), crash, [])
    if not turn.waiting:
        return Place(route, turn, None, [])
    given, prompt = game.reply(), read_prompt(turn.text)
    return Place(route, turn, None, [*prompt.likely, *prompt.guesses] if given is None else [given])
