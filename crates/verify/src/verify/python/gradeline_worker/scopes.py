"""The sets of variables that a lesson's blocks run in, and what fills them at first."""

from __future__ import annotations

import os
import sys

from .plain import new_main

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable

FILE = "<lesson>"


class Scopes:
    def __init__(self, run: Callable[[str], None]) -> None:
        self.run = run
        self.variables: dict[str, Any] = new_main()
        self.mains = {"page": sys.modules["__main__"]}
        #: What every scope starts with.
        self.given: dict[str, Any] = {}
        self.module: dict[str, Any] = {}
        self.on_page = PageModules()

    def prepare(self, step: str) -> None:
        """Its first line is a verb with an argument, and the rest is code."""
        first, _, code = step.partition("\n")
        verb, _, argument = first.partition(" ")
        if verb == "setup":
            self.run(code)
            self.given.update({k: v for k, v in self.variables.items() if not k.startswith("__")})
        elif verb == "conftest":
            fill_from_conftest(code, argument, self.given)
        elif verb == "import":
            self.module = vars(load(argument))
        elif verb == "module":
            self.on_page.add(argument, code)
        elif verb == "docstring":
            self.variables = {**self.given, **self.module}
        elif verb == "scope":
            if argument not in self.mains:
                new_main().update(self.given)
                self.mains[argument] = sys.modules["__main__"]
            sys.modules["__main__"] = self.mains[argument]
            self.variables = vars(self.mains[argument])


class PageModules:
    """Imports the files that a page tells its reader to save. A real module comes first."""

    def __init__(self) -> None:
        self.sources: dict[str, str] = {}

    def add(self, name: str, code: str) -> None:
        if not self.sources:
            sys.meta_path.append(self)
        self.sources[name] = code
        if getattr(sys.modules.get(name), "__loader__", None) is self:
            del sys.modules[name]

    def find_spec(self, name: str, path: object, target: object = None) -> Any:
        from importlib.machinery import ModuleSpec

        loader: Any = self
        return ModuleSpec(name, loader) if name in self.sources else None

    def create_module(self, spec: object) -> None:
        return None

    def exec_module(self, module: Any) -> None:
        code = compile(self.sources[module.__name__], FILE, "exec", dont_inherit=True)
        exec(code, vars(module))


def load(path: str) -> Any:
    """Imports the file at `path`, which starts at its top package, if it is in one."""
    import importlib.machinery
    import importlib.util

    name = os.path.splitext(path)[0]
    if "/" in name:
        parts = name.split("/")
        return importlib.import_module(".".join(parts[:-1] if parts[-1] == "__init__" else parts))
    # By its path, since a module that is already loaded may have its name.
    loader = importlib.machinery.SourceFileLoader(name, os.path.abspath(path))
    spec: Any = importlib.util.spec_from_file_location(name, loader.path, loader=loader)
    module = importlib.util.module_from_spec(spec)
    sys.modules.setdefault(name, module)
    spec.loader.exec_module(module)
    return module


def fill_from_conftest(code: str, package: str, names: dict[str, Any]) -> None:
    """Calls the fixtures that take pytest's `doctest_namespace` and nothing else."""
    import inspect

    defined: dict[str, Any] = {"__name__": "conftest", "__package__": package}
    defined["__file__"] = os.path.abspath(os.path.join(*package.split("."), "conftest.py"))
    exec(compile(code, "conftest.py", "exec", dont_inherit=True), defined)
    for value in list(defined.values()):
        function = getattr(value, "__wrapped__", None)
        if not inspect.isfunction(function):
            continue
        if list(inspect.signature(function).parameters) == ["doctest_namespace"]:
            result = function(names)
            if inspect.isgenerator(result):
                next(result, None)
                suspended.append(result)


#: Fixtures that are waiting to clean up. Letting go of one would make it do so.
suspended: list[object] = []
