"""Lists or runs a file of unittest cases."""

from __future__ import annotations

import importlib.util
import io
import os
import sys
import unittest
from types import ModuleType
from typing import Any, Iterator

from gradeline_events import Plan, problem_of, tell, tell_case, tell_end


class Result(unittest.TestResult):
    def __init__(self, keys: dict[int, str]) -> None:
        super().__init__()
        self.keys = keys
        self.problem: dict[str, Any] | None = None
        self.printed = io.BytesIO()
        self.screen = io.TextIOWrapper(self.printed, "utf-8", "replace", write_through=True)

    def startTest(self, test: unittest.TestCase) -> None:
        tell("begin", key=self.keys[id(test)])
        self.problem = None
        # A class's set-up may have put its own in place.
        if sys.stdout is sys.__stdout__:
            sys.stdout = self.screen

    def stopTest(self, test: unittest.TestCase) -> None:
        printed = b""
        if not self.printed.closed:
            printed = self.printed.getvalue()
            self.printed.seek(0)
            self.printed.truncate()
        if id(test) in self.keys:
            tell_end(self.keys[id(test)], self.problem, printed.decode("utf-8", "replace"))

    def note(self, test: Any, problem: dict[str, Any]) -> None:
        if not isinstance(test, unittest.TestCase):
            # Such as `setUpClass (test_stack.Pushing)`.
            method, _, owner = str(test).rstrip(")").partition(" (")
            scope = owner.rpartition(".")[2] + "." if method.endswith("Class") else ""
            tell("outside", key=scope, problem=problem)
        elif self.problem is None or self.problem["kind"] == "skip":
            self.problem = problem
        if self.failfast and problem["kind"] != "skip":
            self.stop()

    def addError(self, test: unittest.TestCase, err: Any) -> None:
        self.note(test, problem_of(err[1].with_traceback(err[2])))

    addFailure = addError

    def addSubTest(self, test: unittest.TestCase, subtest: unittest.TestCase, err: Any) -> None:
        if err:
            problem = problem_of(err[1].with_traceback(err[2]))
            first, end, rest = problem["message"].partition("\n")
            problem["message"] = f"{first}{subtest.id()[len(test.id()) :]}{end}{rest}"
            self.note(test, problem)

    def addSkip(self, test: unittest.TestCase, reason: str) -> None:
        error = sys.exc_info()[1]
        self.note(test, problem_of(error or unittest.SkipTest(reason), "skip"))

    def addUnexpectedSuccess(self, test: unittest.TestCase) -> None:
        self.note(test, {"kind": "assertion", "message": "This case should fail, but it passed"})


def load(file: str) -> ModuleType:
    """As a part of its package, if it has one."""
    folder, name = os.path.split(os.path.abspath(file))
    own_folder, name = folder, os.path.splitext(name)[0]
    while folder != os.getcwd() and os.path.exists(os.path.join(folder, "__init__.py")):
        folder, package = os.path.split(folder)
        name = f"{package}.{name}"
    sys.path[:0] = [folder, own_folder]
    # By its path, since a folder of the student's may have its name.
    spec: Any = importlib.util.spec_from_file_location(name, os.path.abspath(file))
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def flattened(suite: Any) -> Iterator[Any]:
    for test in suite:
        yield from flattened(test) if isinstance(test, unittest.TestSuite) else [test]


def run(plan: Plan) -> None:
    try:
        module = load(plan.file)
    except BaseException as error:
        is_skip = isinstance(error, unittest.SkipTest)
        tell("outside", key="", problem=problem_of(error, "skip" if is_skip else None))
        return
    tell("loaded")
    keys: dict[int, str] = {}
    counts: dict[str, int] = {}
    wanted = []
    for test in flattened(unittest.TestLoader().loadTestsFromModule(module)):
        name = f"{type(test).__name__}.{test._testMethodName}"
        counts[name] = counts.get(name, 0) + 1
        key = f"{name}#{counts[name]}"
        method = getattr(test, test._testMethodName)
        if plan.is_listing():
            if not any(getattr(it, "__unittest_skip__", False) for it in (test, method)):
                tell_case(key, name, method)
        elif plan.wants(key):
            keys[id(test)] = key
            wanted.append(test)
    result = Result(keys)
    result.failfast = plan.mode == "all"
    unittest.TestSuite(wanted).run(result)
