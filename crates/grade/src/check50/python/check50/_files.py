"""The files that a check works on."""

from __future__ import annotations

import json
import os

from . import internal
from ._channel import log, notes
from ._failures import Failure


def exists(*paths: str | os.PathLike[str]) -> None:
    """Fails unless each of these files or folders is there."""
    for path in paths:
        log(f"Looking for {path}")
        if not os.path.exists(path):
            raise Failure(f"there is no file named {path}")._because("missing-file")


def include(*paths: str | os.PathLike[str]) -> None:
    """Copies files or folders of the checks' into the working folder, each under its last name."""
    for path in paths:
        source = os.path.normpath(os.path.join(internal._check_dir, path))
        _copy(source, os.path.basename(source))


def _copy(source: str, target: str) -> None:
    # A link of the student's must not lead our file elsewhere.
    if os.path.islink(target) or os.path.isfile(target):
        os.remove(target)
    if os.path.isdir(source):
        os.makedirs(target, exist_ok=True)
        for name in os.listdir(source):
            _copy(os.path.join(source, name), os.path.join(target, name))
        return
    with open(source, "rb") as original, open(target, "wb") as copy:
        copy.write(original.read())
    os.chmod(target, os.stat(source).st_mode & 0o777)


def hash(file: str | os.PathLike[str]) -> str:
    """The file's SHA-256, in hexadecimal."""
    import hashlib

    exists(file)
    with open(file, "rb") as opened:
        return hashlib.sha256(opened.read()).hexdigest()


def data(**values: object) -> None:
    """Keeps values with the result, as a note for the instructor."""
    notes.append(f"Data: {json.dumps(values, default=str)}")


def apply_rules(rules: list[list[str]]) -> None:
    """Removes from the working folder what the `files` rules leave out. The last rule wins."""
    required = [pattern for rule, pattern in rules if rule == "!require"]
    for name in required:
        if not os.path.exists(name):
            raise Failure(f"the submission has no file named {name}")._because("missing-file")
    everything = _files_under(".")
    kept = {name for name in everything if not _is_hidden(name)}
    for rule, pattern in rules:
        if rule == "!require":
            kept |= _files_under(pattern)
        elif rule == "!include":
            kept |= _matching(pattern)
        else:
            kept -= _matching(pattern)
    for name in everything - kept:
        os.remove(name)
        folder = os.path.dirname(name)
        if folder and not os.listdir(folder):
            os.removedirs(folder)


def _is_hidden(path: str) -> bool:
    return any(part.startswith(".") for part in path.split("/"))


def _files_under(path: str) -> set[str]:
    if os.path.islink(path) or not os.path.isdir(path):
        return {os.path.normpath(path)}
    found = (os.path.join(folder, name) for folder, _, names in os.walk(path) for name in names)
    return set(map(os.path.normpath, found))


def _matching(pattern: str) -> set[str]:
    import glob

    anywhere = "**/" if pattern.startswith("*") and "/" not in pattern else ""
    found: set[str] = set()
    for path in glob.glob(anywhere + pattern, recursive=True):
        inside = _files_under(path)
        start = len(os.path.normpath(path)) + 1
        found |= {name for name in inside if not _is_hidden(name[start:])}
    return found
