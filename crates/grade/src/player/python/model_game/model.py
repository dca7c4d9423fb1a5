"""Runs the model from its first line, with given draws, input and clock."""

from __future__ import annotations

import builtins
import datetime
import io
import os
import re
import sys
import time
import traceback
from random import Random
from types import FrameType, ModuleType, SimpleNamespace
from typing import Any, Callable, NamedTuple

from .draws import Domain, Draws, Interval, Shuffled, Unfollowable, as_deck
from .rewrite import compiled, constants

MAX_LOOPS = 200_000
CLOCK = "clock"
OPEN_LINE = re.compile(r"#.*gradeline: any")
EPOCH = 1_700_000_000.0


class Script(NamedTuple):
    """What happens to a program from outside."""

    args: tuple[str, ...] = ()
    lines: tuple[str, ...] = ()
    # When each turn began and ended, in seconds.
    times: tuple[tuple[float, float], ...] = ((0.0, 0.0),)

    def then(self, line: str, began: float, ended: float) -> Script:
        return Script(self.args, (*self.lines, line), (*self.times, (began, ended)))


class Draw(NamedTuple):
    site: str
    domain: Domain
    pick: Any
    turn: int

    @property
    def value(self) -> Any:
        return self.pick if isinstance(self.domain, Interval) else self.domain[self.pick]


class Pause(BaseException):
    """The run has gone as far as its script and its picks."""


class Model:
    def __init__(self, files: dict[str, str], entry: str) -> None:
        sources = {name: text for name, text in files.items() if name.endswith(".py")}
        shuffles = any("shuffle" in text for text in sources.values())
        self.files, self.entry = files, entry
        self.code = {name: compiled(name, text, shuffles) for name, text in sources.items()}
        found = [(name, it) for name, text in sources.items() for it in constants(text)]
        self.constants: list[object] = [it.value for _, it in found]
        self.open_messages = [
            it.value.strip()
            for name, it in found
            if isinstance(it.value, str) and self.leaves_open(f"{name}:{it.lineno}")
        ]
        # Draws that only vary a message. They always give their first item.
        self.cosmetic: set[str] = set()

    def leaves_open(self, site: str) -> bool:
        """Whether the handout leaves this line's draws and words to the student."""
        file, line = site.split(":")[:2]
        rows = self.files.get(file, "").split("\n")[int(line) - 1 : int(line)]
        return any(map(OPEN_LINE.search, rows))


class Run:
    """One run. With `dice` it makes the draws that `picks` lacks; without, it stops there.

    It goes on if `only_pick` knows the one pick that is worth trying.
    """

    def __init__(
        self,
        model: Model,
        script: Script,
        picks: tuple[Any, ...],
        dice: Random | None = None,
        keeps_state: bool = False,
        only_pick: Callable[[Run, str, Domain], Any] | None = None,
    ) -> None:
        self.model, self.script, self.dice, self.keeps_state = model, script, dice, keeps_state
        self.given, self.only_pick = picks, only_pick
        self.turns: list[str] = []
        self.draws: list[Draw] = []
        # The draws of other runs that came to the same state, and that this one stands for.
        self.merged: list[Draw] = []
        # The two sides of each comparison in the last turn, each with whether it is a constant.
        self.compared: list[list[tuple[Any, bool]]] = []
        self.needs: tuple[str, Domain] | None = None
        self.is_waiting = self.reads_clock = False
        self.crash: str | None = None
        self.state = ""
        self._printed = io.StringIO()
        self._modules: dict[str, Any] = {}
        self._written: dict[str, io.StringIO] = {}
        self._now: float | None = None
        self._loops = 0
        self._execute()

    @property
    def picks(self) -> tuple[Any, ...]:
        return tuple(draw.pick for draw in self.draws)

    def _execute(self) -> None:
        self._builtins = dict(
            vars(builtins),
            input=self._input,
            open=self._open,
            exit=sys.exit,
            quit=sys.exit,
            __import__=self._import,
            _seen_=self._seen,
            _deck_=as_deck,
            _tick_=self._tick,
            _catchable_=(Exception, SystemExit, KeyboardInterrupt),
        )
        saved = sys.stdin, sys.stdout, sys.stderr, sys.argv
        sys.stdin, sys.stdout, sys.stderr = Keyboard(self), self._printed, self._printed
        sys.argv = [self.model.entry, *self.script.args]
        try:
            self._load("__main__", self.model.entry)
        except Pause:
            return
        except SystemExit as ending:
            print(ending.code if isinstance(ending.code, str) else "", end="")
        except Exception as error:
            self.crash = traceback.format_exception_only(type(error), error)[-1].strip()
        finally:
            sys.stdin, sys.stdout, sys.stderr, sys.argv = saved
        self._end_turn()

    def _end_turn(self) -> None:
        self.turns.append(self._printed.getvalue())
        self._printed.seek(0)
        self._printed.truncate()

    def _input(self, prompt: object = "") -> str:
        if self.is_waiting or self.needs:
            raise Pause
        self._printed.write(str(prompt))
        self._end_turn()
        if len(self.turns) > len(self.script.lines):
            self.is_waiting = True
            self.state = state_of(sys._getframe(), self.model) if self.keeps_state else ""
            raise Pause
        self._now, self.compared = None, []
        line = self.script.lines[len(self.turns) - 1]
        if line in ("^D", "^C"):
            raise EOFError if line == "^D" else KeyboardInterrupt
        return line

    def _choose(self, site: str, domain: Domain) -> Any:
        if site in self.model.cosmetic:
            return 0
        if self.is_waiting or self.needs:
            raise Pause
        count = len(self.draws)
        if count < len(self.given):
            pick = self.given[count]
        elif self.dice is None:
            pick = self.only_pick(self, site, domain) if self.only_pick else None
            if pick is None:
                self.needs = site, domain
                raise Pause
        elif isinstance(domain, Interval):
            pick = self.dice.uniform(*domain)
        else:
            pick = self.dice.randrange(len(domain))
        self.draws.append(Draw(site, domain, pick, len(self.turns)))
        return pick

    def _time(self) -> float:
        self.reads_clock = True
        if self._now is None:
            # A program that sleeps in a turn may read its clock before that, or after.
            span = self.script.times[min(len(self.turns), len(self.script.times) - 1)]
            self._now = span[self._choose(CLOCK, span)] if span[1] - span[0] > 0.05 else span[0]
        self._now += 1e-6
        return EPOCH + self._now

    def _seen(self, value: Any, is_fixed: bool, is_first: bool) -> Any:
        if is_first or not self.compared:
            self.compared.append([])
        self.compared[-1].append((value, is_fixed))
        return value

    def _tick(self) -> None:
        self._loops += 1
        if self._loops > MAX_LOOPS:
            raise Unfollowable(f"goes round its `while` loops over {MAX_LOOPS:,} times in a game")

    def _open(self, path: Any, mode: str = "r", *_: object, **__: object) -> io.StringIO:
        """Every run starts with the model's own files, and what it writes stays in memory."""
        name = os.path.normpath(path)
        before = (
            self._written[name].getvalue() if name in self._written else self.model.files.get(name)
        )
        if before is None and mode.startswith("r"):
            raise FileNotFoundError(2, "No such file or directory", name)
        file = self._written[name] = File("" if mode.startswith("w") else before or "")
        file.seek(0, os.SEEK_END if mode.startswith("a") else os.SEEK_SET)
        return file

    def _load(self, name: str, file: str) -> ModuleType:
        module = self._modules[name] = ModuleType(name)
        vars(module).update(__builtins__=self._builtins, __file__=file)
        exec(self.model.code[file], vars(module))
        return module

    def _import(self, name: str, *details: Any) -> Any:
        file = os.path.join(os.path.dirname(self.model.entry), f"{name}.py")
        if name in self._modules:
            return self._modules[name]
        if file in self.model.code:
            return self._load(name, file)
        if name in ("random", "secrets"):
            return Draws(self._choose)
        if name == "time":
            clocks = {it: self._time for it in ("time", "monotonic", "perf_counter")}
            in_ns = {f"{it}_ns": lambda: int(self._time() * 1e9) for it in clocks}
            return StandIn(time, sleep=lambda _: None, **clocks, **in_ns)
        if name == "datetime":
            now = classmethod(lambda kind, zone=None: kind.fromtimestamp(self._time(), zone))
            return StandIn(datetime, datetime=type("datetime", (datetime.datetime,), {"now": now}))
        if name == "os":
            return StandIn(os, system=lambda _: 0, _exit=sys.exit)
        return builtins.__import__(name, *details)


class StandIn(SimpleNamespace):
    """A module with some of its names replaced."""

    def __init__(self, module: ModuleType, **replaced: Any) -> None:
        super().__init__(**{**vars(module), **replaced})


class File(io.StringIO):
    def close(self) -> None:
        """Stays open, so that it can be read again."""


class Keyboard(io.StringIO):
    def __init__(self, run: Run) -> None:
        super().__init__()
        self.run = run

    def readline(self, *_: object) -> str:  # type: ignore[override]
        try:
            return self.run._input() + "\n"
        except EOFError:
            return ""


def state_of(frame: FrameType | None, model: Model) -> str:
    """Where the model waits, and what its variables hold."""
    parts = []
    while frame:
        if frame.f_code.co_filename in model.code:
            parts.append((frame.f_lasti, plain(dict(frame.f_locals)), plain(frame.f_globals)))
        frame = frame.f_back
    return repr(parts)


def plain(value: Any, depth: int = 6) -> object:
    if isinstance(value, (str, int, float, type(None), range)):
        return value
    if callable(value) or isinstance(value, (ModuleType, StandIn, Draws)):
        return None
    if depth == 0:
        return id(value)
    if isinstance(value, dict):
        return [(key, plain(it, depth - 1)) for key, it in value.items() if key != "__builtins__"]
    if isinstance(value, Shuffled):
        return list.__repr__(value), repr(value.rest)
    if isinstance(value, (list, tuple, set, frozenset)):
        return [plain(it, depth - 1) for it in value]
    return plain(vars(value), depth - 1) if hasattr(value, "__dict__") else repr(value)
