"""Reads the game's screen, in whatever words it uses."""

from __future__ import annotations

import re

from gradeline import Game, Turn, calc, usual_answer

LABEL = (
    r"^\W*(?:question|problem|round|q|no)?\W*\d+\s*(?:[.:)\]]|\s-\s(?=.*\d\s*[-+*]))\s*(?=[\d(])"
)
EXPRESSION = r"[\d(][\d\s+*()-]*(?<=[\d)])"
SETTING = r"difficult|level|operator|choose|select|between|how many|how long"


def equation(turn: Turn) -> str | None:
    """The equation that a waiting program asks for."""
    if not turn.waiting:
        return None
    for line in reversed(turn.lines[-4:]):
        line = re.sub(r"(?<=[\d)])\s*[x×]\s*(?=[\d(])", "*", line.lower()).replace("−", "-")
        if re.match(r"\W*[a-z#]", line):
            line = re.sub(LABEL, "", line)
        for found in reversed(list(re.finditer(EXPRESSION, line))):
            after = line[found.end() :]
            is_asked = re.fullmatch(r"\s*=[\s?_:>]*", after)
            is_solved = re.match(r"\s*(=|is)\s*-?\d", after)
            is_range = re.search(SETTING, line) and re.fullmatch(r"\W*\d+\s*-\s*\d+\W*", found[0])
            text = valid_end(found[0])
            if text and (
                is_asked or (re.search(r"[-+*]", text) and not is_solved and not is_range)
            ):
                return text
        if re.search(r"again\W*(\?|[(\[]\s*y)|\by(es)?\s*/\s*no?\b|" + SETTING, line):
            break
    return None


def valid_end(text: str) -> str | None:
    """Drops what stands before an expression, such as the `2)` of a numbered question."""
    starts = (found.start() for found in re.finditer(r"(?<!\d)[\d(]", text))
    return next((text[start:] for start in starts if calc(text[start:]) is not None), None)


def answer_invitation(game: Game, word: str) -> Turn:
    """Starts the program, and answers whether to play."""

    def invites(turn: Turn) -> bool:
        return (
            turn.waiting
            and usual_answer(turn.text) in (None, "yes", "y", "no", "n")
            or "ready" in turn.prompt.lower()
        )

    game.start()
    prompt = game.reach(invites, "asking whether to play").prompt.lower()
    wants_letter = word in ("yes", "no") and re.search(r"\by\W*(/|or)\W*n\b", prompt)
    return game.send(word[0] if wants_letter else word)


def open_game(game: Game, duration: int) -> Turn:
    """Starts the program, and answers everything up to the first equation."""

    def asks_time(turn: Turn) -> bool:
        is_plain = turn.waiting and usual_answer(turn.text) is None and game.reply() is None
        return is_plain or bool(re.search(r"how long|seconds|duration", turn.prompt.lower()))

    answer_invitation(game, "yes")
    if equation(
        game.reach(lambda turn: equation(turn) or asks_time(turn), "asking how long to play")
    ):
        game.fail("The game began without asking how long to play.")
    game.send(duration)
    return game.reach(equation, "the first equation")
