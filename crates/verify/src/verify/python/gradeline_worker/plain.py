"""Runs snippets that only compute and print, one after another in this process."""

from __future__ import annotations

import builtins
import sys

from . import heap

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .records import Channel
    from .server import Job


def preload(modules: list[str]) -> None:
    """Imports once what many children will need. A failure is left for them to meet."""
    for name in modules:
        if name and name not in sys.modules:
            try:  # noqa: SIM105
                __import__(name)
            except Exception:
                pass


def new_main() -> dict[str, object]:
    main = sys.modules["__main__"] = type(sys)("__main__")
    vars(main)["__builtins__"] = builtins
    return vars(main)


def run(job: Job, channel: Channel) -> None:
    for _, code in job.steps:
        if b"random" in code and "random" in sys.modules:
            sys.modules["random"].seed()
        job.start_timer()
        try:
            compiled = compile(code, "main.py", "exec", dont_inherit=True)
            heap.scatter(job.number("addresses"), code, code)
            exec(compiled, new_main())
        except BaseException as error:
            channel.send_exception(error)
        channel.flush_output()
        if job.number("report_files"):
            channel.send_modules()
        channel.send("step")
