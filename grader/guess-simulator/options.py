"""Tests of the profiles, and of the options that set the range and the attempts."""

from __future__ import annotations

from gradeline import Game
from rounds import (
    PROFILES,
    Round,
    asked_range,
    begin,
    lost,
    lost_on,
    lost_on_each,
)
from screen import stated_range


def require_range(game: Game, played: Round, options: str) -> None:
    (low, high), (lowest, highest) = played.span, asked_range(options)
    message = f"`play {options}` plays from {low} to {high}, not from {lowest} to {highest}."
    game.require((low, high) == (lowest, highest), message, at=played.opening)


def require_taken(game: Game, options: str, *guesses: int) -> None:
    played = begin(game, options)
    require_range(game, played, options)
    for number in guesses:
        if not played.end and not played.guess(game, number).direction and not played.end:
            game.fail(f"`play {options}` does not take the guess {number}, which is in its range.")


def profile_ranges(game: Game) -> None:
    for profile, settings in PROFILES.items():
        played = lost_on(game, profile)
        require_range(game, played, f"-d {profile}")
        if not stated_range(played.opening):
            require_taken(game, f"-d {profile}", settings.highest)
    require_taken(game, "--difficulty hard", 1, PROFILES["hard"].highest)


def custom_range(game: Game) -> None:
    require_taken(game, "--min 300 --max 900", 301, 899)


def require_attempts(game: Game, played: Round, expected: int, where: str) -> None:
    count, last = len(played.guesses), played.guesses[-1].turn
    if not played.end:
        game.fail(
            f"{where} should end after {expected} wrong guesses, but went on after {count}.",
            at=last,
        )
    if count != expected:
        game.fail(f"{where} should end after {expected} wrong guesses, not {count}.", at=last)


def profile_attempts(game: Game) -> None:
    for profile, played in lost_on_each(game).items():
        require_attempts(game, played, PROFILES[profile].attempts, f"A game on {profile}")


def custom_attempts(game: Game) -> None:
    # If every game is as much too long or too short, profile-attempts has that bug.
    errors = {len(it.guesses) - PROFILES[name].attempts for name, it in lost_on_each(game).items()}
    for flag, expected in (("-a", 4), ("--attempts", 17)):
        played = lost(game, expected, f"{flag} {expected}")
        if errors != {len(played.guesses) - expected}:
            require_attempts(game, played, expected, f"`play {flag} {expected}`")
