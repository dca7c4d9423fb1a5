"""Lays a lesson's files in its folder, and removes what a job left, before the next one starts."""

from __future__ import annotations

import os
import stat
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

#: What a file counts as at least.
BLOCK = 4096
#: As in gradeline's own samples.
MAX_DEPTH = 64


class TooDeepError(Exception):
    pass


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
    # The order of a listing is the file system's whim, and a verdict must not depend on that.
    vars(os).update(listdir=InOrder(os.listdir), scandir=InOrder(os.scandir))


class InOrder:
    """Not a function, since pathlib keeps these in a class, where one would become a method."""

    def __init__(self, real: Any) -> None:
        self.__wrapped__, self.__name__, self.__doc__ = real, real.__name__, real.__doc__
        os.supports_fd.add(self)

    def __call__(self, path: Any = None) -> Any:
        found = self.__wrapped__(path)
        if isinstance(found, list):
            return sorted(found)
        return Entries(found)


class Entries:
    def __init__(self, real: Any) -> None:
        self.rest = iter(sorted(real, key=lambda entry: entry.name))

    def __iter__(self) -> Entries:
        return self

    def __next__(self) -> Any:
        return next(self.rest)

    def close(self, *_: object) -> None:
        self.rest = iter(())

    __enter__, __exit__ = __iter__, close


def copy(source: str, target: str) -> None:
    with open(source, "rb") as old, open(target, "wb") as new:
        os.fchmod(new.fileno(), os.fstat(old.fileno()).st_mode & 0o777)
        while chunk := old.read(1 << 20):
            new.write(chunk)


def remove(path: str, depth: int = 1) -> int:
    about = os.lstat(path)
    size = max(about.st_size, BLOCK)
    # Trying os.remove first would not do: for a folder, macOS raises PermissionError.
    if stat.S_ISDIR(about.st_mode):
        if depth > MAX_DEPTH:
            raise TooDeepError
        if not os.access(path, os.R_OK | os.W_OK | os.X_OK):
            os.chmod(path, 0o700)
        size += sum(remove(f"{path}/{name}", depth + 1) for name in os.listdir(path))
        os.rmdir(path)
    else:
        os.remove(path)
    return size
