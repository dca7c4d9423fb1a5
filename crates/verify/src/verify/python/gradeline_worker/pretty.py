"""Shows a value as Jupyter does, where that is not its repr. Lines are not wrapped."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def pretty(value: Any, within: tuple[int, ...] = ()) -> str:
    kind: Any = type(value)
    if kind in (int, float, str, bool):
        return repr(value)
    if id(value) in within:
        return "[...]" if kind is list else "(...)" if kind is tuple else "{...}"

    def each(items: Any) -> list[str]:
        return [pretty(item, (*within, id(value))) for item in items]

    def pairs() -> str:
        return "{" + ", ".join(map("{}: {}".format, each(value), each(value.values()))) + "}"

    if kind is list:
        return f"[{', '.join(each(value))}]"
    if kind is tuple:
        return f"({', '.join(each(value))}{',' * (len(value) == 1)})"
    if kind is dict:
        return pairs()
    if kind in (set, frozenset) and value:
        members = "{" + ", ".join(each(in_order(value))) + "}"
        return members if kind is set else f"frozenset({members})"
    if kind is getattr(sys.modules.get("collections"), "defaultdict", None):
        return f"defaultdict({pretty(value.default_factory)}, {pairs()})"
    if kind is getattr(sys.modules.get("collections"), "OrderedDict", None) and value:
        return f"OrderedDict({pretty(list(value.items()), (*within, id(value)))})"
    if isinstance(value, type) and kind.__repr__ is type.__repr__:
        return full_name(value)
    if kind in (type(pretty), type(len)):
        return f"<function {full_name(value)}{signature(value)}>"
    if kind.__repr__ is object.__repr__:
        return f"<{full_name(kind)} at {id(value):#x}>"
    return repr(value)


def in_order(members: Any) -> list[Any]:
    try:
        return sorted(members)
    except Exception:
        return sorted(members, key=str)


def full_name(value: Any) -> str:
    module = "" if value.__module__ in (None, "builtins") else f"{value.__module__}."
    return f"{module}{value.__qualname__}"


def signature(function: Any) -> str:
    import inspect

    try:
        return str(inspect.signature(function))
    except ValueError:
        return ""
