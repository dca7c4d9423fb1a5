"""Tests of one car: questions, accuracy, moves and the finish line."""

from __future__ import annotations

import re

from gradeline import Game, numbers, says, shared
from races import (
    CAR,
    PERFECT,
    WILD,
    ZERO,
    Race,
    answer_offer,
    drive,
    open_game,
    perfect_tries,
    race_again,
    send,
    trial,
)
from screen import accuracies, distances, last_lines, question, report, shows, vocabulary

UNDER, OVER = (23, 61, 8, 47, 35), (181, 142, 169, 155)


@shared
def standing_still(game: Game) -> Race:
    open_game(game)
    return drive(game, [], then=ZERO, most=150)


def starts(game: Game) -> None:
    """The handout allows two names, so this is no `check: start`."""
    is_named = not game.can_call or {"race.py", "race.rb"} & set(game.files())
    game.require(is_named, "The program should be called race.py or race.rb.")
    game.require(game.start().waiting, "The program ends without asking anything.")


def questions(game: Game) -> None:
    tries = standing_still(game).tries + trial(game, *UNDER).tries
    for it in tries:
        if min(it.factors) < 2:
            left, right = it.factors
            game.fail(f"The game asked for {left} x {right}, but both numbers must be 2 or more.")
    if len(tries) > 5 and len({it.factors for it in tries[:5]}) == 1:
        game.fail("Five tries in a row had the same question.", at=tries[3].turn)


def answer(game: Game) -> None:
    for it in trial(game, *UNDER).tries:
        message = f"The game does not show that {it.factors[0]} x {it.factors[1]} is {it.answer}."
        game.require(it.answer in numbers(it.text), message, at=it.turn)


def accuracy(game: Game) -> None:
    for race in (trial(game, *UNDER), trial(game, *OVER)):
        for it, position in zip(race.tries, race.positions):
            shown = accuracies(it.text)
            # Without a label, the right number or the right position will do.
            unlabelled = shows(numbers(it.text), it.accuracy / 100) or it.accuracy in numbers(
                it.text
            )
            moved = position >= 100 or shows(distances(it.text), position)
            if not (shows(shown, it.accuracy) or (not shown and (unlabelled or moved))):
                said = f", not {shown[0]:g}%" if shown else ""
                game.fail(
                    f"An estimate of {it.estimate} for {it.answer} has an accuracy of "
                    f"{it.accuracy}%{said}.",
                    at=it.turn,
                )


def moves(game: Game) -> None:
    """If the accuracy is wrong, only the move of a perfect estimate can be judged."""
    races = [trial(game)]
    if game.passes(accuracy):
        races += [trial(game, *UNDER), trial(game, *OVER)]
    for race in races:
        for it, position in zip(race.tries, race.positions):
            shown, move = distances(it.text), it.accuracy / 2
            if position >= 100:
                break
            if not set(shown) - ({it.answer, it.estimate, *it.factors} - {position}):
                game.block("The car's position is not shown as a number.", at=it.turn)
            step = re.search(r"(?i)\bmoves (-?\d+(?:\.\d+)?)(?! ?%)", it.text)
            if not shows(shown, position) or (step and not shows([float(step[1])], move)):
                game.fail(
                    f"An accuracy of {it.accuracy}% moves the car {move:g}, to {position:g}.",
                    at=it.turn,
                )


def finish_line(game: Game) -> None:
    race = trial(game)
    if not game.passes(moves) and not shows(distances(race.tries[0].text), 50):
        game.block("A perfect estimate does not move the car 50.", at=race.tries[0].turn)
    if len(race.tries) != 2:
        at = race.tries[:2][-1].turn
        game.fail("Two perfect estimates reach exactly 100, and that finishes the race.", at=at)
    short = trial(game, PERFECT, 98)
    if len(short.tries) < 3 and game.passes(accuracy) and game.passes(moves):
        game.fail(f"The race ended with the car at {short.positions[-1]:g}.", at=short.end)


def never_backwards(game: Game) -> None:
    needed = perfect_tries(game)
    race = trial(game, *[PERFECT] * (needed - 1), WILD)
    wild = race.tries[:needed][-1]
    is_negative = min(accuracies(wild.text), default=0) < 0
    went_forwards = len(race.tries) <= needed and game.passes(accuracy)
    if len(race.tries) > needed + 1 or is_negative or went_forwards:
        game.fail(
            f"An estimate of {wild.estimate} for {wild.answer} has an accuracy of 0, so the car "
            "stays where it is.",
            at=wild.turn,
        )


def trial_alone(game: Game) -> None:
    """A program may well limit a race to some large number of tries."""
    race = standing_still(game)
    if race.has_ended and len(race.tries) < 20:
        game.fail("The trial race ended with the car at 0, though it has no ghost.", at=race.end)


def car_name(game: Game) -> None:
    race = trial(game)
    game.require(
        says(race.tries[0].text, CAR),
        f"The car was named {CAR}, but a move does not show that.",
        at=race.tries[0].turn,
    )


def nonsense(game: Game) -> None:
    needed = perfect_tries(game)
    asked = open_game(game)
    factors = question(asked) or (0, 0)
    for line in ("lots", "", "12x"):
        turn = send(game, line)
        game.require(turn.waiting, f"The program ended after the estimate {line!r}.")
        game.require(
            question(turn) in (None, factors), f"After {line!r} the game asked a new question."
        )
        is_silent = vocabulary(turn.text) <= vocabulary(" ".join(last_lines(asked)))
        game.require(not is_silent, f"The estimate {line!r} got no message.")
        game.require(
            not accuracies(report(turn)), f"The estimate {line!r} was scored like a number."
        )
    game.turn = asked
    race, usual = drive(game, []), trial(game)
    game.require(len(race.tries) == needed, "After nonsense, the right answer no longer counts.")
    if needed + 3 in set(numbers(race.end.text)) - set(numbers(usual.end.text)) - {
        race.tries[-1].answer
    }:
        game.fail(f"{needed} estimates and 3 lines of nonsense were counted as {needed + 3} tries.")


def another_race(game: Game) -> None:
    perfect_tries(game)
    open_game(game)
    drive(game, [])
    race_again(game)


def stops(game: Game) -> None:
    perfect_tries(game)
    open_game(game)
    drive(game, [])
    if game.turn.waiting:
        answer_offer(game, "no")
    game.require(game.turn.exited, 'After "no" the program goes on.')
    game.require(
        game.turn.exit_code == 0, f'After "no" the program ends with status {game.turn.exit_code}.'
    )
