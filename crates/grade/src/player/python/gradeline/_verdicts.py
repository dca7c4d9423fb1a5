"""The ways in which a player ends a test."""

from __future__ import annotations

from typing import Any

from ._turn import Turn


class Failure(Exception):
    """The program is wrong. The message is for the student."""

    kind = "assertion"

    def __init__(
        self,
        message: str,
        expected: object = None,
        actual: object = None,
        detail: str | None = None,
        credit: float = 0.0,
        at: Turn | None = None,
    ) -> None:
        super().__init__(message)
        self.message = str(message)
        self.expected = None if expected is None else str(expected)
        self.actual = None if actual is None else str(actual)
        self.detail = None if detail is None else str(detail)
        self.credit = float(credit)
        #: The turn at which it showed, if that is known.
        self.at = at
        self.file: str | None = None
        self.line: int | None = None
        if expected is not None and self.kind == "assertion":
            self.kind = "wrong-output"

    def _reason(self) -> dict[str, Any]:
        names = ("kind", "message", "expected", "actual", "detail", "file", "line")
        return {name: getattr(self, name) for name in names}


class Crash(Failure):
    """The program crashed, went over a limit, or ended while there was more to type."""

    kind = "crashed"


class Blocked(Failure):
    """The behaviour could not be observed, so a person has to look."""

    kind = "not-observed"


class LeftOut(BaseException):
    """The test needs source code, and the program was given with `--run`."""


def from_reason(reason: dict[str, Any], at: Turn | None = None) -> Crash:
    crash = Crash(reason["message"], at=at)
    vars(crash).update(reason)
    return crash
