"""Stands in for `random`: each draw is a choice from a domain, which the search makes."""

from __future__ import annotations

import operator
import sys
from typing import Any, Callable, Iterator, NamedTuple, Sequence, Union


class Interval(NamedTuple):
    low: float
    high: float


Domain = Union[Interval, Sequence[Any]]
# Gives the index of the chosen item, or a number from an interval.
Choose = Callable[[str, Domain], Any]


class Unfollowable(BaseException):
    """The model does something that can't be followed. The text goes on from "the model"."""


def site() -> str:
    """Where in the model the draw is made."""
    frame = sys._getframe(2)
    while frame.f_back and frame.f_code.co_filename == __file__:
        frame = frame.f_back
    return f"{frame.f_code.co_filename}:{frame.f_lineno}:{frame.f_lasti}"


class Deck(list):  # type: ignore[type-arg]
    """A list that can be turned into a `Shuffled`."""


def as_deck(value: object) -> object:
    return Deck(value) if type(value) is list else value


class Shuffled(Deck):
    """Decides each item only when it is looked at, as a pack has too many orders to try."""

    rest: list[Any]
    take: Callable[[Sequence[Any]], int]

    def decide(self, at: int) -> Any:
        if list.__getitem__(self, at) is ...:
            list.__setitem__(self, at, self.rest.pop(self.take(tuple(self.rest))))
        return list.__getitem__(self, at)

    def __getitem__(self, at: Any) -> Any:
        if isinstance(at, slice):
            return Deck(self.decide(it) for it in range(len(self))[at])
        return self.decide(at)

    def __iter__(self) -> Iterator[Any]:
        at = 0
        while at < len(self):
            yield self.decide(at)
            at += 1

    def pop(self, at: Any = -1) -> Any:
        self.decide(at)
        return list.pop(self, at)

    def __radd__(self, other: list[Any]) -> list[Any]:
        return other + list(self)


def deciding_all(name: str) -> Callable[..., Any]:
    def method(self: Shuffled, *args: Any, **options: Any) -> Any:
        for each in (self, *args):
            if isinstance(each, Shuffled):
                list(each)
        return getattr(list, name)(self, *args, **options)

    return method


for _name in ["add", "contains", "eq", "ne", "lt", "gt", "mul", "repr", "reversed"]:
    setattr(Shuffled, f"__{_name}__", deciding_all(f"__{_name}__"))
for _name in ["copy", "count", "index", "remove", "sort"]:
    setattr(Shuffled, _name, deciding_all(_name))


class Draws:
    """Serves as the modules `random` and `secrets`, and as any `Random`."""

    __all__ = [
        "choice",
        "choices",
        "randint",
        "random",
        "randrange",
        "sample",
        "seed",
        "shuffle",
        "uniform",
    ]

    def __init__(self, choose: Choose) -> None:
        self._choose = choose
        self.Random = self.SystemRandom = lambda *_: self

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        raise Unfollowable(f"uses random.{name}. Use randint, choice, sample, shuffle or uniform")

    def seed(self, *_: object) -> None:
        """Does nothing, since the search decides the draws."""

    def choice(self, items: Sequence[Any]) -> Any:
        if not len(items):
            raise IndexError("Cannot choose from an empty sequence")
        domain = items if isinstance(items, range) else tuple(items)
        return domain[self._choose(site(), domain)]

    def randrange(self, *bounds: int) -> Any:
        domain = range(*bounds)
        if not domain:
            raise ValueError("empty range for randrange()")
        return domain[self._choose(site(), domain)]

    def randint(self, a: int, b: int) -> Any:
        return self.randrange(a, operator.index(b) + 1)

    def randbelow(self, limit: int) -> Any:
        return self.randrange(limit)

    def getrandbits(self, count: int) -> Any:
        return self.randrange(2**count)

    def uniform(self, a: float, b: float) -> Any:
        return self._choose(site(), Interval(min(a, b), max(a, b)))

    def random(self) -> Any:
        return self.uniform(0, 1)

    def choices(
        self, population: Any, weights: Any = None, *, cum_weights: Any = None, k: int = 1
    ) -> list[Any]:
        if weights is None and cum_weights is None:
            return [self.choice(population) for _ in range(k)]
        domain = tuple(it for it, weight in zip(population, weights or cum_weights) if weight)
        return [domain[self._choose(site() + WEIGHTED, domain)] for _ in range(k)]

    def sample(self, population: Any, k: int) -> list[Any]:
        if not 0 <= k <= len(population):
            raise ValueError("Sample larger than population or is negative")
        deck = Deck(population)
        self._deal(deck, k)
        return deck

    def shuffle(self, items: list[Any]) -> None:
        deck = items if isinstance(items, Deck) else Deck(items)
        self._deal(deck, len(deck))
        if deck is not items:
            items[:] = list(deck)

    def _deal(self, deck: Any, count: int) -> None:
        where, dealt = site(), list(list.__iter__(deck))
        rest = [it for it in dealt if it is not ...] + getattr(deck, "rest", [])[: dealt.count(...)]
        deck.__class__, deck.rest = Shuffled, rest
        deck.take = lambda domain: self._choose(where, domain)
        list.__setitem__(deck, slice(None), [...] * count)


# Ends the site of a draw whose values are not equally likely.
WEIGHTED = ":weighted"
