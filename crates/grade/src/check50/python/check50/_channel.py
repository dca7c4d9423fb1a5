"""The line to the grader, and what a check has to tell it at its end."""

from __future__ import annotations

import json
import os

TYPE_CHECKING = False  # Importing `typing` would cost each submission some milliseconds.
if TYPE_CHECKING:
    from typing import Any

# What checks and imported programs print or read must not touch the line.
_incoming = os.fdopen(os.dup(0), "rb")
_outgoing = os.fdopen(os.dup(1), "wb")
_nowhere = os.open(os.devnull, os.O_RDWR)
os.dup2(_nowhere, 0)
os.dup2(_nowhere, 1)

# The test's folder.
TOP = os.getcwd()
# Lines of the log, and the numbers of the programs whose screens stand between them.
transcript: list[str | int] = []
# For the instructor.
notes: list[str] = []


def log(line: object) -> None:
    """Adds a line to the check's transcript."""
    transcript.append(str(line))


def send(message: dict[str, Any]) -> None:
    _outgoing.write(json.dumps(message, ensure_ascii=False).encode(errors="replace") + b"\n")
    _outgoing.flush()


def receive() -> dict[str, Any]:
    line = _incoming.readline()
    if not line:
        os._exit(0)
    message: dict[str, Any] = json.loads(line)
    return message


def await_task() -> None:
    """Takes the one byte that announces a task, and nothing of the task itself."""
    if not os.read(_incoming.fileno(), 1):
        os._exit(0)


def ask(request: dict[str, Any]) -> dict[str, Any]:
    send(request)
    return receive()
