"""Tests of races against the ghost: its moves, the winner, and the best race."""

from __future__ import annotations

import re

from gradeline import Blocked, Failure, Game, numbers
from races import Race, Season, losing, perfect_tries, winning
from screen import distances, shows, stated_result, vocabulary


def observed(played: Season, number: int) -> Race:
    """A race whose failure is for another test to report."""
    try:
        return played.race(number)
    except Failure as failure:
        raise Blocked(f"The race could not be run. {failure.message}", at=failure.at) from None


def length_fault(race: Race, best: Race) -> str | None:
    """With the player standing still, the ghost finishes in as many tries as the best race took."""
    count, expected = len(race.tries), len(best.tries)
    if race.has_ended and count == expected:
        return None
    what = "finished after" if race.has_ended else "had not finished after"
    return f"The best race took {expected} tries, but the ghost {what} {count}."


def replay_fault(race: Race, best: Race) -> Failure | None:
    for count, (now, then, position) in enumerate(
        zip(race.tries, best.tries[:-1], best.positions), 1
    ):
        before, shown = distances(then.text), distances(now.text)
        if shows(before, position):
            is_right = shows(shown, position)
        else:
            # The car's own moves were wrong, and the ghost may only repeat them.
            is_right = not before or any(shows(shown, value) for value in before)
        if not is_right:
            message = f"After try {count} the ghost should be at {position:g}, as the car was then."
            return Failure(message, at=now.turn)
    fault = length_fault(race, best)
    return Failure(fault, at=race.end) if fault else None


def fresh_start(game: Game) -> None:
    played = losing(game)
    observed(played, 0)
    for number, race in enumerate(played.races[1:], 1):
        if race.has_ended and len(race.tries) == 1:
            game.fail(
                f"Race {number} ended at its first try. Both cars start each race at 0.",
                at=race.end,
            )


def replays(game: Game) -> None:
    played = losing(game)
    best = observed(played, 0)
    fault = replay_fault(played.race(1), best)
    if fault:
        raise fault


def require_a_ghost(game: Game) -> None:
    played = losing(game)
    race = observed(played, 1)
    if length_fault(race, played.race(0)):
        game.block("The ghost does not finish when it should.", at=race.end)


def own_words(race: Race) -> frozenset[str]:
    """Those of the ending that no earlier try has."""
    return vocabulary(race.end.text) - vocabulary(" ".join(it.text for it in race.tries[:-1]))


def winner(game: Game) -> None:
    require_a_ghost(game)
    loss, played = losing(game).race(1), winning(game, margin=1)
    win = played.race(1)
    game.require(
        win.has_ended, "The car reached 100 before the ghost, but the race went on.", at=win.end
    )
    if stated_result(loss.end.text) in ("won", "both"):
        game.fail("The ghost finished first, but the game says that the player won.", at=loss.end)
    if stated_result(win.end.text) in ("lost", "both"):
        game.fail("The player finished first, but the game says that they lost.", at=win.end)
    if own_words(win) == own_words(loss):
        game.fail("A won race ends with the same words as a lost one.", at=win.end)


def tie(game: Game) -> None:
    require_a_ghost(game)
    loss, win = losing(game).race(1), observed(winning(game, margin=1), 1)
    tied = winning(game, margin=0).race(1)
    loss_words = own_words(loss) - own_words(win)
    if not loss_words:
        game.block("A win can't be told from a loss.", at=loss.end)
    if (stated_result(win.end.text), stated_result(loss.end.text)) == ("won", "lost"):
        said = stated_result(tied.end.text)
        is_draw = (
            said is None and tied.end.search(r"\b(tied?|draw)\b") and not tied.end.search(r"\byou")
        )
        is_wrong = bool(said in ("lost", "both") or is_draw or not own_words(tied))
    else:
        is_wrong = loss_words <= own_words(tied)
    if is_wrong:
        game.fail("Both cars finished on the same try, so the player wins.", at=tied.end)


def best_replaced(game: Game) -> None:
    require_a_ghost(game)
    played = winning(game, margin=1)
    quicker = observed(played, 1)
    fault = length_fault(played.race(2), quicker)
    # Where the car must pass the line, its ghost may finish a try sooner than it did.
    is_excused = perfect_tries(game) != 2 and len(played.race(2).tries) < len(quicker.tries)
    if fault and not is_excused:
        game.fail(f"A win in fewer tries becomes the best race. {fault}", at=played.race(2).end)


def best_kept(game: Game) -> None:
    require_a_ghost(game)
    for what, played in (("A lost race", losing(game)), ("A tie", winning(game, margin=0))):
        best = played.race(0)
        observed(played, 1)
        try:
            race = played.race(2)
        except Failure as failure:
            failure.message = f"{what} must leave the best race as it is. {failure.message}"
            raise
        replay = replay_fault(race, best) if game.passes(replays) else None
        fault = replay.message if replay else length_fault(race, best)
        if fault:
            game.fail(
                f"{what} must leave the best race as it is. {fault}",
                at=replay.at if replay else race.end,
            )


def best_shown(game: Game) -> None:
    """The tries that the ghost then takes are right too, as other tests judge those."""
    played = losing(game)
    checks = [(observed(played, 0), played.race(0), played.races[1:2])]
    if game.passes(best_replaced):
        quicker = winning(game, margin=1)
        checks.append((quicker.race(1), quicker.race(1), []))
        checks.append((quicker.race(2), quicker.race(1), []))
    if not game.passes(best_kept):
        del checks[2:]
    for race, best, next_races in checks:
        lines = [
            it
            for it in race.end.lines
            if re.search(r"(?i)best|record|fewest", it) and numbers(it, spelled=True)
        ]
        shown = numbers(" ".join(lines) or race.end.text, spelled=True)
        if not {len(it.tries) for it in (best, *next_races)} & set(shown):
            game.fail(
                f"The best race took {len(best.tries)} tries, but the game does not show that.",
                at=race.end,
            )
