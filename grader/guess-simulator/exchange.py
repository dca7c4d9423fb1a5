"""Tests of `export` and `import`."""

from __future__ import annotations

import csv
import json
import re

from gradeline import Game, Turn
from saves import GAMES, Record, folder, records, run
from storage import TOLD, stored


def export(game: Game) -> None:
    """The columns are open, so a row need only hold its game's id or secret."""
    games = stored(game)
    for command, name in (("export", "game_export.csv"), ("export -o mine.csv", "mine.csv")):
        turn, text = folder(game).turn(command), folder(game).files[name]
        if text is None:
            game.fail(f"`{command}` did not write {name}.", at=turn)
        delimiter = max(",;\t|", key="".join(text.splitlines()[:1]).count)
        try:
            rows = [
                {it.strip('" ') for it in row}
                for row in csv.reader(text.splitlines(), delimiter=delimiter)
            ]
        except csv.Error as error:
            game.fail(f"{name} is not CSV: {error}.", at=turn)
        marks = [{str(it.get("game_id")), str(it.get("target_number"))} for it in games]
        found = sum(any(row & mark for mark in marks) for row in rows)
        if found < len(games):
            game.fail(
                f"{name} has rows for {found} of the {len(games)} saved games.",
                detail=text[:800],
                at=turn,
            )


def imported(game: Game) -> list[Record]:
    stored(game)
    files = folder(game).files
    if not (files["mine.csv"] or files["game_export.csv"]):
        game.block("There is no export to import.")
    folder(game).turn("import")
    return records(files["imported"])


def round_trip(game: Game) -> None:
    found, files = len(imported(game)), folder(game).files
    text = files["mine.csv"] or files["game_export.csv"] or ""
    rows = sum(bool(re.search(r"\d", line)) for line in text.splitlines())
    # An export that lost games is export's bug, and games with one id are game-id's.
    ids = {str(it.get("game_id")) for it in stored(game)}
    if found < min(rows, len(ids)) or found > max(rows, len(stored(game))):
        message = (
            f"An export of {rows} games was imported into an empty folder, which then held {found}."
        )
        game.fail(message, at=folder(game).turn("import"))


def imported_format(game: Game) -> None:
    """Only what came through the CSV is compared, as its columns are open."""
    copies = imported(game)
    if not copies:
        game.block("No game was imported.")
    for copy in copies:
        twins = [it for it in stored(game) if it.get("game_id") == copy.get("game_id")]
        for key, value in copy.items() if len(twins) == 1 else ():
            before = twins[0].get(key, value)
            is_time = re.search("time|duration", key) and isinstance(value, str) == isinstance(
                before, str
            )
            if value != before and not is_time:
                game.fail(
                    f"Export and import changed {key} from {json.dumps(before)} to "
                    f"{json.dumps(value)}, so {GAMES} is no longer in the handout's format.",
                    at=folder(game).turn("import"),
                )


def missing_import(game: Game) -> None:
    turn = run(game, "import --input absent.csv")
    game.require(turn.lines, "Importing a file that does not exist gives no message.")
    if turn.exit_code == 0 and not re.search(f"{TOLD}|no such|not |n't|missing", turn.text):
        stored(game)
        success = folder(game).commands["import"]
        if isinstance(success, Turn) and success.text.replace("theirs", "absent") == turn.text:
            game.fail("Importing a file that does not exist gives the same message as a success.")
