"""What check50's manual offers to checks, on gradeline's terminal and sandbox."""

from . import internal, regex
from ._channel import log
from ._channel import transcript as _log
from ._checks import check, hidden, import_checks
from ._failures import Failure, Mismatch, Missing
from ._files import data, exists, hash, include
from ._run import EOF, run

__all__ = [
    "EOF",
    "Failure",
    "Mismatch",
    "Missing",
    "_log",
    "check",
    "data",
    "exists",
    "hash",
    "hidden",
    "import_checks",
    "include",
    "internal",
    "log",
    "regex",
    "run",
]
