"""Lists or runs a file of pytest cases."""

from __future__ import annotations

import importlib
import io
import os
import sys
import unittest
from typing import Any, Generator

from gradeline_events import Plan, problem_of, tell, tell_case, tell_end

pytest: Any = importlib.import_module("pytest")

#: The grader removes a student's own.
SETTINGS = "pytest.ini"


class Plugin:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.keys: dict[int, str] = {}
        self.problem: dict[str, Any] | None = None
        self.has_loaded = True

    def pytest_load_initial_conftests(self) -> None:
        sys.path.insert(0, os.getcwd())

    def pytest_keyboard_interrupt(self) -> None:
        # The program ended the session, so the cases that are left need another.
        if self.has_loaded:
            os._exit(1)

    def pytest_exception_interact(self, node: Any, call: Any, report: Any) -> None:
        if report.when == "collect":
            error = call.excinfo.value
            is_wrapped = type(error).__name__ == "CollectError" and error.__cause__
            self.fail_to_load(problem_of(error.__cause__ if is_wrapped else error))

    def pytest_collectreport(self, report: Any) -> None:
        if report.skipped:
            self.fail_to_load({"kind": "skip", "message": str(report.longrepr[2])})

    def fail_to_load(self, problem: dict[str, Any]) -> None:
        self.has_loaded = False
        tell("outside", key="", problem=problem)

    def pytest_itemcollected(self, item: Any) -> None:
        # By number, since a parameter's id may come from the student's code.
        function = id_of(item).partition("[")[0]
        earlier = sum(key.rpartition("#")[0] == function for key in self.keys.values())
        self.keys[id(item)] = f"{function}#{earlier + 1}"

    def pytest_collection_finish(self, session: Any) -> None:
        if self.has_loaded and session.items:
            tell("loaded")
        for item in session.items if self.plan.is_listing() else []:
            if not is_skipped(item):
                tell_case(self.keys[id(item)], id_of(item), getattr(item, "function", None))
        session.items[:] = [it for it in session.items if self.plan.wants(self.keys[id(it)])]

    def pytest_runtest_protocol(self, item: Any) -> None:
        self.problem = None
        tell("begin", key=self.keys[id(item)])

    def pytest_runtest_makereport(self, item: Any, call: Any) -> Generator[None, Any, None]:
        report = (yield).get_result()
        error = call.excinfo.value if call.excinfo else None
        is_expected = hasattr(report, "wasxfail") and item.get_closest_marker("xfail")
        if report.failed and (self.problem is None or self.problem["kind"] == "skip"):
            is_check = error is None or isinstance(error, pytest.fail.Exception)
            error = error or AssertionError(str(report.longrepr))
            self.problem = problem_of(error, "assertion" if is_check else None)
            if type(error).__name__ == "FixtureLookupError":
                name = vars(error).get("argname")
                self.problem = {"kind": "mistake", "message": f"there is no fixture `{name}`"}
        elif report.skipped and not is_expected and self.problem is None:
            self.problem = problem_of(error or unittest.SkipTest(""), "skip")
        if call.when == "teardown":
            tell_end(self.keys[id(item)], self.problem, report.capstdout)

    pytest.hookimpl(tryfirst=True)(pytest_load_initial_conftests)
    pytest.hookimpl(tryfirst=True)(pytest_runtest_protocol)
    pytest.hookimpl(hookwrapper=True, tryfirst=True)(pytest_runtest_makereport)


def id_of(item: Any) -> str:
    function, bracket, parameters = item.nodeid.partition("::")[2].partition("[")
    return str(function.replace("::", ".") + bracket + parameters)


def is_skipped(item: Any) -> bool:
    owners = (getattr(item, "cls", None), getattr(item, "function", None))
    conditions = [it for mark in item.iter_markers("skipif") for it in mark.args]
    return (
        item.get_closest_marker("skip") is not None
        or any(it is True for it in conditions)
        or any(getattr(it, "__unittest_skip__", False) for it in owners)
    )


class Complaints(io.StringIO):
    """pytest tells no plugin why a conftest.py did not load, but says so while it handles that."""

    cause: BaseException | None = None

    def write(self, text: str) -> int:
        self.cause = self.cause or getattr(sys.exc_info()[1], "__cause__", None)
        return super().write(text)


def run(plan: Plan) -> None:
    # pytest looks for plugins along the path, so the student's folder is added only after that.
    sys.path.remove(os.getcwd())
    places = [os.path.join(os.path.dirname(plan.file), SETTINGS), SETTINGS]
    settings = next(filter(os.path.exists, places), os.devnull)
    options = ["-c", settings, "--rootdir=.", "--confcutdir=.", "--capture=sys", "--tb=no", "-q"]
    options += [f"--maxfail={int(plan.mode == 'all')}", "-p", "no:cacheprovider"]
    options += ["-p", "no:randomly"]
    plugin, sys.stderr = Plugin(plan), (said := Complaints())
    code = pytest.main([*options, os.path.join(".", plan.file)], [plugin])
    if code == pytest.ExitCode.USAGE_ERROR and plugin.has_loaded:
        mistake = {"kind": "mistake", "message": said.getvalue()[-2000:]}
        plugin.fail_to_load(problem_of(said.cause) if said.cause else mistake)
    elif code not in (0, 1, 5):
        plugin.pytest_keyboard_interrupt()
