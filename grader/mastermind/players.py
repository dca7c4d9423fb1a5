"""The tests that judge whole games. `study` plays those once for all of them."""

from __future__ import annotations

from commands import menu_fault, menu_reply_or_none
from gradeline import Game
from phrases import has
from questions import last_words
from seat import Seat
from study import Study, studied, study_of
from trials import win


def report(game: Game, study: Study, test: str) -> None:
    if test in study.notes:
        game.note(study.notes[test])
    fault = study.verdicts[test]
    if fault:
        raise fault


def runs(game: Game) -> None:
    crash = studied(game).crash
    if crash:
        raise crash


def winnable(game: Game) -> None:
    report(game, studied(game), "winnable")


def positions(game: Game) -> None:
    report(game, study_of(game), "positions")


def elements(game: Game) -> None:
    report(game, study_of(game), "elements")


def secret_varies(game: Game) -> None:
    report(game, study_of(game), "secret-varies")


def guess_count(game: Game) -> None:
    report(game, study_of(game), "guess-count")


def elapsed_time(game: Game) -> None:
    report(game, study_of(game), "elapsed-time")


def play_again(game: Game) -> None:
    study = study_of(game)
    report(game, study, "play-again")
    seat = Seat(game, study.dialect)
    # A program that takes the whole word nowhere pays for that in the menu's test.
    if menu_fault(game, "play", menu_reply_or_none(game, "zzz")) or not win(study, seat):
        return
    offer = last_words(game.turn.text)
    if has(r"[(\[]p[)\]]lay", offer):
        turn = game.send("play")
        is_welcome = any(
            stop.turn.text.strip() == turn.text.strip() for stop in study.dialect.route
        )
        if not turn.waiting or (last_words(turn.text) == offer and not is_welcome):
            game.credit(0.5, "After a win, 'p' starts a new game, but 'play' does not.")
