#!/usr/bin/env python3
"""Grades a Java class on dialogues, on a call and on a JUnit suite, both warm and with `--cold`.

It prints the JVMs that each grading starts, its processor time and its real time, and fails if a
verdict differs or if warm is not the cheaper. It needs a JDK and JUnit 5.
"""

import argparse
import json
import re
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, List, NamedTuple

from peers import GRADELINE, ROOT

MATERIAL = ROOT / "benches" / "java"
JVM_START = re.compile(r'starting command=\["(?:[^"]*/)?javac?"')


class Grading(NamedTuple):
    verdicts: List[Any]
    jvms: int
    cpu: float
    seconds: float


def make_class(folder: Path, size: int) -> None:
    """No two are the same, and every fourth is wrong."""
    correct = (MATERIAL / "Fees.java").read_text()
    for number in range(size):
        student = folder / f"student-{number:03}"
        student.mkdir()
        text = correct.replace("+ 59", "") if number % 4 == 3 else correct
        (student / "Fees.java").write_text(text.replace("hours", f"hours{number}"))


def cpu_of_children() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def grade(kind: str, students: Path, options: List[str]) -> Grading:
    command = [GRADELINE, "grade", str(MATERIAL / f"{kind}.yaml"), "--class", str(students)]
    command += ["--format", "json", "--verbose", *options]
    cpu, began = cpu_of_children(), time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    cpu, seconds = cpu_of_children() - cpu, time.perf_counter() - began
    tests = [test for it in json.loads(done.stdout)["submissions"] for test in it["tests"]]
    if any(test["status"] == "error" for test in tests):
        sys.exit(f"{kind}: {next(it['reason'] for it in tests if it['status'] == 'error')}")
    verdicts = [(test["id"], test["status"], test.get("reason")) for test in tests]
    return Grading(verdicts, len(JVM_START.findall(done.stderr)), cpu, seconds)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=12, help="students in the class")
    parser.add_argument("--quick", action="store_const", dest="size", const=8, help="8 of them")
    size = parser.parse_args().size
    has_failed = False
    with tempfile.TemporaryDirectory() as scratch:
        make_class(Path(scratch), size)
        for kind in ("dialogues", "call", "suite"):
            cold, warm = (grade(kind, Path(scratch), options) for options in (["--cold"], []))
            for name, it in (("cold", cold), ("warm", warm)):
                used = f"{it.jvms} JVMs, {it.cpu:.1f} s of CPU, {it.seconds:.1f} s"
                print(f"{kind}, {size} students, {name}: {used}")
            if warm.verdicts != cold.verdicts:
                print(f"{kind}: the verdicts differ")
            has_failed |= warm.verdicts != cold.verdicts or warm.cpu >= cold.cpu
    return int(has_failed)


if __name__ == "__main__":
    sys.exit(main())
