"""Brings a game to the point that a test is about, past luck and other tests' faults."""

from __future__ import annotations

from codes import codes_of
from dialect import Reply
from gradeline import Blocked, Crash
from rounds import Round
from seat import Seat
from study import Study

ATTEMPTS = 6


class Interrupted(Blocked):
    """The game ended on the way."""


def miss(seat: Seat) -> str:
    """Types a guess that is expected to get feedback."""
    guess = seat.game.random.choice(codes_of(seat.dialect.colors).all)
    try:
        reply, turn = seat.guess(guess)
    except Crash as crash:
        raise Interrupted(f"A guess could not be played. {crash.message}", at=crash.at) from crash
    if reply not in (Reply.SCORED, Reply.UNCLEAR):
        raise Interrupted(f"An ordinary guess brought {reply.value}.", at=turn)
    return guess


def start_after(seat: Seat, guesses: int) -> None:
    """Starts a game, and makes some wrong guesses in it."""
    for attempts_left in reversed(range(ATTEMPTS)):
        try:
            seat.start()
            for _ in range(guesses):
                miss(seat)
            return
        except Interrupted:
            if not attempts_left:
                raise


def win(study: Study, seat: Seat) -> Round | None:
    """Starts the program and plays up to what follows a win, if it can."""
    for _ in range(2 if study.sample and study.is_safe_to_win else 0):
        solver = study.solver(seat.game)
        solver.seat = seat
        seat.start()
        played = solver.play(is_replay=False, asked_at=0, is_careful=False)
        if played.winner:
            return None if played.crash else played
    return None
