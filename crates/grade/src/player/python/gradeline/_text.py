"""Reads what a program printed. Nothing here evaluates it as code."""

from __future__ import annotations

import re
from difflib import get_close_matches
from typing import NamedTuple

SPELLED = re.findall(
    r"\w+",
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen twenty",
)
NUMBER = r"(?:(?<![\w)])-)?(?:\d{1,3}(?:,\d{3})+(?![\d,])|\d{1,30})(?:\.\d+)?(?:e[-+]\d{1,2})?"
UNITS = {"h": 3600, "m": 60, "s": 1}
UNIT = r"(?:hours?|hrs?|minutes?|mins?|seconds?|secs?|[hms])(?:\(s\))?(?![a-z])"
AMOUNT = rf"(?:(?<![\w)-])-)?\d{{1,12}}(?:\.\d+)?(?:e-\d\d)?|\b(?:{'|'.join(SPELLED)})\b"
#: What stands between a label and its value, also where a dict or a hash is printed.
IS = r"['\"]? *(?:=>|[:=]) *"
#: The ways to write one part of a time; each has an amount and a unit.
TIME_PARTS = (
    rf"(?<![\d.])(?P<amount>{AMOUNT})['\"]?[ \t]*\n?(?P<unit>{UNIT})(?!{IS}\d)",
    rf"\b(?=[a-z]{{3}})(?P<unit>{UNIT})(?: taken| elapsed| played)?{IS}(?P<amount>{AMOUNT})",
)
#: A word after a number that may be a misspelt unit.
UNIT_LIKE = r"(?<=\d )[hms][a-z]{3,8}\b"
CLOCK = r"(?<![\d:])(?:(?<![\w-])-)?\d{1,9}(?::-?\d{1,9}){1,2}(?:\.\d+)?"


class Duration(NamedTuple):
    """A length of time, as a program wrote it."""

    text: str
    seconds: float
    #: What its last digit is worth, in seconds.
    step: float
    #: False for the likes of "4 minutes, 70 seconds" and "-55 minutes".
    is_regular: bool


def words(text: str) -> list[str]:
    """The words and digits in lower case, without punctuation."""
    return re.findall(r"[^\W_]+", text.casefold().replace("'", "").replace("’", ""))


def says(text: str, *phrases: str) -> bool:
    """Whether any phrase is in the text as whole words, whatever the case and punctuation."""
    spaced = f" {' '.join(words(text))} "
    return any(f" {' '.join(words(phrase))} " in spaced for phrase in phrases)


def numbers(text: str, spelled: bool = False) -> list[float]:
    """The numbers in order, whole ones as int. `spelled` adds the words zero to twenty."""
    pattern = NUMBER + (rf"|\b(?:{'|'.join(SPELLED)})\b" if spelled else "")
    found: list[float] = []
    for word in re.findall(pattern, text.lower()):
        digits = word.replace(",", "")
        if word in SPELLED:
            found.append(SPELLED.index(word))
        else:
            found.append(int(digits) if digits.lstrip("-").isdigit() else float(digits))
    return found


def durations(text: str) -> list[Duration]:
    """The times in order, such as "4 minutes, 42 seconds", "4m42s", "04:42" and "282.0 s"."""
    written, text = text.lower(), re.sub(UNIT_LIKE, _respelt, text.lower())
    found: list[tuple[int, int, list[tuple[str, int]]]] = []
    for clock in re.finditer(CLOCK, text):
        amounts = clock[0].split(":")
        found.append((*clock.span(), list(zip(amounts, (3600, 60, 1)[-len(amounts) :]))))
    rest = re.sub(CLOCK, lambda clock: "#" * len(clock[0]), text)
    in_front, behind = (list(re.finditer(shape, rest)) for shape in TIME_PARTS)
    for part in behind if len(behind) > len(in_front) else in_front:
        start, parts = part.start(), [(part["amount"], UNITS[part["unit"][0]])]
        if found and found[-1][2][-1][1] > parts[0][1]:
            between = text[found[-1][1] : start]
            if re.fullmatch(r"\W*(and\W*)?", between):
                start, _, larger = found.pop()
                parts = larger + parts
        found.append((start, part.end(), parts))
    return [_duration(written[start:end], parts) for start, end, parts in sorted(found)]


def _respelt(word: re.Match[str]) -> str:
    """Reads "mintues" as minutes. The length stays, and so does every place in the text."""
    if re.fullmatch(UNIT, word[0]):
        return word[0]
    near = get_close_matches(word[0].rstrip("s"), ("minute", "second"), n=1, cutoff=0.8)
    return near[0][:3].ljust(len(word[0])) if near else word[0]


def _duration(text: str, parts: list[tuple[str, int]]) -> Duration:
    amounts = [numbers(amount, spelled=True)[0] for amount, _ in parts]
    last, smallest = parts[-1]
    return Duration(
        text,
        sum(amount * unit for amount, (_, unit) in zip(amounts, parts)),
        smallest / 10 ** len(last.partition(".")[2]),
        min(amounts) >= 0 and all(amount <= 60 for amount in amounts[1:]),
    )
