"""Tests of the files that the program keeps, exports and imports."""

from __future__ import annotations

import contextlib
import csv
import json
import re
from datetime import datetime

from gradeline import Failure, Game, Turn, numbers
from rounds import PROFILES, Refused
from saves import (
    GAMES,
    LOG,
    STATISTICS,
    THINK,
    Record,
    Saved,
    folder,
    forget_games,
    paths,
    play,
    read,
    records,
    run,
)
from screen import UUID, vocabulary

TOLD = r"(?i)corrupt|damaged|broken|invalid|unreadable|error|warning|could ?n.t|can(no|')t|failed"


def stored(game: Game) -> list[Record]:
    """The games in the file at the end."""
    try:
        found = records(folder(game).files[GAMES])
    except Failure as failure:
        game.block(f"No games could be saved. {failure.message}", at=failure.at)
    if not found:
        game.block(f"There are no games in {GAMES} to look at.")
    return found


def save(game: Game) -> None:
    for count, saved in enumerate(folder(game).games, 1):
        at, found = saved.played.end, len(records(saved.text))
        if not at:
            game.block("A game did not end, so it could not be saved.")
        game.require(saved.text is not None, f"`play -s` did not write {GAMES}.", at=at)
        game.require(found, f"{GAMES} is not JSON with the handout's records.", at=at)
        game.require(found == count, f"After {count} saved games, {GAMES} holds {found}.", at=at)


def only_when_asked(game: Game) -> None:
    forget_games(game)
    unsaved = play(game, True)
    was_asked = unsaved.played.end and unsaved.played.end.search(r"save.*\?")
    game.require(was_asked or not records(unsaved.text), "A game was saved without -s.")


def seconds_between(record: Record) -> float | None:
    try:
        start, end = (datetime.fromisoformat(record[key][:19]) for key in ("start_time", "end_time"))
    except (TypeError, ValueError):
        return None
    return (end - start).total_seconds()


def record_fault(record: Record, saved: Saved, limits: set[int]) -> str | None:
    played, guesses = saved.played, saved.played.numbers
    targets = [guesses[-1]] if saved.won else range(played.low, played.high + 1)
    right: dict[str, list[object]] = {
        "min_number": [played.span[0]],
        "max_number": [played.span[1]],
        "max_attempts": list(limits),
        "attempts": [len(guesses)],
        "guess_history": [guesses],
        "won": [saved.won],
        "finished": [True],
    }
    for key in ("game_id", "start_time", "end_time", "duration_seconds", "target_number", *right):
        if key not in record:
            return f"has no {key}"
    # A secret beyond the range is for secret-range to report.
    if played.width > 0 and record["target_number"] not in (played.span[0] - 1, played.span[1] + 1):
        right["target_number"] = list(targets)
    for key, values in right.items():
        if record[key] not in values:
            wanted = json.dumps(values[0]) if key != "target_number" or saved.won else "the secret"
            return f"has {key} {json.dumps(record[key])}, not {wanted}"
    if played.opening.search(UUID) and str(record["game_id"]) not in played.opening.text:
        return "has another game_id than the game showed"
    # The clock may start at the first guess.
    shortest, longest = THINK * (len(guesses) - 1) - 1, saved.seconds + 2
    for name, seconds in (
        ("duration_seconds", record["duration_seconds"]),
        ("start_time and end_time", seconds_between(record)),
    ):
        if not isinstance(seconds, (int, float)) or not shortest <= seconds <= longest:
            return f"does not give the game's {saved.seconds:.0f} seconds in {name}"
    return None


def record(game: Game) -> None:
    stored(game)
    games, earlier = folder(game).games, []
    limits = {PROFILES["medium"].attempts, len(games[1].played.guesses)}
    for saved in games:
        new = [it for it in records(saved.text) if it not in earlier]
        earlier = records(saved.text)
        fault = record_fault(new[-1], saved, limits) if new and saved.played.end else None
        if fault:
            detail = json.dumps(new[-1])
            game.fail(f"The saved game {fault}.", detail=detail, at=saved.played.end)


def statistics_file(game: Game) -> None:
    counts, text = {len(stored(game)), len(folder(game).games)}, folder(game).files[STATISTICS]
    if text is None:
        game.fail(f"After four saved games and `stats`, there is no {STATISTICS}.")
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        game.fail(f"{STATISTICS} is not JSON.", detail=text[:500])
    if not counts & set(numbers(text)):
        game.fail(f"{STATISTICS} does not hold the number of games, 4.", detail=text[:500])


def log(game: Game) -> None:
    forget_games(game)
    play(game, True)
    # A program may log saves only.
    if not read(game, LOG):
        with contextlib.suppress(Failure):
            play(game, True, "-s")
    game.require(read(game, LOG), f"After a game, {LOG} is missing or empty.")


def corrupt_file(game: Game) -> None:
    stored(game)
    forget_games(game)
    sound = play(game, True, "-s")
    whole = sound.text or ""
    damaged = whole[: len(whole) * 2 // 3]
    path = next(iter(paths(game, GAMES)), GAMES)
    if not isinstance(folder(game).commands["stats"], Failure):
        game.write(path, damaged)
        game.start("stats")
    game.write(path, damaged)
    try:
        played = play(game, True, "-s").played
    except Refused:
        return
    said = "\n".join([played.opening.text, played.guesses[-1].turn.text, game.turn.text])
    usual = vocabulary(sound.played.opening.text + sound.played.guesses[-1].turn.text)
    was_told = any(re.search(TOLD, it) and not vocabulary(it) <= usual for it in said.splitlines())
    candidates = [path for path in game.files() if "game_data" in path or "games" in path]
    if not was_told and not any(damaged in (game.read(path) or "") for path in candidates):
        game.fail(f"{GAMES} was corrupt, and `play -s` overwrote it without a word. Its games are lost.")


def export(game: Game) -> None:
    """The columns are open, so a row need only hold its game's id or secret."""
    games = stored(game)
    for command, name in (("export", "game_export.csv"), ("export -o mine.csv", "mine.csv")):
        turn, text = folder(game).turn(command), folder(game).files[name]
        if text is None:
            game.fail(f"`{command}` did not write {name}.", at=turn)
        delimiter = max(",;\t|", key="".join(text.splitlines()[:1]).count)
        try:
            rows = [{it.strip('" ') for it in row} for row in csv.reader(text.splitlines(), delimiter=delimiter)]
        except csv.Error as error:
            game.fail(f"{name} is not CSV: {error}.", at=turn)
        marks = [{str(it.get("game_id")), str(it.get("target_number"))} for it in games]
        found = sum(any(row & mark for mark in marks) for row in rows)
        if found < len(games):
            game.fail(f"{name} has rows for {found} of the {len(games)} saved games.", detail=text[:800], at=turn)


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
        message = f"An export of {rows} games was imported into an empty folder, which then held {found}."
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
            is_time = re.search("time|duration", key) and isinstance(value, str) == isinstance(before, str)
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
