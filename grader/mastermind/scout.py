"""Finds the way from the start to a scored guess by trying answers, and learns the dialect."""

from __future__ import annotations

from typing import NamedTuple

from codes import COLORS, colors_in
from dialect import Dialect, Form, Stop
from feedback import Answer, read_answer
from gauges import gauges_in
from gradeline import Blocked, Crash, Failure, Game, Turn, durations
from phrases import PLAINLY_SHORT_OR_LONG, REFUSAL, WIN, has, new_lines, stems
from questions import Asks, answers, asks, last_words, offered
from seat import MAX_QUESTIONS, type_line

MAX_STARTS = 14
#: Between them they have every colour in every place.
PROBES = ("rrgg", "ggbb", "bbyy", "yyrr", "rgrb", "bygr")
FORMS = (Form(), Form(True), Form(False, " "), Form(False, ","), Form(False, " ", True))
LISTS_COLORS = r"r\W?ed\b[\s\S]{1,30}g\W?reen\b[\s\S]{1,30}b\W?lue\b"


class Trial(NamedTuple):
    dialect: Dialect
    answers: list[Answer]

    @property
    def is_telling(self) -> bool:
        """Whether the replies depend on the guess, and not only on how many there were."""
        rows = {it: [answer.read(it) for answer in self.answers] for it in gauges_in(self.answers)}
        labelled = [row for gauge, row in rows.items() if gauge.says_positions]
        if labelled:
            return any(any(row) for row in labelled)
        whole = (row[1:] for gauge, row in rows.items() if gauge.view != "new")
        return any(not is_steady(row) for row in whole)


def is_steady(readings: list[int | None]) -> bool:
    """Whether they stay the same, or grow by equal steps."""
    return len({(b or 0) - (a or 0) for a, b in zip(readings, readings[1:])}) <= 1


class Scout:
    def __init__(self, game: Game) -> None:
        self.game = game
        self.route: list[Stop] = []
        self.starts = 0
        #: Whether the program stands at the end of the route.
        self.is_there = False
        #: The first thing that went plainly wrong.
        self.fault: Failure | None = None
        #: Guesses that were taken, though the replies told nothing.
        self.mute: Trial | None = None

    def explore(self) -> Trial:
        while len(self.route) < MAX_QUESTIONS and self.starts < MAX_STARTS:
            turn = self.return_to_route()
            if not turn.waiting:
                raise Failure("The program ends before it asks for a guess.", at=turn)
            kind = asks(turn.text)
            given = self.game.reply()
            if given is not None and self.advance(turn, kind, [given]):
                continue
            is_open = kind is Asks.UNKNOWN and not offered(turn.text)
            is_in_game = kind is Asks.GUESS or (is_open and bool(self.route))
            trial = self.try_guessing(FORMS) if is_in_game else None
            if (
                not trial
                and kind is not Asks.GUESS
                and self.advance(turn, kind, answers(turn.text))
            ):
                continue
            trial = trial or (None if is_in_game else self.try_guessing(FORMS[:2]))
            trial = trial or self.mute
            if trial:
                return trial
            if kind is not Asks.GUESS or self.fault or not self.advance(turn, kind, ["p", ""]):
                break
        prompt = last_words(self.return_to_route().text)
        raise self.fault or Blocked(f"The grader did not get past this prompt: {prompt!r}.")

    def return_to_route(self) -> Turn:
        if not self.is_there:
            self.starts += 1
            self.game.start()
            for stop in self.route:
                self.game.send(stop.answer)
            self.is_there = True
        return self.game.turn

    def advance(self, turn: Turn, kind: Asks, options: list[str]) -> bool:
        """Adds to the route the first answer that leads somewhere new."""
        doubtful = None
        for answer in options:
            if self.starts >= MAX_STARTS:
                break
            self.return_to_route()
            self.is_there = False
            try:
                after = self.game.send(answer)
            except Crash as crash:
                if crash.kind not in ("crashed", "exited-early"):
                    raise
                self.fault = self.fault or (crash if kind is Asks.MENU else None)
                continue
            if has(PLAINLY_SHORT_OR_LONG, new_lines(after.text, turn.text)):
                break
            if not after.waiting and kind is Asks.MENU and answer == options[0]:
                ended = Failure(f"After {answer!r}, the program ends without a game.", at=after)
                self.fault = self.fault or ended
            if not after.waiting or not is_new(turn, kind, after):
                continue
            # A complaint is worth less than any other answer, but may be a polite question.
            if is_complaint(turn, kind, after):
                doubtful = answer if doubtful is None and asks(after.text) is not kind else doubtful
                continue
            self.route.append(Stop(kind, turn, answer))
            self.is_there, self.fault = True, None
            return True
        if doubtful is not None and kind is not Asks.UNKNOWN:
            self.route.append(Stop(kind, turn, doubtful))
            self.is_there = False
            return True
        return False

    def try_guessing(self, forms: tuple[Form, ...]) -> Trial | None:
        for form in forms:
            # A lucky guess, or a fault that is only there at times, can cut a trial short.
            for _ in range(3):
                if self.starts >= MAX_STARTS:
                    return None
                trial, was_refused = self.guess_in(form)
                if trial and trial.is_telling:
                    return trial
                if was_refused or (trial and len(trial.answers) > 3):
                    break
            if trial and len(trial.answers) > 3 and is_game(trial.dialect.opening):
                self.mute = self.mute or trial
            if form.is_upper and (self.mute or not was_refused):
                break
        return None

    def guess_in(self, form: Form) -> tuple[Trial | None, bool]:
        """What the probes bring, and whether one was refused."""
        opening = self.return_to_route()
        self.is_there = False
        dialect = Dialect(list(self.route), opening, colors_in(opening.text), form)
        replies: list[Answer] = []
        for probe in PROBES:
            guess = probe.translate(str.maketrans(COLORS, dialect.colors[: len(COLORS)]))
            try:
                turn = type_line(self.game, form.spell(guess))
            except Crash as crash:
                if crash.kind != "crashed" and not replies:
                    raise
                self.fault = self.fault or (crash if is_game(opening) else None)
                break
            news = new_lines(turn.text, opening.text)
            if not turn.waiting and not replies and is_game(opening):
                ended = Failure("The program ends after one guess.", at=turn)
                self.fault = self.fault or ended
            previous = replies[-1].turn if replies else opening
            answer = read_answer(guess, turn, previous.text)
            if not turn.waiting or is_ending(answer, news):
                break
            if is_refusal(answer, news):
                if not replies:
                    return None, True
                break
            if not replies and asks(opening.text) is not Asks.GUESS and opens_game(news):
                return None, True
            replies.append(answer)
        if replies:
            dialect.learn([(answer.guess, answer.turn) for answer in replies])
        return (Trial(dialect, replies) if replies else None), False


def is_game(opening: Turn) -> bool:
    """Whether words show that a guess is wanted. Only then is the program blamed for a reply."""
    return asks(opening.text) is Asks.GUESS or has(LISTS_COLORS, opening.text)


def is_ending(answer: Answer, news: str) -> bool:
    is_labelled = any(gauge.says_positions for gauge in answer.values)
    is_asked = asks(news) in (Asks.MENU, Asks.NAME)
    return (
        is_asked or bool(durations(news) and has(WIN, news)) or (has(WIN, news) and not is_labelled)
    )


def is_refusal(answer: Answer, news: str) -> bool:
    counts = sum(gauge.view == "whole" and gauge.way == "numbers" for gauge in answer.values) // 2
    is_labelled = any(gauge.says_positions for gauge in answer.values)
    return not is_labelled and counts < 2 and has(f"{REFUSAL}|{PLAINLY_SHORT_OR_LONG}", news)


def opens_game(text: str) -> bool:
    return has(f"generated|{LISTS_COLORS}", text) or asks(text) is Asks.LEVEL


def is_new(before: Turn, kind: Asks, after: Turn) -> bool:
    if kind in (Asks.PAUSE, Asks.NAME) or (
        kind is not Asks.GUESS and asks(after.text) is Asks.GUESS
    ):
        return True
    has_words = bool(stems(new_lines(after.text, before.text)))
    return has_words and last_words(after.text) != last_words(before.text)


def is_complaint(before: Turn, kind: Asks, after: Turn) -> bool:
    news = new_lines(after.text, before.text)
    if kind in (Asks.PAUSE, Asks.NAME) or asks(after.text) not in (kind, Asks.UNKNOWN):
        return False
    return len(stems(news)) < 16 and has(f"{REFUSAL}|try again", news) and not is_game(after)
