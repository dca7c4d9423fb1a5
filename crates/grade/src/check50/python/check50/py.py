"""Checks for Python programs."""

from __future__ import annotations

import builtins
import os
import sys
from types import ModuleType

from . import _crash, internal
from ._channel import log
from ._failures import Failure
from ._files import exists


def append_code(original: str, codefile: str) -> None:
    """Adds the text of `codefile` to the end of `original`."""
    with open(codefile, "rb") as code, open(original, "ab") as target:
        target.write(b"\n" + code.read())


def import_(path: str) -> ModuleType:
    """Imports a file of the student's into the check's own process."""
    exists(path)
    log(f"Importing {path}")
    # Last, so that no file of the student's stands in for a library of the check's.
    sys.path.append(os.path.dirname(os.path.abspath(path)))
    try:
        return internal.import_file(os.path.splitext(os.path.basename(path))[0], path)
    except Exception as error:
        raise Failure(str(error))._because("crashed", _crash.of_student(error)) from error


def compile(file: str) -> None:
    """Fails if the file has a syntax error."""
    exists(file)
    with open(file, "rb") as source:
        try:
            builtins.compile(source.read(), os.path.abspath(file), "exec", dont_inherit=True)
        except (SyntaxError, ValueError) as error:
            failure = Failure(f"{file} has a syntax error: {error}")
            raise failure._because("syntax-error", _crash.of_student(error)) from error
