"""Sits at a program whose dialect is known, and types for the tests."""

from __future__ import annotations

from codes import LENGTH, codes_in
from dialect import Dialect, Reply
from gradeline import Game, Turn, words
from phrases import has, new_lines
from questions import GOING_ON, NAME, Asks, answers, asks, last_words, yes

MAX_QUESTIONS = 8


def type_line(game: Game, line: str, think: float | None = None) -> Turn:
    """Types a line and gets past any "press Enter" or "are you sure", keeping all the text."""
    turn = game.send(line, think)
    text = turn.text
    for _ in range(MAX_QUESTIONS):
        kind = asks(last_words(turn.text)) if turn.waiting else None
        if kind is Asks.PAUSE:
            turn = game.send("")
        elif kind is Asks.YES_OR_NO and has(GOING_ON, last_words(turn.text)):
            turn = game.send(yes(turn.text))
        else:
            break
        text += "\n" + turn.text
    game.turn = turn._replace(text=text)
    return game.turn


class Seat:
    def __init__(self, game: Game, dialect: Dialect) -> None:
        self.game, self.dialect = game, dialect
        self.name = NAME

    def start(self, stops: int | None = None, at: str | None = None) -> Turn:
        """Starts the program, and answers the first `stops` questions, or all up to a guess."""
        self.game.start(at=at)
        for stop in self.dialect.route[:stops]:
            self.game.send(self.name if stop.kind is Asks.NAME else stop.answer)
        return self.game.turn

    def type(self, line: str, think: float | None = None) -> Turn:
        return type_line(self.game, line, think)

    def guess(self, guess: str, think: float | None = None) -> tuple[Reply, Turn]:
        turn = self.type(self.dialect.form.spell(guess), think)
        return self.dialect.judge(guess, turn), turn

    def cheat(self, word: str) -> tuple[list[str], Turn]:
        """The codes that the reply to a word shows, apart from examples that are always there."""
        before = self.game.turn.text
        turn = self.type(word)
        usual = (self.dialect.opening.text, *self.dialect.samples, before)
        shown = codes_in(new_lines(turn.text, *usual), self.dialect.colors)
        # A program that shows its secret all the time has it on a line of its own.
        bare = "\n".join(line for line in turn.lines if len(words(line)) in (1, LENGTH))
        return shown or codes_in(bare, self.dialect.colors), turn

    def finish(self) -> Turn:
        """Answers what a winner is asked, up to the offer of another game."""
        turn = self.game.turn
        text = turn.text
        for asked in range(MAX_QUESTIONS):
            kind = asks(turn.text) if turn.waiting else None
            is_open = kind is Asks.UNKNOWN and not asked and has(r"\bwho\b|\bcall\b", turn.text)
            if kind is Asks.NAME or is_open:
                turn = self.type(self.name)
            elif kind is Asks.YES_OR_NO:
                turn = self.type(yes(turn.text))
            else:
                break
            text += "\n" + turn.text
        self.game.turn = turn._replace(text=text)
        return self.game.turn

    def go_on(self, is_answered: bool = False) -> Turn:
        """Answers menus and settings wherever they come, until the program wants a guess."""
        game, offers = self.game, 0
        for _ in range(MAX_QUESTIONS):
            kind = asks(game.turn.text)
            if not game.turn.waiting or (is_answered and kind in (Asks.GUESS, Asks.UNKNOWN)):
                break
            if is_answered and self._is_opening(game.turn):
                break
            offers += kind is Asks.MENU
            if offers > 2:
                break
            game.send(self.answer(game.turn))
            is_answered = True
        return game.turn

    def answer(self, turn: Turn) -> str:
        """What worked for this question before, or else the likeliest answer."""
        kind, route = asks(turn.text), self.dialect.route
        if kind is Asks.NAME:
            return self.name
        same = [it.answer for it in route if last_words(it.turn.text) == last_words(turn.text)]
        options = answers(turn.text) if kind not in (Asks.GUESS, Asks.UNKNOWN) else ["p"]
        alike = [it.answer for it in route if it.kind is kind and kind is not Asks.MENU]
        return (same + alike + options + ["p"])[0]

    def _is_opening(self, turn: Turn) -> bool:
        return last_words(turn.text) == last_words(self.dialect.opening.text) != ""
