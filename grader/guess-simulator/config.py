"""Tests of the `config` command. The handout leaves its layout open."""

from __future__ import annotations

import re

from gradeline import Failure, Game, numbers, says
from rounds import PROFILES, lost_on
from saves import run
from screen import is_hint

#: Each setting's name, and the labels that it may have.
SETTINGS = {
    "the top of the range": r"range|numbers|max_number",
    "the attempt limit": r"attempts|tries|max\w* guesses",
    "the hint frequency": r"hint|frequen",
}


def really_played(game: Game, profile: str) -> list[set[int]]:
    """The settings that the game plays by. If they are not the handout's, other tests say so."""
    try:
        played = lost_on(game, profile)
    except Failure:
        return [set() for _ in SETTINGS]
    hints = [count for count, it in enumerate(played.guesses, 1) if is_hint(it.lines)]
    return [{played.span[1]}, {len(played.guesses)}, set(hints[:1])]


def section(text: str, profile: str) -> str:
    """From the profile's name to the next name; all of a table that has a column for each."""
    names = "|".join(PROFILES)
    if re.search(rf"(?i)({names})\W+({names})\W+({names})", text):
        return text
    return " ".join(re.findall(rf"(?is)\b{profile}\b(.*?)(?=\b(?:{names})\b|\Z)", text))


def require_settings(game: Game, command: str, profile: str, text: str, wanted: list[str]) -> None:
    report, shown = game.turn, set(numbers(text, spelled=True))
    for at, (setting, stated) in enumerate(zip(SETTINGS, PROFILES[profile])):
        if (
            setting in wanted
            and stated not in shown
            and not really_played(game, profile)[at] & shown
        ):
            message = f"`{command}` does not show {setting} of {profile}, which is {stated}."
            game.fail(message, detail=text.strip(":\n"), at=report)


def listing(game: Game) -> None:
    """A list of names is enough, but a setting that it shows must be right."""
    text = run(game, "config --list").text
    for profile in PROFILES:
        game.require(says(text, profile), f"`config --list` does not name the profile {profile}.")
    labels = re.sub(r"(?i)every \d+ \w+", "", text)
    wanted = [setting for setting, label in SETTINGS.items() if re.search(label, labels, re.I)]
    for profile in PROFILES:
        if len(numbers(section(text, profile))) > 1:
            require_settings(game, "config --list", profile, section(text, profile), wanted)


def show(game: Game) -> None:
    for profile in ("hard", "easy"):
        text = run(game, f"config --show {profile}").text
        require_settings(game, f"config --show {profile}", profile, text, list(SETTINGS))
