"""Learns, while games are played, which gauge counts the correct positions."""

from __future__ import annotations

from collections import Counter
from typing import Sequence

from codes import Codes, positions
from feedback import Answer, Gauge

#: What it costs a gauge that no secret fits its readings, in wrong readings.
CONTRADICTION = 3
#: After this many games, only the leading gauges are followed.
WARM_UP, LEADERS = 3, 12
WAYS = ("before", "after", "digits", "numbers", "tally")


def preference(gauge: Gauge) -> tuple[bool, int, bool, str]:
    """Orders gauges that read alike, the plainest first."""
    return gauge.view == "new", WAYS.index(gauge.way), gauge.view != "whole", str(gauge)


def gauges_in(answers: Sequence[Answer]) -> list[Gauge]:
    return sorted({gauge for answer in answers for gauge in answer.values}, key=preference)


def fitting(codes: Codes, answers: Sequence[Answer], gauge: Gauge) -> int:
    return codes.fitting((answer.guess, answer.read(gauge)) for answer in answers)


class PositionsGauge:
    def __init__(self, codes: Codes) -> None:
        self.codes = codes
        self.games: list[tuple[Sequence[Answer], str | None]] = []
        self.misses: Counter[Gauge] = Counter()
        self.known: set[Gauge] = set()
        self.ranked: list[Gauge] = []

    def learn(self, answers: Sequence[Answer], secret: str | None) -> None:
        self.games.append((answers, secret))
        for gauge in self.ranked:
            self.misses[gauge] += self._misses(gauge, answers, secret)
        if len(self.games) <= WARM_UP:
            for gauge in (it for it in gauges_in(answers) if it not in self.known):
                self.known.add(gauge)
                self.ranked.append(gauge)
                self.misses[gauge] = sum(self._misses(gauge, *game) for game in self.games)
        self.ranked.sort(key=self._rank)
        if len(self.games) > WARM_UP:
            del self.ranked[LEADERS:]

    @property
    def best(self) -> Gauge | None:
        return next(iter(self.ranked), None)

    @property
    def is_proven(self) -> bool:
        """Whether it has led to a win, and has never been wrong."""
        has_won = any(secret for _, secret in self.games)
        return has_won and self.best is not None and not self.misses[self.best]

    def possible(self, answers: Sequence[Answer], tried: int) -> int:
        """The secrets left, by the best gauge that leaves any."""
        for gauge in self.ranked:
            if self.misses[gauge] > self.misses[self.ranked[0]]:
                break
            left = fitting(self.codes, answers, gauge) & ~tried
            if left:
                return left
        return 0

    def likeliest(self, answers: Sequence[Answer]) -> list[str]:
        """Every code, those first that fit most of the answers."""
        best = self.best
        told = [(answer.guess, answer.read(best)) for answer in answers if best]
        return sorted(self.codes.all, key=lambda it: sum(positions(g, it) != n for g, n in told))

    def _rank(self, gauge: Gauge) -> tuple[object, ...]:
        return self.misses[gauge], not gauge.says_positions, preference(gauge)

    def _misses(self, gauge: Gauge, answers: Sequence[Answer], secret: str | None) -> int:
        left = fitting(self.codes, answers, gauge)
        if left:
            return int(secret is not None and not left & self.codes.bit[secret])
        if secret is None:
            return CONTRADICTION
        return sum(answer.read(gauge) != positions(answer.guess, secret) for answer in answers)
