"""Reads the race's screen, in whatever words it uses."""

from __future__ import annotations

import re

from gradeline import Turn, numbers, read_prompt, words

FACTOR = r"(\d[\d,]{0,12})"
UNSOLVED = r"(?![\d,]*\s*(?:=|is)\s*\d)(?!\d)"
PRODUCT = rf"(?<![\d.]){FACTOR}\s*(?:[x×*·]|times|multiplied by)\s*{FACTOR}{UNSOLVED}"
NAME = r"(?i)\bname\b|\bcall(ed)?\b"
OFFER = r"(?i)(again|another|one more|rematch).*\?"
#: Not "can you beat it?", nor a tally such as "you won 2 races".
YOU = r"(?<!can )(?<!if )(?<!until )\b(you|comet)( have|'ve)?"
WIN = rf"(?i){YOU} (win|wins|won|beat)\b(?!:? \d)|victory|congrat|winner: (you|comet)"
LOSS = rf"(?i)({YOU} los[et]|\b(ghost|shadow|rival|computer) (wins|won|beat))\b(?!:? \d)"


def last_lines(turn: Turn) -> list[str]:
    """The last two lines with words, the very last first. A bare `>` may follow them."""
    return [line for line in reversed(turn.lines) if words(line)][:2] if turn.waiting else []


def offers_another(turn: Turn) -> bool:
    prompt = read_prompt(turn.text)
    return turn.waiting and bool(prompt.yes or re.search(OFFER, prompt.question))


def question(turn: Turn) -> tuple[int, int] | None:
    """The two factors that a waiting program asks for."""
    for line in last_lines(turn):
        found = re.findall(PRODUCT, line.lower())
        if found:
            return int(found[-1][0].replace(",", "")), int(found[-1][1].replace(",", ""))
        if re.search(NAME, line) or re.search(r"(?i)\benter\W+to\b", line) or offers_another(turn):
            break
    return None


def report(turn: Turn) -> str:
    """What a turn says before its next question."""
    lines = turn.lines
    if question(turn):
        asked = [at for at, line in enumerate(lines) if re.search(PRODUCT, line.lower())]
        lines = lines[: asked[-1]]
    return "\n".join(lines)


def distances(text: str) -> list[float]:
    """The numbers that may be moves and positions. Dashes before one are a drawn road."""
    return numbers(re.sub(r"[\d.]+ ?%|-{2,}", " ", text))


def shows(values: list[float], wanted: float) -> bool:
    return any(abs(value - wanted) < 0.001 for value in values)


def accuracies(text: str) -> list[float]:
    """As percentages, whether they are shown as 95% or as 0.95."""
    percentages = [
        float(it) for it in re.findall(r"((?<![\w-])-?\d+(?:\.\d+)?) ?(?:%|percent)", text)
    ]
    labelled = re.findall(
        r"(?i)(?:accura|close|precis|score)\w*[^\d\n-]{0,12}(-?\d+(?:\.\d+)?)", text
    )
    return percentages or [
        float(it) * (100 if "." in it and float(it) < 2 else 1) for it in labelled
    ]


def stated_result(text: str) -> str | None:
    """One of "won", "lost" and "both", if the words are familiar ones."""
    is_won, is_lost = re.search(WIN, text), re.search(LOSS, text)
    return "both" if is_won and is_lost else "won" if is_won else "lost" if is_lost else None


def vocabulary(text: str) -> frozenset[str]:
    return frozenset(word for word in words(text) if word.isalpha())
