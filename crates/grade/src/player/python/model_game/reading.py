"""Tells the model's own words from the text that it draws, computes or repeats."""

from __future__ import annotations

import re
from typing import Any

from .model import Model, Run
from .screen import OPERATORS, Line, leaves, lines_of, words_of


def is_shown(value: Any, text: str) -> bool:
    if isinstance(value, float):
        return any(is_rounded(value, it) for it in words_of(text))
    words = words_of(text)
    return any(
        OPERATORS.get(leaf, leaf) in words
        if " " not in leaf and leaf.isascii() and words_of(f"1{leaf}1") != ("1", "1")
        else leaf in text.lower()
        for leaf in leaves(value)
    )


def is_rounded(value: float, text: str) -> bool:
    return "." in text and f"{value:.{len(text.partition('.')[2])}f}" == text


class Reader:
    def __init__(self, model: Model) -> None:
        messages = [words_of(it) for it in model.constants if isinstance(it, str)]
        self.vocabulary = {word for words in messages for word in words}
        self.pairs = {pair for words in messages for pair in zip(words, words[1:])}
        # Words that follow each other in what a student prints before any draw.
        self.students_pairs: set[tuple[str, str]] = set()
        self.known: dict[object, tuple[Line, ...]] = {}

    def models(self, run: Run, at: int) -> tuple[Line, ...]:
        text, is_waiting = run.turns[at], run.is_waiting or at + 1 < len(run.turns)
        words = set(words_of(text))
        drawn = [
            leaf
            for draw in run.draws
            if not isinstance(draw.value, (int, float))
            for leaf in leaves(draw.value)
        ]
        given = frozenset(
            words.intersection(drawn + [it.strip().lower() for it in run.script.lines[:at]])
        )

        def is_value(word: str, before: str, after: str) -> bool:
            is_in_a_message = (before, word) in self.pairs or (word, after) in self.pairs
            return word not in self.vocabulary or word in given and not is_in_a_message

        key = text, is_waiting, given
        if key not in self.known:
            self.known[key] = lines_of(text, is_waiting, is_value)
        return self.known[key]

    def learn_opening(self, text: str) -> None:
        """A prompt may list the very words that are drawn later, as "rock or paper?" does."""
        for words in map(words_of, text.splitlines()):
            self.students_pairs.update(zip(words, words[1:]))

    def students(self, text: str, is_waiting: bool, values: frozenset[str]) -> tuple[Line, ...]:
        """`values` are the words that the model's turn has as values."""
        key = text, is_waiting, values, "student"
        if key not in self.known:
            # A hidden letter may be drawn with another sign than the model's.
            for mask in (it for it in values if "_" in it):
                letters = " ?".join("[-*_.?#]" if it == "_" else re.escape(it) for it in mask)
                text = re.sub(rf"(?i)(?<![-*\w]){letters}(?![-*\w])", mask, text)

            def is_value(word: str, before: str, after: str) -> bool:
                around = {(before, word), (word, after)}
                return (
                    word in values
                    and around.isdisjoint(self.pairs)
                    and around.isdisjoint(self.students_pairs)
                )

            self.known[key] = lines_of(text, is_waiting, is_value)
        return self.known[key]
