"""Plays the model alone, once for an assignment, to learn what its draws and its values are."""

from __future__ import annotations

from collections import defaultdict
from random import Random
from typing import Any, Callable

from .draws import Interval, Unfollowable
from .model import CLOCK, Model, Run, Script
from .moves import Moves
from .reading import Reader, is_shown
from .screen import Line, outcome_of, prompt_of, words_of
from .sums import PARENTHESES, drawn_sum, sums_in

GAMES = 60
MAX_TURNS = 80


def survey(
    model: Model, inputs: list[dict[str, list[str]]], dice: Random, keep_alive: Callable[[], object]
) -> dict[str, Any]:
    """`keep_alive` is called for each game, as the grader gives up on a helper that is silent."""
    examples = read_examples(model, inputs, dice)
    games = self_play(model, inputs, Moves(model, examples, dice), dice, keep_alive)
    cosmetic = [site for site in sites_of(games) if only_varies_a_message(model, games, site)]
    if cosmetic and len(cosmetic) < len(sites_of(games)):
        model.cosmetic = set(cosmetic)
        games = self_play(model, inputs, Moves(model, examples, dice), dice, keep_alive)
    reader = Reader(model)
    turns = [(game, at, reader.models(game, at)) for game in games for at in range(len(game.turns))]
    sites = {site: describe(model, games, site) for site in sites_of(games)}
    return {
        "examples": examples,
        "cosmetic": sorted(model.cosmetic),
        "reads_clock": any(game.reads_clock for game in games),
        "sites": sites,
        "sum_sites": sum_sites(games, [it for it in sites if sites[it]["shown"]]),
        "has_parentheses": any(PARENTHESES.search(it) for game in games for it in game.turns),
        "open_messages": model.open_messages,
        "roles": roles(turns, reader),
        "opening": sorted({line.shape for _, at, lines in turns if at == 0 for line in lines}),
        "outcomes": sorted({outcome_of(lines) for _, at, lines in turns if at > 0}),
    }


def read_examples(model: Model, inputs: list[dict[str, list[str]]], dice: Random) -> dict[str, Any]:
    """Finds the prompts at which the examples' lines may have been typed."""
    lines: dict[str, dict[str, None]] = defaultdict(dict)
    sure: dict[str, dict[str, None]] = defaultdict(dict)
    for example in inputs:
        typed = tuple(example["lines"])
        script = Script(
            tuple(example["args"]), typed, tuple((it, it) for it in range(len(typed) + 1))
        )
        runs = [Run(model, script, (), dice) for _ in range(20)]
        if all(run.crash for run in runs):
            raise Unfollowable(f"fails on its example {list(typed)}: {runs[0].crash}")
        for run in runs:
            first_draw = min((it.turn for it in run.draws), default=len(typed))
            for at, line in enumerate(typed[: len(run.turns) - 1 - bool(run.crash)]):
                lines[prompt_of(run.turns[at])][line] = None
                if at <= first_draw:
                    sure[prompt_of(run.turns[at])][line] = None
    runs_typed = [example["lines"] for example in inputs]
    return {
        "lines": {prompt: list(found) for prompt, found in lines.items()},
        "sure": {prompt: list(found) for prompt, found in sure.items()},
        "all": list(dict.fromkeys(line for typed in runs_typed for line in typed)),
        "repeat": any(a == b for typed in runs_typed for a, b in zip(typed, typed[1:])),
    }


def self_play(
    model: Model,
    inputs: list[dict[str, list[str]]],
    moves: Moves,
    dice: Random,
    keep_alive: Callable[[], object],
) -> list[Run]:
    games = []
    for number in range(GAMES):
        run = Run(model, Script(tuple(inputs[number % len(inputs)]["args"])), (), dice)
        moves.new_game()
        keep_alive()
        while run.is_waiting and len(run.turns) < MAX_TURNS:
            line = moves.line(run)
            if line is None:
                raise Unfollowable(
                    f"asks {run.turns[-1].strip()[-80:]!r}, and fails on every line of the "
                    "examples there. Add an example that answers it"
                )
            now = run.script.times[-1][1] + moves.think(run, line)
            run = Run(model, run.script.then(line, now, now), run.picks, dice)
        if run.crash:
            raise Unfollowable(f"sometimes fails, as after {list(run.script.lines)}: {run.crash}")
        games.append(run)
    return games


def sites_of(games: list[Run]) -> list[str]:
    return sorted({draw.site for game in games for draw in game.draws} - {CLOCK})


def samples(games: list[Run], site: str) -> list[tuple[Run, int]]:
    return [(game, at) for game in games for at, draw in enumerate(game.draws) if draw.site == site]


def with_pick(model: Model, game: Run, at: int, pick: Any) -> list[str]:
    picks = (*game.picks[:at], pick, *game.picks[at + 1 :])
    try:
        return Run(model, game.script, picks, Random(0)).turns
    except (IndexError, TypeError):
        return []


def only_varies_a_message(model: Model, games: list[Run], site: str) -> bool:
    for game, at in samples(games, site)[:40]:
        draw = game.draws[at]
        if isinstance(draw.domain, (Interval, range)) or not all(
            isinstance(it, str) and len(it) > 1 for it in draw.domain
        ):
            return False
        other, expected = (draw.pick + 1) % len(draw.domain), list(game.turns)
        expected[draw.turn] = expected[draw.turn].replace(draw.value, str(draw.domain[other]), 1)
        if draw.value not in game.turns[draw.turn] or with_pick(model, game, at, other) != expected:
            return False
    return True


def describe(model: Model, games: list[Run], site: str) -> dict[str, Any]:
    found = samples(games, site)
    turns: dict[tuple[int, int], list[bool]] = defaultdict(list)
    in_order = True
    for game, at in found:
        draw = game.draws[at]
        turns[id(game), draw.turn].append(is_shown(draw.value, game.turns[draw.turn]))
        on_screen = iter(words_of(game.turns[draw.turn]))
        numbers = [
            str(it.value)
            for it in game.draws
            if it.turn == draw.turn and isinstance(it.value, int) and not model.leaves_open(it.site)
        ]
        shown = [it for it in numbers if it in words_of(game.turns[draw.turn])]
        in_order &= all(it in on_screen for it in shown)
    is_seen = all(shown[-1] for shown in turns.values()) and len(turns) >= 3
    counts = {len(shown) for shown in turns.values()}
    # The model throws some of these draws away, so the values are not equally likely.
    is_filtered = not all(map(all, turns.values())) if is_seen else len(counts) > 1
    first = found[0][0].draws[found[0][1]]
    return {
        "shown": is_seen,
        "in_order": in_order,
        "filtered": is_filtered,
        "open": model.leaves_open(site),
        "most": max(counts),
        "cuts": cuts(model, found) if isinstance(first.domain, Interval) else None,
    }


def sum_sites(games: list[Run], shown: list[str]) -> list[str]:
    """The shown draws, if in every turn they make up a sum from left to right."""
    drawn = (
        (drawn_sum(game, at, shown), text) for game in games for at, text in enumerate(game.turns)
    )
    return shown if all(it in sums_in(text) for it, text in drawn if it) else []


def cuts(model: Model, found: list[tuple[Run, int]]) -> list[float] | None:
    """The constants that a random fraction is compared with, if nothing else is done with it."""
    numbers = sorted({float(it) for it in model.constants if isinstance(it, (int, float))})
    for game, at in found[:40]:
        low, high = game.draws[at].domain
        edges = [low, *(it for it in numbers if low < it < high), high]
        middle = next((a + b) / 2 for a, b in zip(edges, edges[1:]) if game.draws[at].value <= b)
        if with_pick(model, game, at, middle) != game.turns:
            return None
    return numbers


def roles(turns: list[tuple[Run, int, tuple[Line, ...]]], reader: Reader) -> dict[str, list[str]]:
    """By shape of line, what each value is: an answer, a time, or one that may be left out."""
    seen: dict[str, list[tuple[Run, int, Line]]] = defaultdict(list)
    timed = set()
    slower: dict[int, Run] = {}
    for game, at, lines in turns:
        for line in lines:
            seen[line.shape].append((game, at, line))
        if game.reads_clock:
            if id(game) not in slower:
                # As much later as leaves the game on its course, most times.
                times = (
                    game.script.times[0],
                    *(
                        (a - 0.6, b - 0.6) if at % 2 else (a + 0.6, b + 0.6)
                        for at, (a, b) in enumerate(game.script.times[1:], len(slower))
                    ),
                )
                slower[id(game)] = Run(
                    game.model, game.script._replace(times=times), game.picks, Random(0)
                )
            other = slower[id(game)]
            if [prompt_of(it) for it in other.turns] == [prompt_of(it) for it in game.turns]:
                for ours, theirs in zip(lines, reader.models(other, at)):
                    timed |= {
                        (ours.shape, place)
                        for place, (a, b) in enumerate(zip(ours.values, theirs.values))
                        if a != b and ours.shape == theirs.shape
                    }
    return {
        shape: [
            "time" if (shape, place) in timed else role(found, place)
            for place in range(len(found[0][2].values))
        ]
        for shape, found in seen.items()
    }


def role(found: list[tuple[Run, int, Line]], place: int) -> str:
    values = [line.values[place] for _, _, line in found]

    def is_drawn(game: Run, text: str) -> bool:
        return any(text == str(it.value).lower() for it in game.draws)

    if len({it.text for it in values}) == 1 and not all(
        is_drawn(game, values[0].text) for game, _, _ in found
    ):
        return "constant"

    def sources(game: Run, at: int, text: str) -> set[object]:
        typed = [line.lower().replace(" ", "") for line in game.script.lines[:at]]
        places = {
            it
            for number, line in enumerate(typed)
            if text in (line, *words_of(line))
            for it in (number, number - at)
        }
        # Such as the letters that were tried so far.
        return places | ({"letters"} if text.isalpha() and set(text) <= set(typed) else set())

    is_secret = all(is_drawn(game, it.text) for (game, _, _), it in zip(found, values))
    echoes = set.intersection(
        *(sources(game, at, it.text) for (game, at, _), it in zip(found, values))
    )
    if echoes and not (is_secret and echoes == {"letters"}):
        return "echo"
    steps = [
        (b.number or 0) - (a.number or 0) if x[0] is y[0] else None
        for x, y, a, b in zip(found, found[1:], values, values[1:])
    ]
    starts = {it.text for it, step in zip(values, [None, *steps]) if step not in (0, 1)}
    is_first = place == 0 and (found[0][2].is_prompt or len(found[0][2].words) == 1)
    return "counter" if is_first and 1 in steps and starts == {"1"} else "answer"
