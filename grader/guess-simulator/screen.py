"""Reads the game's screen, in whatever words it uses."""

from __future__ import annotations

import re

from gradeline import Turn, read_prompt, words

UP, DOWN = "higher", "lower"
#: Each pair is the words for big and for small.
ADJECTIVES = r"high|big|large|great|much", r"low|small|little"
COMPARATIVES = r"higher|bigger|larger|greater|more|above|up", r"lower|smaller|less|below|under|down"
THE_GUESS = (
    r"\b(?:your (?:guess|number|answer)|^that|\d+) (?:is|was)|\b(?:youre|you guessed|^thats)"
)
#: How a sentence starts, its words, and whether it is about the guess rather than the secret.
SENTENCES = (
    (r"\btoo ", ADJECTIVES, True),
    (rf"(?:{THE_GUESS}) (?:a bit )?", COMPARATIVES, True),
    (r"\b", COMPARATIVES, False),
    (r"\b(?:go|aim|try|think) ", ADJECTIVES, False),
    (r"\b", ADJECTIVES, True),
)
NOT_ATTEMPTS = r"\b(?! (?:tr(?:y|ies)|attempts?|guess(?:es)?|chances?)\b)"
BOUND = r"(\d[\d,]{0,20})"
LINK = r"-|–|\.\.+|to|and less than|and below|and|,\s(?=\d+[)\]])"
SPAN = rf"(?<![\w./-]){BOUND}\s*(?:{LINK})\s*{BOUND}(?![\w/%-])"
UUID = r"\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b"
AFTERWARDS = (
    r"(?i)(play|go) again|another (game|round)|new game"
    r"|(enter|key)\W+to (exit|quit|close|finish|end)"
)
RESULTS = {
    "won": r"\b(you (have )?(won|win|got it|guessed it|found it)|congrat\w*|well done|^correct)\b",
    "lost": r"\b(you (have )?(lost|lose)|(out of|no more) (attempts|tries|guesses)|game over)\b",
}
#: "Hot" is a part of "Very Hot", so the longer names come first.
TEMPERATURES = {"Very Hot": "🔥", "Very Cold": "🧊", "Hot": "♨", "Warm": "🌡", "Cold": "❄"}


def is_over(turn: Turn) -> bool:
    """Whether the game has ended, though the program may still ask something."""
    if not turn.waiting:
        return True
    return bool(re.search(AFTERWARDS, question(turn)) or read_prompt(turn.text).yes)


def question(turn: Turn) -> str:
    """The last line with a word in it, as a bare `>` may follow it."""
    return next((line for line in reversed(turn.lines) if words(line)), "")


def vocabulary(text: str) -> frozenset[str]:
    """The words and symbols, without the numbers and ids that differ from turn to turn."""
    symbols = re.findall(r"[<>^\u2190-\u2bff\U0001f300-\U0001faff]", text)
    return frozenset([word for word in words(text) if word.isalpha()] + symbols)


def answer_lines(turn: Turn, opening: Turn) -> list[str]:
    """The lines of a turn, without the prompt and whatever else the opening already showed."""
    shown = {vocabulary(line) for line in opening.lines}
    return [line for line in turn.lines if vocabulary(line) not in shown]


def stated_direction(lines: list[str]) -> str | None:
    """Where the first line that gives a direction says that the secret is."""
    for line in lines:
        text = " ".join(words(line))
        if re.search(r"\b(no|not|must|between)\b.* (and|or) ", text):
            continue
        for start, sides, is_about_guess in SENTENCES:
            is_big, is_small = (re.search(f"{start}(?:{it}){NOT_ATTEMPTS}", text) for it in sides)
            if bool(is_big) != bool(is_small):
                return DOWN if bool(is_big) == is_about_guess else UP
    return None


def stated_result(lines: list[str]) -> str | None:
    """Whether the lines plainly speak of a win or of a loss. None if of both, or of neither."""
    text = "\n".join(" ".join(words(line)) for line in lines)
    found = [result for result, pattern in RESULTS.items() if re.search(pattern, text, re.M)]
    return found[0] if len(found) == 1 else None


def spans(text: str) -> list[tuple[int, int]]:
    """Each range, such as "1 - 100" or "between 26 and 49"."""
    pairs = re.findall(SPAN, text.lower())
    return [(int(low.replace(",", "")), int(high.replace(",", ""))) for low, high in pairs]


def stated_range(opening: Turn) -> tuple[int, int] | None:
    """The range that the opening names last, which is the prompt's if it has one."""
    return next((span for span in reversed(spans(opening.text)) if span[0] < span[1]), None)


def temperature(lines: list[str]) -> str | None:
    text = " ".join(lines)
    spaced = f" {' '.join(words(text))} "
    named = [name for name in TEMPERATURES if f" {name.lower()} " in spaced]
    drawn = [name for name, emoji in TEMPERATURES.items() if emoji in text]
    # Other words beside the handout's emoji, as in "🔥 Burning hot", mean what the emoji does.
    is_renamed = drawn and not re.search(r"(?i)[^\w\s]\s*(very )?(hot|warm|cold)\b", text)
    return next(iter(drawn if is_renamed else named + drawn), None)


def is_hint(lines: list[str]) -> bool:
    return temperature(lines) is not None or any(re.match(r"(?i)\W*hint:", it) for it in lines)
