"""Finds the way from the start to the first equation, by trying answers and starting again."""

from __future__ import annotations

import re
from enum import Enum
from typing import NamedTuple

from gradeline import Blocked, Crash, Failure, Game, Turn, calc, likely_answers, menu_key, shared
from screen import DURATION, equation, first_equation

MAX_STARTS, MAX_QUESTIONS = 9, 10
TRIAL_DURATION = 30
ABOUT_EQUATIONS = r"long \w+ (?:\w+ )?(?:equation|problem|question)s?\b"
OFFER = r"\b(?:want\w*|wanna|like|care|ready|shall we|up for)\b.*\b(?:play|game)"
#: For a prompt that names no choices.
SHOTS = ("2", "easy", "1", "e", "Easy", "n", "")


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
    """The last line that has a word, in lower case."""
    return next((it.lower() for it in reversed(turn.lines) if re.search(r"[A-Za-z]", it)), "")


def options(game: Game, turn: Turn, stops: list[Stop]) -> list[Stop]:
    """What to try at a prompt, the likeliest first."""
    asked, roles = question(turn), [stop.role for stop in stops]
    given, likely = game.reply(), likely_answers(turn.text)
    if given is not None:
        return [Stop(turn, given, Role.YES if given.lower() in ("y", "yes") else Role.SETTING)]
    if first_equation(turn):
        return [Stop(turn, "", Role.SOLUTION, True), Stop(turn, "yes", Role.YES, True)]
    agreement = next((it for it in likely if it.lower() in ("y", "yes", "n", "no")), None)
    if agreement:
        yes, no = ("yes", "no") if len(agreement) > 1 else ("y", "n")
        both = [Stop(turn, yes, Role.YES), Stop(turn, no, Role.SETTING)]
        both = both if agreement.lower() == yes else both[::-1]
        return [*both, *(Stop(turn, it, Role.YES) for it in ("Yes", "Y") if it in turn.text)]
    if "" not in likely and re.search(DURATION, asked) and not re.search(ABOUT_EQUATIONS, asked):
        return [Stop(turn, str(TRIAL_DURATION), Role.DURATION)]
    if "minutes" in asked and not likely:
        return [Stop(turn, "0", Role.SETTING, is_guess=True)]
    found = [Stop(turn, it, Role.SETTING, is_guess=it == "2" and it not in asked) for it in likely]
    shots = [Stop(turn, it, Role.SETTING, is_guess=True) for it in SHOTS if it not in likely]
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


def answer_with(game: Game, stop: Stop, duration: int) -> Turn:
    if stop.role is Role.SOLUTION:
        return game.send(calc(equation(game.turn) or "0"))
    return game.send(duration if stop.role is Role.DURATION else stop.answer)


class Scout:
    def __init__(self, game: Game) -> None:
        self.game, self.starts = game, 1
        #: The stops that the running program has been through.
        self.position: list[Stop] | None = []
        self.first_dead_end: Way | None = None

    def search(self, stops: list[Stop], turn: Turn) -> list[Stop] | None:
        roles = [stop.role for stop in stops]
        if first_equation(turn) and Role.DURATION in roles:
            return stops
        if first_equation(turn) and (Role.YES in roles or Role.SOLUTION in roles):
            self.end(stops, Failure("The game began without asking how long to play.", at=turn))
            return None
        for stop in options(self.game, turn, stops) if len(stops) < MAX_QUESTIONS else ():
            if self.position != stops and self.starts >= MAX_STARTS:
                break
            after = self.step(stops, stop)
            if after and not first_equation(after) and question(after) == question(turn):
                # It asks again, so the answer was refused.
                self.position = stops
            elif after and (found := self.search([*stops, stop], after)):
                return found
        message = f"The grader did not get past this prompt: {turn.prompt!r}."
        self.end(stops, Blocked(message, at=turn))
        return None

    def step(self, stops: list[Stop], stop: Stop) -> Turn | None:
        was_there, self.position = self.position == stops, None
        try:
            if not was_there:
                self.starts += 1
                follow(self.game, stops)
            after = answer_with(self.game, stop, TRIAL_DURATION)
        except Crash as crash:
            if crash.kind not in ("crashed", "exited-early"):
                self.starts = MAX_STARTS
            self.end([*stops, stop], crash)
            return None
        if after.waiting:
            self.position = [*stops, stop]
            return after
        if stop.answer not in ("n", "no"):
            self.end([*stops, stop], Failure("The program ends before any equation.", at=after))
        return None

    def end(self, stops: list[Stop], fault: Failure) -> None:
        shot = next((stop for stop in stops if stop.is_guess), None)
        if shot and fault.kind in ("assertion", "crashed", "exited-early"):
            message = f"The grader could only guess at {shot.turn.prompt!r}. {fault.message}"
            fault = Blocked(message, detail=fault.detail, at=fault.at)
        self.first_dead_end = self.first_dead_end or Way(stops, fault)


@shared
def way_in(game: Game) -> Way:
    game.require(game.start().waiting, "The program ends without asking whether to play.")
    scout = Scout(game)
    stops = scout.search([], game.turn)
    return Way(stops, None) if stops else scout.first_dead_end or Way([], None)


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
