"""Drives races and records them. Nothing here judges.

Most races use only perfect estimates and estimates of 0, whose moves no mistake in the accuracy
changes. How many tries a race takes then shows the rules, whatever the program's words are.
"""

from __future__ import annotations

import re
from fractions import Fraction
from typing import NamedTuple, Sequence

from gradeline import (
    Blocked,
    Failure,
    Game,
    Turn,
    likely_answers,
    read_prompt,
    shared,
    usual_answer,
)
from screen import NAME, last_lines, offers_another, question, report, stated_result

CAR = "Comet"
#: Estimates, as percentages of the answer.
PERFECT, ZERO, WILD = 100, 0, 500
#: Slow, uneven, and well past the line at the end.
TRIAL = (ZERO, 30, ZERO, 70, 40)
MOST_TRIES, MOST_NAMES = 14, 3


class Try(NamedTuple):
    factors: tuple[int, int]
    estimate: int
    turn: Turn

    @property
    def answer(self) -> int:
        return self.factors[0] * self.factors[1]

    @property
    def accuracy(self) -> int:
        """As a percentage."""
        return max(0, round(exact_accuracy(self.estimate, self.answer)))

    @property
    def text(self) -> str:
        return report(self.turn)


class Race(NamedTuple):
    opening: Turn
    tries: list[Try]
    has_ended: bool

    @property
    def end(self) -> Turn:
        return self.tries[-1].turn

    @property
    def positions(self) -> list[float]:
        """Where the rules put the car after each try."""
        moves = [it.accuracy / 2 for it in self.tries]
        return [sum(moves[: count + 1]) for count in range(len(moves))]


class Season(NamedTuple):
    """One run of the program: its races, and what cut them short, if anything did."""

    races: list[Race]
    failure: Failure | None

    def race(self, number: int) -> Race:
        """The trial race is number 0."""
        if number < len(self.races):
            return self.races[number]
        raise self.failure or Blocked("An earlier race did not end.", at=self.races[-1].end)


def exact_accuracy(estimate: int, answer: int) -> Fraction:
    return Fraction(100 * (answer - abs(answer - estimate)), answer)


def choose_estimate(answer: int, percentage: int) -> int:
    """Near that share of the answer. Best is one that rounds up; an exact half is never chosen."""
    if percentage % 100 == 0:
        return answer * percentage // 100
    near = answer * percentage // 100
    reach = max(2, answer // 100)
    side = range(1, answer) if percentage < 100 else range(answer + 1, 2 * answer)

    def merit(estimate: int) -> tuple[bool, bool, int]:
        part = exact_accuracy(estimate, answer) % 1
        return part == Fraction(1, 2), not 0.55 < part < 0.9, abs(estimate - near)

    spread = range(near - reach, near + reach + 1, max(1, reach // 20))
    choices = [it for it in spread if it in side and 1 <= exact_accuracy(it, answer) <= 98]
    return min(choices, key=merit, default=near)


def send(game: Game, line: object) -> Turn:
    """Types a line, and presses Enter at any pause that follows, keeping what the screen showed."""
    text = game.send(line).text
    for _ in range(3):
        turn = game.turn
        if not turn.waiting or question(turn) or offers_another(turn):
            break
        if usual_answer(turn.text) == "":
            text += "\n" + game.send().text
    game.turn = game.turn._replace(text=text)
    return game.turn


def open_game(game: Game) -> Turn:
    """Starts the program and names the car. The turn holds all up to the first question."""

    def asks_name(turn: Turn) -> bool:
        return any(re.search(NAME, line) for line in last_lines(turn)[:1])

    game.start()
    text = ""
    for _ in range(MOST_NAMES):
        turn = game.reach(
            lambda it: question(it) or asks_name(it) or is_unknown(it), "the first question"
        )
        if question(turn):
            break
        text += f"{turn.text}\n"
        game.send(CAR)
    rest = game.reach(question, "the first question")
    game.turn = rest._replace(text=text + rest.text)
    return game.turn


def is_unknown(turn: Turn) -> bool:
    """The handout asks only for a name, and a word is a fair answer to what a student adds."""
    return turn.waiting and not likely_answers(turn.text)


def drive(game: Game, plan: Sequence[int], then: int = PERFECT, most: int = MOST_TRIES) -> Race:
    """Estimates by the plan, and after it by `then`, until the race ends."""
    opening, tries = game.turn, []
    for percentage in [*plan, *[then] * most][:most]:
        factors = question(game.turn)
        if not factors:
            break
        answer = factors[0] * factors[1]
        estimate = choose_estimate(answer, percentage) if answer > 1 else answer * percentage // 100
        tries.append(Try(factors, estimate, send(game, estimate)))
    turn = game.turn
    if (
        turn.waiting
        and not question(turn)
        and not offers_another(turn)
        and not stated_result(turn.text)
    ):
        game.block(f"The grader did not understand this prompt: {turn.prompt!r}.")
    return Race(opening, tries, not question(game.turn))


def answer_offer(game: Game, word: str) -> Turn:
    if not game.turn.waiting:
        game.fail("The program ended after a race, without offering another.")
    prompt = read_prompt(game.turn.text)
    return send(game, (prompt.yes if word == "yes" else prompt.no) or word)


def race_again(game: Game) -> Turn:
    answer_offer(game, "yes")
    return game.reach(question, "the next race")


@shared
def season(game: Game, *plans: tuple[int, ...]) -> Season:
    """A race for each plan. The last estimate of a plan is repeated until the race ends."""
    races: list[Race] = []
    try:
        open_game(game)
        for plan in plans:
            if races:
                race_again(game)
            races.append(drive(game, plan, then=plan[-1]))
            if not races[-1].has_ended:
                break
    except Failure as failure:
        return Season(races, failure)
    return Season(races, None)


def trial(game: Game, *plan: int) -> Race:
    """A trial race alone, which perfect estimates finish."""
    return season(game, (*plan, PERFECT)).race(0)


def perfect_tries(game: Game) -> int:
    """How many perfect estimates finish a race in this program: 2, by the rules."""
    race = trial(game)
    if not race.has_ended:
        game.block("Perfect estimates do not finish a race.", at=race.end)
    return len(race.tries)


def losing(game: Game) -> Season:
    """The trial, and two races in which the player stands still."""
    return season(game, (*TRIAL, PERFECT), (ZERO,), (ZERO,))


def winning(game: Game, margin: int) -> Season:
    """The trial, a race won by that many tries, and one in which the player stands still."""
    perfect, best = perfect_tries(game), len(losing(game).race(0).tries)
    plan = (*[PERFECT] * (perfect - 1), *[ZERO] * (best - margin - perfect), PERFECT)
    # Small factors make the trial's estimates coarse, and so its length may differ.
    for variant in range(6):
        played = season(game, (*TRIAL, *[PERFECT] * (variant + 1)), plan, (ZERO,))
        if len(played.race(0).tries) == best:
            return played
    game.block("The trial races were never of one length.")
