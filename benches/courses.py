#!/usr/bin/env python3
"""Grades a random sample of a public course's programs from its reference solutions alone, and
counts how often the verdict is the course's own.

Give it a checkout of pmorvalho/C-Pack-IPAs, or the `data` folder of githubhuyang/refactory. Each
exercise gets its course's test inputs as examples. The assignments, classes and results stay in
`--out`, so that each disagreement can be read.
"""

from __future__ import annotations

import argparse
import json
import random
import shutil
import subprocess
from collections import Counter
from pathlib import Path
from typing import Any, Iterator, NamedTuple

from grading import GRADELINE


class Exercise(NamedTuple):
    name: str
    keys: dict[str, Any]
    compare: dict[str, Any]
    reference: Path
    # By the course's mark.
    programs: dict[str, list[Path]]


def c_exercises(course: Path) -> Iterator[Exercise]:
    for reference in sorted(course.glob("reference_implementations/*/*.c")):
        place = f"{reference.parent.name}/{reference.stem}"
        inputs = [it.read_text() for it in sorted(course.glob(f"tests/{place}/*.in"))]
        compare = {
            "inputs": [[*text.splitlines(), "^D"] for text in inputs],
            "last_line_break": all(text.endswith("\n") for text in inputs),
        }
        wrong = course.glob(f"semantically_incorrect_submissions/*/{place}/*/*.c")
        programs = {
            "correct": sorted(course.glob(f"correct_submissions/*/{place}/*.c")),
            "wrong": sorted(it for it in wrong if it.stem == it.parent.name),
        }
        keys = {"build": "cc -ansi -o main main.c -lm", "run": "./main"}
        yield Exercise(place.replace("/", "-"), keys, compare, reference, programs)


def python_exercises(course: Path) -> Iterator[Exercise]:
    for name in ("question_1", "question_3"):
        calls = [it.read_text().strip() for it in sorted(course.glob(f"{name}/ans/input_*"))]
        code = course / name / "code"
        programs = {mark: sorted(code.glob(f"{mark}/*.py")) for mark in ("correct", "wrong")}
        reference = code / "reference" / "reference.py"
        yield Exercise(name, {"entry": "main.py"}, {"calls": calls}, reference, programs)


def grade(exercise: Exercise, folder: Path, size: int, seed: int) -> Counter[tuple[str, str]]:
    """How many programs got each mark from the course and each status from us."""
    suffix = exercise.reference.suffix
    (folder / "task" / "model").mkdir(parents=True)
    shutil.copy(exercise.reference, folder / "task" / "model" / f"main{suffix}")
    tests = [{"id": "answers", "compare": exercise.compare}]
    assignment = {"version": 1, **exercise.keys, "model": "model", "tests": tests}
    (folder / "task" / "assignment.yaml").write_text(json.dumps(assignment, indent=1))
    for mark, programs in exercise.programs.items():
        for program in random.Random(seed).sample(programs, min(size, len(programs))):
            # The folders of two years may hold the same name.
            student = folder / "class" / f"{mark}-{programs.index(program)}"
            student.mkdir(parents=True)
            shutil.copy(program, student / f"main{suffix}")
    command = [GRADELINE, "grade", "task", "--class", "class", "--format", "json"]
    printed = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, check=False).stdout
    (folder / "results.json").write_bytes(printed)
    if not printed:
        return Counter({("exercise", "refused"): 1})
    students = json.loads(printed)["submissions"]
    return Counter((it["id"].split("-")[0], it["tests"][-1]["status"]) for it in students)


def summary(counts: Counter[tuple[str, str]]) -> str:
    return ", ".join(f"{mark} and {status}: {it}" for (mark, status), it in sorted(counts.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("course", type=Path)
    parser.add_argument("only", nargs="*", help="exercises, such as lab02-ex01; default: all")
    parser.add_argument("--out", type=Path, required=True, help="a new folder")
    parser.add_argument("--size", type=int, default=20, help="programs of each exercise and mark")
    parser.add_argument("--seed", type=int, default=0, help="of the sample")
    options = parser.parse_intermixed_args()
    read = python_exercises if (options.course / "question_1").exists() else c_exercises
    total: Counter[tuple[str, str]] = Counter()
    for exercise in read(options.course):
        if not options.only or exercise.name in options.only:
            counts = grade(exercise, options.out / exercise.name, options.size, options.seed)
            print(f"{exercise.name}: {summary(counts)}", flush=True)
            total += counts
    print(f"In all: {summary(total)}")


if __name__ == "__main__":
    main()
