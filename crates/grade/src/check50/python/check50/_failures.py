"""How a check fails."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_MOST_QUOTED = 60


class Failure(Exception):
    """The check has failed. `help` is a hint for the student."""

    _kind = "assertion"
    # What the grader knows to be behind it, such as a crash.
    _cause: dict[str, Any] | None = None

    def __init__(self, rationale: object, help: object = None) -> None:
        super().__init__(rationale)
        self.payload: dict[str, Any] = {"rationale": rationale, "help": help}

    def __str__(self) -> str:
        return str(self.payload["rationale"])

    def _because(self, kind: str, cause: dict[str, Any] | None = None) -> Failure:
        self._kind, self._cause = kind, cause
        return self

    def _reason(self) -> dict[str, Any]:
        reason = dict(self._cause or {"kind": self._kind, "message": sentence(str(self))})
        if self._cause is None and "expected" in self.payload:
            reason.update({key: str(self.payload.get(key)) for key in ("expected", "actual")})
        if self.payload.get("help"):
            reason["message"] += " " + sentence(str(self.payload["help"]))
        return reason


class Mismatch(Failure):
    """The program gave `actual` in place of `expected`."""

    _kind = "wrong-output"

    def __init__(self, expected: object, actual: object, help: object = None) -> None:
        super().__init__(f"expected {_quoted(expected)}, not {_quoted(actual)}", help)
        self.payload.update(expected=expected, actual=actual)


class Missing(Failure):
    """`missing_item` is not in `collection`."""

    _kind = "wrong-output"

    def __init__(self, missing_item: object, collection: object, help: object = None) -> None:
        super().__init__(f"did not find {_quoted(missing_item)} in {_quoted(collection)}", help)
        self.payload.update(missing_item=str(missing_item), collection=str(collection))


class NotInstalled(BaseException):
    """The machine lacks a program. No check may catch this and make a grade of it."""


def sentence(text: str) -> str:
    """Checks write in lower case. A first word that may be a name in code keeps its case."""
    text = text.strip() or "the check failed"
    first = text.split()[0]
    if first.isalpha() and first.islower():
        text = text[0].upper() + text[1:]
    return text if text.endswith((".", "?", "!")) else text + "."


def _quoted(value: object) -> str:
    text = "\n".join(map(str, value)) if isinstance(value, list) else str(value)
    cut = text[:_MOST_QUOTED].replace("\n", "\\n")
    return f'"{cut}..."' if len(text) > _MOST_QUOTED else f'"{cut}"'
