"""Answers to the prompts that students add to any game."""

from __future__ import annotations

import re

NAME = "Ada"
GENTLEST = r"beginner|easy|novice|basic|simple|classic|standard|normal"
PAUSE = (
    r"(press|hit|push|tap)\W+(the\W+)?(enter|return|any key)"
    r"|\b(enter|return)\W+to (continue|start|begin|go on)"
)
#: As in "type your guess and press enter".
TYPING_FIRST = r"\b(type|enter|input|write|choose|pick|select)\b.*\b(and|then)\W+(press|hit)"
YES_OR_NO = r"\by(es)?\W*(/|\bor\b|,|\|)\W*n(o)?\b|\(y\)es"
#: Offers that would change the game, or hold it up.
EXTRAS = (
    r"instruction|rule|help|hint|tutorial|parenthes|bracket|colou?r|sound|hard|challenge|again"
    r"|two.player"
)
#: Ways to list choices: a numbered or lettered menu, (k)eys, [this/that], and "this or that".
LISTS = (
    r"(?m)(?:^|\s)[(\[]?(1|[aA])(?:[).:\]]| -| for|(?= ?=))[ =]"
    r"(?=[\s\S]*\s[(\[]?[2bB](?:[).:=\]]| [-=f]))",
    r"[(\[](\w)[)\]](?!uit)[a-z]+(?=[\s\S]*[(\[]\w[)\]][a-z])",
    r"[(\[]['\"]?(\w+)['\"]?(?:(?: ?[/|,] ?|,? or )['\"]?\w+['\"]?)+[)\]].*\Z",
    r"\b([A-Za-z]+)(?:/[A-Za-z]+)+\W*\Z",
    r"\b(\w+)['\"]?,? or ['\"]?\w+\W*\Z",
)


def usual_answer(text: str) -> str | None:
    """The plainest answer to a question on name, difficulty or readiness; None for any other."""
    lines = [line.strip() for line in text.lower().splitlines() if re.search(r"\w", line)]
    prompt, recent = "".join(lines[-1:]), lines[-8:]
    if re.search(r"\b(name|initials|nickname|call you|who are you|who is playing)\b", prompt):
        return NAME
    if re.search(YES_OR_NO, prompt):
        word = "no" if re.search(EXTRAS, prompt) else "yes"
        return word if re.search(r"(?<!\))\byes\b", prompt) else word[0]
    if is_pause(prompt):
        return ""
    gentlest = _gentlest("\n".join(recent))
    if gentlest is not None:
        return gentlest
    if re.search(r"how many (players|people)|number of players", prompt):
        return "1"
    choice = listed_choice(text)
    if re.search(r"dif+icul|level|operat|how hard|scale", " ".join(recent[-2:])):
        span = re.search(r"(\d+)\s*(?:-|–|to|and|\.\.)\s*(\d+)", prompt)
        if span:
            return str(min(max(int(span[1]), 2), int(span[2])))
        return choice if choice and (choice.isdigit() or "how many" not in prompt) else "2"
    if choice is None and re.search(r"\bwho(?:'s| is| am| do i)\b", prompt):
        return NAME
    return "" if re.search(r"\bready\b", prompt) else None


def listed_choice(text: str) -> str | None:
    """One of the choices that a question lists, whatever it is about."""
    recent = "\n".join([line for line in text.splitlines() if re.search(r"\w", line)][-8:])
    return next((found[1] for shape in LISTS if (found := re.search(shape, recent))), None)


def likely_answers(text: str) -> list[str]:
    """What to try at an added prompt, in turn; empty if it gives no clue."""
    usual, choice = usual_answer(text), listed_choice(text)
    # A program surely takes a word in the letter case that it shows.
    shown = re.findall(rf"(?i)\b{re.escape(usual)}\b", text)[-1:] if usual else []
    answers = [*shown, usual, choice, choice and choice.lower()]
    return [answer for answer in dict.fromkeys(answers) if answer is not None]


def is_pause(text: str) -> bool:
    """Whether the last words ask for Enter and nothing else."""
    prompt = "".join([line for line in text.lower().splitlines() if re.search(r"\w", line)][-1:])
    return bool(re.search(PAUSE, prompt)) and not re.search(TYPING_FIRST, prompt)


def menu_key(text: str, *names: str) -> str | None:
    """What to type for the first of these choices that a menu gives a key, in lower case."""
    menu = text.lower()
    for name in map(str.lower, names):
        if re.search(rf"[(\[<{{]{re.escape(name[0])}[)\]>}}] ?{re.escape(name[1:])}", menu):
            return name[0]
        word, key = re.escape(name), r"(?<![a-z0-9])(?<![a-z]')(\d|[a-z])"
        for shape in (
            rf"{key} *[)\].:=>-]+ *(?:for |to |to play )?{word}\b",
            rf"{key}['\")\]>]? (?:for|is|to) (?:an? |the )?{word}\b",
            rf"\b{word} *[(\[]['\"]?{key}['\"]?[)\]]",
            rf"\b{word} *[=:] *{key}\b(?! \w)",
            rf"\b{word}\b[a-z ]{{0,12}},? (?:press|type|enter|hit) ['\"(\[]?{key}\b(?! [a-z]{{4}})",
        ):
            found = re.search(shape, menu)
            if found:
                return found[1]
    return None


def _gentlest(menu: str) -> str | None:
    """The key of the easiest choice, or its name where the menu gives no keys."""
    has_others = re.search(r"medium|hard|intermediate|advanced|expert|difficult", menu)
    for name in GENTLEST.split("|"):
        key = menu_key(menu, name)
        if key or (has_others and re.search(rf"\b{name}\b", menu)):
            return key or name
    return None
