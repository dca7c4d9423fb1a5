"""Removes what a job left in the worker's own folders, so that the next job can't find it."""

from __future__ import annotations

import os


class Folders:
    def __init__(self, *paths: str) -> None:
        self.at_start = {path: set(os.listdir(path)) for path in paths}

    def restore(self) -> None:
        for folder, names in self.at_start.items():
            for name in set(os.listdir(folder)) - names:
                remove(f"{folder}/{name}")


def remove(path: str) -> None:
    try:
        os.remove(path)
    except IsADirectoryError:
        if not os.access(path, os.R_OK | os.W_OK | os.X_OK):
            os.chmod(path, 0o700)
        for name in os.listdir(path):
            remove(f"{path}/{name}")
        os.rmdir(path)
