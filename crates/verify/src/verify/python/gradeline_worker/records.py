"""Tells gradeline what happened, in marked lines among the program's own output."""

from __future__ import annotations

import os
import sys

LONGEST_MESSAGE = 20_000


class Channel:
    def __init__(self, descriptor: int, mark: str) -> None:
        self.descriptor = descriptor
        self.mark = mark
        # The program may replace these.
        self.write = os.write
        self.stdout = sys.stdout

    def send(self, kind: str, *fields: str) -> None:
        words = [field.encode("utf-8", "backslashreplace").hex() for field in fields]
        self.pass_on((" ".join([self.mark + kind, *words]) + "\n").encode())

    def pass_on(self, data: bytes) -> None:
        while data:
            data = data[self.write(self.descriptor, data) :]

    def flush_output(self) -> None:
        for stream in (sys.stdout, self.stdout):
            try:  # noqa: SIM105
                stream.flush()
            except Exception:
                pass

    def send_exception(self, error: BaseException, is_own: bool = False) -> None:
        """`is_own` says that the program or a library wrote the message, rather than Python."""
        if isinstance(error, SystemExit) and error.code in (None, 0):
            self.send("left")
            return
        try:
            message = str(error.msg if isinstance(error, SyntaxError) else error)
        except BaseException:
            message = ""
        self.send("raised", type(error).__name__, message[:LONGEST_MESSAGE], "own" * is_own)
        # A module that failed to load is not among `sys.modules`.
        trace, paths = error.__traceback__, set()
        while trace:
            paths.add(trace.tb_frame.f_code.co_filename)
            trace = trace.tb_next
        self.send_files([*paths, getattr(error, "filename", None)])

    def send_modules(self) -> None:
        """Names the installed files that the result depends on."""
        modules = [found for found in sys.modules.copy().values() if type(found) is type(sys)]
        self.send_files([module.__dict__.get("__file__") for module in modules])

    def send_files(self, paths: list[object]) -> None:
        names = [path for path in paths if isinstance(path, str) and path.startswith("/")]
        names = [name for name in names if not is_standard(name)]
        if names:
            self.send("files", *names)


def is_standard(path: str) -> bool:
    """Whether a file is Python's own, or the worker's."""
    return "-packages/" not in path and path.startswith(STANDARD)


STANDARD = (os.path.dirname(os.__file__) + "/", os.path.dirname(os.path.dirname(__file__)) + "/")
