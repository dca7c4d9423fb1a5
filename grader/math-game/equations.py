"""Tests of random_equation, over many samples taken in one process."""

from __future__ import annotations

import re

from gradeline import Crash, Game, calc, shared

SIZES = (1, 2, 3, 4, 7)
TIMES = 120
OPERATOR = r"\*\*|//|[^\w\s()=]|\bx\b"


@shared
def samples(game: Game) -> dict[int, list[object] | Crash]:
    """For each number of operators, the equations, or the crash that came instead."""
    found: dict[int, list[object] | Crash] = {}
    for size in (*SIZES, 0):
        try:
            found[size] = game.sample("random_equation", size, times=TIMES)
        except Crash as crash:
            found[size] = crash
            if not game.turn.returned:
                return {size: found.get(size, crash) for size in (*SIZES, 0)}
    return found


def drawn(game: Game) -> list[tuple[int, str]]:
    """Every equation with operators. A crash at some sizes only is charged to `evaluable`."""
    by_size = samples(game)
    equations = [
        (size, str(equation))
        for size, found in by_size.items()
        if size and isinstance(found, list)
        for equation in found
    ]
    first = by_size[SIZES[0]]
    if isinstance(first, Crash) and not equations:
        raise first
    return equations


def operators(equation: str) -> list[str]:
    return re.findall(OPERATOR, equation)


def zero_operators(game: Game) -> None:
    found = samples(game)[0]
    if isinstance(found, Crash):
        raise found
    # A count that is off at every size is one bug, and operator-count has it.
    is_always_off = all(len(operators(equation)) != size for size, equation in drawn(game))
    for equation in found:
        is_number = isinstance(equation, str) and re.fullmatch(r"[\s(]*\d+[\s)]*", equation)
        if calc(str(equation)) is None or not (is_number or is_always_off):
            game.fail(f"random_equation(0) returned {equation!r}, not a string such as '9'.")


def operator_count(game: Game) -> None:
    for size, equation in drawn(game):
        count = len(operators(equation))
        if count != size:
            game.fail(f"random_equation({size}) returned {equation!r}, with {count} operators.")


def number_range(game: Game) -> None:
    first: set[int] = set()
    later: set[int] = set()
    for size, equation in drawn(game):
        found = [int(digits) for digits in re.findall(r"\d{1,9}", equation)]
        if any(not 1 <= number <= 10 for number in found):
            game.fail(f"random_equation({size}) returned {equation!r}; numbers are from 1 to 10.")
        first.update(found[:1])
        later.update(found[1:])
    for seen, place in ((first | later, ""), (first, " first"), (later, " after an operator")):
        for number in set(range(1, 11)) - seen:
            game.fail(f"In hundreds of equations, the number {number} never came{place}.")


def all_operators(game: Game) -> None:
    seen = [operators(equation) for _, equation in drawn(game)]
    used = {operator for found in seen for operator in found}
    for operator in sorted(used - set("+-*")):
        game.fail(f"An equation held {operator!r}; only +, - and * are allowed.")
    for operator in sorted(set("+-*") - used):
        game.fail(f"In hundreds of equations, the operator {operator} never came.")
    game.require(
        any(len(set(found)) > 1 for found in seen),
        "No equation mixed its operators; pick a new one each time.",
    )


def evaluable(game: Game) -> None:
    for size in SIZES:
        found = samples(game)[size]
        if isinstance(found, Crash):
            raise found
        for equation in found:
            # An operator that is not allowed is all-operators' to report.
            if not isinstance(equation, str) or calc(re.sub(r"\*\*|//?|%", "*", equation)) is None:
                game.fail(f"random_equation({size}) returned {equation!r}, which eval can't use.")
