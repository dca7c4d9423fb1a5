"""Lists or runs the cases of one Python test file. `runner.rs` describes the plan and events."""

from __future__ import annotations

import importlib
import os
import sys
import unittest

import gradeline_gradescope
import gradeline_stand_ins
from gradeline_events import Plan, tell


def main() -> None:
    framework = sys.argv[1]
    mode, file, *keys = sys.stdin.read().split("\n")
    plan = Plan(mode, file, set(keys))
    # The framework is loaded before the student's folder is on the path, so it is the real one.
    try:
        runner = importlib.import_module(f"gradeline_{framework}")
    except ModuleNotFoundError as error:
        if error.name == framework:
            tell("no-framework", message=sys.executable)
        raise
    tell("ready")
    gradeline_gradescope.install()
    # A test file may call this with no guard around it.
    vars(unittest)["main"] = lambda *_, **__: None
    sys.argv[:] = [file]
    sys.path[0] = os.getcwd()
    if mode == "list-alone":
        gradeline_stand_ins.install()
    runner.run(plan)
    tell("done")
    # Threads that the program left running must not keep it alive.
    os._exit(0)


main()
