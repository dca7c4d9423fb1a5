#!/usr/bin/env python3
"""Times choosing the cases of each example that has a model, and grading a sound program."""

from __future__ import annotations

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
GRADELINE = os.environ.get("GRADELINE", str(ROOT / "target" / "release" / "gradeline"))
CHOOSING_TARGET = 10.0
GAMES = ["higher-or-lower", "sum-drill", "hangman", "timed-sums"]
# The most seconds for one submission.
TARGETS = {"parking": 0.6, "list-functions": 0.6, **dict.fromkeys(GAMES, 2.0)}


def seconds_to_grade(name: str, cache: str) -> float:
    folder, began = ROOT / "grader" / name, time.perf_counter()
    subprocess.run(
        [GRADELINE, "grade", str(folder), str(folder / "model")],
        env={**os.environ, "XDG_CACHE_HOME": cache},
        stdout=subprocess.DEVNULL,
        check=True,
    )
    return time.perf_counter() - began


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
    return status


if __name__ == "__main__":
    sys.exit(main())
