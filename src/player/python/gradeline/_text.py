"""Reads what a program printed. Nothing here evaluates it as code."""

from __future__ import annotations

import operator
import re

SPELLED = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen twenty"
).split()
NUMBER = r"(?:(?<![\w)])-)?(?:\d{1,3}(?:,\d{3})+(?![\d,])|\d{1,30})(?:\.\d+)?(?:e[-+]\d{1,2})?"
MAX_EXPRESSION = 400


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


def calc(expression: str) -> int | None:
    """The value of whole numbers joined by +, -, * and parentheses; None for anything else."""
    if len(expression) > MAX_EXPRESSION:
        return None
    tokens = re.findall(r"[0-9]+|\S", expression)[::-1]

    def factor() -> int:
        token = tokens.pop()
        if token in "+-":
            return factor() * (1 if token == "+" else -1)
        if token != "(":
            return int(token)
        value = total()
        if tokens.pop() != ")":
            raise ValueError(token)
        return value

    def product() -> int:
        value = factor()
        while tokens[-1:] == ["*"]:
            tokens.pop()
            value *= factor()
        return value

    def total() -> int:
        value = product()
        while tokens[-1:] in (["+"], ["-"]):
            value = (operator.add if tokens.pop() == "+" else operator.sub)(value, product())
        return value

    try:
        value = total()
    except (IndexError, ValueError, RecursionError):
        return None
    return None if tokens else value
