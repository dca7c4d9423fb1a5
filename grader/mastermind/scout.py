"""Finds the way from the start to a scored guess by trying answers, and learns the dialect."""

from __future__ import annotations

import re
from typing import NamedTuple

from codes import COLORS, LENGTH, colors_in
from dialect import ALIKE, Dialect, Form, Stop
from feedback import Answer, marks, read_answer, without_echo
from gauges import gauges_in
from gradeline import Blocked, Crash, Failure, Game, Place, Turn, durations, explore, numbers
from phrases import (
    MILD_REFUSAL,
    PLAIN_WIN,
    PLAINLY_SHORT_OR_LONG,
    REFUSAL,
    TOO_SHORT,
    WIN,
    has,
    new_lines,
    stems,
)
from questions import Asks, answers, asks, last_words, offered
from seat import type_line

#: How often the program is started to try guesses, besides the starts that find the way.
MAX_TRIALS = 16
ATTEMPTS = 4
#: Between them they have every colour in every place.
PROBES = ("rrgg", "ggbb", "bbyy", "yyrr", "rgrb", "bygr")
FORMS = (Form(), Form(True), Form(False, " "), Form(False, ","), Form(False, " ", True))
COMPLAINT = f"{REFUSAL}|{TOO_SHORT}|try again"
START = r"play|start|begin|press|ready"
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
        self.trials = 0
        #: The first thing that went plainly wrong in a game, and in asking the menu for one.
        self.fault: Failure | None = None
        self.menu_fault: Failure | None = None
        #: The prompts that were reached, and at which no guess has been tried.
        self.passed: list[Place] = []
        self.furthest: Place | None = None
        self.saw_complaint = False
        #: For each win in the present way to guess, how many guesses came before it.
        self.wins: list[int] = []

    def explore(self) -> Trial:
        # What sounds like a complaint may be a polite question, so it is followed last.
        for follows_complaints in (False, True):
            for place in explore(self.game):
                trial = self.visit(place, follows_complaints)
                if trial:
                    return trial
            while self.passed:
                trial = self.try_guessing(self.passed.pop(), FORMS[:2])
                if trial:
                    return trial
            if self.fault or self.menu_fault or not self.saw_complaint:
                break
        at = self.furthest.turn if self.furthest else self.game.turn
        message = f"The grader did not get past this prompt: {last_words(at.text)!r}."
        raise self.fault or self.menu_fault or Blocked(message, at=at)

    def visit(self, place: Place, follows_complaints: bool) -> Trial | None:
        """Tries guesses if this may be the game, and says what else to try from here."""
        turn, kind = place.turn, asks(place.turn.text)
        place.answers = []
        if not self.is_progress(place, follows_complaints):
            return None
        if not self.furthest or len(place.route) > len(self.furthest.route):
            self.furthest = place
            # This route has got past the menu, whatever another answer did there.
            self.menu_fault = self.menu_fault if kind is Asks.MENU else None
        given = self.game.reply()
        place.answers = [] if given is None else [given]
        # A game with no menu would take "play" for a guess.
        may_be_game = bool(place.route) or (has("guess", turn.text) and not has(START, turn.text))
        is_open = kind is Asks.UNKNOWN and not offered(turn.text) and may_be_game
        if given is None and (kind is Asks.GUESS or is_open):
            trial = self.try_guessing(place, FORMS)
            if trial or self.fault:
                return trial
        else:
            self.passed.append(place)
        place.answers += ["p", ""] if kind is Asks.GUESS else answers(turn.text)
        return None

    def is_progress(self, place: Place, follows_complaints: bool) -> bool:
        turn = place.turn
        if not place.route:
            if not turn.waiting:
                raise Failure("The program ends before it asks for a guess.", at=turn)
            return True
        before, answer = place.route[-1]
        kind = asks(before.text)
        if place.crash and place.crash.kind not in ("crashed", "exited-early"):
            raise place.crash
        if place.crash or not turn.waiting:
            # Only an answer that the menu offered can be held against the program.
            if kind is Asks.MENU and answer == answers(before.text)[0]:
                ended = Failure(f"After {answer!r}, the program ends without a game.", at=turn)
                self.menu_fault = self.menu_fault or place.crash or ended
            return False
        if has(PLAINLY_SHORT_OR_LONG, new_lines(turn.text, before.text)):
            return False
        if is_complaint(before, kind, turn) and not follows_complaints:
            self.saw_complaint = True
            return False
        return is_new(before, kind, turn)

    def go_to(self, place: Place) -> Turn:
        if self.game.turn is not place.turn:
            self.game.start()
            for step in place.route:
                self.game.send(step.answer)
        return self.game.turn

    def try_guessing(self, place: Place, forms: tuple[Form, ...]) -> Trial | None:
        """A way to guess that gets telling replies, or else one that the game takes."""
        mute = None
        for form in forms:
            trial, longest, was_refused, self.wins = None, None, False, []
            # A lucky guess, or a fault that is only there at times, can cut a trial short.
            for attempt in range(min(ATTEMPTS, MAX_TRIALS - self.trials)):
                self.trials += 1
                trial, was_refused = self.guess_in(place, form, PROBES[attempt:] + PROBES[:attempt])
                if trial and trial.is_telling:
                    return trial
                longest = max(
                    filter(None, (longest, trial)), key=lambda it: len(it.answers), default=None
                )
                if was_refused or (trial and len(trial.answers) > 3):
                    break
            if self.wins == [0] * ATTEMPTS and is_game(place.turn):
                raise Failure(
                    f"{ATTEMPTS} games were each won by the first guess.", at=self.game.turn
                )
            # A win shows that the program takes guesses in this form.
            if self.wins and longest and is_game(place.turn):
                return longest
            if trial and len(trial.answers) > 3 and is_game(trial.dialect.opening):
                mute = mute or trial
            if form.is_upper and not (mute or was_refused):
                break
        return mute

    def guess_in(
        self, place: Place, form: Form, probes: tuple[str, ...]
    ) -> tuple[Trial | None, bool]:
        """What the probes bring, and whether one was refused."""
        opening = self.go_to(place)
        route = [Stop(asks(step.turn.text), *step) for step in place.route]
        dialect = Dialect(route, opening, colors_in(opening.text), form)
        replies: list[Answer] = []
        for probe in probes:
            guess = probe.translate(str.maketrans(COLORS, dialect.colors[: len(COLORS)]))
            try:
                turn = type_line(self.game, form.spell(guess))
            except Crash as crash:
                if crash.kind != "crashed" and not replies:
                    raise
                self.fault = self.fault or (crash if is_game(opening) else None)
                break
            news = new_lines(turn.text, opening.text)
            is_won = has(PLAIN_WIN, news) and (not turn.waiting or asks(news) is Asks.MENU)
            self.wins += [len(replies)] * is_won
            if not turn.waiting and not replies and not is_won and is_game(opening):
                ended = Failure("The program ends after one guess.", at=turn)
                self.fault = self.fault or ended
            previous = replies[-1].turn if replies else opening
            answer = read_answer(guess, turn, previous.text)
            if not turn.waiting or is_ending(answer, news):
                break
            if is_refusal(answer, news, form.spell(guess)):
                # Where the second guess is refused, the grader has not found how to make another.
                if len(replies) < 2:
                    return None, not replies
                break
            replies.append(answer)
            if len(replies) == 2 and opened_game(opening, replies):
                return None, True
        if len(replies) == 1 and opened_game(opening, replies):
            return None, True
        if replies and is_mild_refusal(replies, opening):
            return None, True
        if replies:
            dialect.learn([(answer.guess, answer.turn) for answer in replies])
        return (Trial(dialect, replies) if replies else None), False


def is_game(opening: Turn) -> bool:
    """Whether words show that a guess is wanted. Only then is the program blamed for a reply."""
    return asks(opening.text) is Asks.GUESS or has(LISTS_COLORS, opening.text)


def is_ending(answer: Answer, news: str) -> bool:
    is_labelled = answer.names_positions
    is_asked = asks(news) in (Asks.MENU, Asks.NAME)
    return (
        is_asked or bool(durations(news) and has(WIN, news)) or (has(WIN, news) and not is_labelled)
    )


def is_refusal(answer: Answer, news: str, typed: str) -> bool:
    if answer.names_positions:
        return False
    # As in "that is 17 letters, and I need 4".
    if (
        len(typed) > LENGTH
        and {len(typed), LENGTH} <= set(numbers(news))
        and has("letter|char", news)
    ):
        return True
    counts = sum(gauge.view == "whole" and gauge.way == "numbers" for gauge in answer.values) // 2
    plain = re.sub(MILD_REFUSAL, "", news.lower())
    return counts < 2 and has(f"{REFUSAL}|{PLAINLY_SHORT_OR_LONG}", plain)


def is_mild_refusal(replies: list[Answer], opening: Turn) -> bool:
    """Such words are feedback if they come with something that depends on the guess."""
    said = {without_echo(new_lines(it.turn.text, opening.text), it.guess) for it in replies}
    return len(said) == 1 and has(MILD_REFUSAL, said.pop()) and not replies[0].names_positions


def opened_game(prompt: Turn, replies: list[Answer]) -> bool:
    """Whether the first guess only began a game. Feedback that lists the colours does so again."""
    news = (new_lines(reply.turn.text, prompt.text) for reply in replies)
    opens = [has(f"generated|{LISTS_COLORS}", it) or asks(it) is Asks.LEVEL for it in news]
    if asks(prompt.text) is Asks.GUESS:
        return False
    first, last = (marks(without_echo(it.turn.text, it.guess)) for it in (replies[0], replies[-1]))
    is_unlike = len(first & last) < ALIKE * len(first | last)
    if opens[0]:
        return len(replies) == 1 or not opens[1] or is_unlike
    # Any line may do for a question that the grader does not know, such as one for a name.
    has_moved_on = stems(last_words(prompt.text)) != stems(last_words(replies[0].turn.text))
    labelled = [it.names_positions for it in replies]
    return is_unlike and has_moved_on and not is_game(prompt) and labelled == [False, True]


def is_new(before: Turn, kind: Asks, after: Turn) -> bool:
    if kind in (Asks.PAUSE, Asks.NAME) or (
        kind is not Asks.GUESS and asks(after.text) is Asks.GUESS
    ):
        return True
    has_words = bool(stems(new_lines(after.text, before.text)))
    return has_words and last_words(after.text) != last_words(before.text)


def is_complaint(before: Turn, kind: Asks, after: Turn) -> bool:
    news = new_lines(after.text, before.text)
    if kind is Asks.PAUSE or asks(after.text) not in (kind, Asks.UNKNOWN):
        return False
    # What sounded like a question for a name may have asked for a guess.
    signs = TOO_SHORT if kind is Asks.NAME else COMPLAINT
    return len(stems(news)) < 16 and has(signs, news) and not is_game(after)
