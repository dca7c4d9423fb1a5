"""Loads a Python file without running its main part, then calls its functions on request.

It runs at every start, so it imports nothing slow: `json` alone would double Python's start-up, and
even `__future__` shows, which is why annotations are quoted.
"""

import _ast
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any, NoReturn

CALLS = os.path.join(os.environ["TMPDIR"], ".gradeline-calls")
OUTCOMES = os.path.join(os.environ["TMPDIR"], ".gradeline-outcomes")
MAX_DEPTH = 40
#: Shows nothing, but output makes the grader look at once.
WAKE_GRADER = b"\0"
POSTPONED_ANNOTATIONS = 0x1000000
ESCAPES = {code: f"\\u{code:04x}" for code in (*range(32), ord('"'), ord("\\"))}


class AskedForInput(BaseException):
    """Ends a statement that starts the program while its file is being loaded."""


class NoInput:
    """Stands in for standard input while the file loads, and is the real one afterwards."""

    def __init__(self) -> None:
        self.real = sys.stdin
        self.is_loading = True

    def __getattr__(self, name: str) -> "Any":
        if self.is_loading and name.startswith("read"):
            refuse_input()
        if self.is_loading and name == "fileno":
            raise AttributeError(name)
        return getattr(self.real, name)

    def __iter__(self) -> "Any":
        return refuse_input() if self.is_loading else iter(self.real)


def refuse_input() -> "NoReturn":
    # A bare `except` in a loop would ask for ever, so its first line raises again.
    def raise_at_next_line(frame: "FrameType", event: str, value: "Any") -> "Any":
        if event == "line":
            raise AskedForInput
        return raise_at_next_line

    frame: "FrameType | None" = sys._getframe()
    while frame:
        if frame.f_code.co_filename != __file__:
            frame.f_trace = raise_at_next_line
        frame = frame.f_back
    sys.settrace(lambda *_: None)
    raise AskedForInput


def run_statements(path: str, names: "dict[str, Any]") -> None:
    """Runs the file a statement at a time, leaving out those that play the program."""
    with open(path, "rb") as file:
        source = file.read()
    tree: "Any" = compile(source, path, "exec", _ast.PyCF_ONLY_AST, dont_inherit=True)
    has_skipped, flags = False, 0
    for statement in tree.body:
        code = compile(_ast.Module([statement], []), path, "exec", flags, dont_inherit=True)
        flags |= code.co_flags & POSTPONED_ANNOTATIONS
        try:
            exec(code, names)
        except (AskedForInput, SystemExit):
            sys.settrace(None)
            has_skipped = True
        except Exception:
            # It may have needed what a skipped statement would have set.
            if not has_skipped:
                raise


def load(path: str) -> "dict[str, Any]":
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


def to_json(value: "Any", depth: int = 0) -> str:
    """What JSON can't hold becomes its `repr`."""
    if depth > MAX_DEPTH:
        return '"..."'
    if isinstance(value, str):
        return f'"{value.translate(ESCAPES)}"'
    if value is None or isinstance(value, bool):
        return {None: "null", True: "true", False: "false"}[value]
    if isinstance(value, (int, float)) and abs(value) < 1e300:
        return repr(int(value) if isinstance(value, int) else float(value))
    if isinstance(value, dict):
        pairs = (f"{to_json(str(key))}:{to_json(item, depth + 1)}" for key, item in value.items())
        return "{" + ",".join(pairs) + "}"
    if isinstance(value, (set, frozenset)):
        value = sorted(value, key=repr)
    if isinstance(value, (list, tuple)):
        return "[" + ",".join(to_json(item, depth + 1) for item in value) + "]"
    return to_json(repr(value))


def trace_of(error: BaseException) -> str:
    """What the interpreter would print, without our own frames."""
    import traceback

    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if frame.filename not in (__file__, "<call>")]
    lines = traceback.format_list(own[-20:]) or ['  File "<call>", line 1\n']
    last = traceback.format_exception_only(type(error), error)
    return "".join(["Traceback (most recent call last):\n", *lines, *last])


def outcome(call: "Any", names: "dict[str, Any]", compiled: "dict[str, Any]") -> str:
    source = call if isinstance(call, str) else call["name"]
    try:
        if source not in compiled:
            compiled[source] = compile(source, "<call>", "eval", dont_inherit=True)
        value = eval(compiled[source], names)
        if not isinstance(call, str):
            value = value(*call["args"])
        return to_json({"value": value, "shown": repr(value)})
    except Exception as error:
        trace = trace_of(error)
        is_missing = isinstance(error, NameError) and '"<call>"' in trace
        missing = str(error).split("'")[1] if is_missing else None
        return to_json({"trace": trace, "missing": missing})


def serve(names: "dict[str, Any]") -> None:
    compiled: "dict[str, Any]" = {}
    while os.write(1, WAKE_GRADER) and os.read(0, 1):
        if not os.path.exists(CALLS):
            continue
        with open(CALLS, encoding="utf-8") as file:
            # The grader's own JSON, which is Python too.
            calls = eval(file.read(), {"true": True, "false": False, "null": None})
        os.remove(CALLS)
        outcomes = [outcome(call, names, compiled) for call in calls]
        sys.stdout.flush()
        with open(OUTCOMES, "w", encoding="utf-8", errors="replace") as file:
            file.write(f"[{','.join(outcomes)}]")


def main() -> None:
    del sys.argv[0]
    try:
        names = load(os.path.abspath(sys.argv[0]))
    except Exception as error:
        sys.exit(trace_of(error).rstrip())
    serve(names)


main()
