"""How one program wants to be played, and how it sounds."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

from codes import COLORS, NAMES, codes_in
from feedback import ECHO, SPELLED, marks, without_echo
from gradeline import Turn, durations
from phrases import (
    LOSS,
    PLAIN_WIN,
    PLAINLY_SHORT_OR_LONG,
    PRAISE,
    REFUSAL,
    WIN,
    has,
    new_lines,
    stems,
)
from questions import Asks, asks

#: The share of the usual words and signs that makes a reply feedback.
ALIKE = 0.6


class Reply(Enum):
    SCORED = "feedback"
    REFUSED = "a refusal"
    WON = "a win"
    LOST = "a loss"
    #: The game is over, and no word says how.
    OVER = "an end"
    #: Only another guess can tell whether the game goes on.
    UNCLEAR = "something new"


class Form(NamedTuple):
    """A way to type a guess."""

    is_upper: bool = False
    separator: str = ""
    has_names: bool = False

    def spell(self, guess: str) -> str:
        parts = [re.findall(rf"\b{it}\w+", NAMES)[0] if self.has_names else it for it in guess]
        typed = self.separator.join(parts)
        return typed.upper() if self.is_upper else typed


class Stop(NamedTuple):
    """A question on the way to the first guess."""

    kind: Asks
    turn: Turn
    answer: str


@dataclass
class Dialect:
    route: list[Stop]
    opening: Turn
    colors: str = COLORS
    form: Form = Form()
    #: Replies that are known to be feedback, in lower case and without the guess.
    samples: list[str] = field(default_factory=list)
    #: For each kind of feedback, the marks that all of it has.
    shapes: list[set[str]] = field(default_factory=list)
    vocabulary: set[str] = field(default_factory=set)
    #: How many guesses a game allows, once one has been lost.
    limit: int | None = None

    def stop(self, kind: Asks) -> int | None:
        return next((at for at, stop in enumerate(self.route) if stop.kind is kind), None)

    def learn(self, replies: list[tuple[str, Turn]]) -> None:
        """Takes the replies to some guesses as one kind of feedback."""
        texts = [without_echo(turn.text, guess) for guess, turn in replies]
        self.samples += texts
        self.vocabulary |= stems(" ".join(texts)) | set(SPELLED)
        shared = set.intersection(*map(marks, texts))
        own = shared - marks("".join(self.opening.lines[-1:]) + ">?:.,'")
        # A long prompt follows a refusal too, so it is no sign of feedback.
        unprompted = own & marks(new_lines("\n".join(texts), self.opening.text.lower()))
        self.shapes.append(next((it for it in (unprompted, own) if len(it) > 2), shared))

    def is_scored(self, guess: str, turn: Turn) -> bool:
        seen = marks(without_echo(turn.text[-2000:], guess))
        if has(PLAINLY_SHORT_OR_LONG, self.news(guess, turn)) and ECHO not in seen:
            return False
        return any(len(seen & shape) >= ALIKE * len(shape) for shape in self.shapes)

    def news(self, guess: str, turn: Turn) -> str:
        """The lines of a reply that have words which feedback lacks."""
        lines = turn.text.splitlines()
        lines = lines if len(lines) < 60 else lines[:20] + lines[-40:]
        plain = re.sub(rf"(?i)\b[{self.colors}]{{3,}}\b", "", "\n".join(lines)).splitlines()
        return "\n".join(line for line, it in zip(lines, plain) if stems(it) - self.vocabulary)

    def reopens(self, turn: Turn) -> bool:
        """Whether the words that open a game are there again."""
        own = stems(new_lines(self.opening.text, *self.samples)) - self.vocabulary
        return len(own) > 3 and len(own & stems(turn.text)) >= 0.8 * len(own)

    def judge(self, guess: str, turn: Turn) -> Reply:
        news = self.news(guess, turn)
        if self.reopens(turn):
            news = new_lines(news, self.opening.text)
        is_over = not turn.waiting or bool(news and asks(news) in (Asks.MENU, Asks.NAME))
        is_scored = self.is_scored(guess, turn)
        has_ending_words = self._says(WIN, news) or has(r"game over", news)
        is_loss = has(LOSS, news) and not has(PLAIN_WIN, news) and not self._is_timed(guess, news)
        if is_loss and (is_over or self._reveals(guess, news)):
            return Reply.LOST
        if self._says(WIN, news) and (is_over or not is_scored or durations(news)):
            return Reply.WON
        if has(PRAISE, news) and (is_over or durations(news)):
            return Reply.WON
        if is_over:
            return Reply.LOST if self._reveals(guess, news) else Reply.OVER
        if is_scored:
            return Reply.UNCLEAR if has_ending_words or durations(news) else Reply.SCORED
        is_refusal = has(f"{REFUSAL}|{PLAINLY_SHORT_OR_LONG}", news) and not durations(news)
        return Reply.REFUSED if is_refusal else Reply.UNCLEAR

    def _says(self, pattern: str, news: str) -> bool:
        phrases = re.findall(pattern, news.lower())
        return any(not has(re.escape(phrase), "\n".join(self.samples)) for phrase in phrases)

    def _is_timed(self, guess: str, news: str) -> bool:
        """Whether it reads like the handout's summary of a win."""
        return bool(durations(news)) and codes_in(news, self.colors)[:1] == [guess]

    def _reveals(self, guess: str, news: str) -> bool:
        shown = codes_in(news, self.colors)
        return bool(shown) and guess not in shown
