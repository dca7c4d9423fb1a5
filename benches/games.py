#!/usr/bin/env python3
"""Times guess-sim's commands on 10,000 stored games, and compares its peak memory on the smallest
and the largest range. guess-sim is looked for beside the gradeline binary."""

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
from typing import List

ROOT = Path(__file__).resolve().parent.parent
GRADELINE = Path(os.environ.get("GRADELINE", ROOT / "target" / "release" / "gradeline"))
GUESS_SIM = str(GRADELINE.resolve().with_name("guess-sim"))
GAMES = 10_000
MOST_SECONDS = 1.0
MOST_EXTRA_KILOBYTES = 512


def store_games(folder: Path) -> None:
    samples = json.loads((ROOT / "tests/data/games/stored-v1/games.json").read_text())
    games = [{**samples[n % len(samples)], "game_id": f"game-{n}"} for n in range(GAMES)]
    (folder / "game_data").mkdir()
    (folder / "game_data" / "games.json").write_text(json.dumps(games, indent=2))


def seconds(folder: Path, args: List[str]) -> float:
    began = time.perf_counter()
    subprocess.run([GUESS_SIM, *args], cwd=folder, input=b"1\n", capture_output=True, check=True)
    return time.perf_counter() - began


def peak_kilobytes(folder: Path, highest: int) -> int:
    """After a first guess, while the game waits for the next."""
    command = [GUESS_SIM, "play", "--max", str(highest), "--verbose"]
    pipe = subprocess.PIPE
    while True:
        with subprocess.Popen(command, cwd=folder, stdin=pipe, stdout=pipe, bufsize=0) as game:
            assert game.stdin and game.stdout
            game.stdin.write(b"1\n")
            # A lucky guess ends the game instead.
            if any(b"Remaining" in line for line in game.stdout):
                status = Path(f"/proc/{game.pid}/status").read_text()
                game.terminate()
                return int(re.findall(r"VmHWM:\s*(\d+) kB", status)[0])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="one run of each, not five")
    runs = 1 if parser.parse_args().quick else 5
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        store_games(folder)
        slowest = 0.0
        for args in ["play -s -a 1", "stats -v", "export", "import -i game_export.csv"]:
            median = statistics.median(seconds(folder, args.split()) for _ in range(runs))
            slowest = max(slowest, median)
            print(f"guess-sim {args}, {GAMES:,} games: {median:.2f} s")
        small, large = (peak_kilobytes(folder, highest) for highest in (10, 2**31 - 1))
    print(f"peak memory: {small} kB for 1 to 10, {large} kB for 1 to 2,147,483,647")
    if slowest > MOST_SECONDS or large - small > MOST_EXTRA_KILOBYTES:
        print(f"missed: at most {MOST_SECONDS} s, and {MOST_EXTRA_KILOBYTES} kB more")
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
