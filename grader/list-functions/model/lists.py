"""The model solution."""

from __future__ import annotations


def position(x: int, items: list[int]) -> int:
    return sum(item < x for item in items)


def coins(amount: int, values: list[int]) -> list[int]:
    counts = []
    for value in values:
        count, amount = divmod(amount, value)
        counts.append(count)
    return counts


def mean(numbers: list[float]) -> float:
    if not numbers:
        raise ValueError("there are no numbers")
    return sum(numbers) / len(numbers)


def remove_all(items: list[int], x: int) -> None:
    items[:] = [item for item in items if item != x]
