"""What check50 offers to its extensions."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from importlib.machinery import SourceFileLoader
from types import ModuleType

check_running = False
# The checks' own folder, as a copy.
_check_dir = ""


class Register:
    """Functions to call around checks. Those for afterwards run only if the check has passed."""

    def __init__(self) -> None:
        self._before_every: list[Callable[[], object]] = []
        self._after_every: list[Callable[[], object]] = []
        self._after_this: list[Callable[[], object]] = []

    def before_every(self, func: Callable[[], object]) -> None:
        self._before_every.append(func)

    def after_every(self, func: Callable[[], object]) -> None:
        self._after_every.append(func)

    def after_check(self, func: Callable[[], object]) -> None:
        self._after_this.append(func)


register = Register()


def import_file(name: str, path: str | os.PathLike[str]) -> ModuleType:
    """Runs a Python file as the module `name`."""
    module, loader = ModuleType(name), SourceFileLoader(name, os.path.abspath(path))
    module.__file__, module.__loader__, module.__package__ = loader.path, loader, ""
    if os.path.basename(loader.path) == "__init__.py":
        module.__path__, module.__package__ = [os.path.dirname(loader.path)], name
    # pickle and dataclasses look a class's module up by its name.
    sys.modules.setdefault(name, module)
    loader.exec_module(module)
    return module


def __getattr__(name: str) -> object:
    if name not in ("check_dir", "run_dir"):
        raise AttributeError(f"gradeline does not offer check50.internal.{name}")
    from pathlib import Path

    return Path(_check_dir) if name == "check_dir" else Path.cwd()
