#!/usr/bin/env python3
"""Checks a project's examples with doctest, nbval or pytest-examples, and with `gradeline verify`,
and says where they differ. Run it in the project's folder, with a Python that has the other tool.
That tool runs in gradeline's sandbox too, on a copy of the folder."""

from __future__ import annotations

import argparse
import doctest
import importlib
import json
import os
import re
import shlex
import signal
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, Iterator, NamedTuple

HERE = Path(__file__).resolve()
GRADELINE = os.environ.get("GRADELINE", str(HERE.parent.parent / "target/release/gradeline"))


class Example(NamedTuple):
    file: str
    first_line: int
    last_line: int
    passed: bool


def with_doctest(path: Path) -> Iterator[Example]:
    found = []

    class Runner(doctest.DocTestRunner):
        def note(self, test: Any, example: Any, passed: bool) -> None:
            signal.setitimer(signal.ITIMER_REAL, 0)
            line = test.lineno + example.lineno + 1
            found.append(Example(str(path), line, line, passed))

        def report_start(self, out: Any, test: Any, example: Any) -> None:
            # doctest has no time limit, and a tutorial may show an endless loop.
            signal.signal(signal.SIGALRM, lambda *_: sys.exit("too slow"))
            signal.setitimer(signal.ITIMER_REAL, 20)

        def report_success(self, out: Any, test: Any, example: Any, got: Any) -> None:
            self.note(test, example, True)

        def report_failure(self, out: Any, test: Any, example: Any, got: Any) -> None:
            self.note(test, example, False)

        def report_unexpected_exception(self, out: Any, test: Any, example: Any, _: Any) -> None:
            self.note(test, example, False)

    if path.suffix == ".py":
        module = importlib.import_module(".".join(path.with_suffix("").parts))
        tests = doctest.DocTestFinder().find(module)
    else:
        text, names = path.read_text("utf-8"), {"__name__": "__main__"}
        tests = [doctest.DocTestParser().get_doctest(text, names, path.name, str(path), 0)]
    for test in tests:
        Runner(verbose=False).run(test)
    yield from found


def with_nbval(path: Path) -> Iterator[Example]:
    command = [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", "-v", str(path)]
    said = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    text = path.read_text("utf-8")
    # The line after each cell's `"source": [`, as Jupyter saves it.
    starts = [text.count("\n", 0, key.start()) + 2 for key in re.finditer('\n *"source":', text)]
    cells = zip(starts, json.loads(text)["cells"])
    lines = [line + 1 for line, cell in cells if cell["cell_type"] == "code"]
    for number, outcome in re.findall(r"Cell (\d+) (PASSED|FAILED)", said):
        line = lines[int(number)]
        yield Example(str(path), line, line, outcome == "PASSED")


def with_pytest_examples(path: Path) -> Iterator[Example]:
    tool = importlib.import_module("pytest_examples")
    run_code = importlib.import_module("pytest_examples.run_code").run_code
    config = importlib.import_module("pytest_examples.config").ExamplesConfig(line_length=80)
    groups: dict[str | None, Any] = {}
    for example in tool.find_examples(path):
        settings = example.prefix_settings()
        needed = tuple(map(int, settings.get("requires", "3").split(".")))
        if settings.get("test", "").startswith(("skip", "xfail")) or sys.version_info < needed:
            continue
        script = Path(tempfile.mkdtemp(), "example.py")
        script.write_text(example.source, "utf-8")
        try:
            printed, names = run_code(
                example=example,
                python_file=script,
                loader=None,
                config=config,
                enable_print_mock=settings.get("test") != "no-print-intercept",
                print_callback=None,
                include_print=None,
                module_globals=groups.get(settings.get("group")),
                call=None,
            )
            if "group" in settings:
                groups[settings["group"]] = names
            if printed.print_func:
                printed.check_print_statements(example)
            passed = True
        except BaseException:
            passed = False
        yield Example(str(path), example.start_line, example.end_line, passed)


TOOLS = {"doctest": with_doctest, "nbval": with_nbval, "pytest-examples": with_pytest_examples}


def run_tool(tool: str, paths: list[str], variables: list[str]) -> list[Example]:
    """Has `gradeline grade` start this script again, for its sandbox."""
    with tempfile.TemporaryDirectory() as scratch:
        assignment, out = Path(scratch, "assignment"), Path(scratch, "out")
        assignment.mkdir()
        out.mkdir()
        result = out / "examples.json"
        command = [sys.executable, str(HERE), tool, *paths, "--inside", str(result)]
        command += [f"--env={variable}" for variable in variables]
        settings = {
            "version": 1,
            "run": shlex.join(command),
            "limits": {"cpu": "30m", "wall": "60m", "memory": "2GB", "disk": "1GB"},
            # nbval reaches its own kernel through a socket.
            "allow": {
                "read": [sys.prefix, str(HERE)],
                "write": [str(out)],
                "network": tool == "nbval",
            },
            "tests": [{"id": tool, "stdin": "", "stdout": "..."}],
        }
        (assignment / "assignment.yaml").write_text(json.dumps(settings))
        graded = [GRADELINE, "grade", str(assignment), "."]
        done = subprocess.run(graded, capture_output=True, text=True, check=False)
        if not result.exists():
            sys.exit(f"{tool} did not finish:\n{done.stdout}{done.stderr}")
        return [Example(*fields) for fields in json.loads(result.read_text())]


def compare(tool: str, examples: list[Example], report: dict[str, Any]) -> None:
    def within(example: Example, entries: list[dict[str, Any]]) -> list[dict[str, Any]]:
        lines = range(example.first_line, example.last_line + 1)
        return [it for it in entries if it["file"] == example.file and it["line"] in lines]

    checked = agreed = 0
    for example in examples:
        judged = [it for it in within(example, report["snippets"]) if it["status"] != "skipped"]
        others = within(example, report["not_compared"])
        failed = [it for it in judged if it["status"] != "ok"]
        is_checked = bool(judged) or any(it["ran"] for it in others)
        checked += is_checked
        if is_checked and example.passed != bool(failed):
            agreed += 1
            continue
        ours = [f"{it['status']} {it['message']}" for it in failed or judged[:1]]
        ours = ours or [f"not compared: {it['reason']}" for it in others[:1]] or ["not seen"]
        theirs = "passes" if example.passed else "fails"
        print(f"{example.file}:{example.first_line}: {tool} {theirs}; {ours[0]}")
    failures = sum(not example.passed for example in examples)
    print(f"{tool} checks {len(examples)} examples, and fails {failures}")
    print(f"verify checks {checked} of them, and agrees on {agreed}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tool", choices=TOOLS)
    parser.add_argument("paths", nargs="+")
    parser.add_argument("--inside", type=Path, help=argparse.SUPPRESS)
    parser.add_argument(
        "--env", action="append", default=[], metavar="NAME=VALUE", help="for the other tool"
    )
    arguments = parser.parse_args()
    if arguments.inside:
        os.environ.update(variable.split("=", 1) for variable in arguments.env)
        sys.path.insert(0, os.getcwd())
        found = [it for path in arguments.paths for it in TOOLS[arguments.tool](Path(path))]
        arguments.inside.write_text(json.dumps(found))
        return
    examples = run_tool(arguments.tool, arguments.paths, arguments.env)
    command = [GRADELINE, "verify", *arguments.paths, "--python", sys.executable, "--format=json"]
    report = subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout
    compare(arguments.tool, examples, json.loads(report))


if __name__ == "__main__":
    main()
