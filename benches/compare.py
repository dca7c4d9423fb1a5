#!/usr/bin/env python3
"""Times choosing the cases of each example that has a model, and grading a sound program. It also
checks that one process makes a hundred calls, and that a larger class takes no more memory."""

from __future__ import annotations

import argparse
import fcntl
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from scale import peak_megabytes

ROOT = Path(__file__).resolve().parent.parent
GRADELINE = os.environ.get("GRADELINE", str(ROOT / "target" / "release" / "gradeline"))
CHOOSING_TARGET = 10.0
GAMES = ["higher-or-lower", "sum-drill", "hangman", "timed-sums"]
# The most seconds for one submission.
TARGETS = {"parking": 0.6, "list-functions": 0.6, **dict.fromkeys(GAMES, 2.0)}
# Each student's result is kept until the report is written. Their runs must not be.
MOST_KILOBYTES_A_STUDENT = 40

CALLS = """entry: main.py
model: model.py
tests: [{id: a, compare: {calls: ["total([4, 90, 2])", "total([17, 5])"], cases: %d}}]
"""
TOTAL = "def total(numbers):\n    return sum(numbers)\n"
WRONG_ON_ITS_100TH_CALL = """calls = 0
def total(numbers):
    global calls
    calls += 1
    return sum(numbers) + (calls == 100)
"""
RUNS = """build: cc -o main main.c
run: ./main
model: model.c
tests: [{id: a, compare: {inputs: [["20"], ["150"]], cases: 30}}]
"""
SQUARES = """#include <stdio.h>
int main(void) {
    int n;
    if (scanf("%d", &n) != 1) return 1;
    for (int i = 1; i <= n; i++) printf("WORDS %d\\n", i * i + (n == WRONG_AT));
}
"""


def seconds_to_grade(name: str, cache: str) -> float:
    folder, began = ROOT / "grader" / name, time.perf_counter()
    subprocess.run(
        [GRADELINE, "grade", str(folder), str(folder / "model")],
        env={**os.environ, "XDG_CACHE_HOME": cache},
        stdout=subprocess.DEVNULL,
        check=True,
    )
    return time.perf_counter() - began


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def grade_class(folder: Path, programs: list[str], name: str) -> tuple[list[Any], float, float]:
    """Grades `folder/task`. Returns each student's test, the seconds, and the peak megabytes."""
    students = Path(tempfile.mkdtemp(dir=folder))
    for number, program in enumerate(programs):
        write(students / f"s{number}" / name, program)
    command = [GRADELINE, "grade", str(folder / "task"), "--class", str(students), "--format=json"]
    environment = {**os.environ, "XDG_CACHE_HOME": str(folder / "cache")}
    printed, peak, began = bytearray(), 0.0, time.perf_counter()
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, bufsize=0) as grader:
        assert grader.stdout
        # Printing is the last step. A small pipe makes it wait, so the peak is read in time.
        fcntl.fcntl(grader.stdout, fcntl.F_SETPIPE_SZ, 4096)
        while chunk := grader.stdout.read(1024):
            printed += chunk
            peak = max(peak, peak_megabytes(grader.pid))
    tests = [student["tests"][0] for student in json.loads(printed)["submissions"]]
    return tests, time.perf_counter() - began, peak


def calls_cost_one_start(folder: Path, repeats: int) -> bool:
    write(folder / "task" / "model.py", TOTAL)
    seconds = {}
    for cases in (2, 100):
        write(folder / "task" / "assignment.yaml", CALLS % cases)
        # The first run chooses the cases.
        runs = [grade_class(folder, [TOTAL], "main.py") for _ in range(1 + repeats)]
        seconds[cases] = statistics.median(run[1] for run in runs[1:])
    [counted], _, _ = grade_class(folder, [WRONG_ON_ITS_100TH_CALL], "main.py")
    is_met = (counted["cases"]["total"], counted["cases"]["failed"]) == (100, 1)
    print(
        f"  100 calls: {'one start' if is_met else 'several starts  MISSED'}, "
        f"{seconds[100]:.2f} s, where 2 calls take {seconds[2]:.2f} s",
        flush=True,
    )
    return is_met


def memory_stays_level(folder: Path, small: int, large: int) -> bool:
    def program(words: str, wrong_at: int) -> str:
        return SQUARES.replace("WORDS", words).replace("WRONG_AT", str(wrong_at))

    def peak_for(size: int) -> float:
        programs = [program("Next:", 20 * (it % 2)) + f"// {it}\n" for it in range(size)]
        tests, _, peak = grade_class(folder, programs, "main.c")
        if sum(test["status"] == "passed" for test in tests) != size // 2 or not peak:
            sys.exit("half the class should pass, and the memory be read")
        return peak

    write(folder / "task" / "assignment.yaml", RUNS)
    write(folder / "task" / "model.c", program("Square:", 0))
    # Choosing the cases has a peak of its own.
    grade_class(folder, [program("Next:", 0)], "main.c")
    few, many = peak_for(small), peak_for(large)
    growth = (many - few) * 1024 / (large - small)
    is_met = growth < MOST_KILOBYTES_A_STUDENT
    print(
        f"  memory: {few:.1f} MB for {small} students, {many:.1f} MB for {large}: {growth:.0f} KB "
        f"a student (target {MOST_KILOBYTES_A_STUDENT}){'' if is_met else '  MISSED'}",
        flush=True,
    )
    return is_met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true")
    repeats, status = 1 if parser.parse_args().quick else 5, 0
    for name, target in TARGETS.items():
        with tempfile.TemporaryDirectory() as cache:
            first = seconds_to_grade(name, cache)
            grading = statistics.median(seconds_to_grade(name, cache) for _ in range(repeats))
        is_met = first - grading < CHOOSING_TARGET and grading < target
        status |= not is_met
        print(
            f"  {name}: choosing {first - grading:.1f} s (target {CHOOSING_TARGET}), "
            f"grading {grading:.2f} s (target {target}){'' if is_met else '  MISSED'}",
            flush=True,
        )
    with tempfile.TemporaryDirectory() as scratch:
        status |= not calls_cost_one_start(Path(scratch, "calls"), repeats)
        status |= not memory_stays_level(Path(scratch, "runs"), 10, 100)
    return status


if __name__ == "__main__":
    sys.exit(main())
