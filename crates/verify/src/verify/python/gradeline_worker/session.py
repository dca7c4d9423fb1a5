"""Runs the blocks of a lesson in order, with one set of variables."""

from __future__ import annotations

import _ast
import builtins
import opcode
import sys

from . import heap
from .pretty import pretty
from .records import is_standard
from .scopes import FILE, Scopes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .parts import Watcher
    from .records import Channel
    from .server import Job

IS_COROUTINE = 0x80


def run(job: Job, channel: Channel) -> None:
    session = Session(channel)
    sys.argv[:] = [""]
    sys.ps1, sys.ps2 = ">>> ", "... "
    if any(kind == "cell" or (kind, code) == ("prepare", b"kernel") for kind, code in job.steps):
        from . import kernel

        kernel.install()
    # The lesson may replace built-in functions, and the code here must not notice.
    globals().update({key: value for key, value in vars(builtins).items() if key[0] != "_"})
    lesson = b"".join(code for _, code in job.steps)
    for index, (kind, code) in enumerate(job.steps):
        heap.scatter(job.number("addresses"), code, lesson)
        job.start_timer()
        try:
            session.run_step(kind, code.decode(), parts_after(job, index))
        except BaseException as error:
            channel.send_exception(error, has_own_message(error))
        channel.flush_output()
        channel.send("step")
    if job.number("report_files"):
        channel.send_modules()


def parts_after(job: Job, index: int) -> list[str]:
    """The outputs that a block shows in its comments are the steps that follow it."""
    end = index + 1
    while job.steps[index][0] != "part" and end < len(job.steps) and job.steps[end][0] == "part":
        end += 1
    return [code.decode() for _, code in job.steps[index + 1 : end]]


class Session:
    def __init__(self, channel: Channel) -> None:
        self.channel = channel
        self.scopes = Scopes(lambda code: self.run_block("setup", code))
        self.watcher: Watcher | None = None
        self.loop: Any = None

    def run_step(self, kind: str, code: str, parts: list[str]) -> None:
        if kind == "prepare":
            self.scopes.prepare(code)
        elif kind == "part":
            self.send_part(code)
        elif parts and kind != "cell":
            from .parts import Watcher

            self.watcher = Watcher(parts)
            with self.watcher:
                self.run_block(kind, code, self.watcher)
        else:
            self.run_block(kind, code)

    def send_part(self, code: str) -> None:
        if code.startswith("# display"):
            from . import kernel

            values = kernel.displayed(code)
        else:
            values = self.watcher.outputs(code) if self.watcher else []
        self.channel.send("value", *values)

    def run_block(self, kind: str, code: str, watcher: Watcher | None = None) -> None:
        variables = self.scopes.variables
        flags = _ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        # At a prompt, `from __future__ import annotations` lasts.
        feature = variables.get("annotations")
        if kind in ("prompt", "cell") and type(feature).__name__ == "_Feature":
            flags |= getattr(feature, "compiler_flag", 0)
        if kind == "cell":
            from . import kernel

            kernel.begin_cell(code)

        def execute(tree: Any, mode: str) -> Any:
            compiled = compile(tree, FILE, mode, flags, dont_inherit=True)
            result = eval(compiled, variables)
            return self.wait_for(result) if compiled.co_flags & IS_COROUTINE else result

        tree: Any = compile(code, FILE, "exec", flags | _ast.PyCF_ONLY_AST, dont_inherit=True)
        if watcher:
            tree = watcher.instrument(tree)
        if kind == "prompt":
            execute(_ast.Interactive(tree.body), "single")
            return
        last = tree.body.pop() if tree.body and shows_value(tree.body[-1], code) else None
        execute(tree, "exec")
        value = last and execute(_ast.Expression(last.value), "eval")
        if value is None:
            return
        if kind == "cell":
            variables["_"] = value
            self.channel.send("value", pretty(value), repr(value))
        elif kind == "fence":
            self.offer(value)

    def offer(self, value: object) -> None:
        """A script would not show the value at all, so asking for it must leave no trace."""
        self.channel.flush_output()
        shown, sys.stdout = sys.stdout, sys.stderr
        values = []
        try:
            values.append(repr(value))
            values.append(pretty(value))
        except Exception:
            pass
        finally:
            sys.stdout = shown
        self.channel.send("value", *values)

    def wait_for(self, coroutine: Any) -> Any:
        """One loop serves the whole lesson, so that a task can be awaited in a later block."""
        import asyncio

        self.loop = self.loop or asyncio.new_event_loop()
        return self.loop.run_until_complete(coroutine)


def shows_value(statement: Any, code: str) -> bool:
    """A semicolon after an expression hides its value."""
    if not isinstance(statement, _ast.Expr):
        return False
    line = code.encode().splitlines()[(statement.end_lineno or 0) - 1]
    return not line[statement.end_col_offset :].lstrip().startswith(b";")


def has_own_message(error: BaseException) -> bool:
    """Whether the lesson or a library worded it. Python's own wording changes between versions."""
    module = type(error).__module__
    home = getattr(sys.modules.get(module), "__file__", None)
    if isinstance(error, KeyError) or module == "__main__" or (home and not is_standard(home)):
        return True
    trace = error.__traceback__
    while trace and trace.tb_next:
        trace = trace.tb_next
    if not trace:
        return False
    code, at = trace.tb_frame.f_code, trace.tb_lasti
    path = code.co_filename
    is_outside_python = path == FILE or not (path.startswith("<") or is_standard(path))
    return is_outside_python and code.co_code[at : at + 1] == bytes([opcode.opmap["RAISE_VARARGS"]])
