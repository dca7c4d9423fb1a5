"""Arithmetic on printed text. The grader works it out, so that it agrees with dialogues."""

from __future__ import annotations

from functools import lru_cache

from ._channel import the_channel


@lru_cache(maxsize=4096)
def calc(expression: str) -> int | None:
    """The value of whole-number arithmetic such as `2 * (3 - 10)`; None for anything else."""
    digits = the_channel().ask("calc", text=expression)
    return None if digits is None else int(digits)
