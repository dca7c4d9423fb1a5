#!/usr/bin/env python3
"""Times gradeline beside check50, a pexpect script and the floor, and compares their verdicts.

All run the same checks (peers/) on the same programs, with the same Python and as many jobs. The
timed game is measured apart, as only gradeline can skip its 1.1 s of waiting. Each flawed program
fails by ending early, so no peer is made to wait for a time-out. check50 runs with its defaults,
and for one submission also tuned to await each prompt by its text. The floor is the programs
started bare with their input from a file. check50 and pexpect are installed under target/peers.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, Callable, Dict, List, NamedTuple, Sequence, Tuple, TypeVar

T = TypeVar("T")
Verdicts = Dict[str, bool]

ROOT = Path(__file__).resolve().parent.parent
PEERS = ROOT / "benches" / "peers"
VENV = ROOT / "target" / "peers"
GRADELINE = os.environ.get("GRADELINE", str(ROOT / "target" / "release" / "gradeline"))
PACKAGES = ["check50==3.5.0", "pexpect==4.9.0"]
SCRIPT = "pa4_math_game.py"
JOBS = len(os.sched_getaffinity(0))

CALL = "import pa4_math_game as game; game.query_equation({!r})"
# For the floor: each untimed check's arguments and input.
BARE = {
    "declines": ([SCRIPT], "no\n"),
    "feedback": (["-c", CALL.format("5+9+7")], "25\n24\n23\n19\n18\n21\n"),
    "negative": (["-c", CALL.format("10-9*7")], "53\n-53\n"),
}
# Edits of a correct program, which take turns in the class.
EDITS = [
    ("", ""),
    ('"correct in", elapsed', '"correct in", duration'),
    ("", ""),
    ('print("Close. Try again.")', "return"),
    ("", ""),
    ('print("Goodbye, have a nice day!")', "raise SystemExit(1)"),
]


class Outcome(NamedTuple):
    verdicts_agree: bool
    meets_target: bool


def make_class(folder: Path, size: int) -> List[Path]:
    correct = (ROOT / "fixtures/submissions/math-game/by-the-book" / SCRIPT).read_text()
    students = [folder / f"student-{number:03}" for number in range(size)]
    for number, student in enumerate(students):
        old, new = EDITS[number % len(EDITS)]
        assert old in correct, f"the sample no longer holds {old}"
        student.mkdir(parents=True)
        (student / SCRIPT).write_text(correct.replace(old, new))
    return students


def install_peers() -> None:
    if not (VENV / "bin" / "pip").exists():
        subprocess.run([sys.executable, "-m", "venv", VENV], check=True)
    pip = [str(VENV / "bin" / "pip"), "install", "--quiet", "--disable-pip-version-check"]
    subprocess.run([*pip, *PACKAGES], check=True)


def json_of(command: Sequence[object], folder: Path = ROOT) -> Any:
    """Runs a grader, which exits 1 when a check fails."""
    words = [str(word) for word in command]
    done = subprocess.run(words, cwd=folder, capture_output=True, text=True)
    if done.returncode not in (0, 1) or not done.stdout:
        sys.exit(f"{' '.join(words)} exited {done.returncode}:\n{done.stderr}")
    return json.loads(done.stdout)


def with_gradeline(students: List[Path], checks: List[str]) -> Any:
    only = [word for check in checks for word in ("--only", check)]
    options = ["--format", "json", "--jobs", JOBS, *only]
    return json_of([GRADELINE, "grade", PEERS, "--class", students[0].parent, *options])


def with_check50(
    students: List[Path], checks: List[str], tuned: bool = False, guarded: bool = False
) -> Verdicts:
    os.environ["AWAIT_PROMPTS"] = "1" if tuned else ""
    guard = [VENV / "bin" / "python", PEERS / "check50_offline.py"]
    start = guard if guarded else [VENV / "bin" / "check50"]
    command = [*start, "--dev", PEERS, "--output", "json", "--target", *checks]
    with ThreadPoolExecutor(JOBS) as pool:
        reports = pool.map(lambda student: json_of(command, student), students)
        return {
            f"{student.name} {result['name']}": result["passed"]
            for student, report in zip(students, reports)
            for result in report["results"]
        }


def with_pexpect(students: List[Path], checks: List[str]) -> Verdicts:
    script = [VENV / "bin" / "python", PEERS / "with_pexpect.py"]
    return dict(json_of([*script, JOBS, ",".join(checks), *students]))


def start_bare(students: List[Path], starts: List[int], inputs: Path) -> None:
    def start(student: Path, check: str) -> None:
        with (inputs / check).open() as typed:
            quiet = subprocess.DEVNULL
            command = ["python3", *BARE[check][0]]
            subprocess.run(command, cwd=student, stdin=typed, stdout=quiet, stderr=quiet)

    checks = list(BARE)
    with ThreadPoolExecutor(JOBS) as pool:
        runs = [
            pool.submit(start, student, checks[number % len(checks)])
            for student, count in zip(students, starts)
            for number in range(count)
        ]
    for run in runs:
        run.result()


def timed(rounds: int, work: Callable[[], T]) -> Tuple[float, T]:
    """The median of `rounds` runs in seconds, and the last one's result."""
    seconds = []
    for _ in range(rounds):
        began = time.perf_counter()
        result = work()
        seconds.append(time.perf_counter() - began)
    return statistics.median(seconds), result


def compare(students: List[Path], checks: List[str], rounds: int, inputs: Path) -> Outcome:
    """Prints one table."""
    ours, results = timed(3 * rounds, lambda: with_gradeline(students, checks))
    tests = [(each["id"], test) for each in results["submissions"] for test in each["tests"]]
    verdicts = {f"{name} {test['id']}": test["status"] == "passed" for name, test in tests}
    failed = list(verdicts.values()).count(False)
    print(f"\n{len(students)} submission(s); {', '.join(checks)}; {failed} of {len(tests)} fail")
    print(f"  gradeline      {ours:8.3f} s  sandbox {results['sandbox']}")

    agreed, times = True, {}
    peers: Dict[str, Callable[[], Verdicts]] = {
        "check50": lambda: with_check50(students, checks),
        "pexpect": lambda: with_pexpect(students, checks),
    }
    if len(students) == 1:
        peers["check50, tuned"] = lambda: with_check50(students, checks, tuned=True)
    for name, peer in peers.items():
        seconds, theirs = timed(rounds, peer)
        times[name] = seconds
        differing = sorted({check for check, _ in theirs.items() ^ verdicts.items()})
        agreed &= not differing
        note = f"VERDICTS DIFFER on {', '.join(differing)}" if differing else "same verdicts"
        print(f"  {name:14} {seconds:8.3f} s  {seconds / ours:.1f} times ours; {note}")

    if checks == list(BARE):
        starts = [each["starts"] for each in results["submissions"]]
        turns = sum("input" in event for _, test in tests for event in test["transcript"])
        floor, _ = timed(3 * rounds, lambda: start_bare(students, starts, inputs))
        print(f"  floor          {floor:8.3f} s  {sum(starts)} starts, {turns} turns")
        factors = {"check50": 25} if len(students) == 1 else {"check50": 40, "pexpect": 2}
    else:
        factors = {"check50": 20}
    targets = {name: times[name] / factor for name, factor in factors.items()}
    for name, most in targets.items():
        rule = f"{factors[name]} times {name}'s speed{'' if ours <= most else '; MISSED'}"
        print(f"  target         {most:8.3f} s  {rule}")
    return Outcome(agreed, ours <= min(targets.values()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="a tiny smoke run")
    parser.add_argument(
        "--python-dir", default="/usr/bin", help="where the programs' python3 is (%(default)s)"
    )
    options = parser.parse_args()
    install_peers()
    os.environ["PYTHONDONTWRITEBYTECODE"] = "1"
    os.environ["PATH"] = f"{options.python_dir}{os.pathsep}{os.environ['PATH']}"
    version = subprocess.check_output(["python3", "--version"], text=True).strip()
    print(f"{version}, {JOBS} jobs, {', '.join(PACKAGES)}")

    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        os.environ["CHECK50_PATH"] = str(scratch / "check50")
        for check, (_, typed) in BARE.items():
            (scratch / check).write_text(typed)
        one = make_class(scratch / "one", 1)
        many = make_class(scratch / "class", len(EDITS) if options.quick else 100)
        # Warms the caches, and proves that check50 stays off the network.
        with_check50(one, list(BARE), guarded=True)
        outcomes = [
            compare(students, checks, rounds, scratch)
            for checks in (list(BARE), [*BARE, "timed"])
            for students, rounds in ((one, 1 if options.quick else 7), (many, 1))
        ]
    is_fast = options.quick or all(it.meets_target for it in outcomes)
    sys.exit(0 if is_fast and all(it.verdicts_agree for it in outcomes) else 1)


if __name__ == "__main__":
    main()
