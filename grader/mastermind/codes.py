"""The rules of the game. Nothing here knows of a program."""

from __future__ import annotations

import re
from functools import lru_cache
from itertools import product
from typing import Callable, Iterable, NamedTuple

LENGTH = 4
COLORS = "rgby"
NAMES = "red|green|blue|yellow|orange|purple|white|violet|magenta|cyan|teal|pink|indigo|aqua"


def positions(guess: str, secret: str) -> int:
    return sum(mine == theirs for mine, theirs in zip(guess, secret))


Count = Callable[[str, str], int]
ELEMENT_COUNTS: dict[str, Count] = {
    "for each colour, the smaller of its two counts": lambda guess, secret: sum(
        min(guess.count(color), secret.count(color)) for color in set(guess)
    ),
    "distinct colours shared": lambda guess, secret: len(set(guess) & set(secret)),
    "secret letters found in the guess": lambda guess, secret: sum(it in guess for it in secret),
    "guess letters found in the secret": lambda guess, secret: sum(it in secret for it in guess),
}
WHOLE, LESS_EXACT, AMONG_REST = "", ", less the exact matches", ", exact matches set aside first"


class Rule(NamedTuple):
    """One meaning of "correct elements", which the handout never defines."""

    name: str
    exact_matches: str = WHOLE

    def __str__(self) -> str:
        return self.name + self.exact_matches

    def count(self, guess: str, secret: str) -> int:  # type: ignore[override]
        count = ELEMENT_COUNTS[self.name]
        if self.exact_matches == AMONG_REST:
            rest = [pair for pair in zip(guess, secret) if pair[0] != pair[1]]
            return count("".join(it for it, _ in rest), "".join(it for _, it in rest))
        exact = positions(guess, secret) if self.exact_matches == LESS_EXACT else 0
        return max(count(guess, secret) - exact, 0)


RULES = [Rule(name, way) for way in (WHOLE, LESS_EXACT, AMONG_REST) for name in ELEMENT_COUNTS]


class Codes:
    """Every code of some colours. A set of codes is an integer with a bit for each."""

    def __init__(self, colors: str) -> None:
        self.colors = colors
        self.all = ["".join(code) for code in product(colors, repeat=LENGTH)]
        self.everything = (1 << len(self.all)) - 1
        self.bit = {code: 1 << index for index, code in enumerate(self.all)}
        self._with_color = {
            (place, color): sum(self.bit[code] for code in self.all if code[place] == color)
            for place in range(LENGTH)
            for color in colors
        }
        self.split = lru_cache(maxsize=4096)(self._split)

    def _split(self, guess: str) -> list[int]:
        """The secrets against which the guess has 0 correct positions, then 1, and so on."""
        parts = [self.everything]
        for place, color in enumerate(guess):
            hit = self._with_color[place, color]
            parts = [same & ~hit | less & hit for same, less in zip([*parts, 0], [0, *parts])]
        return parts

    def fitting(self, answers: Iterable[tuple[str, int | None]]) -> int:
        """The secrets that give these guesses these numbers of correct positions."""
        left = self.everything
        for guess, count in answers:
            if count is None or not 0 <= count <= LENGTH:
                return 0
            left &= self.split(guess)[count]
        return left

    def members(self, secrets: int) -> list[str]:
        return [code for code in self.all if self.bit[code] & secrets]


@lru_cache(maxsize=None)
def codes_of(colors: str) -> Codes:
    return Codes(colors)


def size(secrets: int) -> int:
    return bin(secrets).count("1")


def colors_in(opening: str) -> str:
    """The initials of the colours that a game lists, or else the handout's."""
    plain = re.sub(r"[()\[\]'\"]", "", opening.lower())
    lists = re.findall(rf"(?:\b(?:{NAMES})\b(?:\W|\b(?:and|or|for|[a-z])\b)*){{4,}}", plain)
    initials = "".join(dict.fromkeys(it[0] for it in re.findall(NAMES, "".join(lists[-1:]))))
    return initials if LENGTH <= len(initials) <= 8 and set(initials) != set(COLORS) else COLORS


def codes_in(text: str, colors: str, length: int = LENGTH) -> list[str]:
    """The codes that a text shows, as `RGBY`, `["r", "g", "b", "y"]` or the colours' names."""
    text = re.sub(r"(?<=\w)['’](?=\w)", "_", text.lower())
    text = re.sub(rf"\b({NAMES})\b", lambda name: name[0][0], text)
    runs = re.findall(rf"\b[{colors}]+\b(?:(?:[^\w\n]|\band\b)+[{colors}]\b)*", text)
    column = re.findall(rf"(?m)(?:^\W*[{colors}][^\w\n]*$\n?){{{length}}}", text)
    letters = (re.sub(r"\band\b|\W", "", run) for run in runs + column)
    return [code for code in letters if len(code) == length]
