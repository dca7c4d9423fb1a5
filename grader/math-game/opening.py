"""Finds the way from the start to the first equation, by trying answers and starting again."""

from __future__ import annotations

import re
from enum import Enum
from typing import NamedTuple

from gradeline import (
    Blocked,
    Failure,
    Game,
    Place,
    Turn,
    calc,
    explore,
    menu_key,
    read_prompt,
    shared,
)
from screen import DURATION, equation, first_equation

TRIAL_DURATION = 30
ABOUT_EQUATIONS = r"long \w+ (?:\w+ )?(?:equation|problem|question)s?\b"
OFFER = r"\b(?:want\w*|wanna|like|care|ready|shall we|up for)\b.*\b(?:play|game)"


class Role(Enum):
    YES = "agrees to something"
    DURATION = "is the duration"
    SOLUTION = "solves an equation that is no part of the game"
    SETTING = "is anything else"


class Stop(NamedTuple):
    turn: Turn
    answer: str
    role: Role
    #: The prompt did not ask for this answer, so the program is not to blame for what follows.
    is_guess: bool = False


class Way(NamedTuple):
    stops: list[Stop]
    #: Why they lead to no game.
    fault: Failure | None

    @property
    def invitation(self) -> int | None:
        """Which stop asks whether to play."""
        agreed = [at for at, stop in enumerate(self.stops) if stop.role is Role.YES]
        offers = [at for at in agreed if re.search(OFFER, question(self.stops[at].turn))]
        asked = [at for at in agreed if not self.stops[at].is_guess]
        return next(iter(offers + asked + agreed), None)


def question(turn: Turn) -> str:
    return read_prompt(turn.text).question.lower()


def options(game: Game, turn: Turn, stops: list[Stop]) -> list[Stop]:
    """What to try at a prompt, the likeliest first."""
    asked, roles = question(turn), [stop.role for stop in stops]
    given, prompt = game.reply(), read_prompt(turn.text)
    likely = prompt.likely
    if given is not None:
        return [Stop(turn, given, Role.YES if given.lower() in ("y", "yes") else Role.SETTING)]
    if first_equation(turn):
        return [Stop(turn, "", Role.SOLUTION, True), Stop(turn, "yes", Role.YES, True)]
    if prompt.yes:
        agreeing = (prompt.yes.lower(), "y", "yes")
        return [
            Stop(turn, it, Role.YES if it.lower() in agreeing else Role.SETTING) for it in likely
        ]
    if "" not in likely and re.search(DURATION, asked) and not re.search(ABOUT_EQUATIONS, asked):
        return [Stop(turn, str(TRIAL_DURATION), Role.DURATION)]
    if "minutes" in asked and not likely:
        return [Stop(turn, "0", Role.SETTING, is_guess=True)]
    found = [Stop(turn, it, Role.SETTING, is_guess=it == "2" and it not in asked) for it in likely]
    shots = [Stop(turn, it, Role.SETTING, is_guess=True) for it in prompt.guesses if it[:1] != "y"]
    if Way(stops, None).invitation is None or re.search(OFFER, asked):
        key = menu_key(turn.text, "yes", "play", "start")
        is_offer = bool(key or re.search(rf"^(?!.*\b(?:who|what|which|how)\b).*{OFFER}", asked))
        yeses = [Stop(turn, it, Role.YES, not is_offer) for it in ([key] if key else ["yes", "y"])]
        found = yeses + found if is_offer else found + yeses
    elif Role.DURATION not in roles and not likely:
        found.append(Stop(turn, str(TRIAL_DURATION), Role.DURATION, is_guess=True))
    return found if found and not found[0].is_guess else found + shots


def follow(game: Game, stops: list[Stop], duration: int = TRIAL_DURATION) -> Turn:
    game.start()
    for stop in stops:
        answer_with(game, stop, duration)
    return game.turn


def answer_with(game: Game, stop: Stop, duration: int = TRIAL_DURATION) -> Turn:
    if stop.role is Role.SOLUTION:
        return game.send(calc(equation(game.turn) or "0"))
    return game.send(duration if stop.role is Role.DURATION else stop.answer)


def dead_end(place: Place, stops: list[Stop]) -> Way:
    """What is wrong if the search gets no further than this."""
    turn = place.turn
    if first_equation(turn) and any(it.role in (Role.YES, Role.SOLUTION) for it in stops):
        place.answers = []
        fault = Failure("The game began without asking how long to play.", at=turn)
    elif turn.waiting and not place.crash:
        is_refused = stops and question(turn) == question(stops[-1].turn)
        message = f"The grader did not get past this prompt: {turn.prompt!r}."
        return Way(stops[:-1] if is_refused else stops, Blocked(message, at=turn))
    else:
        fault = place.crash or Failure("The program ends before any equation.", at=turn)
    shot = next((stop for stop in stops if stop.is_guess), None)
    if shot and fault.kind in ("assertion", "crashed", "exited-early"):
        message = f"The grader could only guess at {shot.turn.prompt!r}. {fault.message}"
        fault = Blocked(message, detail=fault.detail, at=fault.at)
    return Way(stops, fault)


@shared
def way_in(game: Game) -> Way:
    """The way to the game, or else the first of those that got furthest."""
    dead_ends: list[Way] = []
    for place in explore(game, send=answer_with):
        stops: list[Stop] = [step.answer for step in place.route]
        game.require(
            stops or place.turn.waiting, "The program ends without asking whether to play."
        )
        if first_equation(place.turn) and any(it.role is Role.DURATION for it in stops):
            return Way(stops, None)
        if place.turn.waiting and not place.crash:
            place.answers = list(options(game, place.turn, stops))
        is_declined = stops and stops[-1].answer == read_prompt(stops[-1].turn.text).no
        if place.turn.waiting or place.crash or not is_declined:
            dead_ends.append(dead_end(place, stops))
    return max(dead_ends, key=lambda way: len(way.stops))


def open_game(game: Game, duration: int) -> Turn:
    """Starts the program, and answers everything up to the first equation."""
    stops, fault = way_in(game)
    if fault:
        raise fault
    follow(game, stops, duration)
    return game.reach(first_equation, "the first equation")


def reach_invitation(game: Game) -> Stop:
    """Starts the program, and stops at the question whether to play."""
    way = way_in(game)
    # A guess that led nowhere does not show that this is the question.
    if way.invitation is None or (way.fault and way.stops[way.invitation].is_guess):
        raise way.fault or Failure("The program does not ask whether to play.")
    follow(game, way.stops[: way.invitation])
    return way.stops[way.invitation]
