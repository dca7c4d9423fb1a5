"""`check50.run`: a program on a terminal, which the grader plays a turn at a time."""

from __future__ import annotations

import os
import re
import shlex
import signal
from collections.abc import Mapping

from ._channel import TOP, ask, send, transcript
from ._failures import Failure, Mismatch, NotInstalled
from .regex import decimal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_NEEDS_SHELL = re.compile(
    r"""[|&;<>()$`*?\[~#\n{!\\]|^\s*(\S*=|(cd|exec|exit|read|time|source|eval|export|ulimit"""
    r"""|command|type|set|test|echo|printf|kill|[.:])(\s|$)|$)"""
)
_NOT_FOUND = re.compile(r"^bash: (?:line \d+: )?(\S+): command not found", re.M)
_OWN_VARIABLES = dict(os.environ)

# All that this check has started.
started: list[run] = []


class _Marker(type):
    def __repr__(cls) -> str:
        return "EOF"


class EOF(Exception, metaclass=_Marker):
    """Stands for the end of input or of output."""


class run:
    """Starts a command. Its methods check what it does, and can be chained."""

    _role = "program"

    def __init__(self, command: str, env: Mapping[str, object] | None = None) -> None:
        self.exitcode: int | None = None
        self._command, self._number = str(command), len(started)
        # What it has printed and no method has yet used, with the terminal's `\r\n`.
        self._unread = ""
        self._turn: dict[str, Any] = {"elapsed": 0.0}
        # The time that its latest turn took, and how long check50 would have waited in all.
        self._took = self._allowed = 0.0
        changed = {k: v for k, v in os.environ.items() if _OWN_VARIABLES.get(k) != v}
        variables = [(name, str(value)) for name, value in {**changed, **(env or {})}.items()]
        started.append(self)
        transcript.extend([f"Running {command}", self._number])
        words, folder = _words(self._command, variables), os.path.relpath(os.getcwd(), TOP)
        self._step("start", words=words, variables=variables, folder=folder, role=self._role)

    def stdin(
        self, line: object, str_line: object = None, prompt: bool = True, timeout: float = 3
    ) -> run:
        """Types a line, or Ctrl-D for `EOF`. With `prompt`, the program must have printed first."""
        self._allowed += timeout
        if prompt:
            if not self._unread:
                self._wait(timeout)
            if not self._unread:
                raise self._failure("wrong-output", "expected a prompt for input, but found none")
            self._check_text()
            self._unread = ""
        typed = (
            [{"keys": "\x04"}] if line is EOF else [{"line": it} for it in str(line).split("\n")]
        )
        for keys in typed:
            if self._turn["waiting"]:
                self._step("type", program=self._number, keys=keys)
        return self

    def stdout(
        self,
        output: Any = None,
        str_output: object = None,
        regex: bool = True,
        timeout: float = 3,
        show_timeout: bool = False,
    ) -> Any:
        """Looks for `output` in what the program prints. With none, gives the rest at its end."""
        self._allowed += timeout
        if output is None:
            self._await_end(timeout)
            return self._take().lstrip("\n")
        if hasattr(output, "read"):
            output = output.read()
        expected = output if str_output is None else str_output
        if output is EOF:
            self._wait(timeout)
            is_there = not self._unread and self._has_ended()
        else:
            pattern = _pattern(output, regex)
            is_there = self._find(pattern) or (self._wait(timeout) and self._find(pattern))
        if not is_there:
            mismatch = Mismatch(str(expected), self._unread.replace("\r\n", "\n"))
            raise mismatch._because("wrong-output", self._turn["failure"])
        return self

    def reject(self, timeout: float = 1) -> run:
        """The program must be asking for input again."""
        self._allowed += timeout
        self._wait(timeout)
        if not self._turn["waiting"]:
            said = "expected the program to reject the input and ask again, but it ended"
            raise self._failure("exited-early", said)
        return self

    def exit(self, code: int | None = None, timeout: float = 5) -> Any:
        """The program must end, with `code`. With none, gives the code that it ended with."""
        self._allowed += timeout
        self._await_end(timeout)
        if code is None:
            return self.exitcode
        if self.exitcode != code:
            raise self._failure("exit-code", f"expected the exit code {code}, not {self.exitcode}")
        return self

    def kill(self) -> run:
        """Stops the program."""
        send({"do": "kill", "program": self._number})
        self._turn["waiting"] = False
        return self

    @property
    def process(self) -> None:
        raise NotImplementedError("gradeline does not offer the `process` of check50.run")

    def _step(self, what: str, **details: object) -> None:
        before, self._turn = self._turn["elapsed"], ask({"do": what, **details})
        self._took = 0 if what == "wait" else self._turn["elapsed"] - before
        self._unread += self._turn["text"]
        lacking = _NOT_FOUND.search(self._turn["text"]) if self._turn["code"] == 127 else None
        if lacking and lacking[1] in re.split(r"[\s;|&()]+", self._command):
            raise NotInstalled(lacking[1])

    def _wait(self, seconds: float) -> bool:
        """Lets time pass for a program that waits, since it may have a timer. Says if it did."""
        was_waiting = bool(self._turn["waiting"])
        if was_waiting:
            self._step("wait", program=self._number, seconds=max(0, seconds))
        return was_waiting

    def _has_ended(self) -> bool:
        return self._turn["code"] is not None or self._turn["signal"] is not None

    def _await_end(self, timeout: float) -> None:
        self._wait(timeout)
        if not self._has_ended():
            said = "expected the program to end, but it waits for input"
            raise self._failure("unexpected-input", said)
        if self._turn["signal"] == signal.SIGSEGV:
            raise self._failure("crashed", "the program crashed with a segmentation fault")
        if self._role == "program" and self._took > self._allowed:
            said = f"the program did not end within {timeout} s"
            raise Failure(said)._because("time-limit")
        self._check_text()
        self.exitcode = self._turn["code"]

    def _find(self, pattern: re.Pattern[str]) -> bool:
        """Uses up the output to the end of a match.

        check50 matches while output is still arriving, so it may or may not have seen the next
        prompt. A check can't count on either, so both are tried.
        """
        self._check_text()
        before_prompt = self._unread.rfind("\n") + 1 if self._turn["waiting"] else 0
        found = pattern.search(self._unread, 0, before_prompt) if before_prompt else None
        found = found or pattern.search(self._unread)
        if found:
            self._unread = self._unread[found.end() :]
        return found is not None

    def _take(self) -> str:
        text, self._unread = self._unread, ""
        return text.replace("\r\n", "\n")

    def _check_text(self) -> None:
        if "\ufffd" in self._unread:
            raise self._failure("wrong-output", "the program printed bytes that are not text")

    def _failure(self, kind: str, rationale: str) -> Failure:
        return Failure(rationale)._because(kind, self._turn["failure"])


def sleep(seconds: float) -> None:
    """Stands in for `time.sleep` in a check: the time passes for its programs."""
    for program in started:
        program._wait(seconds)


def _words(command: str, variables: list[tuple[str, str]]) -> list[str]:
    """A shell is started only where one is needed."""
    if not _NEEDS_SHELL.search(command) and "PATH" not in dict(variables):
        try:
            return shlex.split(command)
        except ValueError:
            pass
    return ["bash", "-c", command]


def _pattern(output: object, is_regex: bool) -> re.Pattern[str]:
    if isinstance(output, re.Pattern):
        return output
    if isinstance(output, (int, float)) and not isinstance(output, bool):
        return re.compile(decimal(output))
    text = str(output).replace("\n", "\r\n")
    return re.compile(text if is_regex else re.escape(text), re.DOTALL)
