"""Checks for C programs."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping

from . import internal
from ._channel import log, notes
from ._failures import Failure
from ._run import run, started

__all__ = ["CC", "CFLAGS", "compile", "run", "valgrind"]

CC = "clang"
CFLAGS: dict[str, object] = {"std": "c11", "ggdb": True, "lm": True}

_ERROR = re.compile(r"<error>(.*?)</error>", re.DOTALL)
_WHAT = re.compile(r"<(?:what|text)>(.*?)</", re.DOTALL)
_FRAME = re.compile(r"<file>([^<]*)</file>\s*<line>(\d+)</line>")


class _Compiler(run):
    _role = "compiler"


class _Valgrind(run):
    _role = "valgrind"


def compile(
    *files: str,
    exe_name: str | None = None,
    cc: str = CC,
    max_log_lines: int = 50,
    **cflags: object,
) -> None:
    """Compiles and links. `lm=True` stands for `-lm`, and `std="c99"` for `-std=c99`."""
    if not files:
        raise RuntimeError("check50.c.compile needs at least one file")
    if exe_name is None and str(files[0]).endswith(".c"):
        exe_name = os.path.basename(files[0])[:-2]
    flags = [
        "-" + name.replace("_", "-") + ("" if value is True else f"={value}")
        for name, value in {**CFLAGS, **cflags}.items()
        if value
    ]
    output = ["-o", str(exe_name)] if exe_name else []
    compiler = _Compiler(" ".join([_installed(cc), *map(str, files), *output, *flags]))
    said = compiler.stdout()
    if compiler.exitcode != 0:
        lines = re.sub(r"\x1b\[[0-9;]*[mK]", "", said).splitlines()[:max_log_lines]
        usual = {"kind": "build-failed", "message": "The program does not compile."}
        cause = {**(compiler._turn["failure"] or usual), "detail": "\n".join(lines)}
        raise Failure("code failed to compile")._because("build-failed", cause)


def _installed(cc: str) -> str:
    """Where there is no clang, the machine's own compiler does its work."""
    if cc != "clang" or any(os.path.exists(os.path.join(it, cc)) for it in os.get_exec_path()):
        return cc
    notes.append("clang is not installed, so `cc` compiled the program.")
    return "cc"


def valgrind(command: str, env: Mapping[str, object] | None = None) -> run:
    """Like `check50.run`, but the check fails at its end if valgrind has found an error."""
    report = f".valgrind-{len(started)}.xml"
    path = os.path.abspath(report)
    internal.register.after_check(lambda: _judge(path))
    options = f"--show-leak-kinds=all --xml=yes --xml-file={report}"
    return _Valgrind(f"valgrind {options} -- {command}", env)


def _judge(report: str) -> None:
    from html import unescape

    with open(report, encoding="utf-8", errors="replace") as opened:
        errors = _ERROR.findall(opened.read())
    os.remove(report)
    reasons: list[dict[str, object]] = []
    for error in errors:
        what = unescape(" ".join(_WHAT.findall(error)[:1]))
        own = [(name, int(line)) for name, line in _FRAME.findall(error) if os.path.exists(name)]
        log(what + "".join(f" ({name}, line {line})" for name, line in own[:1]))
        place = dict(zip(("file", "line"), own[0])) if own else {}
        reasons.append({"kind": "sanitizer", "message": f"valgrind reports: {what}.", **place})
    if reasons:
        raise Failure("valgrind found errors")._because("sanitizer", reasons[0])
