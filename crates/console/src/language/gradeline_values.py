"""Writes values for the grader, in the notation that session/call.rs describes.

It goes by a value's real type and the built-in methods, so that a subclass has no say.
"""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MAX_DEPTH = 100
#: Objects in one value whose fields are written. Shared parts would multiply without a limit.
MAX_OPENED = 5000
ESCAPES = {code: f"\\u{code:04x}" for code in (*range(32), ord('"'), ord("\\"))}
#: Every object that the grader has seen, so that a player can use it again.
OBJECTS: "list[Any]" = []


def quoted(text: str) -> str:
    return f'"{str.translate(text, ESCAPES)}"'


def shown(value: "Any") -> str:
    try:
        return repr(value)
    except Exception:
        return f"<{type(value).__name__} object>"


def tagged(kind: str, *parts: str) -> str:
    return "[" + ",".join((f'"{kind}"', *parts)) + "]"


class Writer:
    """Writes one value. `folder` holds the program's own files."""

    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.enclosing: "list[int]" = []
        self.opened = 0

    def write(self, value: "Any") -> str:
        kind = type(value)
        if value is None or kind is bool:
            return {None: "null", True: "true", False: "false"}[value]
        if issubclass(kind, str):
            return quoted(value)
        if issubclass(kind, int):
            whole = int.__add__(value, 0)
            return str(whole) if abs(whole) < 2**53 else tagged("int", f'"{whole:x}"')
        if issubclass(kind, float):
            return tagged("float", f'"{float.__repr__(value)}"')
        if kind in (bytes, bytearray):
            return tagged("bytes", f'"{value.hex()}"')
        if id(value) in self.enclosing or len(self.enclosing) >= MAX_DEPTH:
            return '"..."'
        self.enclosing.append(id(value))
        try:
            return self.compound(value, kind)
        finally:
            self.enclosing.pop()

    def compound(self, value: "Any", kind: type) -> str:
        if issubclass(kind, list):
            return tagged("list", *map(self.write, list.__iter__(value)))
        if issubclass(kind, tuple):
            return tagged("tuple", *map(self.write, tuple.__iter__(value)))
        if issubclass(kind, (set, frozenset)):
            return tagged("set", *map(self.write, sorted(value, key=shown)))
        if issubclass(kind, dict):
            # An OrderedDict keeps its order apart from the dict under it.
            pairs = value.items() if kind.__module__ == "collections" else dict.items(value)
            return tagged("dict", *(self.write(part) for pair in pairs for part in pair))
        numpy = sys.modules.get("numpy")
        if numpy and issubclass(kind, (numpy.generic, numpy.ndarray)):
            plain = value.tolist()
            return self.write(float(plain) if isinstance(plain, numpy.floating) else plain)
        return self.object(value, kind)

    def object(self, value: "Any", kind: type) -> str:
        home = getattr(sys.modules.get(kind.__module__), "__file__", None) or ""
        is_own = home.startswith(self.folder)
        equal: "Any" = None
        if kind.__module__ in ("decimal", "fractions") and kind.__name__ in ("Decimal", "Fraction"):
            try:
                equal = int(value) if value == int(value) else float(value)
            except (ArithmeticError, ValueError):
                equal = None
        elif kind in (type({}.keys()), type({}.items())):
            try:
                equal = set(value)
            except TypeError:
                equal = None
        OBJECTS.append(value)
        number = len(OBJECTS) - 1
        self.opened += 1
        # Its fields lie two levels down.
        self.enclosing.append(0)
        fields = self.write(fields_of(value) if is_own and self.opened <= MAX_OPENED else {})
        self.enclosing.pop()
        about = (quoted(kind.__name__), quoted(shown(value)), str(number), self.write(is_own))
        return tagged("object", *about, self.write(equal), fields)


def fields_of(value: "Any") -> "dict[str, Any]":
    enum = sys.modules.get("enum")
    if enum and isinstance(value, enum.Enum):
        return {"name": value.name}
    try:
        slots = getattr(type(value), "__slots__", ())
        fields = {name: getattr(value, name) for name in slots if not name.startswith("__")}
        return {**fields, **getattr(value, "__dict__", {})}
    except Exception:
        return {}
