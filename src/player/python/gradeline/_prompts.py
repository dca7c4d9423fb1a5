"""Answers to the prompts that students add to any game."""

from __future__ import annotations

import re

NAME = "Ada"
GENTLEST = r"beginner|easy|novice|basic|simple|classic|standard|normal"
PAUSE = r"(press|hit|push|tap)\W+(the\W+)?(enter|return|any key)|\b(enter|return)\W+to (continue|start|begin|go on)"
YES_OR_NO = r"\by(es)?\W*(/|\bor\b|,|\|)\W*n(o)?\b|\(y\)es"
#: Offers that would change the game, or hold it up.
EXTRAS = r"instruction|rule|help|hint|tutorial|parenthes|bracket|colou?r|sound|hard|challenge|again|two.player"


def usual_answer(text: str) -> str | None:
    """The plainest answer to a question on name, difficulty or readiness; None for any other."""
    lines = [line.strip() for line in text.lower().splitlines() if re.search(r"\w", line)]
    prompt, recent = "".join(lines[-1:]), lines[-8:]
    if re.search(r"\b(name|initials|nickname|call you|who are you|who is playing)\b", prompt):
        return NAME
    if re.search(YES_OR_NO, prompt):
        word = "no" if re.search(EXTRAS, prompt) else "yes"
        return word if re.search(r"(?<!\))\byes\b", prompt) else word[0]
    if re.search(PAUSE, prompt):
        return ""
    gentlest = _gentlest(recent)
    if gentlest is not None:
        return gentlest
    if re.search(r"how many (players|people)|number of players", prompt):
        return "1"
    if re.search(r"difficult|level|operator|operation|how hard", " ".join(recent[-2:])):
        span = re.search(r"(\d+)\s*(?:-|–|to|and|\.\.)\s*(\d+)", prompt)
        return str(min(max(int(span[1]), 2), int(span[2]))) if span else "2"
    return "" if re.search(r"\bready\b", prompt) else None


def _gentlest(lines: list[str]) -> str | None:
    """The key of the easiest choice, in the way that a menu shows it."""
    menu = "\n".join(lines)
    for name in GENTLEST.split("|"):
        first, rest = name[0], name[1:]
        if re.search(rf"[(\[]{first}[)\]]{rest}", menu):
            return first
        key = r"(?P<key>\d|[a-z])"
        keyed = re.search(
            rf"(?<![\w']){key}\s*[)\].:=>-]+\s*(?:for |to play )?{name}\b|(?<![\w'])['\"(\[]?(?P<said>\d|[a-z])['\")\]]? (?:for|is) (?:an? )?{name}\b",
            menu,
        )
        if keyed:
            return keyed["key"] or keyed["said"]
        after = re.search(
            rf"\b{name}\s*(?:[(\[]{key}[)\]]|[=:]\s*(?P<said>\d|[a-z])\b(?! \w))", menu
        )
        if after:
            return after["key"] or after["said"]
        if re.search(rf"\b{name}\b", menu) and re.search(
            r"medium|hard|intermediate|advanced|expert|difficult", menu
        ):
            return name
    return None
