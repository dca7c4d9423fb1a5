"""Lays a lesson's files in its folder, and removes what a job left, before the next one starts."""

from __future__ import annotations

import os
import sys

#: What a file counts as at least.
BLOCK = 4096


class Folders:
    def __init__(self, *paths: str) -> None:
        self.at_start = {path: set(os.listdir(path)) for path in paths}

    def restore(self) -> int:
        """Gives the bytes that were removed."""
        return sum(
            remove(f"{folder}/{name}")
            for folder, names in self.at_start.items()
            for name in set(os.listdir(folder)) - names
        )


def lay_files(listing: str) -> None:
    """Copies files into the current folder. A listing has the number and the name of each."""
    store = os.path.join(os.path.dirname(os.path.dirname(__file__)), "files")
    with open(f"{store}/{listing}", "rb") as file:
        words = os.fsdecode(file.read()).split("\0")
    for number, name in zip(words[::2], words[1::2]):
        folder, last = os.path.split(name)
        if number.endswith(".pyc"):
            folder += "/__pycache__"
            last = f"{last[:-3]}.{sys.implementation.cache_tag}.pyc"
        os.makedirs(folder or ".", exist_ok=True)
        if last:
            copy(f"{store}/{number}", os.path.join(folder, last))


def copy(source: str, target: str) -> None:
    with open(source, "rb") as old, open(target, "wb") as new:
        os.fchmod(new.fileno(), os.fstat(old.fileno()).st_mode & 0o777)
        while chunk := old.read(1 << 20):
            new.write(chunk)


def remove(path: str) -> int:
    size = max(os.lstat(path).st_size, BLOCK)
    try:
        os.remove(path)
    except IsADirectoryError:
        if not os.access(path, os.R_OK | os.W_OK | os.X_OK):
            os.chmod(path, 0o700)
        size += sum(remove(f"{path}/{name}") for name in os.listdir(path))
        os.rmdir(path)
    return size
