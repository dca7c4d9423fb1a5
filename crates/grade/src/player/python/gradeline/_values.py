"""The values that calls take and return, in the notation of the grader's session/call.rs."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Iterator

if TYPE_CHECKING:
    from ._game import Game


class ReturnedTuple(tuple):  # type: ignore[type-arg]
    """A tuple that also equals the list of its items."""

    def __eq__(self, other: object) -> bool:
        return tuple.__eq__(self, tuple(other) if isinstance(other, list) else other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = tuple.__hash__


class ReturnedSet(set):  # type: ignore[type-arg]
    """A set that also equals a list of its items."""

    def __eq__(self, other: object) -> bool:
        if isinstance(other, list):
            return len(other) == len(self) and all(item in other for item in self)
        return set.__eq__(self, other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __repr__(self) -> str:
        return repr(set(self))


class ReturnedDict(dict):  # type: ignore[type-arg]
    """A dict whose keys are also found by their text."""

    def __missing__(self, key: object) -> Any:
        return self._by_text()[key]

    def __contains__(self, key: object) -> bool:
        return dict.__contains__(self, key) or (isinstance(key, str) and key in self._by_text())

    def get(self, key: object, default: Any = None) -> Any:
        return self[key] if key in self else default  # noqa: SIM401

    def __eq__(self, other: object) -> bool:
        return other in (dict(self), self._by_text())

    def __ne__(self, other: object) -> bool:
        return not self == other

    def _by_text(self) -> dict[object, Any]:
        return {str(key): value for key, value in self.items()}


# A message that names a value's type should name the one that the student used.
for _kind in (ReturnedTuple, ReturnedSet, ReturnedDict):
    _kind.__name__ = _kind.__bases__[0].__name__


class Handle(str):
    """An object inside the program. Using it calls the program, and as text it is its `repr`."""

    def __new__(cls, game: Game, written: list[Any], loading: dict[str, Any]) -> Handle:
        handle = super().__new__(cls, written[2])
        vars(handle).update(_game=game, _written=written, _loading=loading)
        return handle

    def __getattribute__(self, name: str) -> Any:
        # Such as `title` or `count`: the object's own, if it has one, and else the text's.
        if not name.startswith("_") and hasattr(str, name) and self._has(name):
            return self.__getattr__(name)
        return super().__getattribute__(name)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") and name.endswith("__"):
            raise AttributeError(name)
        if self._loading["language"] == "Python":
            return self._use("{}." + name)
        return lambda *args: self._use(f"{{}}.{name}({places(args)})", *args)

    def __setattr__(self, name: str, value: object) -> None:
        self._use(f"{{}}.{name} = {{}}", value)

    def __call__(self, *args: object, **named: object) -> Any:
        slots = ["{}"] * len(args) + [f"{name}={{}}" for name in named]
        return self._use(f"{{}}({', '.join(slots)})", *args, *named.values())

    def __len__(self) -> int:
        length: int = self._use(self._by_language("len({})", "{}.size", "{}.size()"))
        return length

    def __getitem__(self, key: object) -> Any:
        return self._use(self._by_language("{}[{}]", "{}[{}]", "{}.get({})"), key)

    def __iter__(self) -> Iterator[Any]:
        in_java = "var items = new ArrayList<Object>(); for (Object it : {}) items.add(it); items"
        items: list[Any] = self._use(self._by_language("[*{}]", "{}.to_a", in_java))
        return iter(items)

    def __contains__(self, item: object) -> bool:
        if self._has(self._by_language("__contains__", "include?", "contains")):
            form = self._by_language("{}.__contains__({})", "{}.include?({})", "{}.contains({})")
            return bool(self._use(form, item))
        return item in (list(self) if self._has("__iter__") else str(self))

    def __bool__(self) -> bool:
        return True

    def __repr__(self) -> str:
        return str(self)

    def __reduce__(self) -> tuple[type, tuple[str]]:
        # It can't outlive its program, so a shared game keeps its text.
        return str, (repr(self),)

    def _has(self, name: str) -> bool:
        if self._loading["language"] == "Java":
            return True
        is_alive = self._loading is self._game._loading and self._game.turn.returned
        form = self._by_language("hasattr({}, {})", "{}.respond_to?({})", "")
        return bool(is_alive and self._use(form, name))

    def _by_language(self, python: str, ruby: str, java: str) -> str:
        return {"Python": python, "Ruby": ruby, "Java": java}[self._loading["language"]]

    def _use(self, form: str, *args: object) -> Any:
        return self._game._values(form.split("{}"), (self, *args), 1, repr(self))[0]


def places(args: tuple[object, ...]) -> str:
    """A `{}` for each argument, which the grader fills in the program's language."""
    return ", ".join(["{}"] * len(args))


def encode(value: Any, loading: dict[str, Any]) -> Any:
    """`loading` stands for the process that is to get the value."""

    def each(items: Any) -> list[Any]:
        return [encode(item, loading) for item in items]

    if isinstance(value, Handle):
        if value._loading is not loading:
            raise ValueError(f"{value} belongs to a program that has ended")
        return value._written
    if value is None or isinstance(value, (bool, str)):
        return value
    if isinstance(value, int):
        return ["int", f"{value:x}"]
    if isinstance(value, float):
        return ["float", float.__repr__(value)]
    if isinstance(value, bytes):
        return ["bytes", value.hex()]
    if isinstance(value, dict):
        return ["dict", *each(part for pair in value.items() for part in pair)]
    if isinstance(value, (set, frozenset)):
        return ["set", *each(sorted(value, key=repr))]
    if isinstance(value, (list, tuple)):
        return ["list" if isinstance(value, list) else "tuple", *each(value)]
    if hasattr(value, "tolist"):
        return encode(value.tolist(), loading)
    raise TypeError(f"a {type(value).__name__} can't be passed to the program")


def decode(written: Any, game: Game, loading: dict[str, Any]) -> Any:
    if not isinstance(written, list):
        return written
    kind, *parts = written
    if kind == "object":
        return Handle(game, written, loading)
    scalars: dict[str, Any] = {
        "int": lambda digits: int(digits, 16),
        "float": float,
        "bytes": bytes.fromhex,
        "symbol": str,
        "char": str,
    }
    if kind in scalars:
        return scalars[kind](parts[0])
    items = [decode(part, game, loading) for part in parts]
    if kind == "dict":
        table = dict(zip(map(hashable, items[::2]), items[1::2]))
        return table if all(isinstance(key, str) for key in table) else ReturnedDict(table)
    if kind == "set":
        return ReturnedSet(map(hashable, items))
    return ReturnedTuple(items) if kind == "tuple" else items


def hashable(value: Any) -> Any:
    """Ruby and Java allow any value as a key."""
    if isinstance(value, (list, tuple)):
        return ReturnedTuple(map(hashable, value))
    if isinstance(value, dict):
        return repr(value)
    return frozenset(value) if isinstance(value, set) else value
