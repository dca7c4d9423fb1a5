#!/usr/bin/env python3
"""Times our own assignments and the sandbox, and checks that grading under load never varies."""

from __future__ import annotations

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Iterator

ROOT = Path(__file__).resolve().parent.parent
GRADELINE = os.environ.get("GRADELINE", str(ROOT / "target" / "release" / "gradeline"))
SAMPLES = ROOT / "fixtures" / "submissions"
# The most starts and seconds for one submission.
TARGETS = {"math-game": (20, 1.0), "mastermind": (60, 4.0)}
SANDBOX_TARGET_MS = 5.0


def grade(*words: object) -> tuple[float, Any]:
    began = time.perf_counter()
    done = subprocess.run(
        [GRADELINE, "grade", "--format=json", *map(str, words)], capture_output=True
    )
    return time.perf_counter() - began, json.loads(done.stdout or "null")


def show(line: str, is_met: bool) -> bool:
    print(f"  {line}{'' if is_met else '  MISSED'}", flush=True)
    return is_met


@contextmanager
def busy_cores() -> Iterator[None]:
    spin = [sys.executable, "-c", "while True: pass"]
    load = [subprocess.Popen(spin) for _ in os.sched_getaffinity(0)]
    try:
        yield
    finally:
        for process in load:
            process.kill()
            process.wait()


def assignment(name: str, repeats: int) -> bool:
    most_starts, most_seconds = TARGETS[name]
    starts, seconds = [], []
    for sample in sorted((SAMPLES / name).iterdir()):
        runs = [grade(ROOT / "grader" / name, sample) for _ in range(repeats)]
        starts.append(runs[0][1]["submissions"][0]["starts"])
        seconds.append(statistics.median(taken for taken, _ in runs))
    return show(
        f"{name}: {min(starts)} to {max(starts)} starts (target {most_starts}), "
        f"{min(seconds):.2f} to {max(seconds):.2f} s (target {most_seconds}) "
        f"over {len(starts)} samples",
        max(starts) <= most_starts and max(seconds) < most_seconds,
    )


def sandbox(folder: Path, count: int, repeats: int) -> bool:
    tests = [{"id": f"t{number}", "dialogue": "<<x>>\nx\n"} for number in range(count)]
    (folder / "ada").mkdir()
    (folder / "ada" / "main.sh").write_text("read -r line; echo $line\n")
    (folder / "assignment.yaml").write_text(
        json.dumps({"version": 1, "run": "sh main.sh", "tests": tests})
    )
    is_met, without = True, 0.0
    for level in ("off", "limits", "user", "files", "full"):
        runs = [
            grade(folder, folder / "ada", "--jobs=1", "--sandbox", level) for _ in range(repeats)
        ]
        if runs[0][1] is None:
            print(f"  {level}: not offered here")
            continue
        assert all(results["submissions"][0]["score"] == count for _, results in runs)
        each = statistics.median(taken for taken, _ in runs) * 1000 / count
        without = without or each
        line = f"{level}: {each:.2f} ms a test, {each - without:.2f} ms of it for the sandbox"
        is_met &= show(line, each - without <= SANDBOX_TARGET_MS)
    return is_met


def reliability(folder: Path, count: int, sample: str, *assignment: object) -> bool:
    for number in range(count):
        shutil.copytree(SAMPLES / "math-game" / sample, folder / str(number))
    with busy_cores():
        _, results = grade(*assignment, "--class", folder)
    graded = results["submissions"]
    # `same_as` names other students, so it differs as their ids do.
    distinct = {json.dumps({**submission, "id": "", "same_as": []}) for submission in graded}
    is_met = (
        len(distinct) == 1 and len(graded) == count and graded[0]["score"] == graded[0]["max_score"]
    )
    return show(f"{len(graded)} gradings gave {len(distinct)} result, transcripts included", is_met)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="fewer runs")
    parser.add_argument("parts", nargs="*", help="assignments, sandbox, reliability; default: all")
    options = parser.parse_args()
    parts = options.parts or ["assignments", "sandbox", "reliability"]
    repeats, met = 1 if options.quick else 3, []
    with tempfile.TemporaryDirectory() as folder:
        if "assignments" in parts:
            print("One submission, from the command's start to its end")
            met += [assignment(name, repeats) for name in TARGETS]
        if "sandbox" in parts:
            print(
                f"A small test at each level; the target is {SANDBOX_TARGET_MS} ms for the sandbox"
            )
            met.append(sandbox(Path(folder), 300, repeats))
        if "reliability" in parts:
            scale, peers = 50 if options.quick else 1, ROOT / "benches" / "peers"
            print("One timed dialogue, then one whole math game, with every core otherwise busy")
            met += [
                reliability(
                    Path(folder, "a"), 10_000 // scale, "by-the-book", peers, "--only=timed"
                ),
                reliability(Path(folder, "b"), 200 // scale, "creative", ROOT / "grader/math-game"),
            ]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
