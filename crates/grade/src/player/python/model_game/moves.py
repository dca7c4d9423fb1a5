"""Chooses what to type: what the model would compare it with, something near, or an example."""

from __future__ import annotations

import string
from functools import lru_cache
from random import Random
from typing import Any, Iterator

from .draws import Interval
from .model import CLOCK, Model, Run
from .screen import COMPLAINTS, prompt_of, words_of

YES_AND_NO = {"y": "n", "yes": "no", "n": "y", "no": "yes"}
# After so many turns, a game is played to be won.
PATIENCE = 24
# Each turn takes a little over whole seconds, so that rounding down and to the nearest agree.
MOMENT = 0.003


def as_number(value: Any) -> float | None:
    try:
        number = float(value) if not isinstance(value, bool) else None
    except (TypeError, ValueError, OverflowError):
        return None
    return number if number is not None and abs(number) < 1e15 else None


def written(number: float) -> str:
    return str(int(number)) if number == int(number) else str(round(number, 6))


def form(line: str) -> str:
    return "number" if as_number(line) is not None else "letter" if len(line) == 1 else "text"


class Moves:
    def __init__(self, model: Model, examples: dict[str, Any], dice: Random) -> None:
        self.model, self.dice = model, dice
        # The examples' lines by prompt, and those that surely were typed at that prompt.
        self.lines: dict[str, list[str]] = examples["lines"]
        self.sure: dict[str, list[str]] = examples["sure"]
        self.everywhere: list[str] = examples["all"]
        self.may_repeat: bool = examples["repeat"]
        self.may_be_negative = any(line.startswith("-") for line in self.everywhere)
        self.probes: dict[str, str] = {}
        self.skill = 0.5
        self.spare_dice = Random(0)
        # Choosing a line and a time asks several times what the model does with them.
        self.after = lru_cache(maxsize=16)(self.play_on)

    def new_game(self) -> None:
        self.skill = self.dice.choice([0.9, 0.6, 0.6, 0.3, 0.0])

    def play_on(self, guide: Run, line: str, think: float = 0.0) -> Run:
        """What the model does with this line."""
        now = guide.script.times[-1][1] + think
        return Run(self.model, guide.script.then(line, now, now), guide.picks, self.spare_dice)

    def line(self, guide: Run) -> str | None:
        """What to type, if the draws are those of `guide`; None if no example shows."""
        prompt, typed = prompt_of(guide.turns[-1]), guide.script.lines
        known = self.lines.get(prompt) or self.everywhere
        right, fixed = self.targets(guide, prompt, known)
        is_late = len(typed) >= PATIENCE
        answers = [it for it in fixed if it in YES_AND_NO]
        if answers and not right:
            yes = min(answers, key=lambda it: (it not in self.everywhere, it[0] != "y", it))
            yes, no = sorted((yes, YES_AND_NO[yes]), reverse=True)
            return self.dice.choice(
                [no] if is_late else [yes] * 6 + [no, no, *self.sure.get(prompt, [])]
            )
        wrong = [near for it in right for near in self.near(guide, it, fixed)]
        examples = self.dice.sample(known, len(known))
        numbers = [it for it in map(as_number, known) if it is not None]
        bounds = [
            it
            for it in fixed
            if form(it) == "number" and numbers and min(numbers) <= float(it) <= max(numbers)
        ]
        for group in right, wrong, bounds:
            self.dice.shuffle(group)
        if is_late or self.dice.random() < self.skill:
            order = right + wrong + examples
        elif self.dice.random() < 0.75:
            order = wrong + examples + right
        else:
            order = bounds[: self.dice.randrange(2)] + examples + wrong + right
        # A program may refuse what was tried before, where the model does not notice.
        since = max((it.turn for it in guide.draws if it.site != CLOCK), default=len(typed))
        if not self.may_repeat:
            order.sort(key=lambda it: it in typed[since:] and right != [it])
        return next((it for it in order if self.is_fair(guide, it, it in known, right)), None)

    def targets(self, guide: Run, prompt: str, known: list[str]) -> tuple[list[str], list[str]]:
        """What the model would compare the next line with: the values that vary, and constants."""
        if prompt not in self.probes:
            # The line that gets furthest through the model's checks.
            depth = {it: len(self.after(guide, it).compared) for it in known[:12]}
            self.probes[prompt] = max(depth, key=lambda it: depth[it], default="1")
        probe = self.probes[prompt]
        right: list[str] = []
        fixed: list[str] = []
        same = (probe, probe.strip().lower(), probe.upper(), as_number(probe) or probe)
        for sides in self.after(guide, probe).compared:
            has_probe = any(
                isinstance(it, (str, int, float)) and not is_fixed and it in same
                for it, is_fixed in sides
            )
            others = [
                it
                for it in sides
                if it[1] or not isinstance(it[0], (str, int, float)) or it[0] not in same
            ]
            for value, is_fixed in (
                others if has_probe else [it for it in sides if it[1] and isinstance(it[0], int)]
            ):
                (fixed if is_fixed else right).extend(texts_in(value, probe))
            right += [probe] * (len(sides) > 1 and not others)
        right += secrets(guide, probe, has_target=bool(right))
        forms = {form(it) for it in known if it.strip()}
        drawn = {text for draw in guide.draws for text in texts_in(draw.value, "word")}
        # A command that no example shows may not be in the handout.
        unshown = (
            {it for it in right if form(it) == "text" and it in self.model.constants}
            - drawn
            - set(known)
        )
        right = [it for it in dict.fromkeys(right) if form(it) in forms and it not in unshown]
        self.may_be_negative |= any(it.startswith("-") for it in right)
        return right, [it.lower() for it in dict.fromkeys(fixed)]

    def near(self, guide: Run, line: str, fixed: list[str]) -> list[str]:
        number = as_number(line)
        if number is not None:
            limits = [
                int(float(it)) for it in fixed if form(it) == "number" and 1 < float(it) <= 20
            ]
            steps = [1, 1, 2, 3, self.dice.randint(4, 30), *limits, *(it + 1 for it in limits)]
            others = [number + sign * step for step in steps for sign in (1, -1)] + [-number] * 2
            return [
                written(it) for it in others if it != number and (it >= 0 or self.may_be_negative)
            ]
        if len(line) == 1:
            return [self.dice.choice(string.ascii_lowercase) for _ in range(3)]
        letters = [at for at, it in enumerate(line) if it.isalnum()]
        # Only a code of drawn symbols is sure to be a fair guess in another order too.
        drawn = {str(it.value) for it in guide.draws}
        if not letters or any(line[at] not in drawn for at in letters):
            return []
        mixed = iter(self.dice.sample([line[at] for at in letters], len(letters)))
        at, other = self.dice.choice(letters), self.dice.choice(letters)
        changed = line[:at] + line[other] + line[at + 1 :]
        return [
            it
            for it in ("".join(next(mixed) if it.isalnum() else it for it in line), changed)
            if it != line
        ]

    def is_fair(self, guide: Run, line: str, is_example: bool, right: list[str]) -> bool:
        """Whether the handout must cover this line: the model takes it as it does an example."""
        run = self.after(guide, line)
        if run.crash:
            return False
        reply = run.turns[-1]
        is_refused = (
            not COMPLAINTS.isdisjoint(words_of(reply))
            or guide.turns[-1].endswith(reply)
            and run.is_waiting
            and len(run.draws) == len(guide.draws)
        )
        if is_refused:
            return is_example
        number = as_number(line)
        ranges = [
            it.domain
            for it in guide.draws
            if isinstance(it.domain, range)
            and str(it.value) in right
            and str(it.value) not in words_of(guide.turns[it.turn])
        ]
        if number is not None and ranges and int(number) not in ranges[-1]:
            # Beyond the secret's range, unless an example shows that the model has words for that.
            inside = [
                self.after(guide, str(it)).turns[-1] for it in (ranges[-1][0], ranges[-1][-1])
            ]
            return (
                is_example
                and all(words_of(reply)[:2] != words_of(it)[:2] for it in inside)
                and right[0] not in (str(ranges[-1][0]), str(ranges[-1][-1]))
            )
        return True

    def think(self, guide: Run, line: str) -> float:
        """How long to think. A second either way is left between the turn and any deadline."""
        seconds = self.dice.choice([1, 1, 2, 2, 3, 4] * 6 + [67])
        for more in range(3):
            now, sooner = (self.after(guide, line, seconds + more + it) for it in (MOMENT, -0.9))
            if now.is_waiting == sooner.is_waiting and prompt_of(now.turns[-1]) == prompt_of(
                sooner.turns[-1]
            ):
                break
        return seconds + more + MOMENT


def texts_in(value: Any, probe: str) -> Iterator[str]:
    """What to type so as to equal `value`, or to be in it."""
    if isinstance(value, str):
        yield from (
            value if len(probe) == 1 and form(probe) == "letter" and value not in YES_AND_NO else ()
        )
        yield value
    elif isinstance(value, (int, float)):
        number = as_number(value)
        yield from [written(number)] if number is not None else []
    elif isinstance(value, range):
        yield from map(str, (*value[:1], *value[-1:]))
    elif isinstance(value, (tuple, list, set, frozenset, dict)):
        items = list.__iter__(value) if isinstance(value, list) else value
        yield from sorted(str(it) for it in items if isinstance(it, (str, int)))[:30]


def secrets(guide: Run, probe: str, has_target: bool) -> list[str]:
    """The latest draws as one line, for a model that compares them a piece at a time."""
    draws = [it for it in guide.draws if it.site != CLOCK and not isinstance(it.domain, Interval)]
    values = [
        str(it.value)
        for it in draws
        if it.turn == draws[-1].turn and isinstance(it.value, (str, int))
    ]
    if len(values) == 1 and form(values[0]) == "text":
        return list(texts_in(values[0], probe))
    glue = next((it for it in (", ", ",", " ") if it in probe), "")
    pieces = len(probe.split(glue)) if glue else len(probe)
    fits = pieces == len(values) > 2 and (bool(glue) or all(len(it) == 1 for it in values))
    return [glue.join(values)] * (fits and not (has_target and form(probe) == "number"))
