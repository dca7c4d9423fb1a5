#!/usr/bin/env python3
"""Times warm starts beside cold and bare ones, and checks that they give the same results."""

from __future__ import annotations

import argparse
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, Callable, NamedTuple

from grading import GRADELINE, ROOT, show
from scale import make_download

JOBS = len(os.sched_getaffinity(0))
SYSTEM = "/usr/bin"
PROGRAMS = {
    "python3": ("main.py", 'name = input("Name: ")\nprint("Hi", name)\n'),
    "ruby": ("main.rb", 'print "Name: "\nputs "Hi #{gets.chomp}"\n'),
}
NAMES = ["Ada", "Bo", "Cy", "Di", "Ed", "Flo"]


class Grading(NamedTuple):
    seconds: float
    submissions: list[Any]


def grade(
    *words: object, python: str = SYSTEM, watch: Callable[[int], None] | None = None
) -> Grading:
    variables = {**os.environ, "PATH": f"{python}{os.pathsep}{os.environ['PATH']}"}
    command = [GRADELINE, "grade", "--format=json", *map(str, words)]
    with tempfile.TemporaryFile() as printed:
        began = time.perf_counter()
        with subprocess.Popen(command, stdout=printed, env=variables) as grader:
            while watch and grader.poll() is None:
                watch(grader.pid)
                time.sleep(1)
        seconds = time.perf_counter() - began
        printed.seek(0)
        return Grading(seconds, json.load(printed)["submissions"])


def greeters(folder: Path, interpreter: str, students: int, names: list[str]) -> list[object]:
    """Writes a class and its assignment, and gives the words that grade it."""
    script, source = PROGRAMS[interpreter]
    for number in range(students):
        (folder / "class" / str(number)).mkdir(parents=True)
        (folder / "class" / str(number) / script).write_text(source)
    tests = [{"id": name, "dialogue": f"Name: <<{name}>>\nHi {name}"} for name in names]
    assignment = {"version": 1, "run": f"{interpreter} {script}", "tests": tests}
    (folder / "assignment.yaml").write_text(json.dumps(assignment))
    return [folder / "assignment.yaml", "--class", folder / "class"]


def beside_bare(folder: Path, interpreter: str, students: int) -> bool:
    words, script = greeters(folder, interpreter, students, NAMES), PROGRAMS[interpreter][0]

    def run_bare(number: int) -> bool:
        name, place = NAMES[number % len(NAMES)], folder / "class" / str(number // len(NAMES))
        command = [f"{SYSTEM}/{interpreter}", script]
        done = subprocess.run(command, cwd=place, input=f"{name}\n", capture_output=True, text=True)
        return done.stdout.endswith(f"Hi {name}\n")

    began = time.perf_counter()
    with ThreadPoolExecutor(JOBS) as pool:
        is_right = all(pool.map(run_bare, range(students * len(NAMES))))
    bare = time.perf_counter() - began
    cold, runs = grade(*words, "--cold"), [grade(*words) for _ in range(3)]
    warm = statistics.median(run.seconds for run in runs)
    is_right &= runs[0].submissions == cold.submissions
    is_right &= all(it["score"] == len(NAMES) for it in cold.submissions)
    return show(
        f"{students * len(NAMES)} runs of {script}: warm {warm:.2f} s, cold {cold.seconds:.2f} s, "
        f"bare {bare:.2f} s: {bare / warm:.2f} times as fast (target 1.5), "
        f"{'the same verdicts' if is_right else 'VERDICTS DIFFER'}",
        is_right and bare / warm >= 1.5,
    )


def many_packages(download: Path, python: str) -> bool:
    words = [ROOT / "grader" / "math-game", "--class", download]
    few, many = grade(*words), grade(*words, python=python)
    is_same = [it["score"] for it in few.submissions] == [it["score"] for it in many.submissions]
    return show(
        f"{len(few.submissions)} math games: {few.seconds:.1f} s, and {many.seconds:.1f} s with "
        f"the Python of {python}: {many.seconds / few.seconds:.2f} times (target 1.3)",
        is_same and many.seconds / few.seconds <= 1.3,
    )


def megabytes_of_tree(pid: int) -> float:
    """Of a process and all below it, with shared pages counted once."""
    try:
        found = re.search(r"Pss:\s*(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text())
        lists = [path.read_text() for path in Path(f"/proc/{pid}/task").glob("*/children")]
    except OSError:
        return 0.0
    below = sum(megabytes_of_tree(int(child)) for child in " ".join(lists).split())
    return below + (int(found[1]) / 1024 if found else 0.0)


def large_class(download: Path) -> bool:
    words = [ROOT / "grader" / "math-game", "--class", download]
    sizes: list[float] = []
    warm = grade(*words, watch=lambda pid: sizes.append(megabytes_of_tree(pid)))
    cold = grade(*words, "--cold")
    is_same = warm.submissions == cold.submissions
    return show(
        f"{len(warm.submissions)} math games: warm {warm.seconds:.0f} s, cold {cold.seconds:.0f} s "
        f"(target: half), {'the same results' if is_same else 'RESULTS DIFFER'}; "
        f"{max(sizes):.0f} MB for the grader and all that it starts (target 300)",
        is_same and warm.seconds <= cold.seconds / 2 and max(sizes) < 300,
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="fewer runs")
    parser.add_argument(
        "--other-python",
        default=str(Path(sys.executable).parent),
        help="the folder of a python3 with many packages (%(default)s)",
    )
    parser.add_argument("parts", nargs="*", help="bare, packages, class; default: all")
    options = parser.parse_args()
    parts = options.parts or ["bare", "packages", "class"]
    scale, met = 10 if options.quick else 1, []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if "bare" in parts:
            met += [beside_bare(folder / it, it, 100 // scale) for it in PROGRAMS]
        if "packages" in parts:
            make_download(folder / "few.zip", 100 // scale)
            met.append(many_packages(folder / "few.zip", options.other_python))
        if "class" in parts:
            make_download(folder / "many.zip", 1000 // scale)
            met.append(large_class(folder / "many.zip"))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
