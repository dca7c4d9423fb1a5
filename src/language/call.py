"""Loads a Python file without running its main part, then calls its functions on request."""

from __future__ import annotations
import __future__

import _ast
import json
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any, NoReturn

CALLS = os.path.join(os.environ["TMPDIR"], ".gradeline-calls")
OUTCOMES = os.path.join(os.environ["TMPDIR"], ".gradeline-outcomes")
MAX_DEPTH = 40


class AskedForInput(BaseException):
    """Ends a statement that starts the program while its file is being loaded."""


class NoInput:
    """Stands in for standard input while the file loads, and is the real one afterwards."""

    def __init__(self) -> None:
        self.real = sys.stdin
        self.is_loading = True

    def __getattr__(self, name: str) -> Any:
        if self.is_loading and name.startswith("read"):
            refuse_input()
        if self.is_loading and name == "fileno":
            raise AttributeError(name)
        return getattr(self.real, name)

    def __iter__(self) -> Any:
        return refuse_input() if self.is_loading else iter(self.real)


def refuse_input() -> NoReturn:
    # A bare `except` in a loop would ask for ever, so its first line raises again.
    def raise_at_next_line(frame: FrameType, event: str, value: Any) -> Any:
        if event == "line":
            raise AskedForInput
        return raise_at_next_line

    frame: FrameType | None = sys._getframe()
    while frame:
        if frame.f_code.co_filename != __file__:
            frame.f_trace = raise_at_next_line
        frame = frame.f_back
    sys.settrace(lambda *_: None)
    raise AskedForInput


def run_statements(path: str, names: dict[str, Any]) -> None:
    """Runs the file a statement at a time, leaving out those that play the program."""
    with open(path, "rb") as file:
        source = file.read()
    whole = compile(source, path, "exec", dont_inherit=True)
    flags = whole.co_flags & __future__.annotations.compiler_flag
    tree: Any = compile(source, path, "exec", _ast.PyCF_ONLY_AST, dont_inherit=True)
    has_skipped = False
    for statement in tree.body:
        code = compile(_ast.Module([statement], []), path, "exec", flags, dont_inherit=True)
        try:
            exec(code, names)
        except (AskedForInput, SystemExit):
            sys.settrace(None)
            has_skipped = True
        except Exception:
            # It may have needed what a skipped statement would have set.
            if not has_skipped:
                raise


def load(path: str) -> dict[str, Any]:
    module = type(sys)(os.path.splitext(os.path.basename(path))[0])
    module.__file__ = path
    sys.modules.setdefault(module.__name__, module)
    sys.path[0] = os.path.dirname(path)
    keyboard, screen = NoInput(), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    sys.stdin = keyboard
    try:
        run_statements(path, vars(module))
    finally:
        sys.stdout.flush()
        os.dup2(screen, 1)
        keyboard.is_loading = False
        sys.stdin = keyboard.real
    return vars(module)


def plain(value: Any, depth: int = 0) -> Any:
    """The value as JSON can hold it."""
    if depth > MAX_DEPTH:
        return "..."
    if isinstance(value, str):
        return value.encode(errors="replace").decode()
    if value is None or isinstance(value, int):
        return value if value is None or abs(value) < 1e300 else hex(value)
    if isinstance(value, float):
        return value if value - value == 0 else repr(value)
    if isinstance(value, dict):
        return {plain(str(key)): plain(item, depth + 1) for key, item in value.items()}
    if isinstance(value, (set, frozenset)):
        value = sorted(value, key=repr)
    if isinstance(value, (list, tuple)):
        return [plain(item, depth + 1) for item in value]
    return plain(repr(value))


def trace_of(error: BaseException) -> str:
    """What the interpreter would print, without our own frames."""
    import traceback

    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if frame.filename not in (__file__, "<call>")]
    lines = traceback.format_list(own[-20:]) or ['  File "<call>", line 1\n']
    last = traceback.format_exception_only(type(error), error)
    return str(plain("".join(["Traceback (most recent call last):\n", *lines, *last])))


def outcome(call: Any, names: dict[str, Any], compiled: dict[str, Any]) -> dict[str, Any]:
    source = call if isinstance(call, str) else call["name"]
    try:
        if source not in compiled:
            compiled[source] = compile(source, "<call>", "eval", dont_inherit=True)
        value = eval(compiled[source], names)
        if not isinstance(call, str):
            value = value(*call["args"])
        return {"value": plain(value), "shown": plain(repr(value))}
    except Exception as error:
        trace = trace_of(error)
        is_missing = isinstance(error, NameError) and '"<call>"' in trace
        return {"trace": trace, "missing": str(error).split("'")[1] if is_missing else None}


def serve(names: dict[str, Any]) -> None:
    compiled: dict[str, Any] = {}
    while os.read(0, 1):
        if not os.path.exists(CALLS):
            continue
        with open(CALLS, encoding="utf-8") as file:
            calls = json.load(file)
        os.remove(CALLS)
        outcomes = [outcome(call, names, compiled) for call in calls]
        sys.stdout.flush()
        with open(OUTCOMES, "w", encoding="utf-8") as file:
            file.write(json.dumps(outcomes))


def main() -> None:
    del sys.argv[0]
    try:
        names = load(os.path.abspath(sys.argv[0]))
    except Exception as error:
        sys.exit(trace_of(error).rstrip())
    serve(names)


main()
