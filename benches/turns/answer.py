"""Answers each line with its length, reading in the way that the argument names."""

from __future__ import annotations

import os
import queue
import select
import sys
import threading
import time
import tty
from typing import Callable, Iterator


def read_lines(wait: Callable[[], object], end: bytes = b"\n") -> Iterator[bytes]:
    pending = b""
    while True:
        wait()
        *lines, pending = (pending + os.read(0, 1024)).split(end)
        yield from lines


def poll() -> None:
    while not select.select([0], [], [], 0)[0]:
        time.sleep(0.05)


def through_threads() -> Iterator[bytes]:
    first: queue.Queue[bytes] = queue.Queue()
    second: queue.Queue[bytes] = queue.Queue()

    def read() -> None:
        for line in sys.stdin.buffer:
            first.put(line[:-1])

    def pass_on() -> None:
        while True:
            second.put(first.get())

    for job in (read, pass_on, pass_on):
        threading.Thread(target=job, daemon=True).start()
    return iter(second.get, None)


def raw() -> Iterator[bytes]:
    tty.setraw(0)
    return read_lines(lambda: None, b"\r")


WAYS: dict[str, Callable[[], Iterator[bytes]]] = {
    "plain": lambda: (line.encode() for line in iter(input, None)),
    "threads": through_threads,
    "select": lambda: read_lines(lambda: select.select([0], [], [])),
    "polling": lambda: read_lines(poll),
    "raw": raw,
}

for line in WAYS[sys.argv[1]]():
    if not line.startswith(b"-"):
        print(len(line), "bytes", flush=True)
        print("> ", end="", flush=True)
