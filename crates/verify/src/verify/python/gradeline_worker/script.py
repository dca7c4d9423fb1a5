"""Sets the scene for `python main.py`, and learns afterwards how it ended."""

from __future__ import annotations

import atexit
import opcode
import os
import sys

from . import heap
from .folders import lay_files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType

    from .records import Channel
    from .server import Job


def furnish(job: Job, folder: str) -> None:
    """Makes the script, its input and its folders, whose names differ from run to run."""
    suffix = "-x" * job.number("folder")
    work, home, temporary = (f"{folder}/{name}{suffix}" for name in ("work", "home", "tmp"))
    for path in (folder, work, home, temporary):
        os.mkdir(path)
    os.chdir(work)
    if job.settings["files"]:
        lay_files(job.settings["files"])
    os.environ.update(PWD=work, HOME=home, TMPDIR=temporary)
    # A module that the program writes can be imported, as if the script stood beside it.
    sys.path.insert(0, work)

    with open(f"{folder}/main.py", "wb") as file:
        file.write(job.steps[0][1] if job.kind == "script" else b"")
    with open(f"{folder}/input", "w+b") as given:
        given.write(bytes.fromhex(job.settings["stdin"]))
        given.seek(0)
        os.dup2(given.fileno(), 0)


def report_at_exit(job: Job, channel: Channel) -> None:
    getpid, process, script = os.getpid, os.getpid(), sys.argv[0]
    _, code = job.steps[0]
    frames: list[FrameType] = []

    def keep_first_frame(frame: FrameType, *_: object) -> None:
        if frame.f_code.co_filename == script:
            frames.append(frame)
            sys.settrace(None)
            heap.scatter(job.number("addresses"), code, code)

    def report() -> None:
        if getpid() != process:
            return
        error = getattr(sys, "last_value", None)
        if error is not None:
            channel.send_exception(error)
        elif frames and not has_returned(frames.pop()):
            # The interpreter keeps every uncaught exception but SystemExit.
            channel.send("left")
        frames.clear()
        if job.number("report_files"):
            channel.send_modules()

    # Registered first, so it runs last.
    atexit.register(report)
    sys.settrace(keep_first_frame)


def has_returned(frame: FrameType) -> bool:
    return opcode.opname[frame.f_code.co_code[frame.f_lasti]].startswith("RETURN_")
