"""What a program asks for. The grader reads it, so that players and `compare` agree."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

from ._channel import the_channel


class Prompt(NamedTuple):
    """What the end of a turn asks for."""

    #: The last line with a word. One that is only `Choice:` or `(y/n)` has the line above it too.
    question: str
    #: One of "pause", "yes-or-no", "name", "setting", "menu" and "unknown".
    kind: str
    #: What agrees and what declines, if the question takes yes or no.
    yes: str | None
    no: str | None
    #: The answer that changes a program least.
    usual: str | None
    choices: tuple[str, ...]
    #: Answers that the prompt asks for, to try in turn.
    likely: tuple[str, ...]
    #: What else might work. A program is not to blame for what one of these does to it.
    guesses: tuple[str, ...]


@lru_cache(maxsize=4096)
def read_prompt(text: str) -> Prompt:
    """What the last words of a text ask for, and what might answer them."""
    fields = the_channel().ask("read_prompt", text=text)
    lists = {name: tuple(fields[name]) for name in ("choices", "likely", "guesses")}
    return Prompt(**{**fields, **lists})


def usual_answer(text: str) -> str | None:
    """The plainest answer to a question on name, difficulty or readiness; None for any other."""
    return read_prompt(text).usual


def listed_choice(text: str) -> str | None:
    """One of the choices that a question lists, whatever it is about."""
    return next(iter(read_prompt(text).choices), None)


def likely_answers(text: str) -> list[str]:
    """What to try at an added prompt, in turn; empty if it gives no clue."""
    return list(read_prompt(text).likely)


def is_pause(text: str) -> bool:
    """Whether the last words ask for Enter and nothing else."""
    return read_prompt(text).kind == "pause"


@lru_cache(maxsize=4096)
def menu_key(text: str, *names: str) -> str | None:
    """What to type for the first of these choices that a menu gives a key, in lower case."""
    key: str | None = the_channel().ask("menu_key", text=text, names=names)
    return key
