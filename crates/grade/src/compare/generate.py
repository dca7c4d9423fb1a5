"""Calls an instructor's generator of cases many times, and prints the cases as JSON."""

from __future__ import annotations

import contextlib
import io
import json
import os
import random
import runpy
import signal
import sys

SECONDS = 60


def texts(values: object) -> list[str]:
    if not isinstance(values, (list, tuple)):
        raise SystemExit(f"a run's lines and arguments must be lists, not {values!r}")
    return [str(value) for value in values]


def plain(case: object) -> object:
    if isinstance(case, str):
        return case
    if isinstance(case, (list, tuple)):
        return {"lines": texts(case)}
    if isinstance(case, dict) and set(case) <= {"args", "lines"}:
        return {key: texts(values) for key, values in case.items()}
    raise SystemExit(
        f"it returned {case!r}; return a list of lines, a dict of args and lines, or a call"
    )


def main(path: str, function: str, seed: str, count: str) -> None:
    signal.signal(signal.SIGALRM, lambda *_: sys.exit(f"it took more than {SECONDS} s"))
    signal.alarm(SECONDS)
    os.chdir(os.path.dirname(path))
    rng = random.Random(int(seed))
    # It may well use the module's functions by mistake, and the cases must not change for that.
    random.seed(seed)
    with contextlib.redirect_stdout(io.StringIO()):
        generate = runpy.run_path(path)[function]
        cases = [plain(generate(rng)) for _ in range(int(count))]
    json.dump(cases, sys.stdout)


main(*sys.argv[1:])
