"""Plays games and records them. Nothing here judges."""

from __future__ import annotations

import re
from typing import NamedTuple

from gradeline import (
    Crash,
    Failure,
    Game,
    Turn,
    is_pause,
    menu_key,
    read_prompt,
    shared,
    usual_answer,
)
from screen import (
    DOWN,
    UP,
    answer_lines,
    is_over,
    question,
    stated_direction,
    stated_range,
    vocabulary,
)


class Profile(NamedTuple):
    highest: int
    attempts: int
    hint_every: int


PROFILES = {
    "easy": Profile(50, 15, 2),
    "medium": Profile(100, 10, 3),
    "hard": Profile(200, 8, 4),
    "expert": Profile(500, 12, 5),
}
#: More than any profile allows, and fewer than half of the smallest range.
MOST_WRONG_GUESSES = 20


class Refused(Failure):
    """The command ended without starting a game."""

    kind = "exited-early"


class Phrases(NamedTuple):
    """What this program answers to a guess that is too low, and to one that is too high."""

    too_low: list[str]
    too_high: list[str]
    last: Turn

    def stated(self) -> tuple[str | None, str | None]:
        return stated_direction(self.too_low), stated_direction(self.too_high)

    def direction(self, lines: list[str]) -> str | None:
        """Where the secret really is, even if the two messages are swapped or in other words."""
        said = stated_direction(lines)
        if self.stated() == (UP, DOWN):
            return said
        if self.stated() == (DOWN, UP):
            return {UP: DOWN, DOWN: UP, None: None}[said]
        low, high, now = (vocabulary(" ".join(it)) for it in (self.too_low, self.too_high, lines))
        for own, other, side in ((low, high, UP), (high, low, DOWN)):
            if own - other and own - other <= now:
                return side
        return None


class Guess(NamedTuple):
    number: int
    direction: str | None
    lines: list[str]
    turn: Turn
    #: The numbers that were still possible afterwards.
    low: int
    high: int


class Round:
    """One game. `low` and `high` bound the secret, by the answers so far."""

    def __init__(self, opening: Turn, span: tuple[int, int], phrases: Phrases) -> None:
        self.opening, self.phrases = opening, phrases
        self.span = self.low, self.high = span
        self.guesses: list[Guess] = []
        self.end: Turn | None = None

    @property
    def numbers(self) -> list[int]:
        return [guess.number for guess in self.guesses]

    @property
    def width(self) -> int:
        return self.high - self.low + 1

    @property
    def is_outside(self) -> bool:
        """Whether the answers put the secret beyond the range."""
        return self.high < self.span[0] or self.low > self.span[1]

    def guess(self, game: Game, number: int) -> Guess:
        turn = game.send(number)
        if not is_over(turn) and is_pause(turn.text) and not asks_for_guess(turn):
            after = game.send()
            turn = after._replace(text=f"{turn.text}\n{after.text}")
        lines = answer_lines(turn, self.opening)
        direction = None if is_over(turn) else self.phrases.direction(lines)
        if direction == UP:
            self.low = max(self.low, number + 1)
        elif direction == DOWN:
            self.high = min(self.high, number - 1)
        elif is_over(turn):
            self.end = turn
        self.guesses.append(Guess(number, direction, lines, turn, self.low, self.high))
        return self.guesses[-1]

    def step(self, game: Game, number: int) -> None:
        """A guess whose answer has to be understood."""
        if self.guess(game, number).direction is None and not self.end:
            game.block(f"The grader can't tell what the answer to the guess {number} means.")

    def narrow(self, game: Game, width: int = 0) -> Round:
        """Halves the range until it is that wide, the game ends, or no number fits."""
        while not self.end and self.width > width:
            self.step(game, (self.low + self.high) // 2)
        return self

    def lose(self, game: Game) -> Round:
        """After one guess in the middle, guesses only numbers that are known to be wrong."""
        middle = sum(self.span) // 2
        self.step(game, middle)
        away = -1 if self.low > middle else 1
        while not self.end and len(self.guesses) < MOST_WRONG_GUESSES:
            self.step(game, middle + away * len(self.guesses))
        return self


def asks_for_guess(turn: Turn) -> bool:
    asked = question(turn)
    is_guess = re.search(r"(?i)guess|number", asked) and not is_over(turn)
    is_start = re.search(r"(?i)(enter|key)\W+to (start|begin|continue)", asked)
    return turn.waiting and not is_start and bool(is_guess or usual_answer(asked) is None)


def open_game(game: Game, *options: str) -> Turn:
    """Runs `play`, up to the first guess."""
    if not game.start("play", *options).waiting:
        command = " ".join(["play", *options])
        raise Refused(f"`{command}` ended without asking for a guess.", at=game.turn)
    return game.reach(asks_for_guess, "the first guess")


def leave(game: Game) -> Turn:
    """Answers what is asked after a game, so that the program gets to save and end."""
    text = game.turn.text
    for _ in range(3):
        if game.turn.waiting and is_over(game.turn):
            prompt = read_prompt(game.turn.text)
            answer = prompt.yes if "save" in prompt.question.lower() else prompt.no
            answer = answer or menu_key(game.turn.text, "quit", "exit") or "n"
            # No time passes, as a program may stop its clock only when it saves.
            text += game.send("" if prompt.kind == "pause" else answer, think=0).text
    return game.turn._replace(text=text)


@shared
def opening(game: Game, number: int) -> Turn:
    return open_game(game)


@shared
def phrases(game: Game) -> Phrases:
    """Learns the two messages, from guesses at the two ends of the range."""
    found = None
    for attempt in range(8):
        first = open_game(game)
        low, high = stated_range(first) or (1, PROFILES["medium"].highest)
        # A program may refuse the very ends, and seldom has its secret there.
        inset = 1 - attempt % 2
        too_low = game.send(low + inset)
        if is_over(too_low) or is_over(game.send(high - inset)):
            continue
        one, other = (answer_lines(turn, first) for turn in (too_low, game.turn))
        # A hint may come with either guess, and is no part of the messages.
        if differ(one[:1], other[:1]) and not stated_direction(one[1:]):
            one, other = one[:1], other[:1]
        found = Phrases(one, other, game.turn)
        if differ(one, other) and found.stated() not in ((UP, UP), (DOWN, DOWN)):
            return found
    if not found:
        raise Crash("Eight games all ended at the first or second guess.", at=game.turn)
    return found


def differ(one: list[str], other: list[str]) -> bool:
    return vocabulary(" ".join(one)) != vocabulary(" ".join(other))


def begin(game: Game, *options: str) -> Round:
    """Each of `options` is one option with its value. The range is the one that the game states."""
    known = phrases(game)
    first = open_game(game, *" ".join(options).split())
    return Round(first, stated_range(first) or asked_range(" ".join(options)), known)


def asked_range(options: str) -> tuple[int, int]:
    custom = re.search(r"--min (\d+) --max (\d+)", options)
    profile = next((name for name in PROFILES if name in options), "medium")
    return (int(custom[1]), int(custom[2])) if custom else (1, PROFILES[profile].highest)


def begin_with_what_works(game: Game, *options: str) -> Round:
    """Leaves out an option that the program refuses. That option's own test reports it."""
    for left_out in (None, *options):
        try:
            return begin(game, *(option for option in options if option != left_out))
        except Refused:
            continue
    return begin(game)


@shared
def lost(game: Game, expected: int, *options: str) -> Round:
    """A game of wrong guesses. One that is shorter than expected may have been won by luck."""
    longest = begin(game, *options).lose(game)
    for _ in range(3):
        if len(longest.guesses) < expected:
            again = begin(game, *options).lose(game)
            longest = max(longest, again, key=lambda played: len(played.guesses))
    return longest


def lost_on(game: Game, profile: str) -> Round:
    """Medium is the default, so it is played without an option."""
    options = [] if profile == "medium" else [f"-d {profile}"]
    return lost(game, PROFILES[profile].attempts, *options)


def lost_on_each(game: Game) -> dict[str, Round]:
    """Without the profiles that can't be played, which profile-ranges reports."""
    rounds = {"medium": lost_on(game, "medium")}
    for profile in PROFILES:
        try:
            rounds[profile] = lost_on(game, profile)
        except (Refused, Crash):
            continue
    return rounds


@shared
def halved(game: Game, number: int) -> Round:
    """The default game has attempts enough to be won by halving."""
    return begin(game).narrow(game)


@shared
def of_two_numbers(game: Game, number: int) -> Round | None:
    """Guesses 7 and then 8, with two attempts. None if the options don't give that range."""
    played = begin_with_what_works(game, "--min 7 --max 8", "-a 2")
    return played.narrow(game) if played.span == (7, 8) else None
