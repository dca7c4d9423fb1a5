"""Plays one game: deduces the secret from the counts of positions, and records what happens."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Iterator

from codes import LENGTH, codes_in, size
from dialect import Reply
from feedback import Answer, read_answer
from gauges import PositionsGauge
from gradeline import Crash, Turn, durations
from phrases import stems
from questions import Asks, asks
from seat import Seat

#: Some programs allow only ten guesses.
BUDGET = 9
#: Later answers are not read: by then the solver is only trying one code after another.
MAX_READ = 12
#: Six guesses take 282 s. The first is quick, as a program may start its clock only then.
FIRST_THINK, THINK = 2, 56
#: Minutes of two digits trip some programs up. Other guesses of a long game take a minute, so one
#: game ends just after a whole minute and one just before, where a minute of 61 or 59 s shows.
LONG_THINKS = (664, 713)
CHOICES = 24
#: An end that comes earlier than this is no limit on guesses.
FEWEST_ALLOWED = 5
#: How many guesses in all may go to games whose answers lead nowhere.
SEARCH_ALLOWANCE = 500
#: One question, and nothing before or after it.
BARE_OFFER = r"(?:do you|would you|want|play|another)\b[^.!?\n]*\??(?: ?[(\[].*[)\]])?\W*"


@dataclass
class Round:
    is_replay: bool
    opening: Turn
    answers: list[Answer] = field(default_factory=list)
    #: Every guess that was taken, the last one included.
    guesses: list[str] = field(default_factory=list)
    #: Other lines typed, which a program may or may not count.
    asides: int = 0
    ending: Reply | None = None
    end: Turn = Turn()
    crash: Crash | None = None
    #: The secret, by the program's own word.
    revealed: str | None = None
    tried_all: bool = False
    #: No word said how the game ended.
    is_presumed: bool = False
    #: The secret ended the game without a word.
    is_silent: bool = False
    #: The game took at least from the first guess to the last, and at most from being asked for
    #: to the last word of its summary.
    shortest: float = 0
    longest: float = 0

    @property
    def winner(self) -> str | None:
        return self.guesses[-1] if self.ending is Reply.WON else None


class Solver:
    def __init__(self, seat: Seat, gauge: PositionsGauge) -> None:
        self.seat, self.gauge, self.codes = seat, gauge, gauge.codes
        self.game, self.dialect = seat.game, seat.dialect
        self.allowance = SEARCH_ALLOWANCE
        self.round = Round(False, Turn())
        self.think = THINK
        self.long_think = 0
        self.cheat_ends_game = False
        self.first_guess_at = 0.0

    def play(self, is_replay: bool, asked_at: float, is_careful: bool, wins: bool = True) -> Round:
        """A careful game avoids an early win, and tries near misses, none of which may win."""
        played = self.round = Round(is_replay, self.game.turn, end=self.game.turn)
        try:
            for guess in self._guesses(is_careful or not wins, wins):
                self.guess(guess)
                if played.ending:
                    break
            if played.winner:
                played.end = self.seat.finish()
        except Crash as crash:
            played.crash = crash
            if crash.at and played.winner:
                played.end = crash.at._replace(text=f"{played.end.text}\n{crash.at.text}")
        played.longest = self.game.elapsed - asked_at
        self.gauge.learn(played.answers, played.winner or played.revealed)
        return played

    def deduce(self) -> str | None:
        """The secret, without typing it; None if the game ends first, or the answers fit none."""
        self.round = Round(False, self.game.turn)
        while not self.round.ending and len(self.round.guesses) < MAX_READ:
            left = self._possible()
            if size(left) <= 1:
                return next(iter(self.codes.members(left)), None)
            self.guess(self._most_telling(left, is_careful=True))
        return None

    def guess(self, guess: str) -> None:
        played, taken = self.round, len(self.round.guesses)
        think = FIRST_THINK if not taken else self.think if taken < MAX_READ else 0
        if self.long_think and 0 < taken < MAX_READ:
            think = self.long_think if taken == 1 else 60
        self.first_guess_at = self.first_guess_at if taken else self.game.elapsed + think
        played.shortest = self.game.elapsed + think - self.first_guess_at
        played.guesses.append(guess)
        try:
            reply, played.end = self.seat.guess(guess, think)
        except Crash as crash:
            if crash.at and self.dialect.judge(guess, crash.at) is Reply.WON:
                played.ending, played.end = Reply.WON, crash.at._replace(text=crash.at.text)
                crash.at = crash.at._replace(text="")
            raise
        if reply is Reply.UNCLEAR:
            reply = self._clarify(guess)
        if reply is Reply.REFUSED:
            played.guesses.pop()
            played.asides += 1
            played.ending = Reply.REFUSED if played.asides > BUDGET else None
        elif reply is not Reply.SCORED:
            self._end(guess, reply)
        elif len(played.answers) < MAX_READ:
            previous = played.answers[-1].turn if played.answers else played.opening
            played.answers.append(read_answer(guess, played.end, previous.text))

    def _clarify(self, guess: str) -> Reply:
        """Strange words are feedback if the game takes another guess after them."""
        played, turn = self.round, self.round.end
        if self.dialect.reopens(turn) and not self.dialect.is_scored(guess, turn):
            return Reply.OVER
        # With four colours it has something right, so it gets the usual kind of feedback.
        others = [it for it in self.codes.members(~self._possible()) if len(set(it)) == LENGTH]
        other = next((it for it in others if it not in played.guesses), self.codes.colors[:LENGTH])
        played.asides += 1
        reply, after = self.seat.guess(other, 0)
        if reply is Reply.LOST:
            played.guesses.append(other)
            played.end = after
            return reply
        if reply is not Reply.SCORED:
            self.game.turn = self.game.turn._replace(text=f"{turn.text}\n{self.game.turn.text}")
            return Reply.OVER
        self.dialect.learn([(guess, turn)])
        return Reply.SCORED

    def _end(self, guess: str, reply: Reply) -> None:
        played, news = self.round, self.dialect.news(guess, self.round.end)
        has_words = stems(news if self.dialect.is_scored(guess, played.end) else played.end.text)
        is_silent = not has_words or bool(re.fullmatch(BARE_OFFER, news.strip().lower()))
        if reply is Reply.OVER and durations(news):
            reply = Reply.WON
        elif reply is Reply.OVER and is_silent and self._possible(guess) == self.codes.bit[guess]:
            reply, played.is_silent = Reply.WON, True
        elif reply is Reply.OVER and has_words:
            is_possible = guess == played.revealed or self._possible(guess) & self.codes.bit[guess]
            played.is_presumed = guess != played.revealed
            reply = Reply.WON if is_possible or len(played.guesses) < FEWEST_ALLOWED else Reply.LOST
        played.ending = reply
        if reply is Reply.LOST:
            played.revealed = None
            self.dialect.limit = len(played.guesses)
            shown = [it for it in codes_in(news, self.codes.colors) if it not in played.guesses]
            played.revealed = next(iter(shown), None)

    def _possible(self, spared: str = "") -> int:
        tried = sum(self.codes.bit[it] for it in set(self.round.guesses) - {spared})
        return self.gauge.possible(self.round.answers, tried)

    def _guesses(self, is_careful: bool, wins: bool) -> Iterator[str]:
        played = self.round
        while len(played.guesses) < MAX_READ and (left := self._possible()):
            spare = min(self.dialect.limit or BUDGET, BUDGET) - len(played.guesses) - 1
            if size(left) > 1:
                yield self._most_telling(left, not wins or (is_careful and spare > 2))
                yield from self._in_other_case()
                continue
            secret = self.codes.members(left)[0]
            misses = [it for it in self.near_misses(secret) if it not in played.guesses]
            yield from misses[: max(spare, 0)] if is_careful else ()
            if not wins:
                return
            yield secret
            yield from self._in_other_case()
        if wins:
            yield from self._search()

    def _in_other_case(self) -> Iterator[str]:
        """A program may score either case, and yet know the secret only in one."""
        answers, form, best = self.round.answers, self.dialect.form, self.gauge.best
        has_won = any(secret for _, secret in self.gauge.games)
        if has_won or not best or not answers or answers[-1].read(best) != LENGTH:
            return
        self.dialect.form = form._replace(is_upper=not form.is_upper)
        read = len(answers)
        # If this wins, the game is over and the other case stays.
        yield answers[-1].guess
        del answers[read:]
        self.dialect.form = form

    def _search(self) -> Iterator[str]:
        """The answers fit no secret. A win would still show what is wrong with them."""
        played = self.round
        for word in () if self.cheat_ends_game else ("c", "cheat"):
            played.asides += 1
            shown, turn = self.seat.cheat(word)
            played.revealed = next((it for it in shown if it not in played.guesses), None)
            if not turn.waiting or asks(self.dialect.news(word, turn)) is Asks.MENU:
                self.cheat_ends_game = True
                return
            if played.revealed:
                yield played.revealed
                # It did not win, so it may have been an example, or a fault of the cheat.
                played.revealed = None
                break
        if self.allowance > 0:
            for code in self.gauge.likeliest(played.answers):
                if code not in played.guesses:
                    self.allowance -= 1
                    yield code
            played.tried_all = len(set(played.guesses)) == len(self.codes.all)

    def _most_telling(self, left: int, is_careful: bool) -> str:
        pool = self.codes.members(~left) if is_careful else []
        pool = [it for it in pool if it not in self.round.guesses] or self.codes.members(left)
        choices = self.game.random.sample(pool, min(len(pool), CHOICES))
        return min(choices, key=lambda it: sum(size(x & left) ** 2 for x in self.codes.split(it)))

    def near_misses(self, secret: str) -> list[str]:
        """The same colours in another order, and one wrong colour at either end."""
        turned = secret[1:] + secret[0]
        changed = [
            secret[:at] + self.game.random.choice(self.codes.colors.replace(secret[at], ""))
            + secret[at + 1 :]
            for at in (LENGTH - 1, 0)
        ]  # fmt: skip
        return [code for code in (turned, *changed) if code != secret]
