"""Judges how a game ended: the win itself, and the guesses and time that it reports."""

from __future__ import annotations

import re

from codes import LENGTH
from dialect import Dialect, Reply
from gradeline import Blocked, Duration, Failure, durations, numbers
from phrases import PRAISE, RANKING, TRIES, WIN, new_lines
from rounds import MAX_READ, Round
from scoring import Scoring

#: Programs round, or subtract times that they cut to whole seconds.
SLACK = 1.05
ORDINALS = "first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth|eleventh|twelfth"
SPELLED = r"one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|[a-z]{3,5}teen|twenty"
COUNT = rf"-?\b\d+(?:st|nd|rd|th)?|\b(?:{SPELLED}|{ORDINALS})"
NOT_TAKEN = r"(?!\W{0,3}(?:\w+ )?(?:left|remain|to spare|fewer|more|less))"
COUNTS = (
    rf"({COUNT})(?: ?(?:/|of|out of) ?\d+)?['\"]? (?:[a-z]+ )?{TRIES}\b{NOT_TAKEN}",
    rf"\b{TRIES}(?: (?:taken|used|made|number|count|needed|was|is))*[ :=#]+({COUNT})\b",
)
HEADING = rf"(?m)^.*(?:{RANKING})\W*$"
RUNNING_COUNT = rf"(?:taken|made|used) (-?\d+) {TRIES}\b"


def win_fault(played: Round, scoring: Scoring) -> Failure | None:
    # A search through all codes can strain a sound program, with its output or its recursion.
    if played.crash and not played.winner:
        return played.crash if len(played.guesses) <= MAX_READ else None
    if played.tried_all:
        return Failure("A game could not be won: every possible guess was tried.", at=played.end)
    if played.is_silent or (played.ending in (Reply.OVER, Reply.REFUSED) and not played.revealed):
        what = (
            "refused guesses" if played.ending is Reply.REFUSED else "ended with no word of a win"
        )
        return Failure(f"A game {what}.", at=played.end)
    left, gauge = scoring.possible(played), scoring.gauge
    if played.winner:
        if scoring.is_coherent and left and not left & scoring.codes.bit[played.winner]:
            message = (
                f"{played.winner.upper()} won, but by the earlier answers it is not the secret."
            )
            return Failure(message, at=played.end)
        return None
    if not scoring.is_coherent or not gauge:
        return None
    for answer in (it for it in played.answers if it.read(gauge) == LENGTH):
        message = f"{answer.guess.upper()} has every position correct, but does not win."
        return Failure(message, at=answer.turn)
    if played.answers and not left and not scoring.positions_fault(played):
        return Failure("A game could not be won: no secret fits its answers.", at=played.end)
    return None


def announcement(played: Round, dialect: Dialect) -> str:
    """What a winner is told, without the usual feedback before it or a ranking after it."""
    text = played.end.text.lower()
    news = dialect.news(played.guesses[-1], played.end).lower()
    # The rows of a ranking may sound like praise too.
    unranked = re.split(HEADING, news)[0]
    is_summary = counts_in(unranked) or durations(unranked)
    praise = re.search(rf"(?m)^.*(?:{WIN}|{PRAISE})", unranked if is_summary else news)
    text = text[max(text.find(praise[0] if praise else news.partition("\n")[0]), 0) :]
    own = re.split(HEADING, text)[0]
    return new_lines(own, dialect.opening.text.lower())


def counts_in(text: str) -> list[float]:
    for time in durations(text):
        text = text.replace(time.text, ";")
    found = [it for shape in COUNTS for it in re.findall(shape, text.lower())]
    ordinals = ORDINALS.split("|")
    return [
        ordinals.index(it) + 1 if it in ordinals else [*numbers(it, True), 0][0] for it in found
    ]


def count_error(played: Round, dialect: Dialect) -> float | None:
    """By how much a win overstates the guesses; None if it gives no count."""
    text, taken = announcement(played, dialect), len(played.guesses)
    stated = counts_in(text) or counts_in(played.end.text)
    if any(taken <= count <= taken + played.asides for count in stated or bare_numbers(text)):
        return 0
    return stated[0] - taken if stated else None


def count_fault(played: Round, dialect: Dialect) -> Failure | None:
    if not played.winner:
        return None
    error, taken = count_error(played, dialect), len(played.guesses)
    if error is None:
        spelled = numbers(announcement(played, dialect), spelled=True)
        if played.crash or taken in (*bare_numbers(played.end.text), *spelled):
            return Blocked("The grader could not find the number of guesses.", at=played.end)
        message = f"The game was won with guess {taken}, but the win does not say so."
        return Failure(message, at=played.end)
    if error:
        message = f"The game was won with guess {taken}, but it reports {taken + error:g}."
        return Failure(message, at=played.end)
    for taken, (guess, answer) in enumerate(zip(played.guesses, played.answers), 1):
        if played.asides or guess != answer.guess:
            break
        stated = re.findall(RUNNING_COUNT, answer.turn.text.lower())
        if stated and str(taken) not in stated:
            message = f"After guess {taken}, the feedback counts {stated[-1]}."
            return Failure(message, credit=0.5, at=answer.turn)
    return None


def bare_numbers(text: str) -> list[float]:
    """The numbers that are no part of a time."""
    for time in durations(text):
        text = text.replace(time.text, ";")
    return numbers(text)


def time_fault(played: Round, dialect: Dialect) -> Failure | None:
    if not played.winner:
        return None

    def is_right(time: Duration) -> bool:
        slack = max(SLACK, time.step)
        return time.is_regular and played.shortest - slack < time.seconds < played.longest + slack

    text = announcement(played, dialect)
    stated = durations(text) or durations(played.end.text)
    bare = [it for it in bare_numbers(text) if it not in counts_in(text)]
    if any(map(is_right, stated + [Duration("", it, 1, True) for it in bare])):
        return None
    minutes, seconds = divmod(round(played.longest), 60)
    if stated:
        said = " ".join(stated[0].text.split())
        message = f'The game took {minutes} min {seconds} s, but it reports "{said}".'
        return Failure(message, at=played.end)
    is_unread = set(bare) - {len(played.guesses)} and re.search(
        r"time|took|clock|over|min|sec", text
    )
    if played.crash or is_unread:
        return Blocked("The grader could not read the time that the win reports.", at=played.end)
    return Failure("The win does not say how long the game took.", at=played.end)
