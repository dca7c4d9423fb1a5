"""Loads a Python file without running its main part, then calls its functions on request.

It runs at every start, so it imports nothing slow: `json` alone would double Python's start-up, and
even `__future__` shows, which is why annotations are quoted.
"""

import _ast
import os
import sys

from gradeline_values import OBJECTS, Writer, quoted, shown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any, NoReturn

CALLS = os.path.join(os.environ["TMPDIR"], ".gradeline-calls")
OUTCOMES = os.path.join(os.environ["TMPDIR"], ".gradeline-outcomes")
STDIN = os.path.join(os.environ["TMPDIR"], ".gradeline-stdin")
#: Shows nothing, but output makes the grader look at once.
WAKE_GRADER = b"\0"
POSTPONED_ANNOTATIONS = 0x1000000
#: What a statement raises when the arguments or input that it counts on are not there.
FOR_WANT_OF_INPUT = (IndexError, ValueError, EOFError, StopIteration)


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
    takes_input = any(word in source for word in (b"argv", b"stdin", b"open(0"))
    has_skipped, flags = False, 0
    for statement in tree.body:
        code = compile(_ast.Module([statement], []), path, "exec", flags, dont_inherit=True)
        flags |= code.co_flags & POSTPONED_ANNOTATIONS
        try:
            exec(code, names)
        except (AskedForInput, SystemExit, FileNotFoundError):
            sys.settrace(None)
            has_skipped = True
        except Exception as error:
            # It may also have needed what a skipped statement would have set.
            has_skipped |= takes_input and isinstance(error, FOR_WANT_OF_INPUT)
            if not has_skipped:
                raise


def package_of(path: str) -> "tuple[str, str]":
    """The folder that the file is imported from, and the package that it is in there."""
    root = folder = os.path.dirname(path)
    while os.path.exists(os.path.join(root, "__init__.py")) and root != os.path.dirname(root):
        root = os.path.dirname(root)
    # A package needs no `__init__.py`.
    if root == folder and folder.startswith(os.getcwd() + os.sep):
        root = os.getcwd()
    return root, folder[len(root) + 1 :].replace(os.sep, ".")


def import_file(path: str) -> "dict[str, Any]":
    folder, (root, package) = os.path.dirname(path), package_of(path)
    stem = os.path.splitext(os.path.basename(path))[0]
    is_regular_package = os.path.exists(os.path.join(folder, "__init__.py"))
    sys.path[:1] = dict.fromkeys([root, folder] if is_regular_package else [folder, root])
    name = package if stem == "__init__" else f"{package}.{stem}".lstrip(".")
    if is_regular_package and stem != "__init__":
        try:
            __import__(package)
        except (AskedForInput, SystemExit, Exception):
            # If the file needs its package, its own import fails and says why.
            sys.settrace(None)
        if getattr(sys.modules.get(name), "__file__", None) == path:
            return vars(sys.modules[name])
    module = type(sys)(name if stem == "__init__" or is_regular_package else stem)
    module.__file__, module.__package__ = path, package
    if stem == "__init__":
        module.__path__ = [folder]
    for known_as in (name, module.__name__, stem):
        sys.modules.setdefault(known_as, module)
    run_statements(path, vars(module))
    return vars(module)


def load(path: str) -> "dict[str, Any]":
    """Imports the file with nothing to read, and with what it prints dropped."""
    stand_in, keyboard, screen = NoInput(), os.dup(0), os.dup(1)
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    os.dup2(nothing, 1)
    sys.stdin = stand_in
    try:
        return import_file(path)
    finally:
        sys.stdout.flush()
        os.dup2(keyboard, 0)
        os.dup2(screen, 1)
        stand_in.is_loading = False
        sys.stdin = stand_in.real


def trace_of(error: BaseException) -> str:
    """What the interpreter would print, without our own frames."""
    import traceback

    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if frame.filename not in (__file__, "<call>")]
    lines = traceback.format_list(own[-20:]) or ['  File "<call>", line 1\n']
    last = traceback.format_exception_only(type(error), error)
    return "".join(["Traceback (most recent call last):\n", *lines, *last])


def compile_call(source: str) -> "list[Any]":
    """The code of all statements but a last expression, and then the code of that."""
    tree: "Any" = compile(source, "<call>", "exec", _ast.PyCF_ONLY_AST, dont_inherit=True)
    has_value = tree.body and isinstance(tree.body[-1], _ast.Expr)
    last = _ast.Expression(tree.body.pop().value) if has_value else "None"
    return [compile(tree, "<call>", "exec"), compile(last, "<call>", "eval")]


def raised(error: BaseException) -> str:
    trace = trace_of(error)
    is_missing = type(error) is NameError and '"<call>"' in trace and "'" in str(error)
    missing = quoted(str(error).split("'")[1]) if is_missing else "null"
    classes = ",".join(quoted(kind.__name__) for kind in type(error).__mro__[:-1])
    about = f'"classes":[{classes}],"shown":{quoted(shown(error))},"missing":{missing}'
    return f'{{"trace":{quoted(trace)},{about}}}'


def outcome(call: str, names: "dict[str, Any]", compiled: "dict[str, Any]", folder: str) -> str:
    mode, source = call[0], call[1:]
    try:
        if source not in compiled:
            compiled[source] = compile_call(source)
    except SyntaxError as error:
        return f'{{"mistake":{quoted(f"it is not valid Python: {error.msg}")}}}'
    if mode == "c":
        return "{}"
    if mode == "p":
        with open(STDIN, "rb") as file:
            os.dup2(file.fileno(), 0)
        sys.stderr = open(os.devnull, "w")  # noqa: SIM115
    try:
        exec(compiled[source][0], names)
        value = eval(compiled[source][1], names)
    except (SystemExit, KeyboardInterrupt):
        raise
    except BaseException as error:
        return raised(error)
    return f'{{"value":{Writer(folder).write(value)},"shown":{quoted(shown(value))}}}'


def serve(names: "dict[str, Any]", folder: str) -> None:
    compiled: "dict[str, Any]" = {}
    keyboard = os.dup(0)
    while os.write(1, WAKE_GRADER) and os.read(keyboard, 1):
        if not os.path.exists(CALLS):
            continue
        with open(CALLS, encoding="utf-8", newline="") as file:
            calls = file.read().split("\0")
        os.remove(CALLS)
        outcomes = [outcome(call, names, compiled, folder) for call in calls if call]
        sys.stdout.flush()
        with open(OUTCOMES, "w", encoding="utf-8", errors="replace") as file:
            file.write(f"[{','.join(outcomes)}]")


def main() -> None:
    del sys.argv[0]
    # A warm parent pauses here, so nothing before this line may touch the program's files.
    os.path.exists(sys.argv[0])
    path = os.path.abspath(sys.argv[0])
    folder = os.path.join(os.path.commonpath([os.getcwd(), path]), "")
    try:
        names = load(path)
    except Exception as error:
        sys.exit(trace_of(error).rstrip())
    names["__gradeline_objects__"] = OBJECTS
    serve(names, folder)


main()
