"""A worker's main loop: loads the checks once, and forks for each one that it is asked to run."""

from __future__ import annotations

import builtins
import gc
import os
import signal
import sys
import time

from . import _channel, _checks, _crash, _files, _run, internal
from ._failures import Failure, NotInstalled

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

# Through these, a check may run code of the student's without asking the grader.
_STARTS = {
    "subprocess.Popen",
    "os.system",
    "os.exec",
    "os.posix_spawn",
    "os.fork",
    "os.forkpty",
    "ctypes.dlopen",
}
_LOADS = _STARTS | {"exec", "import"}
# With these, it is not known whether the program is wrong.
_UNDECIDED = {"missing-module", "interpreter-too-old", "not-observed", "debugger"}


def load(setup: dict[str, Any]) -> dict[str, Any]:
    own = internal._check_dir = _crash.COPIES + setup["folders"][0][1]
    for path, real, config in setup["folders"]:
        _checks.configs[_crash.COPIES + real] = config
        # A link may have given the folder another real name.
        named = os.path.normpath(os.path.join(own, path))
        if named.startswith(_crash.COPIES) and not os.path.exists(named):
            os.makedirs(os.path.dirname(named), exist_ok=True)
            os.symlink(_crash.COPIES + real, named)
            _checks.configs[named] = config
    # Checks mark their texts for translation with this.
    builtins.__dict__["_"] = lambda text: text
    time.sleep = _run.sleep  # type: ignore[assignment]
    try:
        if not setup["is_listing"]:
            _checks.load(own, "checks")
            return {"is": "ready"}
        from . import _listing

        lacking = _listing.not_offered()
        if lacking:
            return _refusal(f"they use {' and '.join(lacking)}, which gradeline does not offer")
        _checks.load(own, "checks")
        if not _checks.checks:
            return _refusal("no function is marked with `@check50.check()`")
        _listing.compile_library()
        return {"is": "listed", **_listing.describe()}
    except _checks.Lacking as folder:
        return {"is": "lacking", "path": str(folder)}
    except ModuleNotFoundError as error:
        return _refusal(f"they import `{error.name}`, which is not installed for python3")
    except (Exception, SystemExit) as error:
        return _refusal(_crash.in_checks(error))


def _refusal(message: str) -> dict[str, Any]:
    return {"is": "refused", "message": message}


def play(task: dict[str, Any]) -> NoReturn:
    check = _checks.checks[task["check"]]
    said = f"the check was still computing after {check.timeout} s; look for an endless loop"
    overdue = Failure(said)._because("time-limit")._reason()

    def stop(*_: object) -> None:
        # An answer of the grader's may be left unread.
        _channel.send({"do": "spoil"})
        _finish(check, overdue)

    # Not by an exception, which the student's code might catch.
    signal.signal(signal.SIGPROF, stop)
    signal.setitimer(signal.ITIMER_PROF, check.timeout)
    _watch_for_students_code()
    try:
        value = _call(check, task)
        state = None
        if value is not None and any(
            it.dependency == task["check"] for it in _checks.checks.values()
        ):
            import pickle

            state = pickle.dumps(value).hex()
    except BaseException as error:
        _finish(check, _reason(error))
    _finish(check, None, state)


def _call(check: _checks.Check, task: dict[str, Any]) -> object:
    os.makedirs(task["folder"] or ".", exist_ok=True)
    os.chdir(task["folder"] or ".")
    if check.dependency is None:
        _files.apply_rules(_checks.configs[internal._check_dir]["files"])
    if "random" in sys.modules:
        sys.modules["random"].seed(task["seed"])
    arguments = []
    if check.dependency is not None and _takes_argument(check.function):
        import pickle

        arguments.append(task["state"] and pickle.loads(bytes.fromhex(task["state"])))
    internal.check_running = True
    for function in internal.register._before_every:
        function()
    value = check.function(*arguments)
    for function in internal.register._after_this + internal.register._after_every:
        function()
    return value


def _takes_argument(function: Any) -> bool:
    while hasattr(function, "__wrapped__"):
        function = function.__wrapped__
    return bool(function.__code__.co_argcount)


def _watch_for_students_code() -> None:
    has_told = False

    def hear(event: str, details: tuple[Any, ...]) -> None:
        nonlocal has_told
        if event in _LOADS and not has_told and (event in _STARTS or _loads_theirs(event, details)):
            has_told = True
            _channel.send({"do": "spoil"})

    sys.addaudithook(hear)


def _loads_theirs(event: str, details: tuple[Any, ...]) -> bool:
    if event == "import":
        # Only an extension module comes with its file.
        return _crash.is_students(details[1] or "<")
    # What a check gives to `exec` or `eval` may be text that the student wrote.
    caller = sys._getframe(2).f_code.co_filename
    file = getattr(details[0], "co_filename", "<")
    return caller.startswith(_crash.COPIES) or _crash.is_students(file)


def _reason(error: BaseException) -> dict[str, Any]:
    if isinstance(error, NotInstalled):
        said = f"The test could not be run: `{error}` is not installed, or not on PATH."
        return {"kind": "grader-error", "message": said}
    last: dict[str, Any] | None = _run.started[-1]._turn.get("failure") if _run.started else None
    if isinstance(error, Failure):
        return last if last and last["kind"] in _UNDECIDED else error._reason()
    said = f"The check broke off with {_crash.in_checks(error)}."
    return _crash.of_student(error) or {"kind": "assignment-error", "message": said}


def _finish(
    check: _checks.Check, reason: dict[str, Any] | None, state: str | None = None
) -> NoReturn:
    signal.setitimer(signal.ITIMER_PROF, 0)
    instead = getattr(check.function, "_hidden", None)
    if instead is not None:
        _channel.transcript.clear()
        if reason is not None:
            plain = Failure(instead)._because(reason["kind"])._reason()
            _channel.notes.extend([reason["message"]] if reason != plain else [])
            reason = plain
    # A check may leave a file open that its dependents will read.
    gc.collect()
    told = {"reason": reason, "state": state, "log": _channel.transcript, "notes": _channel.notes}
    _channel.send({"do": "done", **told})
    os._exit(0)


def serve() -> None:
    loaded = load(_channel.receive())
    if _checks.configs[internal._check_dir]["files"]:
        import glob  # noqa: F401 - once here, and not in each fork.
    gc.freeze()
    _channel.send(loaded)
    while True:
        # Only the child reads the task, so this process never holds anything of a student's.
        _channel.await_task()
        child = os.fork()
        if child == 0:
            try:
                play(_channel.receive())
            finally:
                os._exit(1)
        os.waitpid(child, 0)
        _channel.send({"do": "ended"})
