#!/usr/bin/env python3
"""Grades Canvas downloads of 100 and 1,000 math games, and measures the time and the grader's own
peak memory: that of the gradeline process, without the programs and players that it starts."""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path
from typing import Tuple

ROOT = Path(__file__).resolve().parent.parent
GRADELINE = os.environ.get("GRADELINE", str(ROOT / "target" / "release" / "gradeline"))
MOST_MEGABYTES = 200


def make_download(path: Path, size: int) -> None:
    samples = sorted(ROOT.glob("fixtures/submissions/math-game/*/pa4_math_game.py"))
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as download:
        for number in range(size):
            source = f"{samples[number % len(samples)].read_text()}# copy {number}\n"
            download.writestr(f"student_{1000 + number}_{number}_pa4_math_game-1.py", source)


def peak_megabytes(pid: int) -> float:
    """Zero once the process has ended."""
    found = re.search(r"VmHWM:\s*(\d+) kB", Path(f"/proc/{pid}/status").read_text())
    return int(found[1]) / 1024 if found else 0.0


def grade(download: Path, size: int) -> Tuple[float, float]:
    """Returns the seconds and the peak megabytes of one run."""
    options = ["--class", str(download), "--out", str(download.with_suffix("")), "--format", "json"]
    command = [GRADELINE, "grade", str(ROOT / "grader" / "math-game"), *options]
    printed, peak = bytearray(), 0.0
    began = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, bufsize=0) as grader:
        assert grader.stdout
        # Printing is the last step, and it waits on the pipe, so the peak is read in time.
        while chunk := grader.stdout.read(1 << 16):
            printed += chunk
            peak = max(peak, peak_megabytes(grader.pid))
    seconds = time.perf_counter() - began
    if grader.returncode not in (0, 1) or len(json.loads(printed)["submissions"]) != size:
        sys.exit(f"gradeline exited {grader.returncode} without {size} results")
    if not peak:
        sys.exit("gradeline ended before its memory could be read")
    return seconds, peak


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="a tiny smoke run")
    is_quick = parser.parse_args().quick
    small, large = (2, 6) if is_quick else (100, 1000)
    with tempfile.TemporaryDirectory() as scratch:
        few, many = Path(scratch, "few.zip"), Path(scratch, "many.zip")
        make_download(few, small)
        make_download(many, large)
        # The short run stands on both sides of the long one, as a machine's speed drifts.
        runs = {
            f"{small} submissions": grade(few, small),
            f"{large} submissions": grade(many, large),
            f"{small} afresh": grade(few.rename(few.with_name("afresh.zip")), small),
            f"{large} again, all reused": grade(many, large),
        }
    for name, (seconds, peak) in runs.items():
        print(f"{name:24} {seconds:7.2f} s {peak:6.1f} MB (target: under {MOST_MEGABYTES} MB)")
    before, second, after, _ = (seconds for seconds, _ in runs.values())
    first = (before + after) / 2
    target = 1.1 * large / small
    print(
        f"{large} take {second / first:.2f} times as long as {small} (target: at most {target:g})"
    )
    is_small = all(peak < MOST_MEGABYTES for _, peak in runs.values())
    if not is_small or (second / first > target and not is_quick):
        sys.exit("a target was missed")


if __name__ == "__main__":
    main()
