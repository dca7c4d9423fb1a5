"""What a student's phrases have been taken to mean, and where each answer stands in them."""

from __future__ import annotations

import re
from typing import Any, NamedTuple

from .screen import Line, Value, news, outcome_of, sense

OPTIONAL = ("constant", "echo", "counter")


class Match(NamedTuple):
    """One way to read a student's turn as a turn of the model."""

    phrase: str
    outcome: str
    shapes: tuple[str, str]
    # For each of the model's answers, the places where the student has it.
    places: tuple[frozenset[int], ...]
    follows: tuple[bool, ...]


class Matcher:
    def __init__(self, survey: dict[str, Any], mode: str | None, tolerance: float | None) -> None:
        self.roles: dict[str, list[str]] = survey["roles"]
        self.outcomes = set(survey["outcomes"])
        self.opening = set(survey["opening"])
        self.mode, self.tolerance = mode, tolerance
        self.open_messages = set(survey.get("open_messages", ()))
        self.draws_sums = bool(survey.get("sum_sites"))

    def is_same(self, ours: Value, theirs: Value, role: str) -> bool:
        if ours.number is None or theirs.number is None:
            return ours.text == theirs.text
        decimals = min(len(it.text.partition(".")[2]) for it in (ours, theirs))
        gap = abs(ours.number - theirs.number)
        if role == "time":
            return gap <= max(10.0**-decimals, 0.1) + 1e-9
        return gap <= (self.tolerance or (0.5 * 10.0**-decimals if decimals else 0)) + 1e-9

    def roles_of(self, line: Line) -> list[str]:
        return self.roles.get(line.shape) or ["answer"] * len(line.values)

    def match(
        self, ours: tuple[Line, ...], theirs: tuple[Line, ...], is_first: bool
    ) -> Match | None:
        mode = self.mode if self.open_messages.isdisjoint(it.text for it in ours) else None
        if mode and self.text(ours) != self.text(theirs):
            return None
        outcome, said = outcome_of(ours), outcome_of(theirs)
        if not is_first and news(ours):
            has_other_words = (
                said != outcome
                and said in self.outcomes
                and news(theirs)
                and "invalid" not in (said, outcome)
            )
            if has_other_words or self.is_silent(ours, theirs):
                return None
        values = [value for line in theirs for value in line.values]
        places, follows = [], []
        for line in ours:
            twins = [
                at for at, it in enumerate(theirs) if it.shape == line.shape and (it.words or mode)
            ]
            starts = [sum(len(it.values) for it in theirs[:at]) for at in twins]
            is_chained = False
            for at, (value, role) in enumerate(zip(line.values, self.roles_of(line))):
                # In the model's very words, each value has its place, and none may be wrong.
                is_pinned = bool(twins) and (
                    bool(mode)
                    or role not in ("counter", "echo")
                    and not (role == "constant" and not line.words)
                )
                if role in OPTIONAL and not is_pinned:
                    continue
                tried = [start + at for start in starts] if is_pinned else range(len(values))
                places.append(
                    frozenset(it for it in tried if self.is_same(value, values[it], role))
                )
                follows.append(is_chained and value.follows)
                is_chained = True
        if not is_possible(tuple(places), tuple(follows)):
            return None
        phrase = "\n".join(["start"] * is_first + [" ".join(it.words) or "#" for it in theirs])
        shapes = tuple("\n".join(it.shape for it in lines) for lines in (ours, theirs))
        return Match(phrase, outcome, (shapes[0], shapes[1]), tuple(places), tuple(follows))

    def is_silent(self, ours: tuple[Line, ...], theirs: tuple[Line, ...]) -> bool:
        """Whether the student only asks, in words that can't hold what the model tells first."""
        has_message = any(not it.values and it.shape not in self.opening for it in news(ours))
        only_asks = all(it.is_prompt and it.words in ((), ours[-1].words) for it in theirs)
        return not theirs or has_message and only_asks

    def text(self, lines: tuple[Line, ...]) -> str:
        """The wording, as `match` compares it."""
        text = re.sub(r"\d+(\.\d+)?", "0", "\n".join(it.text for it in lines))
        # A drawn sum is a value, however it is spaced.
        text = re.sub(r"(?<=[0)]) ([-+*/]) (?=[0(])", r"\1", text) if self.draws_sums else text
        return text if self.mode == "exact" else "".join(re.findall(r"\w", text.lower()))


def is_possible(places: tuple[frozenset[int], ...], follows: tuple[bool, ...]) -> bool:
    last = -1
    for some, must_follow in zip(places, follows):
        last = min((it for it in some if it > last or not must_follow), default=-1)
        if last < 0:
            return False
    return True


class Wording:
    """Never changes, so that many explanations can share one."""

    def __init__(
        self, meanings: dict[str, str], places: dict[tuple[str, str], tuple[frozenset[int], ...]]
    ) -> None:
        self.meanings, self.places = meanings, places
        self.key = frozenset(meanings.items()), frozenset(places.items())

    def __hash__(self) -> int:
        return hash(self.key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Wording) and self.key == other.key

    def with_match(self, match: Match) -> Wording | None:
        """None if the turn can't be read so, given the earlier ones."""
        if self.meanings.get(match.phrase, match.outcome) != match.outcome:
            return None
        known = self.places.get(match.shapes)
        places = tuple(a & b for a, b in zip(known or match.places, match.places))
        if places == known and match.phrase in self.meanings:
            return self
        if not is_possible(places, match.follows):
            return None
        return Wording(
            {**self.meanings, match.phrase: match.outcome}, {**self.places, match.shapes: places}
        )

    def pairs(self) -> list[tuple[str, frozenset[str], frozenset[str]]]:
        """Each phrase, with its sense and that of the model's words for it."""
        known = [it for it in self.meanings.items() if not it[0].startswith("start")]
        return [
            (phrase, sense(tuple(phrase.split())), frozenset(outcome.split()) - {"/"})
            for phrase, outcome in known
        ]

    def likeness(self) -> float:
        return sum(nearness(theirs, ours) for _, theirs, ours in self.pairs())

    def swap(self) -> tuple[str, bool] | None:
        """A phrase that says the opposite of what it should, and whether that is certain."""
        pairs, doubtful = self.pairs(), None
        for phrase, theirs, ours in pairs:
            if direction(theirs) * direction(ours) < 0:
                if "too" in theirs & ours:
                    return phrase, True
                doubtful = phrase, False
            for _, other, its in pairs:
                own, rival = ours - its, its - ours
                if (
                    own
                    and rival
                    and rival <= theirs
                    and own <= other
                    and own.isdisjoint(theirs)
                    and rival.isdisjoint(other)
                    and direction(theirs) * direction(ours) <= 0
                ):
                    return phrase, True
        return doubtful


def nearness(a: frozenset[str], b: frozenset[str]) -> float:
    return len(a & b) / len(a | b) if a | b and ("no" in a) == ("no" in b) else 0.0


def direction(words: frozenset[str]) -> int:
    """1 if a hint sends the player up, -1 if down, and 0 if it is no clear hint."""
    if "too" in words and len(words & {"low", "high"}) == 1:
        return 1 if "low" in words else -1
    up, down = {"higher", "bigger", "larger", "greater"}, {"lower", "smaller"}
    return 0 if "than" in words else bool(words & up) - bool(words & down)
