"""Tests of the lines that the handout shows. Their numbers are for the behaviour tests."""

from __future__ import annotations

import difflib
import re

from gradeline import Game, Turn
from hints import NO_HINT, hints_of, swept
from rounds import opening, phrases
from screen import TEMPERATURES, temperature

TITLE = "🎮 PROBABILITY-GUIDED NUMBER GUESSING SIMULATOR"


def plain(line: str) -> str:
    """Without the invisible mark that some emoji carry."""
    return " ".join(line.replace("\ufe0f", "").split())


def require_line(game: Game, lines: list[str], sample: str, at: Turn, pattern: str = "") -> None:
    """A line must be the sample, with any numbers, or else fit the pattern."""
    pattern = pattern or re.sub(r"\d+", r"\\d+", re.escape(sample))
    lines = [plain(line) for line in lines]
    if not any(re.fullmatch(pattern, line) for line in lines):
        nearest = "".join(difflib.get_close_matches(sample, lines, n=1, cutoff=0.4) or lines[:1])
        game.fail("A line differs from the handout's.", expected=sample, actual=nearest, at=at)


def banner(game: Game) -> None:
    first = opening(game, 0)
    for sample in ("=" * 60, TITLE, "Range: 1 - 100", "Maximum Attempts: 10"):
        require_line(game, first.lines, sample, first)
    require_line(game, first.lines, "Difficulty: MEDIUM", first, r"Difficulty: [A-Z]+")
    require_line(game, first.lines, "Game ID: ...", first, r"Game ID: \S+")


def prompt(game: Game) -> None:
    first = opening(game, 0)
    require_line(game, [first.prompt], "Enter your guess (1-100):", first)


def feedback(game: Game) -> None:
    known = phrases(game)
    lines = known.too_low + known.too_high
    if known.too_low != known.too_high:
        require_line(game, lines, "📈 Too low! Try a higher number.", known.last)
        require_line(game, lines, "📉 Too high! Try a lower number.", known.last)
    require_line(game, known.last.lines, "📊 Attempts: 2/10", known.last)


def hint(game: Game) -> None:
    """The handout shows a whole line for Hot only, so the mark after the others is open."""
    hints = hints_of(swept(game))
    if not hints:
        game.block(NO_HINT)
    for guess in hints:
        name = temperature(guess.lines) or "Hot"
        start = f"💡 Hint: {TEMPERATURES[name]} {name}"
        sample = f"{start}! The number is between {guess.low} and {guess.high}."
        pattern = (
            rf"{start}{'!' if name == 'Hot' else '[!.]?'}( The number is between \d+ and \d+\.)?"
        )
        require_line(game, guess.lines, sample, guess.turn, pattern)
