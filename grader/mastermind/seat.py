"""Sits at a program whose dialect is known, and types for the tests."""

from __future__ import annotations

import re

from codes import LENGTH, codes_in
from dialect import Dialect, Reply
from gradeline import Game, Turn, durations
from phrases import has, new_lines
from questions import GOING_ON, NAME, Asks, answers, asks, last_words, offered, yes

MAX_QUESTIONS = 8
AGAIN = r"(?:again|another|one more|rematch).*\?"
SETTINGS = (Asks.LEVEL, Asks.PLAYERS)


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
        #: Whether a yes after the last win turned out to accept another game.
        self.has_accepted = False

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
        if turn.waiting and asks(turn.text) is Asks.YES_OR_NO:
            turn = self.type(yes(turn.text))
        usual = (self.dialect.opening.text, *self.dialect.samples, before)
        # Nothing is new where a program shows its secret all the time.
        news = new_lines(turn.text, *usual) or turn.text
        glued = re.findall(rf"[{self.dialect.colors}]{{{LENGTH}}}\b", news.lower())
        return codes_in(news, self.dialect.colors) or glued, turn

    def finish(self) -> Turn:
        """Answers what a winner is asked, up to the offer of another game."""
        turn = self.game.turn
        text, self.has_accepted = turn.text, False
        for asked in range(MAX_QUESTIONS):
            kind = asks(turn.text) if turn.waiting else None
            # A question before the summary is for the record, whatever its words.
            is_open = kind is Asks.UNKNOWN and not asked and not durations(text)
            is_open = is_open and not has(r"again|q\W?uit|\bq\b|\d", text)
            if kind is Asks.NAME or is_open:
                turn = self.type(self.name)
            elif kind is Asks.YES_OR_NO:
                turn = self.type(yes(turn.text))
                self.has_accepted = turn.waiting and self._begins_game(turn)
            else:
                break
            text += "\n" + turn.text
        self.game.turn = turn._replace(text=text)
        return self.game.turn

    def play_again(self) -> Turn:
        """Accepts the offer, and answers what follows until the program wants a guess."""
        turn, offers = self.game.send(self.answer(self.game.turn)), 0
        for _ in range(MAX_QUESTIONS):
            kind = asks(turn.text)
            is_known = kind not in (Asks.GUESS, Asks.UNKNOWN) or self._answered(turn)
            offers += kind is Asks.MENU
            if not turn.waiting or not is_known or self._is_opening(turn) or offers > 2:
                break
            turn = self.game.send(self.answer(turn))
        return turn

    def answer(self, turn: Turn) -> str:
        """What worked for this question before, or else the likeliest answer."""
        kind, route = asks(turn.text), self.dialect.route
        if kind is Asks.NAME:
            return self.name
        options = ["p"] if kind is Asks.GUESS else answers(turn.text)
        if kind is Asks.UNKNOWN:
            # A list of the last game's guesses may look like a list of choices.
            options = offered(last_words(turn.text)) or [
                yes(turn.text) if has(AGAIN, turn.prompt) else "p"
            ]
        alike = [it.answer for it in route if it.kind is kind]
        if kind not in SETTINGS:
            alike = [it for it in alike if it.lower() in ("p", "play") and options[:1] == ["p"]]
        return (self._answered(turn) + alike + options + ["p"])[0]

    def _answered(self, turn: Turn) -> list[str]:
        prompt = last_words(turn.text)
        return [it.answer for it in self.dialect.route if last_words(it.turn.text) == prompt != ""]

    def _begins_game(self, turn: Turn) -> bool:
        is_opening = self._is_opening(turn) or self.dialect.reopens(turn)
        return is_opening and asks(turn.text) in (Asks.GUESS, Asks.UNKNOWN)

    def _is_opening(self, turn: Turn) -> bool:
        return last_words(turn.text) == last_words(self.dialect.opening.text) != ""
