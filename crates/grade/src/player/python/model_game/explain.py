"""Keeps the draws of the model that explain what a student's program has printed so far."""

from __future__ import annotations

from collections import Counter, deque
from typing import Any, Iterable, NamedTuple

from .draws import Domain, Interval, Unfollowable
from .model import CLOCK, Model, Run, Script
from .moves import as_number
from .reading import Reader, is_shown
from .screen import words_of
from .sums import drawn_sum, next_picks, sums_in
from .wording import Match, Matcher, Wording

# The budget: how often the model may be run to explain one turn.
MAX_RUNS = 30_000
MAX_WORDINGS = 200
# A shown value that is not on the screen may be shown in other words, if it is one of so few.
FEW = 60
GRID = 200


class Shown(NamedTuple):
    """A turn of the student's program."""

    text: str
    is_waiting: bool
    # It asks something that it has not asked before, such as whether to play again.
    asks_anew: bool


class Explanation(NamedTuple):
    run: Run
    wordings: tuple[Wording, ...]


class Explainer:
    def __init__(self, model: Model, survey: dict[str, Any], matcher: Matcher) -> None:
        self.model, self.matcher = model, matcher
        self.sites: dict[str, dict[str, Any]] = survey["sites"]
        self.sum_sites = set(survey.get("sum_sites", ()))
        self.reader = Reader(model)
        # Some explanations were not tried, so a failure is not certain.
        self.is_unsure = False
        self.runs = 0
        # A run that the latest turn was held against.
        self.tried: Run | None = None

    def match(self, run: Run, at: int, shown: Shown) -> Match | None:
        is_waiting = run.is_waiting or at + 1 < len(run.turns)
        if run.crash or is_waiting != shown.is_waiting and (is_waiting or not shown.asks_anew):
            return None
        if at == 0 and all(draw.turn > 0 for draw in run.draws):
            self.reader.learn_opening(shown.text)
        ours = self.reader.models(run, at)
        texts = frozenset(it.text for line in ours for it in line.values if it.number is None)
        theirs = self.reader.students(shown.text, shown.is_waiting, texts)
        if not is_waiting and theirs and theirs[-1].is_prompt and self.matcher.mode:
            theirs = theirs[:-1]
        return self.matcher.match(ours, theirs, at == 0)

    def step(
        self,
        before: list[tuple[tuple[Any, ...], tuple[Wording, ...]]],
        script: Script,
        shown: Shown,
    ) -> list[Explanation]:
        """Those of the explanations `before` (picks and wordings) that explain this turn too."""
        self.runs, self.tried = 0, None
        read: dict[object, tuple[Wording, ...]] = {}
        for strictness in (2, 1, 0):
            found, has_draws = [], False
            for picks, wordings in before:

                def wordings_for(
                    run: Run, wordings: tuple[Wording, ...] = wordings
                ) -> tuple[Wording, ...]:
                    key = (
                        id(wordings),
                        id(self.reader.models(run, len(script.lines))),
                        run.is_waiting,
                        run.crash,
                    )
                    if key not in read:
                        match = self.match(run, len(script.lines), shown)
                        extended = [it.with_match(match) for it in wordings] if match else []
                        read[key] = tuple(dict.fromkeys(it for it in extended if it))
                    return read[key]

                runs, drew = self.search(picks, script, shown, strictness, wordings_for)
                found += [Explanation(run, wordings_for(run)) for run in runs]
                has_draws |= drew
            # A model that shows its draws in another order needs the wider search every time.
            if found or not has_draws:
                break
        return self.thinned(self.merged(found))

    def search(
        self, picks: tuple[Any, ...], script: Script, shown: Shown, strictness: int, fits: Any
    ) -> tuple[list[Run], bool]:
        """The runs that go on from `picks` and fit, and whether a draw was sought on the screen."""
        queue, found, looked = deque([(picks, 0)]), [], False
        fewest: Counter[str] = Counter()
        turn, sums = len(script.lines), sums_in(shown.text) if self.sum_sites else frozenset()
        sum_sites = self.sum_sites if sums else set()

        def only_pick(run: Run, site: str, domain: Domain) -> int | None:
            if site not in sum_sites:
                return None
            some = next_picks(drawn_sum(run, turn, sum_sites), domain, sums)
            return some[0] if len(some) == 1 else None

        while queue:
            tried, cursor = queue.popleft()
            self.runs += 1
            run = Run(self.model, script, tried, only_pick=only_pick)
            drawn = drawn_sum(run, turn, sum_sites)
            counts = Counter(it.site for it in run.draws[len(picks) :])
            if run.needs is None:
                if len(run.turns) > turn and (not drawn or drawn in sums):
                    self.tried = self.tried or run
                    if fits(run):
                        found.append(run)
                        fewest = fewest or counts
                continue
            site, domain = run.needs
            if site in sum_sites:
                queue += [((*run.picks, it), cursor) for it in next_picks(drawn, domain, sums)]
                continue
            facts = self.sites.get(site, {})
            # Drawing until a value is acceptable explains no more than one draw does.
            if facts.get("filtered") and counts[site] >= (
                max(fewest[site], 1) if found else facts["most"]
            ):
                continue
            looked |= bool(facts.get("shown"))
            options = self.options(facts, domain, shown.text, cursor, strictness)
            if facts.get("shown") and self.runs > MAX_RUNS // 6:
                # The student's screen has too many numbers, which is no fault of the model's.
                self.is_unsure |= strictness == 2
                break
            if self.runs + len(queue) + len(options) > MAX_RUNS:
                if strictness < 2:
                    break
                raise too_many(site)
            queue += [((*run.picks, pick), after) for pick, after in options]
        return found, looked

    def options(
        self, facts: dict[str, Any], domain: Domain, text: str, cursor: int, strictness: int
    ) -> list[tuple[Any, int]]:
        """The picks to try, each with the place on the screen from which to look for the next."""
        is_ordered = strictness == 2 and facts.get("in_order")
        numbers = [
            (at, as_number(it))
            for at, it in enumerate(words_of(text), 1)
            if it[-1].isdigit() and (at > cursor or not is_ordered)
        ]
        picks: Iterable[tuple[Any, int]]
        if isinstance(domain, Interval):
            if facts.get("shown"):
                picks = [
                    (it, at)
                    for at, it in numbers
                    if it is not None and domain.low <= it <= domain.high
                ]
            else:
                cuts, step = facts.get("cuts"), (domain.high - domain.low) / GRID
                cuts = [domain.low + step * it for it in range(GRID)] if cuts is None else cuts
                edges = [
                    domain.low,
                    *(it for it in cuts if domain.low < it < domain.high),
                    domain.high,
                ]
                picks = [((a + b) / 2, cursor) for a, b in zip(edges, edges[1:])]
        elif facts.get("shown") and isinstance(domain[0], int):
            picks = [
                (domain.index(int(it)), at)
                for at, it in numbers
                if it is not None and it == int(it) and int(it) in domain
            ]
        elif len(domain) > MAX_RUNS:
            return [(0, cursor)] * (MAX_RUNS + 1)
        else:
            firsts = {repr(item): at for at, item in reversed(list(enumerate(domain)))}
            is_free = not facts.get("shown") or strictness == 0 and len(firsts) <= FEW
            picks = [
                (at, cursor)
                for at in sorted(firsts.values())
                if is_free or is_shown(domain[at], text)
            ]
        return list({pick: (pick, at) for pick, at in reversed(list(picks))}.values())[::-1]

    def merged(self, found: list[Explanation]) -> list[Explanation]:
        """Joins explanations that differ only in draws which the model has forgotten."""
        if len(found) < 2 or len({draw.turn for draw in found[0].run.draws}) < 2:
            return found
        alike: dict[object, Explanation] = {}
        for run, wordings in found:
            # The latest draws may lie where no variable shows them, such as in a loop's own list.
            latest = [
                it.pick for it in run.draws if it.turn == run.draws[-1].turn and it.site != CLOCK
            ]
            key = (
                Run(self.model, run.script, run.picks, keeps_state=True).state or id(run),
                tuple(latest),
            )
            first = alike.setdefault(key, Explanation(run, wordings))
            if first.wordings is not wordings:
                alike[key] = Explanation(first.run, tuple(dict.fromkeys(first.wordings + wordings)))
            if first.run is not run:
                first.run.merged += run.draws + run.merged
        return list(alike.values())

    def thinned(self, found: list[Explanation]) -> list[Explanation]:
        wordings = list(dict.fromkeys(wording for it in found for wording in it.wordings))
        if len(wordings) <= MAX_WORDINGS:
            return found
        self.is_unsure = True
        kept = set(sorted(wordings, key=Wording.likeness, reverse=True)[:MAX_WORDINGS])
        found = [
            Explanation(it.run, tuple(each for each in it.wordings if each in kept)) for it in found
        ]
        return [it for it in found if it.wordings]


def too_many(site: str) -> Unfollowable:
    file, line = site.split(":")[:2] if site != CLOCK else ("its clock", "0")
    return Unfollowable(
        f"can't be followed within {MAX_RUNS:,} runs a turn: too many values of the draw at "
        f"{file}:{line} stay hidden. Draw from a smaller range, let an example choose a lower "
        "level, or draw each value only when it is shown"
    )
