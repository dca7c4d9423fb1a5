"""Shows a value as Jupyter does, where that is not its repr. Lines are not wrapped."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

#: Jupyter shows no more items than this.
LONGEST = 1000


def pretty(value: Any, within: tuple[int, ...] = ()) -> str:
    kind: Any = type(value)
    if kind in (int, float, str, bool):
        return repr(value)
    if id(value) in within:
        return "[...]" if kind is list else "(...)" if kind is tuple else "{...}"

    def each(items: Any) -> list[str]:
        texts = [pretty(item, (*within, id(value))) for _, item in zip(range(LONGEST), items)]
        return texts + ["..."] * (len(items) > LONGEST)

    def pairs(mapping: Any = value) -> str:
        texts = list(map("{}: {}".format, each(mapping), each(mapping.values())))
        return "{" + ", ".join(texts[:LONGEST] + ["..."] * (len(texts) > LONGEST)) + "}"

    def is_a(module: str, name: str) -> bool:
        return kind is getattr(sys.modules.get(module), name, None)

    if hasattr(kind, "_repr_pretty_") and "IPython" in sys.modules:
        return str(__import__("IPython.lib.pretty", fromlist=["pretty"]).pretty(value))
    if kind is list:
        return f"[{', '.join(each(value))}]"
    if kind is tuple:
        return f"({', '.join(each(value))}{',' * (len(value) == 1)})"
    if kind is dict:
        return pairs()
    if kind in (set, frozenset) and value:
        members = "{" + ", ".join(each(in_order(value))) + "}"
        return members if kind is set else f"frozenset({members})"
    if is_a("collections", "defaultdict"):
        return f"defaultdict({pretty(value.default_factory)}, {pairs()})"
    if is_a("collections", "OrderedDict") and value:
        return f"OrderedDict({pretty(list(value.items()), (*within, id(value)))})"
    if is_a("collections", "Counter") and value:
        return f"Counter({pairs(dict(value.most_common()))})"
    if is_a("collections", "deque"):
        limit = "" if value.maxlen is None else f", maxlen={value.maxlen}"
        return f"deque([{', '.join(each(value))}]{limit})"
    if is_a("types", "MappingProxyType"):
        return f"mappingproxy({pairs()})"
    if is_a("re", "Pattern"):
        return pattern(value)
    if isinstance(value, BaseException) and kind.__repr__ is BaseException.__repr__:
        return f"{full_name(kind)}({', '.join(each(value.args))})"
    if isinstance(value, type) and kind.__repr__ is type.__repr__:
        return full_name(value)
    if kind in (type(pretty), type(len)):
        return f"<function {full_name(value)}{signature(value)}>"
    if kind.__repr__ is object.__repr__:
        return f"<{full_name(kind)} at {id(value):#x}>"
    return repr(value)


def pattern(value: Any) -> str:
    text = repr(value.pattern).lstrip("b").replace("\\\\", "\\")
    prefix = "br" if isinstance(value.pattern, bytes) else "r"
    names = "IGNORECASE LOCALE MULTILINE DOTALL UNICODE VERBOSE DEBUG"
    flags = [f"re.{it}" for it in names.split() if value.flags & getattr(sys.modules["re"], it)]
    return f"re.compile({prefix}{text}{', ' * bool(flags)}{'|'.join(flags)})"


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
