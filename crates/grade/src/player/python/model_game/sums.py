"""Follows a model that draws a sum from left to right: a number, an operator, a number.

Such a sum is read off the screen whole. Seeking its pieces one by one would take too many runs for
a long sum, and would take `3+4` for an explanation of `3+4*5`.
"""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Any, Container, Tuple

from .draws import Domain, Interval
from .model import Run
from .screen import OPERATORS, tokens

Sum = Tuple[str, ...]

# In "Question 2 - 3 + 4", the dash may be no minus.
LABEL = re.compile(r"(?i)(?:\b(?:q|question|problem|round|level|number|no\.?)|#) ?\d+ - ")
PARENTHESES = re.compile(r"[-+*/x×÷] ?\(+ ?\d+ ?[-+*/x×÷]|[-+*/x×÷] ?\d+ ?\)+ ?[-+*/x×÷] ?[\d(]")


@lru_cache(maxsize=1024)
def sums_in(text: str) -> frozenset[Sum]:
    """The sums that stand without their results. A lone fraction is more likely a score."""
    found: set[Sum] = set()
    for row in text.splitlines():
        kinds = "".join(kind[0] for kind, _ in tokens(row))
        texts = tuple(token for _, token in tokens(row))
        for match in re.finditer("n(?:on)+", kinds):
            first, end = match.span()
            pieces = texts[first:end]
            has_result = kinds[end : end + 1] == "n" and re.search(r"= *-?\d", row)
            if has_result or pieces[1::2] == ("/",) and not re.search("[=?]", row):
                continue
            found.add(pieces)
            if LABEL.search(row) and pieces[1] == "-" and len(pieces) > 3:
                found.add(pieces[2:])
    return frozenset(found)


def as_piece(value: Any) -> str:
    text = str(value).strip().lower()
    return OPERATORS.get(text, text)


def drawn_sum(run: Run, turn: int, sites: Container[str]) -> Sum:
    return tuple(as_piece(it.value) for it in run.draws if it.turn == turn and it.site in sites)


def next_picks(begun: Sum, domain: Domain, sums: frozenset[Sum]) -> list[int]:
    """The picks with which `begun` goes on as one of `sums` does."""
    count = len(begun)
    pieces = {it[count] for it in sums if len(it) > count and it[:count] == begun}
    if isinstance(domain, range):
        numbers = sorted(int(it) for it in pieces if it.lstrip("-").isdecimal())
        return [domain.index(it) for it in numbers if it in domain]
    items = [] if isinstance(domain, Interval) else [as_piece(it) for it in domain]
    return sorted(items.index(it) for it in pieces if it in items)
