"""What the Python runners tell the grader."""

from __future__ import annotations

import os
import traceback
import unittest
from json import dumps
from os import getpid, write
from typing import Any, NamedTuple

import gradeline_gradescope

MAX_TEXT = 4000
FOLDER = os.path.join(os.getcwd(), "")
PROCESS = getpid()
EVENTS = os.open(
    os.path.join(os.environ["TMPDIR"], ".gradeline-events"), os.O_WRONLY | os.O_CREAT | os.O_APPEND
)
CHECKS = {
    name: method
    for name, method in vars(unittest.TestCase).items()
    if name.startswith(("assert", "fail")) or name == "run"
}


class Plan(NamedTuple):
    mode: str
    file: str
    keys: set[str]

    def is_listing(self) -> bool:
        return self.mode.startswith("list")

    def wants(self, key: str) -> bool:
        return self.mode == "all" or key in self.keys


def tell(event: str, **fields: Any) -> None:
    # A child that the program forked may return into the framework.
    if getpid() == PROCESS:
        line = dumps({"event": event, **fields}, ensure_ascii=False) + "\n"
        write(EVENTS, line.encode("utf-8", "replace"))


def tell_case(key: str, case_id: str, function: Any) -> None:
    marks = gradeline_gradescope.marks_of(function)
    if not marks.pop("is_leaderboard", False):
        summary = (getattr(function, "__doc__", None) or "").strip().split("\n")[0]
        parameters = case_id[case_id.index("[") :] if "[" in case_id else ""
        name = f"{summary} {parameters}".strip() if summary else ""
        tell("case", key=key, id=case_id, name=name, **marks)


def tell_end(key: str, problem: dict[str, Any] | None, output: str) -> None:
    if any(vars(unittest.TestCase).get(name) is not it for name, it in CHECKS.items()):
        problem = {"kind": "changed-framework"}
    score = gradeline_gradescope.take_score()
    tell("end", key=key, problem=problem, output=output[-MAX_TEXT:], score=score)


def problem_of(error: BaseException, kind: str | None = None) -> dict[str, Any]:
    """`kind` is what the framework takes it for, if that is no crash."""
    frames = [it for it in traceback.extract_tb(error.__traceback__) if is_here(it.filename)]
    places = [(frame.filename, frame.lineno) for frame in reversed(frames)]
    if isinstance(error, SyntaxError) and error.filename and is_here(error.filename):
        places.insert(0, (error.filename, error.lineno))
    lines = traceback.format_list(frames[-10:]) or ['  File "<test>", line 1\n']
    last = "".join(traceback.format_exception_only(type(error), error))
    trace = "".join(["Traceback (most recent call last):\n", *lines, last[:MAX_TEXT]])
    try:
        message = str(error)
    except Exception:
        message = type(error).__name__
    if kind is None:
        is_exit = isinstance(error, SystemExit)
        kind = "assertion" if isinstance(error, AssertionError) else "exit" if is_exit else "crash"
    return {
        "kind": kind,
        "message": message[:MAX_TEXT].replace(FOLDER, ""),
        "trace": trace.replace(FOLDER, ""),
        "places": [(file.replace(FOLDER, ""), line or 1) for file, line in places[:50]],
    }


def is_here(file: str) -> bool:
    return file.startswith(FOLDER) or not file.startswith(("/", "<"))
