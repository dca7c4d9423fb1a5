"""Describes the loaded checks, and reads from their source what they will need."""

from __future__ import annotations

import ast
import importlib.util
import math
import os
import py_compile
import re
from collections.abc import Iterator
from typing import Any

from . import internal
from ._checks import checks, configs

_MODULES = ("c", "internal", "py", "regex")
_LONGEST = 3600


def not_offered() -> list[str]:
    """The names of check50's that the checks use and we lack."""
    lacking = set()
    for node in _nodes():
        for name in _full_names(node):
            first, *rest = name.split(".")
            if first in ("check50", "pexpect") and rest and not _is_offered(first, rest):
                lacking.add(".".join([first, *rest[: 2 if rest[0] in _MODULES else 1]]))
    return sorted(lacking)


def describe() -> dict[str, Any]:
    calls = [node for node in _nodes() if isinstance(node, ast.Call)]
    commands = [step["run"] for it in configs.values() for _, all in it["written"] for step in all]
    commands += [text for call in _named(calls, "run", "valgrind") for text in _texts(call)[:1]]
    programs = {word for it in commands for word in re.findall(r"^\s*([\w+-][\w.+-]*)(?:\s|$)", it)}
    names = {ast.dump(call.func) for call in _named(calls, "compile")}
    programs |= {"clang"} if any("'c'" in name for name in names) else set()
    programs |= {"valgrind"} if _named(calls, "valgrind") else set()
    asked = [text for call in _named(calls, "exists") for text in _texts(call)]
    asked += [word for it in commands for word in it.split()[1:2] if word.endswith(".py")]
    own = os.listdir(internal._check_dir)
    included = [text for call in _named(calls, "include") for text in _texts(call)]
    # A program's limit is fixed at its start, before the check says how long it will wait.
    waits = [_timeout(call) for call in _named(calls, "stdin", "stdout", "exit")]
    return {
        "checks": [_describe(name, waits) for name in checks],
        "programs": sorted(programs - {"cd", "echo", "exec", "export", "time"}),
        "expected": [name for name in asked if not (name in own and name in included)],
        "warnings": _warnings(),
    }


def compile_library() -> None:
    """Leaves this package's bytecode where the grader takes it, for later workers."""
    package = os.path.dirname(__file__)
    for name in os.listdir(package):
        if name.endswith(".py") and name != os.path.basename(__file__):
            source = os.path.join(package, name)
            cached = os.path.basename(importlib.util.cache_from_source(source))
            target = os.path.join(os.path.dirname(package), "bytecode", cached)
            mode = py_compile.PycInvalidationMode.UNCHECKED_HASH
            py_compile.compile(source, target, invalidation_mode=mode)


def _describe(name: str, waits: list[float | None]) -> dict[str, Any]:
    check = checks[name]
    if check.dependency is not None and check.dependency not in checks:
        raise ValueError(f"the check {name} depends on {check.dependency}, which is no check")
    timeout = min(check.timeout, _LONGEST)
    longest = max((timeout if wait is None else wait for wait in waits), default=0)
    return {
        "name": name,
        "description": " ".join((check.function.__doc__ or "").split()) or name.replace("_", " "),
        "dependency": check.dependency,
        "timeout": max(1, math.ceil(timeout)),
        "program_timeout": max(1, math.ceil(min(longest, timeout))),
    }


def _warnings() -> list[str]:
    wanted = configs[internal._check_dir]["dependencies"]
    if not wanted:
        return []
    from importlib import metadata

    def plain(name: str) -> str:
        return re.sub(r"[-_.]+", "-", re.split(r"[^\w.-]", name)[0]).lower()

    installed = {plain(it.metadata["Name"] or "") for it in metadata.distributions()}
    lacking = [name for name in wanted if plain(name) not in installed]
    return [f"the checks depend on {name}; run `python3 -m pip install {name}`" for name in lacking]


def _nodes() -> Iterator[ast.AST]:
    for folder, config in configs.items():
        if config["module"] is not None:
            path = os.path.join(folder, config["module"])
            with open(path, "rb") as source:
                yield from ast.walk(ast.parse(source.read(), path))


def _full_names(node: ast.AST) -> list[str]:
    if isinstance(node, ast.Import):
        return [it.name for it in node.names]
    if isinstance(node, ast.ImportFrom):
        return [f"{node.module}.{it.name}" for it in node.names if it.name != "*"]
    if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
        return [f"{node.value.id}.{node.attr}"]
    if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Attribute):
        return [f"{start}.{node.attr}" for start in _full_names(node.value)]
    return []


def _is_offered(package: str, names: list[str]) -> bool:
    if package == "check50" and names[0] in _MODULES:
        return len(names) == 1 or hasattr(importlib.import_module(f"check50.{names[0]}"), names[1])
    return hasattr(importlib.import_module(package), names[0])


def _named(calls: list[ast.Call], *names: str) -> list[ast.Call]:
    return [it for it in calls if getattr(it.func, "attr", getattr(it.func, "id", "")) in names]


def _texts(call: ast.Call) -> list[str]:
    """Its arguments that are plain strings. Of a formatted command, the words before the gap."""
    texts = []
    for node in call.args:
        if isinstance(node, ast.JoinedStr) and node.values and _named([call], "run"):
            start = node.values[0]
            text = start.value if isinstance(start, ast.Constant) else ""
            texts.append(str(text).rpartition(" ")[0])
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            texts.append(node.value)
    return texts


def _timeout(call: ast.Call) -> float | None:
    """None where only running the check would tell."""
    given = [it.value for it in call.keywords if it.arg == "timeout"]
    given += call.args[1:2] if _named([call], "exit") else call.args[3:4]
    if not given:
        return 0
    value = given[0].value if isinstance(given[0], ast.Constant) else None
    return value if isinstance(value, (int, float)) else None
