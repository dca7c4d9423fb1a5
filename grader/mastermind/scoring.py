"""Judges the two counts in the feedback, from recorded games."""

from __future__ import annotations

import operator
from dataclasses import replace
from typing import Callable, Sequence

from codes import ELEMENT_COUNTS, RULES, Codes, Rule, positions
from feedback import Answer, Gauge
from gauges import fitting, gauges_in, preference
from gradeline import Blocked, Failure
from rounds import Round

#: A gauge that is right this often is meant to be the count, whatever words stand by it.
MOSTLY = 0.7
MAX_ROWS = 8


def is_unread(answer: Answer, gauge: Gauge) -> bool:
    """Whether the count may be there in words that the grader does not know as a number."""
    return gauge.way != "tally" and gauge not in answer.values


def plainest(gauges: list[Gauge], labelled: list[Gauge]) -> Gauge:
    """Of gauges that read alike, the one to rely on. New lines alone miss a repeated answer."""
    return min(gauges, key=lambda it: (it.view == "new", it not in labelled))


def agreement(answers: list[tuple[Answer, str]]) -> Callable[[Gauge], float]:
    """Gives the share of the answers in which a gauge follows the rule that suits it best."""
    truths = [[rule.count(it.guess, secret) for it, secret in answers] for rule in RULES]

    def share(gauge: Gauge) -> float:
        column = [answer.read(gauge) for answer, _ in answers]
        right = max(sum(map(operator.eq, column, truth)) for truth in truths)
        return right / len(column) if len(set(column)) > 1 else 0

    return share


class Scoring:
    """What the program's numbers turned out to mean."""

    def __init__(self, codes: Codes, rounds: list[Round]) -> None:
        self.codes = codes
        self.rounds = [it for it in rounds if it.answers and not it.is_replay]
        self.replays = [it for it in rounds if it.answers and it.is_replay]
        self.wins = sum(bool(it.winner) for it in self.rounds)
        self.told = sum(len(played.answers) for played in self.rounds)
        self.answers = [answer for it in self.rounds + self.replays for answer in it.answers]
        #: Gauges that always read alike, by their readings.
        self.columns: dict[tuple[int | None, ...], list[Gauge]] = {}
        for gauge in gauges_in(self.answers):
            if gauge.view != "new" or self._adds_to_whole(gauge):
                self.columns.setdefault(self._column(gauge), []).append(gauge)
        self.gauge = self._find_positions()
        stated = [it for it in rounds if it.answers and (it.winner or it.revealed)]
        judged = [it for it in stated if not it.is_replay] or self.rounds
        #: Whether each game's counts of positions fit some secret, even if not the one that won.
        self.is_coherent = bool(self.gauge) and all(self.possible(it) for it in judged)
        self.elements, self.rules = self._find_elements(rounds)

    def possible(self, played: Round) -> int:
        """The secrets that fit the counts of positions, and were not refused as the answer."""
        left = fitting(self.codes, played.answers, self.gauge) if self.gauge else 0
        losers = set(played.guesses) - {played.winner} if played.winner else set()
        return left & ~sum(self.codes.bit[guess] for guess in losers)

    def secrets(self, played: Round) -> list[str]:
        """What the secret can have been."""
        stated, left = played.winner or played.revealed, self.possible(played)
        if self.is_coherent and left:
            return self.codes.members(left)
        return [stated] if stated else []

    def secret(self, played: Round) -> str | None:
        possible = self.secrets(played)
        return possible[0] if len(possible) == 1 else None if not possible else played.winner

    def positions_fault(self, played: Round) -> Failure | None:
        gauge, stated = self.gauge, played.winner or played.revealed
        if not gauge:
            return self._absence("positions")
        if label := self._wrong_label():
            # "Colours that are correct" may also mean those in their place.
            kind, verb = (Failure, "are") if label == "element" else (Blocked, "may be")
            message = f"The counts of correct elements and of correct positions {verb} swapped."
            return kind(message, at=self.answers[0].turn)
        if self.is_coherent and self.possible(played):
            return None
        if stated:
            wrong = [it for it in played.answers if it.read(gauge) != positions(it.guess, stated)]
            if wrong and all(is_unread(it, gauge) for it in wrong):
                return Blocked("The grader could not read a count of positions.", at=wrong[0].turn)
            rows = [
                f"{it.guess.upper()} has {positions(it.guess, stated)}, not {it.read(gauge)}"
                for it in wrong[:MAX_ROWS]
            ]
            how = "won the game" if played.winner else "was shown as the secret"
            message = f"The count of correct positions is wrong. {stated.upper()} {how}."
            return Failure(message, detail="\n".join(rows), at=wrong[0].turn) if wrong else None
        if self.possible(played) or played.tried_all or self._wins_are_proof():
            return None
        rows = [f"{it.guess.upper()}: {it.read(gauge)}" for it in played.answers]
        message = "No secret fits all of these counts of correct positions."
        return Failure(message, detail="\n".join(rows), at=played.answers[-1].turn)

    def elements_fault(self, played: Round) -> Failure | None:
        if not self.elements:
            return self._absence("elements")
        secrets = self._sure_secrets(played)
        if not secrets or self._fits(self.rules[0], self.elements, played, secrets):
            return None
        # Where positions are miscounted, a win may not show the secret, nor an answer the rest.
        if not self.is_coherent and self._fits_despite_positions(self.elements):
            return None
        read = replace(
            played, answers=[x for x in played.answers if not is_unread(x, self.elements)]
        )
        if self._fits(self.rules[0], self.elements, read, secrets):
            return Blocked("The grader could not read a count of elements.", at=played.end)
        return Failure(
            "The count of correct elements follows none of the accepted rules throughout.",
            detail=self._conflicts(self.elements, played),
            at=played.answers[-1].turn,
        )

    def _sure_secrets(self, played: Round) -> list[str]:
        """Where other games were won, the secret of one that was not may be no code at all."""
        is_unsure = self.is_coherent and self.wins >= 2 and not (played.winner or played.revealed)
        return [] if is_unsure else self.secrets(played)

    def _column(self, gauge: Gauge) -> tuple[int | None, ...]:
        return tuple(answer.read(gauge) for answer in self.answers)

    def _adds_to_whole(self, gauge: Gauge) -> bool:
        """Unless old rows are shown again, new lines differ only by missing a repeated answer."""
        whole = gauge._replace(view="whole")
        shown = (answer for answer in self.answers if gauge in answer.values)
        return any(answer.read(gauge) != answer.read(whole) for answer in shown)

    def _wins_are_proof(self) -> bool:
        """Whether so many games went well that a hopeless one had an impossible secret."""
        return self.is_coherent and self.wins >= 4

    def _find_positions(self) -> Gauge | None:
        def right(gauge: Gauge, played: Round) -> int:
            stated = played.winner or played.revealed or ""
            if fitting(self.codes, played.answers, gauge):
                return len(played.answers)
            told = played.answers if stated else ()
            return sum(it.read(gauge) == positions(it.guess, stated) for it in told)

        ranked = []
        for column, gauges in self.columns.items():
            labelled = [it for it in gauges if it.says_positions]
            gauge, varies = plainest(gauges, labelled), len(set(column)) > 1
            share = varies * sum(right(gauge, it) for it in self.rounds) / max(self.told, 1)
            if share >= MOSTLY or labelled:
                later = sum(right(gauge, it) for it in self.replays)
                ranked.append(((-share, -later, not labelled, preference(gauge)), gauge))
        return min(ranked)[1] if ranked else None

    def _wrong_label(self) -> str | None:
        """The word for elements at the count of positions, if another count is called positions."""
        assert self.gauge
        own = [it for it in self.columns[self._column(self.gauge)] if it.way == "before"]
        other = self.columns[self._column(self.elements)] if self.elements else []
        is_swapped = (
            not any(it.says_positions for it in own)
            and any(it.way == "before" and it.says_positions for it in other)
            and not self.rules[0].exact_matches
        )
        labels = {it.label for it in own if it.says_elements and is_swapped}
        return "element" if "element" in labels else min(labels, default=None)

    def _rivals(self) -> list[list[Gauge]]:
        """The groups of gauges that tell something besides the positions and the turn."""
        turns = [
            turn for played in self.rounds + self.replays for turn in range(len(played.answers))
        ]
        counts = self._column(self.gauge) if self.gauge else [None] * len(turns)
        rivals = []
        for column, gauges in self.columns.items():
            is_own = all(len(set(zip(by, column))) > len(set(by)) for by in (turns, counts))
            if is_own and any(gauge.view != "new" for gauge in gauges):
                rivals.append(gauges)
        return rivals

    def _find_elements(self, rounds: list[Round]) -> tuple[Gauge | None, list[Rule]]:
        """The gauge that comes closest to a rule, and the rules that fit it best."""
        known = [(it, secret) for it in rounds if (secret := self.secret(it))]
        first = [(x, secret) for it, secret in known if not it.is_replay for x in it.answers]
        later = [(x, secret) for it, secret in known if it.is_replay for x in it.answers]
        in_first, in_later = agreement(first), agreement(later)
        ranked = []
        for gauges in self.columns.values():
            labelled = [it for it in gauges if it.says_elements]
            gauge, is_positions = plainest(gauges, labelled), self.gauge in gauges
            share = in_first(gauge)
            if (share >= MOSTLY and not is_positions) or labelled:
                rank = (is_positions, -share, -in_later(gauge), not labelled, preference(gauge))
                ranked.append((rank, gauge))
        if not ranked:
            return None, []
        gauge = min(ranked)[1]
        secrets = [(it, self._sure_secrets(it)) for it in rounds if it.answers]

        def misfits(rule: Rule) -> list[int]:
            failed = [it for it, among in secrets if not self._fits(rule, gauge, it, among)]
            return [sum(not it.is_replay for it in failed), len(failed)]

        scores = {rule: misfits(rule) for rule in RULES}
        return gauge, [rule for rule in RULES if scores[rule] == min(scores.values())]

    @staticmethod
    def _fits(rule: Rule, gauge: Gauge, played: Round, secrets: Sequence[str]) -> bool:
        told = [(answer.guess, answer.read(gauge)) for answer in played.answers]
        return any(all(rule.count(guess, it) == n for guess, n in told) for it in secrets)

    def _fits_despite_positions(self, gauge: Gauge) -> bool:
        def total(answer: Answer) -> int:
            return (answer.read(gauge) or 0) + (self.gauge and answer.read(self.gauge) or 0)

        stated = [(it, secret) for it in self.rounds if (secret := it.winner or it.revealed)]
        return any(
            all(
                rule.count(x.guess, secret) == total(x) for it, secret in stated for x in it.answers
            )
            or all(self._fits(rule, gauge, it, self.codes.all) for it in self.rounds)
            for rule in map(Rule, ELEMENT_COUNTS)
        )

    def _conflicts(self, gauge: Gauge, first: Round) -> str:
        """For each rule, an answer that breaks it."""
        rows = []
        for name in ELEMENT_COUNTS:
            rule = Rule(name, self.rules[0].exact_matches)
            breaches = (
                f"{answer.guess.upper()} against {secret.upper()} should have "
                f"{rule.count(answer.guess, secret)}, not {answer.read(gauge)}"
                for played in (first, *self.rounds)
                if (secret := self.secret(played))
                for answer in played.answers
                if rule.count(answer.guess, secret) != answer.read(gauge)
            )
            rows.append(f'By the rule "{rule}": {next(breaches, "no secret fits one game")}.')
        return "\n".join(rows)

    def _absence(self, what: str) -> Failure:
        """A count is missing only if nothing in the feedback could stand for it."""
        at = self.answers[0].turn if self.answers else None
        taken = self.gauge if what == "elements" else self.elements
        rivals = [it for it in self._rivals() if taken not in it]
        # Pegs may differ only in their colour, which the grader does not see.
        is_drawn = taken is not None and taken.way == "tally"
        if not self.answers or rivals or is_drawn:
            return Blocked(f"The grader could not tell what counts the correct {what}.", at=at)
        return Failure(f"The feedback does not say how many {what} are correct.", at=at)
