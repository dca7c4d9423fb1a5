#!/usr/bin/env python3
"""Times `gradeline verify` beside a fresh process for each run and beside doctest, cached, and at
scale. Each pair must agree on which snippets pass."""

import argparse
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Callable, Dict, List, Set, Tuple

ROOT = Path(__file__).resolve().parent.parent
GRADELINE = os.environ.get("GRADELINE", str(ROOT / "target" / "release" / "gradeline"))
PYTHON = "/usr/bin/python3" if Path("/usr/bin/python3").exists() else sys.executable
BANK = ROOT / "snippets" / "python.yaml"

Snippet = Dict[str, str]
# The positions of the snippets that fail.
Check = Callable[[], Set[int]]


def findings(path: Path, *options: str) -> List[Snippet]:
    command = [GRADELINE, "verify", str(path), "--python", PYTHON, "--format", "json", *options]
    done = subprocess.run(command, stdout=subprocess.PIPE, check=False)
    if done.returncode not in (0, 1):
        sys.exit(f"gradeline exited {done.returncode}")
    return list(json.loads(done.stdout)["snippets"])


def verify(path: Path, *options: str) -> Check:
    return lambda: {at for at, it in enumerate(findings(path, *options)) if it["status"] != "ok"}


def read_bank() -> List[Snippet]:
    """The code of each entry, which the bank keeps as a block, with its stored output."""
    blocks = re.findall(r"^    code: \|\n((?:      .*\n|\n)+)", BANK.read_text("utf-8"), re.M)
    stored = findings(BANK)
    if len(blocks) != len(stored):
        sys.exit(f"found {len(blocks)} blocks of code for {len(stored)} snippets")
    entries = re.split(r"^  - id:", BANK.read_text("utf-8"), flags=re.M)[1:]
    return [
        {
            "code": re.sub(r"^ {6}", "", block, flags=re.M),
            "output": found["expected"],
            "is_error": str("\n    is_error: true" in entry),
        }
        for block, found, entry in zip(blocks, stored, entries)
    ]


def fresh_processes(snippets: List[Snippet], folder: Path) -> Set[int]:
    """The usual verifier: one process for each snippet and each of three seeds, one at a time."""
    failed, script = set(), folder / "snippet.py"
    for at, snippet in enumerate(snippets):
        script.write_text(snippet["code"], "utf-8")
        for seed in ("0", "1", "7"):
            variables = {"PYTHONHASHSEED": seed, "LANG": "C.UTF-8"}
            done = subprocess.run(
                [PYTHON, str(script)], env=variables, input=b"", capture_output=True, check=False
            )
            stored = snippet["output"].rstrip("\n")
            if snippet["is_error"] == "True":
                holds = done.returncode != 0 and stored in done.stderr.decode().splitlines()[-1]
            else:
                holds = done.returncode == 0 and done.stdout.decode().rstrip("\n") == stored
            if not holds:
                failed.add(at)
    return failed


def write_transcript(path: Path, size: int) -> None:
    """Two lines for each example. Every fiftieth shows a wrong value."""
    lines = []
    for number in range(size):
        shown = sorted(str(number * 7919 + (number % 50 == 49)))
        lines += [f">>> sorted(str({number} * 7919))", str(shown)]
    path.write_text("\n".join(lines) + "\n")


def doctest(path: Path, seeds: int) -> Set[int]:
    failed: Set[int] = set()
    for seed in range(seeds):
        command, variables = [PYTHON, "-m", "doctest", str(path)], {"PYTHONHASHSEED": str(seed)}
        done = subprocess.run(command, env=variables, stdout=subprocess.PIPE, check=False)
        failed |= {int(line) // 2 for line in re.findall(rb"^File .*line (\d+)", done.stdout, re.M)}
    return failed


def write_copies(path: Path, snippets: List[Snippet], size: int) -> Path:
    copies = [dict(snippets[number % len(snippets)]) for number in range(size)]
    for number, copy in enumerate(copies):
        copy["code"] += f"# copy {number}\n"
    path.write_text(json.dumps(copies))
    return path


def race(checks: Dict[str, Check], rounds: int) -> Tuple[float, ...]:
    """Prints and returns the median seconds of each check. They take turns, and must agree."""
    seconds: Dict[str, List[float]] = {name: [] for name in checks}
    verdicts = []
    for _ in range(rounds):
        for name, check in checks.items():
            began = time.perf_counter()
            verdicts.append(check())
            seconds[name].append(time.perf_counter() - began)
    if any(verdict != verdicts[0] for verdict in verdicts):
        sys.exit(f"the verdicts differ among {list(checks)}: {verdicts}")
    for name, times in seconds.items():
        print(f"{name:52} {statistics.median(times):8.3f} s")
    return tuple(map(statistics.median, seconds.values()))


def measure(folder: Path, is_quick: bool) -> bool:
    """Gives whether every target was met."""
    rounds, few, examples = (1, 20, 50) if is_quick else (3, 1000, 500)
    snippets, bank = read_bank(), BANK
    if is_quick:
        snippets, bank = snippets[:10], write_copies(folder / "part.json", snippets, 10)
        findings(bank)

    theirs, ours, cached = race(
        {
            f"{len(snippets)} snippets, a process for each of 3 seeds": lambda: fresh_processes(
                snippets, folder
            ),
            f"{len(snippets)} snippets, verify, 16 seeds": verify(bank, "--no-cache"),
            f"{len(snippets)} snippets, verify, cached": verify(bank),
        },
        rounds,
    )
    print(f"  {theirs / ours:.1f} times faster (target: 5); cached {cached:.3f} s (target: 0.2)")
    is_quick_enough = theirs / ours >= 5 and cached < 0.2

    banks = {
        size: write_copies(folder / f"{size}.json", snippets, size) for size in (few, 10 * few)
    }
    checks = {f"{size} snippets": verify(path, "--no-cache") for size, path in banks.items()}
    small, large = race(checks, 1)
    print(f"  ten times the snippets cost {large / small:.1f} times as much (target: 11)")

    lesson = folder / "transcript.txt"
    write_transcript(lesson, examples)
    once, each_seed, ours = race(
        {
            f"{examples} examples, doctest, 1 seed": lambda: doctest(lesson, 1),
            f"{examples} examples, doctest, 16 seeds": lambda: doctest(lesson, 16),
            f"{examples} examples, verify, 16 seeds": verify(lesson, "--no-cache"),
        },
        rounds,
    )
    print(f"  {ours / once:.2f} times doctest's time for 1 seed, {ours / each_seed:.2f} for 16")
    return is_quick_enough and large / small <= 11


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="a tiny smoke run")
    is_quick = parser.parse_args().quick
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CACHE_HOME"] = scratch
        if not measure(Path(scratch), is_quick) and not is_quick:
            sys.exit("a target was missed")


if __name__ == "__main__":
    main()
