#!/usr/bin/env python3
"""Grades classes on folders of check50 checks, with gradeline and with check50 itself.

It prints each verdict that differs, and the time that each took with as many jobs. check50 runs
the programs with no sandbox, so give it only programs that you trust. With no folders, it takes
the example in grader/garage. Each class is filled up with copies of its submissions.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Dict, Optional, Tuple

from peers import GRADELINE, JOBS, PEERS, ROOT, VENV, install_peers

# By student and check: passed, failed, or neither.
Verdicts = Dict[Tuple[str, str], Optional[bool]]

TARGET = 10


def with_gradeline(checks: Path, students: Path) -> Verdicts:
    command = [GRADELINE, "grade", str(checks), "--class", str(students), "--format", "json"]
    results = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout)
    return {
        (student["id"], test["id"]): {"passed": True, "failed": False}.get(test["status"])
        for student in results["submissions"]
        for test in student["tests"]
    }


def with_check50(checks: Path, students: Path) -> Verdicts:
    start = [str(VENV / "bin" / "python"), str(PEERS / "check50_offline.py")]

    def grade(student: Path) -> Verdicts:
        command = [*start, "--dev", str(checks), "--output", "json"]
        said = subprocess.run(command, cwd=student, stdout=subprocess.PIPE, check=False).stdout
        return {(student.name, it["name"]): it["passed"] for it in json.loads(said)["results"]}

    with ThreadPoolExecutor(JOBS) as pool:
        found = pool.map(grade, sorted(students.iterdir()))
        return {key: verdict for verdicts in found for key, verdict in verdicts.items()}


def filled_class(samples: Path, folder: Path, size: int) -> Path:
    students = sorted(samples.iterdir())
    for number in range(max(size, len(students))):
        sample = students[number % len(students)]
        shutil.copytree(sample, folder / f"{number:03}-{sample.name}")
    return folder


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, metavar="CHECKS CLASS")
    parser.add_argument("--size", type=int, default=60, help="students in each class")
    parser.add_argument("--quick", action="store_const", dest="size", const=10, help="10 of them")
    arguments = parser.parse_args()
    if len(arguments.folders) % 2:
        parser.error("give a class after each folder of checks")
    install_peers()
    os.environ["PATH"] = f"{VENV / 'bin'}{os.pathsep}{os.environ['PATH']}"
    seconds, count, differing = [0.0, 0.0], 0, 0
    with tempfile.TemporaryDirectory() as scratch:
        folders = [it.resolve() for it in arguments.folders]
        folders = folders or [ROOT / "grader/garage", ROOT / "fixtures/submissions/garage"]
        for number, (checks, samples) in enumerate(zip(folders[::2], folders[1::2])):
            students = filled_class(samples, Path(scratch, str(number)), arguments.size)
            found, took = [], []
            for grade in (with_gradeline, with_check50):
                began = time.perf_counter()
                found.append(grade(checks, students))
                took.append(time.perf_counter() - began)
            seconds = [total + it for total, it in zip(seconds, took)]
            print(f"{checks.name}: gradeline {took[0]:.2f} s, check50 {took[1]:.2f} s", flush=True)
            ours, theirs = found
            count += len(theirs)
            for key in sorted(ours.keys() | theirs.keys()):
                if ours.get(key, "absent") != theirs.get(key, "absent"):
                    differing += 1
                    print(checks.name, *key, f"{ours.get(key)} here, {theirs.get(key)} in check50")
    ratio = seconds[1] / seconds[0]
    print(f"{count} verdicts, of which {differing} differ")
    print(f"gradeline {seconds[0]:.2f} s, check50 {seconds[1]:.2f} s: {ratio:.1f} times as fast")
    return int(differing > 0 or ratio < TARGET)


if __name__ == "__main__":
    sys.exit(main())
