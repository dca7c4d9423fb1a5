"""Tests of guesses that are too short, too long, or in another letter case."""

from __future__ import annotations

from codes import LENGTH
from dialect import Reply
from feedback import read_answer
from gradeline import Blocked, Crash, Failure, Game, Turn, shared
from phrases import ABOUT_LENGTH, PLAINLY_SHORT_OR_LONG, TOO_LONG, TOO_SHORT, has, new_lines, stems
from questions import Asks, asks
from seat import Seat
from study import Study, study_of
from trials import ATTEMPTS, Interrupted, start_after

LENGTHS = {"short": (3, 2), "long": (5, 8)}
SAYS = {"short": TOO_SHORT, "long": TOO_LONG}
OPPOSITE = {"short": "long", "long": "short"}


@shared
def misfit_replies(game: Game, flaw: str) -> list[tuple[str, Turn, str]]:
    """Guesses of a wrong length, first and later in a game: each with its reply and what is new."""
    seat = Seat(game, study_of(game).dialect)
    dialect, replies = seat.dialect, []
    for guesses, length in enumerate(LENGTHS[flaw]):
        start_after(seat, guesses)
        usual = (dialect.opening.text, game.turn.text)
        typed = dialect.form.spell((dialect.colors * 2)[1 : length + 1].ljust(length, "r"))
        turn = seat.type(typed)
        news = new_lines(turn.text, *usual)
        replies.append((typed, turn, news))
        if not turn.waiting or asks(news) is Asks.MENU:
            game.fail(f"{typed!r} is too {flaw}, and ends the game.", at=turn)
    try:
        reply, turn = seat.guess(dialect.colors[:LENGTH])
    except Crash:
        if study_of(game).verdicts["winnable"]:
            return replies
        raise
    if reply is Reply.REFUSED:
        game.fail(f"After a guess that is too {flaw}, a proper one is refused too.", at=turn)
    return replies


def check_length(game: Game, flaw: str) -> None:
    study = study_of(game)
    dialect = study.dialect
    counts = [it for it in (study.positions, study.elements) if it and it.way != "tally"]
    for typed, turn, news in misfit_replies(game, flaw):
        says_so, says_opposite = has(SAYS[flaw], news), has(SAYS[OPPOSITE[flaw]], news)
        is_scored = dialect.is_scored(typed, turn) and not has(PLAINLY_SHORT_OR_LONG, news)
        shown = read_answer(typed, turn, "").values
        is_scored = is_scored and (not counts or any(it in shown for it in counts))
        if is_scored and (stems(news) <= dialect.vocabulary | {typed} or not says_so):
            is_warned = has(ABOUT_LENGTH, dialect.news(typed, turn))
            game.require(is_warned, f"{typed!r} is too {flaw}, but is scored as a guess.", at=turn)
        elif says_so:
            continue
        elif says_opposite and has(f"too {OPPOSITE[flaw]}|{PLAINLY_SHORT_OR_LONG}", news):
            game.fail(f"{typed!r} is too {flaw}, but is called too {OPPOSITE[flaw]}.", at=turn)
        elif not stems(news):
            game.fail(f"{typed!r} is too {flaw}, but the program does not say so.", at=turn)
        elif not has(ABOUT_LENGTH, news) and not has_own_words(game, flaw, news):
            game.block(f"{typed!r} is refused, but no word seems to be about its length.", at=turn)


def has_own_words(game: Game, flaw: str, news: str) -> bool:
    """Whether short and long guesses get different messages."""
    try:
        typed, _, other = misfit_replies(game, OPPOSITE[flaw])[0]
    except Failure:
        return True
    return len(stems(news) ^ stems(other) - {typed.lower()}) > 1


def too_short(game: Game) -> None:
    check_length(game, "short")


def too_long(game: Game) -> None:
    check_length(game, "long")


def case(game: Game) -> None:
    study = study_of(game)
    for attempt in range(1, 2 * ATTEMPTS + 1):
        try:
            return compare_cases(game, study, seeks_secret=attempt <= 3)
        except Interrupted:
            if attempt == 2 * ATTEMPTS:
                raise


def compare_cases(game: Game, study: Study, seeks_secret: bool) -> None:
    """Types one guess in three ways, and then the secret in the less usual case."""
    solver = study.solver(game)
    seat, form = solver.seat, study.dialect.form
    seat.start()
    is_sound = seeks_secret and study.positions and not study.verdicts["positions"]
    try:
        secret = solver.deduce() if is_sound else None
        if seeks_secret and not is_sound:
            secret = next(iter(seat.cheat("c")[0]), None)
    except Crash as crash:
        raise Interrupted(f"A game could not be played. {crash.message}", at=crash.at) from crash
    news = new_lines(game.turn.text, study.dialect.opening.text, *study.dialect.samples)
    is_over = not game.turn.waiting or asks(news) is Asks.MENU
    if solver.round.ending or (is_sound and not secret) or is_over:
        raise Interrupted("No game lasted long enough to compare the letter cases.")
    near = solver.near_misses(secret)[-1] if secret else study.dialect.colors[:LENGTH]
    usual = form.spell(near)
    mixed = usual[:2].swapcase() + usual[2:]
    others = [usual.swapcase(), mixed] if seeks_secret else [usual.swapcase()]
    first = reading(seat, study, near, usual)
    if first is None:
        raise Interrupted("An ordinary guess got no feedback.", at=game.turn)
    for typed in others:
        found = reading(seat, study, near, typed)
        if found is None and not has("already", game.turn.text):
            game.fail(f"{usual!r} is scored, but {typed!r} is not.", at=game.turn)
        if found is not None and differs(study, first, found):
            game.fail(f"{usual!r} and {typed!r} get different feedback.", at=game.turn)
    if secret and study.sample and study.is_safe_to_win and study.is_secret_steady:
        typed = form.spell(secret).swapcase()
        if not wins(seat, secret, typed):
            at = game.turn
            if not at.waiting or not wins(seat, secret, form.spell(secret)):
                raise Interrupted("The secret did not win in either letter case.", at=at)
            game.fail(f"{form.spell(secret)!r} wins, but {typed!r} does not.", at=game.turn)
    elif not study.positions and not study.elements:
        raise Blocked("The grader could not compare the feedback in the two letter cases.")


def reading(seat: Seat, study: Study, guess: str, typed: str) -> list[int | None] | None:
    previous = seat.game.turn.text
    turn = seat.type(typed)
    reply = seat.dialect.judge(guess, turn)
    if reply in (Reply.WON, Reply.LOST, Reply.OVER):
        raise Interrupted("A game ended before the letter cases could be compared.", at=turn)
    if reply is not Reply.SCORED and not seat.dialect.is_scored(guess, turn):
        return None
    answer = read_answer(guess, turn, previous)
    return [answer.read(it) if it else None for it in (study.positions, study.elements)]


def differs(study: Study, usual: list[int | None], other: list[int | None]) -> bool:
    """A count that is wrong anyway is held against the case only if it drops to nothing."""
    for test, before, now in zip(("positions", "elements"), usual, other):
        is_reliable = not study.verdicts[test]
        if before != now and (is_reliable or (study.is_secret_steady and before and not now)):
            return True
    return False


def wins(seat: Seat, secret: str, typed: str) -> bool:
    try:
        turn = seat.type(typed)
    except Crash as crash:
        turn = crash.at or Turn()
    reply = seat.dialect.judge(secret, turn)
    if reply is Reply.LOST:
        raise Interrupted("A game ended before the letter cases could be compared.", at=turn)
    return reply in (Reply.WON, Reply.OVER, Reply.UNCLEAR)
