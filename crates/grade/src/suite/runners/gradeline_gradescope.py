"""Offers the names of gradescope-utils, so that its tests run whether or not it is installed."""

from __future__ import annotations

import functools
import math
import os
import sys
from types import ModuleType
from typing import Any, Callable

Decorator = Callable[[Any], Any]

FOLDER = os.getcwd()
MARKS = "_gradeline_marks"
scores: list[float] = []


def marks_of(function: Any) -> dict[str, Any]:
    return dict(getattr(function, MARKS, {}))


def take_score() -> float | None:
    """What the case that has just run gave to `set_score`."""
    last = scores[-1] if scores and math.isfinite(scores[-1]) else None
    scores.clear()
    return last


def marking(**marks: Any) -> Decorator:
    def mark(function: Any) -> Any:
        setattr(function, MARKS, {**marks_of(function), **marks})
        return function

    return mark


def passing(arguments: dict[str, Any], **marks: Any) -> Decorator:
    def wrap(function: Any) -> Any:
        @functools.wraps(function)
        def with_arguments(*given: Any, **named: Any) -> Any:
            return function(*given, **{**named, **arguments})

        return marking(**marks)(with_arguments)

    return wrap


def partial_credit(weight: float) -> Decorator:
    return passing({"set_score": lambda score: scores.append(float(score))}, weight=float(weight))


def leaderboard(column_name: str, sort_order: str = "desc") -> Decorator:
    return passing({"set_leaderboard_value": lambda _: None}, is_leaderboard=True)


def check_submitted_files(paths: list[str], base: str = FOLDER) -> list[str]:
    return [path for path in paths if not os.path.isfile(os.path.join(base, path))]


def install() -> None:
    utils = "gradescope_utils.autograder_utils"
    modules: dict[str, dict[str, Any]] = {
        "gradescope_utils": {"__path__": []},
        utils: {"__path__": []},
        f"{utils}.decorators": {
            "weight": lambda val: marking(weight=float(val)),
            "number": lambda val: marking(number=str(val)),
            "visibility": lambda val: marking(visibility=str(val)),
            "hide_errors": lambda val="Test failed": marking(instead=str(val)),
            "tags": lambda *_: marking(),
            "partial_credit": partial_credit,
            "leaderboard": leaderboard,
        },
        f"{utils}.files": {
            "check_submitted_files": check_submitted_files,
            "SUBMISSION_BASE": FOLDER,
        },
        # Test files import it for their main part, which does not run.
        f"{utils}.json_test_runner": {"JSONTestRunner": None},
    }
    for name, content in modules.items():
        module = sys.modules[name] = ModuleType(name)
        vars(module).update(content)
        parent, _, last = name.rpartition(".")
        if parent:
            setattr(sys.modules[parent], last, module)
