"""Reads a turn as lines of wording with values in them."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Any, Callable, Iterator, NamedTuple

TOKEN = re.compile(
    # A word with letters left out, or letters that stand apart, as in `c _ t` and `['r', 'g']`.
    r"(?P<spelt>(?<![\w'])(?:[^\W\d](?:(?: |'?, ?'?)[^\W\d](?![\w]|'\w)){2,}"
    r"|[^\W\d]*_[^\W\d]*(?: [^\W\d]\b)*))"
    r"|(?P<number>(?:(?<![\w)-])(?<![\d)] )-|(?<=[\d)] )-(?=\d+(?! *=)))?\d+(?:\.\d+)?)"
    r"|(?P<operator>(?:(?<=[\d)])|(?<=[\d)] ))(?:\*\*|//|[-+*/%x×÷−]|plus|minus|times)"
    r"(?= ?[-(\d]))"
    r"|(?P<word>[^\W\d]+(?:['’][^\W\d]+)?)"
)
OPERATORS = {
    "x": "*",
    "×": "*",
    "÷": "/",
    "//": "/",
    "−": "-",
    "plus": "+",
    "minus": "-",
    "times": "*",
}

FILLERS = set(
    [
        "a",
        "an",
        "the",
        "is",
        "are",
        "was",
        "were",
        "be",
        "it",
        "it's",
        "that",
        "that's",
        "you",
        "your",
        "you're",
        "has",
        "have",
        "of",
        "to",
        "in",
        "please",
    ]
)
ALIKE = {
    "small": "low",
    "big": "high",
    "large": "high",
    "not": "no",
    "right": "correct",
    "tries": "try",
    "guesses": "guess",
}
COMPLAINTS = set(["error", "invalid", "illegal", "must", "cannot", "can't", "unknown", "valid"])
FAREWELLS = set(["bye", "goodbye", "thanks", "thank", "farewell"])


class Value(NamedTuple):
    text: str
    number: float | None
    # It follows another value with no word between them, so their order has a meaning.
    follows: bool


class Line(NamedTuple):
    words: tuple[str, ...]
    values: tuple[Value, ...]
    # The words, with `#` for each value.
    shape: str
    is_prompt: bool
    text: str


def lines_of(
    text: str, is_waiting: bool, is_value: Callable[[str, str, str], bool]
) -> tuple[Line, ...]:
    """`is_value` is given a word, and the ones before and after it."""
    rows = [row.strip() for row in text.splitlines() if row.strip()]
    asks = is_waiting and (not text.endswith("\n") or text.rstrip().endswith((":", "?", "=")))
    lines = []
    for number, row in enumerate(rows, 1):
        found = tokens(row)
        around = ["", *(it for _, it in found), ""]
        words, values, shape = [], [], [""]
        for at, (kind, token) in enumerate(found):
            if kind == "word" and not is_value(token, around[at], around[at + 2]):
                words.append(token)
                shape.append(token)
            else:
                values.append(
                    Value(token, float(token) if kind == "number" else None, shape[-1] == "#")
                )
                shape.append("#")
        is_prompt = asks and number == len(rows)
        if found or is_prompt:
            lines.append(Line(tuple(words), tuple(values), " ".join(shape[1:]), is_prompt, row))
    return tuple(lines)


@lru_cache(maxsize=4096)
def tokens(row: str) -> tuple[tuple[str, str], ...]:
    found = []
    for match in TOKEN.finditer(row.lower()):
        kind, text = match.lastgroup or "", match[0]
        if kind == "spelt":
            text = re.sub(r"[ ,']", "", text)
        found.append((kind, OPERATORS.get(text, text) if kind == "operator" else text))
    return tuple(found)


@lru_cache(maxsize=4096)
def words_of(text: str) -> tuple[str, ...]:
    return tuple(token for row in text.splitlines() for _, token in tokens(row))


def leaves(value: Any) -> Iterator[str]:
    """The texts by which a drawn value may be shown."""
    if isinstance(value, (str, int, float)):
        yield str(value).lower()
    elif isinstance(value, (tuple, list)):
        for item in value:
            yield from leaves(item)
    elif isinstance(value, dict) or hasattr(value, "__dict__"):
        items = value if isinstance(value, dict) else vars(value)
        yield from (str(it).lower() for it in items.values() if isinstance(it, (str, int, float)))


@lru_cache(maxsize=4096)
def sense(words: tuple[str, ...]) -> frozenset[str]:
    """The words that carry meaning, in one spelling."""
    stems = ("no" if it.endswith("n't") else ALIKE.get(it, it) for it in words if it not in FILLERS)
    return frozenset(
        it[:-1] if len(it) > 3 and it.endswith("s") and not it.endswith("ss") else it
        for it in stems
    )


def is_complaint(line: Line) -> bool:
    return not COMPLAINTS.isdisjoint(line.words)


def news(lines: tuple[Line, ...]) -> list[Line]:
    """The lines that tell something, which prompts and farewells don't."""
    return [
        it for it in lines if not it.is_prompt and (it.values or FAREWELLS.isdisjoint(it.words))
    ]


@lru_cache(maxsize=4096)
def outcome_of(lines: tuple[Line, ...]) -> str:
    """What a turn says, apart from its values. All complaints count as one."""
    said = [it for it in news(lines) if it.words] or [it for it in lines if it.is_prompt]
    if any(map(is_complaint, said)):
        return "invalid"
    return " / ".join(sorted({" ".join(sorted(sense(it.words))) for it in said}))


@lru_cache(maxsize=4096)
def prompt_of(text: str) -> str:
    """The last line of a turn, without its numbers."""
    last = text.strip().rpartition("\n")[2]
    return " ".join(token for kind, token in tokens(last) if kind == "word")
