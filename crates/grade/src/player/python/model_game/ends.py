"""Checks that, over many games, a program's draws reach both ends of each small domain."""

from __future__ import annotations

import math
from typing import Any

from .draws import WEIGHTED, Interval
from .model import Draw, Run

# Of a domain no larger than this, every value must occur.
TINY = 6
SMALL = 25
# The chance that a sound program fails, for the whole test and all of at most a hundred values.
CHANCE = 1e-5 / 100


class Tally:
    def __init__(self, draw: Draw) -> None:
        values = list(draw.domain)
        self.draws, self.site, self.values = 0, draw.site, values
        self.missing = set(range(len(values))) if len(values) <= TINY else {0, len(values) - 1}
        # After so many draws, missing a value is no accident.
        self.enough = math.ceil(math.log(CHANCE) / math.log(1 - 1 / len(values)))


class Ends:
    def __init__(self, sites: dict[str, dict[str, Any]]) -> None:
        self.sites = sites
        self.tallies: dict[object, Tally] = {}

    def tally(self, draw: Draw) -> Tally | None:
        facts = self.sites.get(draw.site)
        if (
            not facts
            or facts["filtered"]
            or facts.get("open")
            or draw.site.endswith(WEIGHTED)
            or isinstance(draw.domain, Interval)
            or not 1 < len(draw.domain) <= SMALL
        ):
            return None
        # Where the model reorders its draws, the screen does not tell which was which.
        key = draw.site if facts["in_order"] else "", repr(draw.domain)
        if key not in self.tallies and len(self.tallies) < 100 // TINY:
            self.tallies[key] = Tally(draw)
        return self.tallies.get(key)

    def add(self, runs: list[Run]) -> None:
        """`runs` all explain one game, so any of their values may have been drawn."""
        for draw in runs[0].draws:
            tally = self.tally(draw)
            if tally:
                tally.draws += 1
        for draw in {
            (it.site, id(it.domain) if isinstance(it.domain, tuple) else it.domain, it.pick): it
            for run in runs
            for it in run.draws + run.merged
        }.values():
            tally = self.tally(draw)
            if tally:
                tally.missing -= {at for at in tally.missing if tally.values[at] == draw.value}

    def wants_more(self, games: int, most: int) -> bool:
        """Whether more games, up to `most`, could show that a value is never drawn."""
        return any(
            it.missing and it.draws * most >= it.enough * games for it in self.tallies.values()
        )

    def complaint(self) -> str | None:
        for tally in self.tallies.values():
            if tally.missing and tally.draws >= tally.enough:
                first, last, value = (
                    tally.values[0],
                    tally.values[-1],
                    tally.values[max(tally.missing)],
                )
                what = (
                    f"a number from {first} to {last}"
                    if isinstance(value, int)
                    else f"one of {len(tally.values)} things"
                )
                never = f"in {tally.draws} draws it never drew {value!r}"
                return f"The program should draw {what}, but {never}."
        return None
