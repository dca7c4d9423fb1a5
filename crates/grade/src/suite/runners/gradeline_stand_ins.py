"""Stands in for the student's modules, so that a suite's cases can be listed with no model."""

from __future__ import annotations

import builtins
import sys
from importlib.machinery import ModuleSpec
from types import CodeType, FrameType, ModuleType
from typing import Any, Iterator

from gradeline_events import is_here

#: The frameworks look for these on whatever a test file holds.
FRAMEWORKS_OWN = ("_", "pytest", "setUp", "tearDown", "setup", "teardown", "load_tests")
OPERATORS = ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "or", "and")


class Anything:
    """Takes any use but one that could decide how many cases there are."""

    def __init__(self, *_: Any, name: str = "value", **__: Any) -> None:
        self.__name__ = name

    def __getattr__(self, name: str) -> Anything:
        if name.startswith(FRAMEWORKS_OWN):
            raise AttributeError(name)
        return Anything(name=name)

    def __call__(self, *_: Any, **__: Any) -> Anything:
        return Anything(name=self.__name__)

    def __iter__(self) -> Iterator[Any]:
        raise TypeError(f"the cases depend on what `{self.__name__}` holds")

    def __mro_entries__(self, _: Any) -> tuple[type]:
        return (type(self.__name__, (), {"__init__": lambda *_, **__: None}),)

    def __repr__(self) -> str:
        return str(self.__name__)


for operator in (*OPERATORS, *(f"r{it}" for it in OPERATORS), "neg", "getitem", "setitem"):
    setattr(Anything, f"__{operator}__", Anything.__call__)


class StandIn(ModuleType):
    def __getattr__(self, name: str) -> Any:
        if name == "__all__":
            importer = sys._getframe(1)
            known = {*importer.f_globals, *vars(builtins)}
            used = sorted(names_in(importer.f_code) - known)
            return [it for it in used if hasattr(self, it) and not it.lower().startswith("test")]
        if name.startswith(("__", "pytest")) or name in ("setUpModule", "load_tests"):
            raise AttributeError(name)
        return Anything(name=name)


def names_in(code: CodeType) -> set[str]:
    inner = (names_in(it) for it in code.co_consts if isinstance(it, CodeType))
    return set(code.co_names).union(*inner)


class Finder:
    """Comes last, and answers only the suite's own files: libraries try optional imports."""

    def find_spec(self, name: str, *_: Any) -> ModuleSpec | None:
        frame: FrameType | None = sys._getframe(1)
        while frame and frame.f_globals.get("__name__", "").startswith(("importlib", "_frozen")):
            frame = frame.f_back
        loader: Any = self
        is_suites = frame is not None and is_here(frame.f_code.co_filename)
        return ModuleSpec(name, loader, is_package=True) if is_suites else None

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return StandIn(spec.name)

    def exec_module(self, _: ModuleType) -> None:
        pass


def install() -> None:
    sys.meta_path.append(Finder())
