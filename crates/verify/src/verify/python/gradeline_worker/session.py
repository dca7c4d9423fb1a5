"""Runs the blocks of a lesson in order, with one set of variables."""

from __future__ import annotations

import _ast
import builtins
import opcode
import sys

from . import heap
from .plain import new_main

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .records import Channel
    from .server import Job

FILE = "<lesson>"
IS_COROUTINE = 0x80


def run(job: Job, channel: Channel) -> None:
    variables = new_main()
    sys.argv[:] = [""]
    sys.ps1, sys.ps2 = ">>> ", "... "
    if job.kind == "cell":
        # What a notebook shows this way is not text, and is not compared.
        vars(builtins)["display"] = lambda *values, **options: None
    # The lesson may replace built-in functions, and the code here must not notice.
    globals().update({key: value for key, value in vars(builtins).items() if key[0] != "_"})
    lesson = b"".join(code for _, code in job.steps)
    for kind, code in job.steps:
        heap.scatter(job.number("addresses"), code, lesson)
        job.start_timer()
        try:
            run_block(kind, code.decode(), variables, channel)
        except BaseException as error:
            channel.send_exception(error, is_raised_by_lesson(error))
        channel.flush_output()
        channel.send("step")
    if job.number("report_files"):
        channel.send_modules()


def run_block(kind: str, code: str, variables: dict[str, Any], channel: Channel) -> None:
    flags = _ast.PyCF_ALLOW_TOP_LEVEL_AWAIT if kind == "cell" else 0

    def execute(tree: Any, mode: str) -> Any:
        compiled = compile(tree, FILE, mode, flags, dont_inherit=True)
        result = eval(compiled, variables)
        if compiled.co_flags & IS_COROUTINE:
            import asyncio

            return asyncio.run(result)
        return result

    tree: Any = compile(code, FILE, "exec", flags | _ast.PyCF_ONLY_AST, dont_inherit=True)
    if kind == "prompt":
        execute(_ast.Interactive(tree.body), "single")
        return
    ends_in_value = tree.body and isinstance(tree.body[-1], _ast.Expr)
    last = tree.body.pop() if ends_in_value and not code.rstrip().endswith(";") else None
    execute(tree, "exec")
    value = last and execute(_ast.Expression(last.value), "eval")
    if value is None:
        return
    if kind == "cell":
        from .pretty import pretty

        variables["_"] = value
        channel.send("value", pretty(value), repr(value))
    else:
        # A script would not show the value at all, so asking for it must leave no trace.
        channel.flush_output()
        shown, sys.stdout = sys.stdout, sys.stderr
        try:
            channel.send("value", repr(value))
        except Exception:
            pass
        finally:
            sys.stdout = shown


def is_raised_by_lesson(error: BaseException) -> bool:
    trace = error.__traceback__
    while trace and trace.tb_next:
        trace = trace.tb_next
    if not trace or trace.tb_frame.f_code.co_filename != FILE:
        return False
    return trace.tb_frame.f_code.co_code[trace.tb_lasti] == opcode.opmap["RAISE_VARARGS"]
