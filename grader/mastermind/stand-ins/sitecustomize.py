"""Lets a program import a package that is not installed, as long as it never uses it."""

from __future__ import annotations

import os
import sys

FOLDER = os.getcwd()


def is_never_used(package: str, importer: str) -> bool:
    """Whether the student meant a package, and none of their files uses a name from it."""
    import ast
    from pathlib import Path

    files = list(Path(FOLDER).rglob("*.py"))
    if any(package in (it.stem, *it.relative_to(FOLDER).parts) for it in files):
        return False
    names = set()
    for node in ast.parse(Path(importer).read_bytes()).body:
        if isinstance(node, (ast.Import, ast.ImportFrom)):
            for alias in node.names:
                if (getattr(node, "module", None) or alias.name).split(".")[0] == package:
                    names.add(alias.asname or alias.name.split(".")[0])
    try:
        nodes = [node for it in files for node in ast.walk(ast.parse(it.read_bytes()))]
    except (SyntaxError, ValueError):
        return False
    used = {getattr(it, "id", None) or getattr(it, "attr", None) for it in nodes}
    return bool(names) and names.isdisjoint({"*", *used})


class UnusedPackages:
    """The last finder that Python asks. It also loads the empty modules that it finds."""

    def find_spec(self, name: str, *_: object) -> object:
        frame = sys._getframe(1)
        while frame.f_back and frame.f_code.co_filename.startswith("<frozen"):
            frame = frame.f_back
        importer = os.path.abspath(frame.f_code.co_filename)
        is_students = importer.startswith(FOLDER + os.sep) and os.path.isfile(importer)
        if not is_students or not is_never_used(name.split(".")[0], importer):
            return None
        return type(os.__spec__)(name, self, is_package=True)  # type: ignore[arg-type]

    def create_module(self, _: object) -> None:
        """Python makes an ordinary one."""

    def exec_module(self, _: object) -> None:
        """It stays empty. A name that is imported from it is found as another empty module."""


sys.meta_path.append(UnusedPackages())  # type: ignore[arg-type]
