"""One turn of a program."""

from __future__ import annotations

import re
from typing import Any, List, NamedTuple

COLUMNS = 80


class Screen(List[str]):
    """The terminal's rows, from the top. `text in screen` looks within each row."""

    def __contains__(self, text: object) -> bool:
        return any(str(text) in row for row in self)

    def __str__(self) -> str:
        return "\n".join(row.rstrip() for row in self).rstrip()


class History(NamedTuple):
    """The first `length` events of a run, which all of its turns share."""

    events: list[dict[str, str]]
    length: int


class Turn(NamedTuple):
    """What the program printed before it waited for input, ended, or returned from a call."""

    text: str = ""
    waiting: bool = False
    exit_code: int | None = None
    returned: bool = False
    result: Any = None
    history: History = History([], 0)
    rows: tuple[str, ...] = ()

    @property
    def screen(self) -> Screen:
        """What the terminal shows at the end of this turn: 24 rows of 80 columns."""
        return Screen(row.ljust(COLUMNS) for row in self.rows)

    @property
    def exited(self) -> bool:
        return self.exit_code is not None

    @property
    def lines(self) -> list[str]:
        """The lines that are not blank, stripped."""
        return [line.strip() for line in self.text.splitlines() if line.strip()]

    @property
    def prompt(self) -> str:
        """The last line that is not blank."""
        return "".join(self.lines[-1:])

    def search(self, pattern: str) -> re.Match[str] | None:
        """Searches the text for a regular expression, in any letter case."""
        return re.search(pattern, self.text, re.IGNORECASE | re.MULTILINE)
