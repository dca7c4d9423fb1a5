"""Makes up calls of a model's functions and classes, to show which of its mutants differ from it.

With the mode `list`, the plan names the model's files. An `end` then tells each call that the
model takes and its result, and a `case` each line that they reach. With `run`, it holds calls.
"""

from __future__ import annotations

import ast
import importlib
import inspect
import io
import itertools
import linecache
import os
import random
import re
import sys
import traceback
from types import FrameType, ModuleType
from typing import Any, Callable, List, Tuple

from gradeline_events import FOLDER, tell

#: A function's or method's name, and its arguments. After a class come calls of its methods.
Step = Tuple[str, List[Any]]
Shape = Tuple[str, ...]

CALLS_EACH = 150
MAX_SHAPES = 250
MAX_LINES = 3000
KINDS = ("int", "ints", "str", "strs", "dict", "grid")
HINTS = [(r"(?i)dict", "dict"), (r"\[.*\[", "grid"), (r"\[str", "strs"), (r"(?i)list|seq", "ints")]
HINTS += [(name, name) for name in ("str", "float", "bool", "int")]
WORDS = ["", "a", "b", "ab", "Ab", "aba", "Abba", "hello", "a b", " Hi there ", "A1", "42", "e,f"]
LOW = re.compile(r"(?i)(lo|low|lower|min|minimum|start|left|first)(_|$)")
HIGH = re.compile(r"(?i)(hi|high|upper|max|maximum|end|stop|right|last)(_|$)")


class TooLong(BaseException):
    pass


def plain(value: Any, depth: int = 0) -> Any:
    """What a test could see of a value: `4.0` is `4`, and private fields do not count."""
    if isinstance(value, (int, float)):
        return f"{value + 0.0:.9g}" if abs(value) < 1e15 else "huge"
    if value is None or isinstance(value, (str, bytes)) or depth > 4:
        return value if depth <= 4 else "deep"
    if isinstance(value, dict):
        return sorted(repr(plain(item, depth + 1)) for item in value.items())
    if isinstance(value, (set, frozenset)):
        return sorted(repr(plain(item, depth + 1)) for item in value)
    if isinstance(value, (list, tuple)) or inspect.isgenerator(value):
        return [plain(item, depth + 1) for item in itertools.islice(value, 200)]
    return type(value).__name__


def perform(module: ModuleType, steps: list[Step], most_lines: int) -> tuple[str, set[str], int]:
    """Gives the results, the lines reached, and 2 for values, 1 for a refusal or 0 for a crash."""
    reached: set[tuple[str, int]] = set()
    count = itertools.count()

    def trace(frame: FrameType, event: str, _: Any) -> Any:
        if not frame.f_code.co_filename.startswith(FOLDER):
            return None
        reached.add((frame.f_code.co_filename, frame.f_lineno))
        if next(count) > most_lines:
            raise TooLong
        return trace

    results: list[Any] = []
    owner: Any = module
    rank = 2
    sys.stdout = io.StringIO()
    for name, arguments in ast.literal_eval(repr(steps)):
        sys.settrace(trace)
        try:
            member = getattr(owner, name)
            value = member(*arguments) if callable(member) else member
            results.append((plain(value), plain(arguments)))
            owner = value if owner is module else owner
        except BaseException as error:
            frame, line = list(traceback.walk_tb(error.__traceback__))[-1]
            file = frame.f_code.co_filename
            is_meant = file.startswith(FOLDER) and "raise " in linecache.getline(file, line)
            results.append(type(error).__name__)
            rank = min(rank, int(is_meant))
            if owner is module or not is_meant:
                break
        finally:
            sys.settrace(None)
    return repr(results), {f"{file[len(FOLDER) :]}:{line}" for file, line in reached}, rank


class Maker:
    """Makes up calls from the constants in one module's source."""

    def __init__(self, module: ModuleType) -> None:
        self.module = module
        self.random = random.Random(1)
        tree = ast.parse(inspect.getsource(module))
        values = [it.value for it in ast.walk(tree) if isinstance(it, ast.Constant)]
        numbers = [int(it) for it in values if isinstance(it, (int, float)) and abs(it) < 1e5]
        self.numbers = sorted({it + step for it in numbers for step in (-1, 0, 1)} | {0, 1, 2})
        self.words = WORDS + [it for it in values if isinstance(it, str) and len(it) < 12]

    def value(self, kind: str) -> Any:
        pick, size = self.random.choice, self.random.randrange(5)
        makers: dict[str, Callable[[], Any]] = {
            "int": lambda: pick(pick([self.numbers, list(range(-2, 13))])),
            "float": lambda: self.value("int") + pick([0, 0, 0.5, 0.125]),
            "bool": lambda: pick([True, False]),
            "str": lambda: pick(self.words) + pick(["", "", pick(self.words)]),
            "ints": lambda: [self.value("int") for _ in range(size)],
            "strs": lambda: [pick(self.words) for _ in range(size)],
            "dict": lambda: {pick(self.words): self.value("int") for _ in range(size)},
            "grid": lambda: [[self.value("int") for _ in range(size)] for _ in range(size)],
        }
        return makers[kind]()

    def arguments(self, function: Any, shape: Shape) -> list[Any]:
        """They keep to what the names promise, since a handout would."""
        values = [self.value(kind) for kind in shape]
        names = [it.name for it in parameters(function)]
        if re.search(r"sorted|binary|bisect|merge", f"{function} {names} {function.__doc__}"):
            values = [sorted(it) if isinstance(it, list) else it for it in values]
        for low, high in itertools.combinations(range(len(values)), 2):
            are_numbers = {shape[low], shape[high]} <= {"int", "float"}
            if are_numbers and LOW.match(names[low]) and HIGH.match(names[high]):
                values[low], values[high] = sorted([values[low], values[high]])
        return values

    def shape(self, function: Any, name: str, before: Callable[[], list[Step]]) -> Shape:
        """The kinds of argument with which it gets furthest."""

        def merit(shape: Shape) -> tuple[int, int]:
            calls = ([*before(), (name, self.arguments(function, shape))] for _ in range(12))
            runs = [perform(self.module, steps, MAX_LINES // 10) for steps in calls]
            lines = {line for _, reached, rank in runs if rank == 2 for line in reached}
            return sum(rank > 0 for *_, rank in runs) // 6, len(lines)

        shapes = itertools.product(*(kinds_of(it) for it in parameters(function)))
        return max(itertools.islice(shapes, MAX_SHAPES), key=merit)

    def calls(self, name: str, member: Any) -> list[list[Step]]:
        shape = self.shape(member, name, list)

        def first() -> list[Step]:
            return [(name, self.arguments(member, shape))]

        if not inspect.isclass(member):
            return [first() for _ in range(CALLS_EACH)]
        methods = [
            (key, method, self.shape(method, key, first))
            for key, method in inspect.getmembers(member, inspect.isroutine)
            if getattr(method, "__module__", None) == member.__module__
            if not key.startswith("_") or key in ("__len__", "__str__", "__contains__")
        ]
        fields = [key for key, it in vars(member).items() if isinstance(it, property)]
        last: list[Step] = [(key, []) for key in fields]

        def later() -> list[Step]:
            chosen = self.random.choices(methods, k=self.random.randrange(7)) if methods else []
            return [(key, self.arguments(method, shape)) for key, method, shape in chosen]

        return [first() + later() + last for _ in range(CALLS_EACH)]


def parameters(function: Any) -> list[inspect.Parameter]:
    try:
        found = inspect.signature(function).parameters.values()
    except ValueError:
        return []
    return [
        it
        for it in found
        if it.kind == it.POSITIONAL_OR_KEYWORD and it.default is it.empty and it.name != "self"
    ]


def kinds_of(parameter: inspect.Parameter) -> Shape:
    hint = "" if parameter.annotation is parameter.empty else str(parameter.annotation)
    return next(((kind,) for pattern, kind in HINTS if re.search(pattern, hint)), KINDS)


def survey(name: str) -> None:
    module = importlib.import_module(name)
    reached: set[str] = set()
    public = [it for it in vars(module).items() if not it[0].startswith("_") and it[0] != "main"]
    own = [it for it in public if callable(it[1]) and getattr(it[1], "__module__", None) == name]
    maker = Maker(module) if own else None
    for key, member in own:
        for steps in {repr(it): it for it in maker.calls(key, member)}.values() if maker else []:
            result, lines, rank = perform(module, steps, MAX_LINES)
            # A result that is a matter of chance shows nothing.
            if rank and all(result == perform(module, steps, MAX_LINES)[0] for _ in range(2)):
                tell("end", key=repr((name, steps)), output=result)
                reached |= lines
    for line in reached:
        tell("case", key=line)


def main() -> None:
    mode, *lines = sys.stdin.read().split("\n")
    tell("ready")
    sys.path[0] = os.getcwd()
    if mode == "list":
        for file in lines:
            survey(file[: -len(".py")].replace("/__init__", "").replace("/", "."))
    else:
        calls = [ast.literal_eval(line) for line in lines]
        modules = {name: importlib.import_module(name) for name, _ in calls}
        tell("loaded")
        for line, (name, steps) in zip(lines, calls):
            result = perform(modules[name], steps, 10 * MAX_LINES)[0]
            tell("end", key=line, output=result)
            if "TooLong" in result:
                break
    tell("done")


main()
