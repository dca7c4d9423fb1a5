"""Tells what a waiting program asks for, and what might answer it."""

from __future__ import annotations

import re
from enum import Enum
from functools import lru_cache

from codes import NAMES
from gradeline import menu_key, read_prompt
from phrases import has

NAME = "Ada"
GOING_ON = r"guess again|another guess|keep (?:going|guessing|playing|trying)|continue|you sure"
OFFER = r"(?<!how to )play\b|another(?: game| round|\?)|ready|(?<!guess) again|rematch|replay"
EASIEST = ("beginner", "easy", "novice", "basic", "simple", "classic", "standard", "normal")
ALONE = ("single", "one player", "1 player", "solo", "alone", "computer", "codebreaker", "breaker")
PLAY = ("play", "start", "new game", "begin", "replay", "restart", "again")
#: One word that does not say what is wanted, such as `you:`, `[you]` or `mastermind>`.
LABEL = r"\W*(?!guess|name|level|difficulty|code|sequence|colou?r|again|continue)[a-z]+ ?[]:>$]+"
COLOR_KEYS = "|".join(
    rf"[(\[]{name[0]}[)\]]\W{{0,3}}{name[0]}?{name[1:]}" for name in NAMES.split("|")
)


class Asks(Enum):
    GUESS = "a guess"
    MENU = "whether to play"
    LEVEL = "a difficulty"
    PLAYERS = "who plays"
    NAME = "a name"
    PAUSE = "Enter"
    YES_OR_NO = "yes or no"
    UNKNOWN = "something"


CUES = {
    Asks.GUESS: (
        r"(?:what(?:'?s| is)|enter|make|take|type|input|give me|submit)(?: \w+){0,3} guess\b"
        r"|\bguess\b[^a-z\n]*\Z|\bi(?: have|'ve) generated"
    ),
    Asks.MENU: (
        r"[(\[<]p[)\]>] ?lay|\b(?:like|want|wanna|wish|ready|care)(?: to)? play\b"
        r"|\bplay\b[^.!]{0,80}\b\W?(?:q\W?uit|exit|i\W?nstructions)|\W\w['\")\]]? (?:to|for) play"
        r"|\d\W+(?:play|start|new game)\b|play(?:ing)? again|another (?:game|round)"
        r"|[(\[]s[)\]]tart|\br\W?e(?:play|start)\b"
    ),
    Asks.LEVEL: (
        r"(?:b\W?eginner|e\W?asy)[\s\S]{0,400}?(?:i\W?ntermediate|m\W?edium|h\W?ard|a\W?dvanced)"
        r"|(?:choose|select|pick|which|what|enter)\b[^.\n]{0,40}(?:difficulty|level)"
        r"|(?:difficulty|level)\W*\Z"
    ),
    Asks.PLAYERS: r"(?:many|number of) (?:players|people)|(?:t\W?wo|2|m\W?ulti)\W{0,2}player|maker",
}


def last_words(text: str) -> str:
    """The last line that has a word. A label that could follow any question has that one too."""
    lines = (line.strip() for line in reversed(text.lower().splitlines()))
    worded = (line for line in lines if re.search(r"[a-z]{2}", line))
    last = next(worded, "")
    return f"{next(worded, '')}\n{last}".strip() if re.fullmatch(LABEL, last) else last


def last_lines(text: str) -> str:
    """The end of a text, as far back as a list of yes and no can reach. Most turns end alike."""
    return text if has(r"\byes\b|\by\W{1,3}n\b", text[-200:]) else last_words(text)


@lru_cache(maxsize=4096)
def asks(text: str) -> Asks:
    """Where a text has signs of several questions, the last one counts."""
    prompt, recent = last_words(text), text[-1200:].lower().rstrip()
    read = read_prompt(last_lines(text))
    if read.kind == "pause":
        return Asks.PAUSE
    if read.kind == "name" and not has(f"{CUES[Asks.MENU]}|{CUES[Asks.GUESS]}", prompt):
        return Asks.NAME
    if read.yes:
        offer = recent[-160:] if len(prompt) < 20 else prompt
        is_offer = has(OFFER, offer)
        return Asks.MENU if is_offer and not has(GOING_ON, offer) else Asks.YES_OR_NO
    signs = [(it.end(), kind) for kind, cue in CUES.items() for it in re.finditer(cue, recent)]
    return max(signs, key=lambda sign: sign[0])[1] if signs else Asks.UNKNOWN


def yes(text: str) -> str:
    return read_prompt(text).yes or "y"


def offered(text: str) -> list[str]:
    """The keys of the choices in a question that is not understood, such as `(s)hort` or `1.`."""
    plain = re.sub(rf"[(\[]\w[)\]](?:uit|heat|nstr)|{COLOR_KEYS}", "", text.lower())
    keys = re.findall(r"[(\[]([a-z\d])[)\]]|^\W*(\d|[a-z])(?:[.):]| -) ", plain, re.MULTILINE)
    is_choice = len(keys) > 1 or has(r"[(\[]q[)\]]uit\W*$", text.rstrip())
    return [letter or number for letter, number in keys] if is_choice else []


def answers(text: str) -> list[str]:
    """What might lead on to a game, the likeliest first."""
    kind, prompt = asks(text), read_prompt(text)
    options: list[str | None]
    if kind is Asks.MENU:
        shown = prompt.yes or menu_key(text, *PLAY)
        options = [shown, "p", "play", "P", "y", "1", *offered(text)]
    elif kind is Asks.LEVEL:
        named = next((name for name in EASIEST if has(name, text)), None)
        key = menu_key(text, *EASIEST)
        options = [
            key,
            named,
            named and named[0],
            *offered(text)[:1],
            key and key.upper(),
            "1",
            "b",
            "e",
            "4",
        ]
    elif kind is Asks.PLAYERS:
        options = [menu_key(text, *ALONE), *offered(text), "1", "s", "n"]
    elif kind is Asks.UNKNOWN:
        amount = "4" if has("how (?:many|long)", last_words(text)) else None
        options = [*offered(text), amount, prompt.usual, "p", "", "1", "b", *prompt.guesses]
    else:
        options = [*prompt.likely]
    return [option for option in dict.fromkeys(options) if option is not None]
