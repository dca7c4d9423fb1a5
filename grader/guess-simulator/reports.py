"""Tests of the `stats` command. The handout names its figures, and leaves the layout open."""

from __future__ import annotations

import re

from gradeline import Game, numbers
from saves import FIRST_STATS, folder, forget_games, records, run
from screen import vocabulary
from storage import stored

AVERAGE = "average|avg|mean"


def shows(text: str, values: list[float]) -> bool:
    """Whether one of the values is there, rounded or cut to however many places are shown."""
    for shown in re.findall(r"\d{1,9}(?:\.\d{1,20})?", text):
        unit = 10 ** -len(shown.partition(".")[2])
        if any(-unit / 2 - 1e-9 <= value - float(shown) < unit - 1e-9 for value in values):
            return True
    return False


def labelled(text: str, label: str) -> str:
    """The lines with this label and a number; all the text if there are none."""
    lines = [line for line in text.splitlines() if re.search(rf"(?i)\b({label})", line)]
    return "\n".join(line for line in lines if numbers(line)) or text


def figure_fault(text: str, games: list[tuple[bool, int]]) -> str | None:
    """`games` holds whether each was won, and its attempts."""
    attempts, scores = [count for _, count in games], [count for won, count in games if won]
    total, wins = len(games), len(scores)
    share = wins / total
    figures: list[tuple[str, str, list[float]]] = [
        ("the number of games", text, [total]),
        ("the number of wins", text, [wins]),
        ("the number of losses", text, [total - wins]),
        ("the percentage of wins", text, [100 * share, 100 - 100 * share]),
        (
            "the average attempts",
            labelled(text, AVERAGE),
            [sum(attempts) / total, sum(scores) / max(wins, 1)],
        ),
    ]
    for name, pick in (("best", min), ("worst", max)):
        lines = labelled(text, name)
        # The handout does not define a score, so one in points can't be checked.
        is_in_points = lines != text and max(numbers(lines)) > max(attempts)
        if scores and not is_in_points:
            figures.append((f"the {name} score", lines, [pick(scores), pick(attempts)]))
    for name, where, values in figures:
        is_count = all(isinstance(value, int) for value in values)
        is_fraction = "percentage" in name and round(share, 2) in numbers(where)
        if not (
            set(values) & set(numbers(where)) if is_count else shows(where, values) or is_fraction
        ):
            return f"{name}, which is {round(values[0], 2):g}"
    return None


def figures(game: Game) -> None:
    """Figures that fit the saved records are right, even where the records are not."""
    on_file = [
        (bool(it.get("won")), it["attempts"])
        for it in stored(game)
        if isinstance(it.get("attempts"), int)
    ]
    turn = folder(game).turn("stats")
    played = [(it.won, len(it.played.guesses)) for it in folder(game).games]
    fault = figure_fault(turn.text, played)
    if fault and (not on_file or figure_fault(turn.text, on_file)):
        story = ", ".join(f"{'won' if won else 'lost'} in {count}" for won, count in played)
        game.fail(f"After games {story} attempts, `stats` does not show {fault}.", at=turn)
    require_first_average(game)


def require_first_average(game: Game) -> None:
    """With one game there is no loss, which a program need not mention, so only this is read."""
    first = folder(game).games[0]
    counts = [it.get("attempts") for it in records(first.text)]
    if first.won and counts == [len(first.played.guesses)]:
        turn, count = folder(game).turn(FIRST_STATS), len(first.played.guesses)
        if not shows(labelled(turn.text, AVERAGE), [count]):
            story = f"After one game, won in {count} attempts"
            game.fail(f"{story}, `stats` does not show that as the average.", at=turn)


def recent_games(game: Game) -> None:
    stored(game)
    plain, verbose = folder(game).commands["stats"], folder(game).turn("stats -v")
    if isinstance(plain, Exception):
        game.block("`stats` fails, so there is nothing to compare `stats -v` with.")
    added = [line for line in verbose.lines if line not in plain.lines and numbers(line)]
    game.require(added, "`stats -v` shows no more than `stats`: no recent games.", at=verbose)


def no_games(game: Game) -> None:
    forget_games(game)
    game.require(vocabulary(run(game, "stats").text), "With no games, `stats` prints nothing.")
