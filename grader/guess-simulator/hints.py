"""Tests of hints, against the secret as the answers reveal it."""

from __future__ import annotations

import re

from gradeline import Failure, Game, numbers, shared
from rounds import PROFILES, Guess, Round, begin, begin_with_what_works, lost_on_each
from screen import is_hint, spans, temperature, vocabulary

BANDS = ((0.10, "Very Hot"), (0.25, "Hot"), (0.50, "Warm"), (0.75, "Cold"))
HISTORY = r"(?i)^\W*(your )?(previous|earlier|past|history|tried|guesses)"
NO_HINT = "The game gave no hint that the grader could read."


@shared
def swept(game: Game) -> Round:
    """Corners a secret near an end of the range, and then guesses at every distance from it."""
    for attempt in range(24):
        played = begin_with_what_works(game, "-d expert", "-a 600").narrow(game, width=3)
        low, high = played.span
        is_near_an_end = min(played.high - low, high - played.low) < (high - low) / 5
        if not played.end and played.width > 0 and (is_near_an_end or attempt >= 8):
            break
    tried = {*played.numbers, *range(played.low, played.high + 1)}
    aimed = [it for it in beside_boundaries(played) if low <= it <= high and it not in tried]
    others = [it for it in range(low, high + 1, 4) if it not in tried and it not in aimed]
    while others and not played.end:
        is_hint_due = (len(played.guesses) + 1) % PROFILES["expert"].hint_every == 0
        played.guess(game, (aimed if aimed and is_hint_due else others).pop(0))
    return played


def beside_boundaries(played: Round) -> list[int]:
    """Guesses just inside and outside each band, wherever the secret is among the numbers left."""
    low, high = played.span
    limits = [int(share * (high - low + 1)) for share, _ in BANDS]
    if played.low - low < high - played.high:
        return [it for limit in limits for it in (played.low + limit - 1, played.high + limit + 2)]
    return [it for limit in limits for it in (played.high - limit + 1, played.low - limit - 2)]


def hints_of(played: Round) -> list[Guess]:
    return [guess for guess in played.guesses if guess.direction and is_hint(guess.lines)]


def frequency(game: Game) -> None:
    for profile, played in lost_on_each(game).items():
        every, guesses = PROFILES[profile].hint_every, played.guesses[:-1]
        due = guesses[every - 1 :: every]
        others = vocabulary(" ".join(" ".join(it.lines) for it in guesses if it not in due))
        for count, guess in enumerate(guesses, 1):
            rule = f"On {profile} a hint comes every {every} guesses, but guess number {count}"
            if guess not in due and is_hint(guess.lines):
                game.fail(f"{rule} got one.", at=guess.turn)
            # A hint in other words still shows as words that the other turns lack.
            is_longer = vocabulary(" ".join(guess.lines)) - others
            if guess in due and not is_hint(guess.lines) and not is_longer:
                game.fail(f"{rule} got none.", at=guess.turn)


def band(distance: int, size: int) -> str:
    return next((name for share, name in BANDS if distance <= share * size), "Very Cold")


def far_from_one(game: Game) -> Round | None:
    """A game in which the top of the range is not also its size.

    None if those options do not work, which their own tests report.
    """
    for _ in range(8):
        try:
            played = begin(game, "--min 1001 --max 1100", "-a 30").narrow(game, width=3)
            if played.span != (1001, 1100) or played.width < 1:
                return None
            far = range(1001, 1011) if played.low > 1050 else range(1091, 1101)
            for number in far:
                if not played.end:
                    played.step(game, number)
        except Failure:
            return None
        if not played.end:
            return played if played.width > 0 else None
    return None


def temperatures(game: Game) -> None:
    played = swept(game)
    if not any(temperature(guess.lines) for guess in hints_of(played)) or played.width < 1:
        game.block(NO_HINT)
    require_temperatures(game, played)
    shifted = far_from_one(game)
    if shifted:
        require_temperatures(game, shifted)


def require_temperatures(game: Game, played: Round) -> None:
    """On a boundary either name is right, as the range may be counted with or without an end."""
    size = played.span[1] - played.span[0] + 1
    for guess in (guess for guess in hints_of(played) if temperature(guess.lines)):
        distances = [abs(guess.number - it) for it in range(played.low, played.high + 1)]
        right = [band(distance + slack, size) for slack in (0, -1, 1) for distance in distances]
        said = temperature(guess.lines)
        if said not in right:
            share = f"{min(distances) / size:.0%}"
            game.fail(
                f"The guess {guess.number} was about {share} of the range away from the secret. "
                f"That is {right[0]}, but the hint says {said}.",
                at=guess.turn,
            )


def narrowing(game: Game) -> None:
    """The threshold is the student's to choose, but three numbers in 500 are below any."""
    played = swept(game)
    if not hints_of(played) or played.width < 1:
        game.block(NO_HINT)
    has_range = False
    for guess in (guess for guess in played.guesses if guess.direction):
        # A list of the earlier guesses is no range.
        text = " ".join(it for it in guess.lines if not re.search(HISTORY, it))
        for low, high in (span for span in spans(text) if span != played.span or is_hint([text])):
            has_range = True
            # Other words may name the two guesses that enclose the range.
            slack = 0 if re.search(r"(?i)the number is between", text) else 1
            is_exact = guess.low - slack <= low and high <= guess.high + slack
            if not (is_exact and low <= played.high and played.low <= high):
                game.fail(
                    f"{guess.low} to {guess.high} are left, but the hint says {low} to {high}.",
                    at=guess.turn,
                )
    last = hints_of(played)[-1]
    if not has_range and not {last.low, last.high} <= set(numbers(" ".join(last.lines))):
        message = f"Only {last.low} to {last.high} were still possible, but no hint named a range."
        if last.high - last.low >= 3:
            game.block(message, at=last.turn)
        game.fail(message, at=last.turn)


def verbose(game: Game) -> None:
    """Looks only before the first hint, which a program may use to narrow the range further."""
    for flag in ("-v", "--verbose"):
        played = begin(game, flag)
        for share in (0.38, 0.63):
            guess = played.guess(game, played.low + round(share * (played.width - 1)))
            shown = set(numbers(" ".join(guess.lines)))
            if played.end or played.width < 1:
                break
            if played.width not in shown and not {played.low, played.high} <= shown:
                game.fail(
                    f"`play {flag}` does not show that {played.width} numbers are still possible."
                )
