"""Runs several commands in one folder, and records what they print and leave behind."""

from __future__ import annotations

import json
import re
from typing import Any, Dict, NamedTuple

from gradeline import Failure, Game, Turn, shared
from rounds import Round, begin, leave

Record = Dict[str, Any]
GAMES, STATISTICS, LOG = "game_data/games.json", "game_data/statistics.json", "game.log"
FIRST_STATS = "stats, after one game"
THINK = 9
UNKNOWN = r"invalid choice|unrecognized|(unknown|no such) (command|option)"


class Saved(NamedTuple):
    played: Round
    won: bool
    seconds: float
    #: games.json afterwards.
    text: str | None


class Folder(NamedTuple):
    games: list[Saved]
    #: The turn of each later command, or how it failed.
    commands: dict[str, Turn | Failure]
    files: dict[str, str | None]
    games_path: str

    def turn(self, command: str) -> Turn:
        outcome = self.commands[command]
        if isinstance(outcome, Failure):
            raise outcome
        return outcome


def paths(game: Game, name: str) -> list[str]:
    """A program may keep its files beside its source instead of in the working folder."""
    return sorted((path for path in game.files() if f"/{path}".endswith(f"/{name}")), key=len)


def read(game: Game, name: str) -> str | None:
    return next((game.read(path) for path in paths(game, name)), None)


def forget_games(game: Game) -> None:
    """Students often hand in the files of their own games."""
    for path in game.files():
        if re.search(r"(^|/)(game_data/.*\.json|game\.log|game_export\.csv)$", path):
            game.remove(path)


def records(text: str | None) -> list[Record]:
    """The handout shows one record, so they may be in a list, in a map, or one on each line."""

    def inside(value: object) -> list[Record]:
        if isinstance(value, dict) and {"game_id", "target_number", "won"} & set(value):
            return [value]
        if isinstance(value, dict):
            value = list(value.values())
        return [it for part in value for it in inside(part)] if isinstance(value, list) else []

    for documents in ([text or ""], (text or "").splitlines()):
        try:
            return inside([json.loads(document) for document in documents])
        except (ValueError, RecursionError):
            continue
    return []


def play(game: Game, to_win: bool, *options: str) -> Saved:
    game.think = THINK
    played = begin(game, *options)
    played = played.narrow(game) if to_win else played.lose(game)
    if not played.end and played.width < 1:
        played = played.lose(game)
    seconds = game.elapsed
    leave(game)
    won = played.low <= played.numbers[-1] <= played.high
    return Saved(played, won, seconds, read(game, GAMES))


def run(game: Game, command: str) -> Turn:
    """Runs a command that needs no input."""
    game.start(*command.split())
    turn = game.reach(lambda it: not it.waiting)
    if turn.exit_code and turn.search(UNKNOWN):
        game.fail(f"The program does not know the command `{command}`.")
    return turn


def attempt(game: Game, command: str) -> Turn | Failure:
    try:
        return run(game, command)
    except Failure as failure:
        return failure


@shared
def folder(game: Game) -> Folder:
    """Four saved games, of which one is lost; then reports, exports, and an import."""
    forget_games(game)
    games = [play(game, True, "-s")]
    commands = {FIRST_STATS: attempt(game, "stats")}
    games += [play(game, False, "--save"), play(game, True, "-s"), play(game, True, "-s")]
    for command in ("stats", "stats -v", "export", "export -o mine.csv"):
        commands[command] = attempt(game, command)
    names = (GAMES, STATISTICS, LOG, "game_export.csv", "mine.csv")
    files = {name: read(game, name) for name in names}
    games_path = next(iter(paths(game, GAMES)), GAMES)
    forget_games(game)
    game.write("theirs.csv", files["mine.csv"] or files["game_export.csv"] or "")
    commands["import"] = attempt(game, "import -i theirs.csv")
    files["imported"] = read(game, GAMES)
    return Folder(games, commands, files, games_path)


@shared
def unsaved(game: Game) -> tuple[Saved, str | None]:
    """A game without -s, and the log afterwards."""
    forget_games(game)
    return play(game, True), read(game, LOG)
