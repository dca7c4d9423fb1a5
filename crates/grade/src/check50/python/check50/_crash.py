"""Says whose fault an exception is."""

from __future__ import annotations

import os

from ._channel import TOP

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Under this, each folder of checks has its real path.
COPIES = os.path.join(os.environ["TMPDIR"], "checks")


def is_students(file: str) -> bool:
    return not file.startswith("<") and os.path.abspath(file).startswith(TOP + "/")


def of_student(error: BaseException) -> dict[str, Any] | None:
    """The reason for a failure, if the exception came through code of the student's."""
    own = [(file, line) for file, line in _places(error) if is_students(file)]
    if not own:
        return None
    if isinstance(error, ModuleNotFoundError):
        kind = "missing-module"
        said = f"needs the module `{error.name}`, which is neither handed in nor installed here"
    elif isinstance(error, SyntaxError):
        kind, said = "syntax-error", f"has a syntax error: {error.msg}"
    elif isinstance(error, SystemExit):
        kind, said = "exited-early", "exited while the check was using it"
    else:
        kind, said = "crashed", f"crashed with {_shown(error)}"
    file, line = own[-1]
    place = {"file": os.path.relpath(file, TOP), "line": line}
    return {"kind": kind, "message": f"The program {said}.", **place}


def in_checks(error: BaseException) -> str:
    """The exception, and the line of the checks that it came through."""
    own = [(file, line) for file, line in _places(error) if file.startswith(COPIES)]
    place = "".join(f" ({os.path.basename(file)}, line {line})" for file, line in own[-1:])
    return _shown(error).replace(COPIES, "") + place


def _shown(error: BaseException) -> str:
    text = error.msg if isinstance(error, SyntaxError) else str(error)
    return f"{type(error).__name__}: {text}" if text else type(error).__name__


def _places(error: BaseException) -> list[tuple[str, int]]:
    places, trace = [], error.__traceback__
    while trace:
        places.append((trace.tb_frame.f_code.co_filename, trace.tb_lineno))
        trace = trace.tb_next
    if isinstance(error, SyntaxError) and error.filename:
        places.append((error.filename, error.lineno or 1))
    return places
