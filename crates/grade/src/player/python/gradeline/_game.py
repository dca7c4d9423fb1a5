"""The `game` that a player gets."""

from __future__ import annotations

import functools
import re
import sys
from random import Random
from typing import Any, Callable, NoReturn, TypeVar

from ._channel import Channel
from ._prompts import likely_answers, listed_choice
from ._turn import History, Turn
from ._values import decode, encode
from ._verdicts import Blocked, Crash, Failure, LeftOut, from_reason

Result = TypeVar("Result")
MAX_ADDED_PROMPTS = 12

#: For each key, the number and the outcome of the last shared game.
_last_shared: dict[str, tuple[int, bytes]] = {}
_MOST_KEPT = 200


class Game:
    """One submission, in a fresh folder. One program runs at a time."""

    def __init__(self, channel: Channel, seed: int, think: float, can_call: bool) -> None:
        self.can_call = can_call
        self.random = Random(seed)
        self.think = think
        self.turn = Turn()
        self.elapsed = 0.0
        self._channel = channel
        self._notes: list[str] = []
        #: Stands for the process that calls go to, which its objects can't outlive.
        self._loading: dict[str, Any] = {}
        self._events: list[dict[str, str]] = []
        self._shortfall: Failure | None = None

    def start(self, *args: object, stdin: str | None = None, at: str | None = None) -> Turn:
        """Starts the program afresh. `stdin` is piped in; `at` is a time such as "10:58:30"."""
        time_of_day = None
        if at is not None:
            time_of_day = sum(int(part) * unit for part, unit in zip(at.split(":"), (3600, 60, 1)))
        words = [str(arg) for arg in args]
        self._events = [{"note": " ".join(["Starting the program", *words])}]
        self._events += [{"input": line} for line in (stdin or "").splitlines()]
        return self._accept(
            self._channel.ask("start", args=words, stdin=stdin, time_of_day=time_of_day)
        )

    def send(self, line: object = "", think: float | None = None) -> Turn:
        """Types a line and Enter, after the think time."""
        if "\n" in str(line):
            raise ValueError("send one line at a time")
        return self._input({"line": str(line)}, str(line), think)

    def press(self, keys: str, think: float | None = None) -> Turn:
        """Presses keys, with no Enter after them."""
        return self._input({"keys": keys}, keys, think)

    def interrupt(self) -> Turn:
        return self._input("interrupt", "^C", None)

    def end_input(self) -> Turn:
        return self._input("end_of_input", "^D", None)

    def wait(self, seconds: float) -> Turn:
        """Lets virtual time pass, and gives what the program printed meanwhile."""
        if not self.turn.waiting:
            self.turn = self.turn._replace(text="")
            return self.turn
        return self._accept(self._channel.ask("wait", seconds=seconds))

    def reply(self) -> str | None:
        """What the assignment's `replies` answer to the current turn, if anything."""
        answer: str | None = self._channel.ask("reply", text=self.turn.text)
        return answer

    def reach(self, wanted: str | Callable[[Turn], object], what: str = "") -> Turn:
        """Answers prompts that the student added, until a turn fits a pattern or a function."""
        passed = ""
        tried: set[tuple[str, str]] = set()
        for _ in range(MAX_ADDED_PROMPTS):
            turn = self.turn
            if turn.search(wanted) if isinstance(wanted, str) else wanted(turn):
                self.turn = turn._replace(text=passed + turn.text)
                return self.turn
            if not turn.waiting:
                self._ended(f"before {what or 'the expected question'}")
            answer = given = self.reply()
            if given is None:
                answers = likely_answers(turn.text)
                untried = [it for it in answers if (turn.prompt, it) not in tried]
                answer = next(iter(untried + answers), None)
            if answer is None:
                break
            tried.add((turn.prompt, answer))
            passed += turn.text.rstrip("\n") + "\n"
            try:
                self.send(answer, think=0)
            except Crash as crash:
                is_guess = answer.isdigit() and not re.search(r"(?i)\d|many|number", turn.text)
                if given is None and is_guess and not listed_choice(turn.text):
                    cause = f"The grader could only guess at {turn.prompt!r}. {crash.message}"
                    raise Blocked(cause, detail=crash.detail, at=crash.at) from crash
                raise
        self.block(f"The grader did not get past this prompt: {self.turn.prompt!r}.")

    def begin_call(self, function: str, *args: object) -> Turn:
        """Calls a function of the entry file, until it returns or waits for input."""
        return self._accept(self._calls(around_arguments(function, args), args, 1))

    def call(self, function: str, *args: object) -> Any:
        """The value of a function that asks for no input."""
        return self.sample(function, *args, times=1)[0]

    def sample(self, function: str, *args: object, times: int) -> list[Any]:
        """The values of many calls, all in one process."""
        return self._values(around_arguments(function, args), args, times, function)

    def read(self, name: str) -> str | None:
        """The text of a file in the program's folder; None if there is none."""
        text: str | None = self._channel.ask("read", name=name)
        return text

    def write(self, name: str, text: str) -> None:
        self._channel.ask("write", name=name, text=str(text))

    def remove(self, name: str) -> None:
        self._channel.ask("write", name=name, text=None)

    def files(self) -> list[str]:
        """The names of all files in and under the program's folder."""
        return list(self._channel.ask("list"))

    def passes(self, player: Callable[[Game], object]) -> bool:
        """Plays another test here. If that one fails, its bug need not cost points again."""
        own, self._shortfall = self._shortfall, None
        try:
            player(self)
            return self._shortfall is None
        except (Failure, AssertionError):
            return False
        finally:
            self._shortfall = own

    def note(self, text: object) -> None:
        """For the instructor only."""
        self._notes.append(str(text))

    def fail(
        self,
        message: str,
        expected: object = None,
        actual: object = None,
        detail: str | None = None,
        at: Turn | None = None,
    ) -> NoReturn:
        """`at` is an earlier turn; the report then shows the screen as it was there."""
        raise Failure(message, expected, actual, detail, at=at)

    def require(self, condition: object, message: str, at: Turn | None = None) -> None:
        if not condition:
            self.fail(message, at=at)

    def credit(self, share: float, message: str) -> None:
        """Lets the test earn at most this share of its points, from 0 to 1. The player goes on."""
        if not 0 <= share <= 1:
            raise ValueError(f"a share is between 0 and 1, not {share}")
        if share < (self._shortfall.credit if self._shortfall else 1):
            self._shortfall = Failure(message, credit=share)

    def block(self, message: str, at: Turn | None = None) -> NoReturn:
        """Says that the behaviour could not be observed, so that a person has to look."""
        raise Blocked(message, at=at)

    def _values(
        self, parts: list[str], args: tuple[object, ...], times: int, name: str
    ) -> list[Any]:
        report = self._calls(parts, args, times)
        if self._accept(report).waiting:
            failure = Failure(f"{name} asked for input, but should only return a value.")
            failure.kind = "unexpected-input"
            raise failure
        if not self.turn.returned:
            self._ended(f"before {name} returned")
        return [decode(it["value"], self, self._loading) for it in report["outcomes"]]

    def _calls(self, parts: list[str], args: tuple[object, ...], times: int) -> Any:
        if not self.can_call:
            raise LeftOut
        if not self.turn.returned:
            self._loading = {}
        written = [encode(arg, self._loading) for arg in args]
        shown = "".join(repr(arg) + part for arg, part in zip(args, parts[1:]))
        self._events = [{"note": f"Calling {parts[0]}{shown}"}]
        return self._channel.ask("call", parts=parts, args=written, times=times)

    def _input(self, key: object, shown: str, think: float | None) -> Turn:
        if not self.turn.waiting:
            self._ended("while there was more to type")
        think = self.think if think is None else think
        self._events.append({"input": shown})
        return self._accept(self._channel.ask("input", key=key, think=think))

    def _ended(self, when: str) -> NoReturn:
        what = "The function returned" if self.turn.returned else "The program ended"
        raise from_reason({"kind": "exited-early", "message": f"{what} {when}."}, self.turn)

    def _accept(self, report: dict[str, Any]) -> Turn:
        outcomes = report["outcomes"] or []
        self._loading["language"] = report["language"]
        result = decode(outcomes[-1]["value"], self, self._loading) if outcomes else None
        returned = report["outcomes"] is not None
        self._events += [{"output": text} for text in [report["text"]] if text]
        history = History(self._events, len(self._events))
        # Most rows stand on many turns' screens, and a shared game then stores each once.
        rows = tuple(map(sys.intern, report["screen"]))
        self.turn = Turn(
            report["text"], report["waiting"], report["exit_code"], returned, result, history, rows
        )
        self.elapsed = report["elapsed"]
        for reason in [report["failure"], *(outcome["failure"] for outcome in outcomes)]:
            if reason:
                raise from_reason(reason, self.turn)
        return self.turn


def around_arguments(function: str, args: tuple[object, ...]) -> list[str]:
    """The source of a call, in the parts that its arguments go between."""
    return [f"{function}(", *[", "] * (len(args) - 1), ")"] if args else [f"{function}()"]


def shared(function: Callable[..., Result]) -> Callable[..., Result]:
    """Makes `function(game, *args)` run once a submission, however many tests ask for it."""

    @functools.wraps(function)
    def once(game: Game, *args: object) -> Result:
        import pickle

        key = f"{function.__module__}.{function.__qualname__}{args!r}"
        known, pickled = _last_shared.get(key, (None, b""))
        answer = game._channel.ask("share", key=key, known=known)
        if "number" not in answer:
            own = Game(game._channel, answer["seed"], answer["think"], game.can_call)
            try:
                played: tuple[object, object] = (function(own, *args), None)
            except (Failure, AssertionError, LeftOut) as error:
                played = (None, error)
            pickled = pickle.dumps((*played, own._notes))
            answer["number"] = game._channel.ask("shared", outcome=pickled.hex())
        elif answer["outcome"]:
            pickled = bytes.fromhex(answer["outcome"])
        _last_shared[key] = answer["number"], pickled
        if len(_last_shared) > _MOST_KEPT:
            del _last_shared[next(iter(_last_shared))]
        value, raised, notes = pickle.loads(pickled)
        game._notes += [note for note in notes if note not in game._notes]
        if raised:
            raise raised
        result: Result = value
        return result

    return once
