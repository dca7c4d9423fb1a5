"""Removes what a job left in the worker's own folders, so that the next job can't find it."""

from __future__ import annotations

import os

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
