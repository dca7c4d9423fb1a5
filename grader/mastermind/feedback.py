"""Finds the numbers in a program's answers, whatever its words.

A gauge is one way to get a number from an answer: the second number, the one before "positions",
how many "*" there are. Every gauge is read, and the games show which one means what.
"""

from __future__ import annotations

import re
from collections import Counter
from functools import lru_cache
from typing import Dict, NamedTuple

from codes import LENGTH, NAMES
from gradeline import Turn
from phrases import ELEMENTS, ELSEWHERE, POSITIONS, has, stem

ECHO = "\ue000"
NOTHING = ("no", "none", "nothing", "zero", "nil")
SPELLED = {"one": 1, "two": 2, "three": 3, "four": 4, **dict.fromkeys(NOTHING, 0)}
TOKEN = r"(?:(?<= )-)?\d{1,6}|[a-z]+|\n|[^\s\w]|_"
OUT_OF = r"\b(\d|none|zero|one|two|three|four) ?(?:/|out of|of)(?: the| your)? ?(?:4|four)\b"
ALL = r"(?<!not )\ball(?= (?:of|the|correct|right|elements|colou?rs)\b)"
#: Pegs that are only being explained, as in `x: right place` or `(x right place, o elsewhere)`.
LEGEND = (
    r"(?<![^\s(\[])(?:[a-z]|[^\w\s\ue000]) ?[:=] ?(?=[a-z]{2})"
    r"|\([bwxo] [a-z ]{5,40}, [bwxo] [a-z ]{5,40}\)"
)
CLAUSE_ENDS = {"\n", ",", ".", ";", "!", "|", "and", "but", "with"}
#: Bounds the work on a program that prints pages.
MAX_TOKENS = 400


class Gauge(NamedTuple):
    #: "whole", "new" for the lines that the last answer lacked, or "row" for the guess's line.
    view: str
    #: "before" or "after" a word, "digits" or "numbers" by their index, or a "tally" of a mark.
    way: str
    key: str | int

    @property
    def label(self) -> str:
        return str(self.key) if self.way in ("before", "after") else ""

    @property
    def says_positions(self) -> bool:
        return has(POSITIONS, self.label) and not has(ELSEWHERE, self.label)

    @property
    def says_elements(self) -> bool:
        return has(ELEMENTS, self.label) or has(f"(?:{ELSEWHERE}) (?:{POSITIONS})", self.label)


Values = Dict[Gauge, int]


class Answer(NamedTuple):
    guess: str
    turn: Turn
    values: Values

    @property
    def names_positions(self) -> bool:
        return any(gauge.says_positions for gauge in self.values)

    def read(self, gauge: Gauge) -> int | None:
        """A program may leave out what there is none of."""
        return self.values.get(gauge, None if isinstance(gauge.key, int) else 0)


def read_answer(guess: str, turn: Turn, previous: str) -> Answer:
    text = without_echo(turn.text, guess)
    old = Counter(previous.splitlines())
    new = "\n".join((Counter(turn.text.splitlines()) - old).elements())
    echoes = [line for line in text.splitlines() if ECHO in line]
    # A prompt that shows an example may seem to repeat the guess too.
    before = without_echo(previous, guess).splitlines() if len(echoes) > 1 else []
    own = [line for line in echoes if line not in before]
    row = "".join(([line for line in echoes if re.search(r"\d", line)] or own or echoes)[-1:])
    values: Values = {}
    for view, part in (("whole", text), ("row", row), ("new", without_echo(new, guess))):
        values.update(
            {Gauge(view, *name): value for name, value in read_gauges(part.strip()).items()}
        )
    return Answer(guess, turn, values)


@lru_cache(maxsize=256)
def without_echo(text: str, guess: str) -> str:
    """The text in lower case, with one sign wherever it repeats the guess."""
    letters = ("|".join([*re.findall(rf"\b{letter}\w+", NAMES), letter]) for letter in guess)
    echo = r"[^\w\n]{0,5}".join(f"(?:{letter})" for letter in letters)
    return re.sub(rf"\b{echo}\b", ECHO, text.lower())


def marks(text: str) -> set[str]:
    """What answers of one kind share: words, signs, and that there are numbers."""
    tokens = set(re.findall(TOKEN, text.lower())) - {"\n"}
    return {"0" if it[-1].isdigit() or it in SPELLED else stem(it) for it in tokens}


@lru_cache(maxsize=4096)
def read_gauges(text: str) -> dict[tuple[str, str | int], int]:
    text = re.sub(LEGEND, "", re.sub(OUT_OF, r"\1", re.sub(ALL, "4", text)))
    tokens = re.findall(TOKEN, text)[-MAX_TOKENS:]
    found: dict[tuple[str, str | int], int] = {}
    digits = [int(it) for it in tokens if it[-1].isdigit()]
    numbers = [value for value in map(number, tokens) if value is not None]
    for way, row in (("digits", digits), ("numbers", numbers)):
        for index in range(min(len(row), 6)):
            found[way, index], found[way, -1 - index] = row[index], row[-1 - index]
    found.update({("after", word): value for word, value in labels(tokens, -1).items()})
    found.update({("before", word): value for word, value in labels(tokens, 1).items()})
    tally = Counter(stem(it) for it in tokens if number(it) is None and it != "\n")
    pegs = "".join(it for it in tokens if re.fullmatch(rf"[bwxorkhpc]{{1,{LENGTH}}}", it))
    tally.update(f"peg {letter}" for letter in pegs)
    found.update({("tally", mark): times for mark, times in tally.items()})
    return found


@lru_cache(maxsize=4096)
def number(token: str) -> int | None:
    return int(token) if token[-1].isdigit() else SPELLED.get(token)


def labels(tokens: list[str], direction: int) -> dict[str, int]:
    """Gives each number to the words beside it in its clause; a word's last number counts."""
    found: dict[str, int] = {}
    for at, token in enumerate(tokens):
        value, place = number(token), at + direction
        while value is not None and 0 <= place < len(tokens):
            word, earlier = tokens[place], tokens[place - 1] if place else ""
            if word in CLAUSE_ENDS or number(word) is not None:
                break
            if word.isalpha():
                found[f"{earlier} {stem(word)}" if is_negation(earlier) else stem(word)] = value
            place += direction
    return found


def is_negation(word: str) -> bool:
    return word in ("wrong", "incorrect", "different", "other")
