"""Tests of the files that the program keeps."""

from __future__ import annotations

import contextlib
import json
import re
from datetime import datetime

from gradeline import Failure, Game, numbers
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
    play,
    records,
    unsaved,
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
    saved, _ = unsaved(game)
    was_asked = saved.played.end and saved.played.end.search(r"save.*\?")
    game.require(was_asked or not records(saved.text), "A game was saved without -s.")


def seconds_between(record: Record) -> float | None:
    try:
        start, end = (
            datetime.fromisoformat(record[key][:19]) for key in ("start_time", "end_time")
        )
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
    _, text = unsaved(game)
    # A program may log saves only.
    with contextlib.suppress(Failure):
        text = text or folder(game).files[LOG]
    game.require(text, f"After a game, {LOG} is missing or empty.")


def corrupt_file(game: Game) -> None:
    stored(game)
    forget_games(game)
    sound, whole = folder(game).games[0], folder(game).files[GAMES] or ""
    damaged = whole[: len(whole) * 2 // 3]
    path = folder(game).games_path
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
        game.fail(
            f"{GAMES} was corrupt, and `play -s` overwrote it without a word. Its games are lost."
        )
