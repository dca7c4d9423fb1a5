"""Reads the game's screen, in whatever words it uses."""

from __future__ import annotations

import re

from gradeline import Turn, calc, likely_answers, read_prompt

LABEL = (
    r"^\W*(?:question|problem|round|q|no)?\W*\d+\s*[.:)\]]\s*(?=[\d(])"
    r"|^\W*(?:(?:question|problem|round|no\.?) #?|q|#)\d+ - (?=[\d(].*[-+*])"
)
EXPRESSION = r"[\d(][\d\s+*()-]*(?<=[\d)])"
SETTING = r"difficult|level|operator|choose|select|between|how many|how long"
ASKING = (
    r"=\W*$|(?:what(?:'s| is)|solve|calculate|compute|evaluate|work out)(?: this)?\W*[(\d]"
    r"|^\W*(?:question|problem|q\W*\d)|equals?\W*$"
)
DURATION = r"how long|\bsec(?:ond)?'?s\b(?! (?:left|remain|to go))|duration|time limit|much time"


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
            is_alone = line in turn.lines[-2:] and line.strip() == found[0]
            is_asked = is_alone or re.fullmatch(r"\s*=[\s?_:>]*", after)
            is_solved = re.match(r"\s*(=|is)\s*-?\d", after)
            is_range = re.search(SETTING, line) and re.fullmatch(r"\W*\d+\s*-\s*\d+\W*", found[0])
            text = valid_end(found[0])
            if text and (
                is_asked or (re.search(r"[-+*]", text) and not is_solved and not is_range)
            ):
                return text
        if re.search(rf"again\W*\?|{SETTING}", line) or read_prompt(line).yes:
            break
    return None


def valid_end(text: str) -> str | None:
    """Drops what stands before an expression, such as the `2)` of a numbered question."""
    starts = (found.start() for found in re.finditer(r"(?<!\d)[\d(]", text))
    return next((text[start:] for start in starts if calc(text[start:]) is not None), None)


def first_equation(turn: Turn) -> str | None:
    """Until the game has begun, a sum among words may be an example, and `1-5` a range."""
    asked = equation(turn)
    line = next((line.lower() for line in reversed(turn.lines) if asked and asked in line), "")
    if not asked or re.search(ASKING, line) or not re.search("[a-z]{2}", line):
        return asked
    is_range = re.fullmatch(r"\(?[01] ?- ?\d+\)?", asked.strip())
    is_setting = likely_answers(turn.text) or re.search(DURATION, turn.prompt.lower())
    return None if is_range or is_setting else asked
