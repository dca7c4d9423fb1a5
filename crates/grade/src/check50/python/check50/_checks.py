"""Loads folders of checks, and keeps what `@check50.check` marks."""

from __future__ import annotations

import functools
import os
import re
import sys
from collections.abc import Callable
from types import ModuleType

from . import internal
from ._channel import transcript
from ._failures import Failure
from ._run import run

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Function = Callable[..., Any]

_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\\": "\\", '"': '"', "'": "'"}


class Check:
    def __init__(self, function: Function, dependency: Function | None, timeout: float) -> None:
        self.function, self.timeout = function, timeout
        self.dependency = None if dependency is None else dependency.__name__


class Lacking(BaseException):
    """The checks import a folder that the grader has yet to copy."""


# By name, in the order in which they were defined.
checks: dict[str, Check] = {}
# The `check50` part of each folder's .cs50.yml, by the path of its copy.
configs: dict[str, dict[str, Any]] = {}


def check(
    dependency: Function | None = None, timeout: float = 60, max_log_lines: int = 100
) -> Callable[[Function], Function]:
    """Marks a check. It runs only if `dependency` passes, and then in a copy of its folder."""

    def mark(function: Function) -> Function:
        checks[function.__name__] = Check(function, dependency, timeout)
        return function

    return mark


def hidden(failure_rationale: str) -> Callable[[Function], Function]:
    """Keeps a check's transcript from the student, and words each of its failures the same."""

    def hide(function: Function) -> Function:
        @functools.wraps(function)
        def quietly(*args: object, **named: object) -> object:
            try:
                return function(*args, **named)
            except Failure as failure:
                raise Failure(failure_rationale)._because(failure._reason()["kind"]) from None
            finally:
                transcript.clear()

        quietly.__dict__["_hidden"] = failure_rationale
        return quietly

    return hide


def import_checks(path: str | os.PathLike[str]) -> ModuleType:
    """Adds the checks of another folder, and gives their module."""
    folder = os.path.normpath(os.path.join(internal._check_dir, path))
    if folder not in configs:
        raise Lacking(os.path.relpath(folder, internal._check_dir))
    name = os.path.basename(folder)
    module = sys.modules[name] = load(folder, name)
    return module


def load(folder: str, name: str) -> ModuleType:
    config = configs[folder]
    if config["module"] is not None:
        return internal.import_file(name, os.path.join(folder, config["module"]))
    module = ModuleType(name)
    for description, steps in config["written"]:
        function = _written(steps)
        function.__name__ = re.sub(r"^(?=\d)|\W", "_", description)
        function.__doc__ = description
        if hasattr(module, function.__name__):
            raise ValueError(f"two checks have the name {function.__name__}")
        setattr(module, function.__name__, check()(function))
    return module


def _written(steps: list[dict[str, Any]]) -> Function:
    """A check in YAML."""

    def text(lines: list[str]) -> str:
        # check50 puts the text into Python source, where `\n` is a line break.
        return re.sub(r"\\(.)", lambda it: _ESCAPES.get(it[1], it[0]), "\n".join(lines))

    def function() -> None:
        for step in steps:
            program = run(step["run"])
            if step["stdin"]:
                program.stdin(text(step["stdin"]), prompt=False)
            if step["stdout"]:
                program.stdout(text(step["stdout"]), regex=False)
            program.exit(step["exit"])

    return function
