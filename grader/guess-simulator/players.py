"""Tests of the `play` command's rules and options."""

from __future__ import annotations

import re

from gradeline import Crash, Game, Turn, numbers
from rounds import (
    PROFILES,
    Refused,
    Round,
    begin,
    halved,
    lost,
    lost_on,
    lost_on_each,
    open_game,
    phrases,
)
from screen import DOWN, UP, UUID, answer_lines, is_hint, is_over, stated_range, vocabulary

#: A fair coin gives one side this many times in a row once in a million.
MOST_DRAWS = 21
TWO_NUMBERS = ("--min 7", "--max 8")
COMPLAINT = r"(?i)invalid|error|warning|must|can(no|')t|not allowed|too (many|large|big)|instead"


def direction(game: Game) -> None:
    known = phrases(game)
    low, high = known.stated()
    if low == DOWN or high == UP:
        guess, said = ("lowest", known.too_low) if low == DOWN else ("highest", known.too_high)
        game.fail(f"The {guess} number of the range got the answer {said[0]!r}.", at=known.last)
    if known.direction(known.too_low) is None and known.direction(known.too_high) is None:
        game.fail("A guess that is too low and one that is too high get the same answer.")
    if low is None or high is None:
        game.block("The two answers differ, but the grader can't read them.", at=known.last)


def one_secret(game: Game) -> None:
    for played in (halved(game, number) for number in range(3)):
        if played.width < 1 and not played.is_outside:
            game.fail(
                f"No number fits the answers: the secret is above {played.low - 1} and below "
                f"{played.high + 1}. It changes during the game, or a right guess does not win.",
                at=played.guesses[-1].turn,
            )


def require_inside(game: Game, played: Round) -> None:
    if played.is_outside:
        low, high = played.span
        game.fail(f"The secret was not between {low} and {high}.", at=played.guesses[-1].turn)


def secret_range(game: Game) -> None:
    for number in range(3):
        require_inside(game, halved(game, number))
    for profile, first in lost_on_each(game).items():
        both_halves(game, profile, first)
    both_ends(game)


def both_halves(game: Game, profile: str, first: Round) -> None:
    middle, seen = first.numbers[0], {first.guesses[0].direction}
    for draw in range(MOST_DRAWS + 2):
        # A secret from the default range would often lie beyond a smaller one.
        if {UP, DOWN} <= seen and (draw >= 4 or profile != "easy"):
            return
        played = begin(game, *([] if profile == "medium" else [f"-d {profile}"]))
        seen.add(played.guess(game, middle).direction)
        if not played.end:
            played.guess(game, played.span[1])
        require_inside(game, played)
    side = "below" if UP in seen else "above"
    game.fail(f"In {MOST_DRAWS + 3} games on {profile}, the secret was never {side} {middle}.")


def both_ends(game: Game) -> None:
    drawn = set()
    for draw in range(MOST_DRAWS):
        try:
            played = begin(game, *TWO_NUMBERS, span=(7, 8))
        except Refused:
            return
        if played.span != (7, 8):
            return  # custom-range reports both.
        require_inside(game, played.narrow(game))
        drawn.add(played.numbers[-1])
        if len(drawn) == 2 and draw >= 3:
            return
    game.fail(f"In {MOST_DRAWS} games from 7 to 8, the secret was always {drawn.pop()}.")


def require_range(game: Game, options: list[str], span: tuple[int, int]) -> None:
    command = " ".join(["play", *options])
    played = begin(game, *options, span=span)
    if played.span != span:
        game.fail(f"`{command}` plays from {played.span[0]} to {played.span[1]}, not from {span[0]} to {span[1]}.")
    for number in span:
        if not played.end and not played.guess(game, number).direction and not played.end:
            game.fail(f"`{command}` does not take the guess {number}, which is in its range.")


def profile_ranges(game: Game) -> None:
    require_range(game, [], (1, 100))
    for profile, settings in PROFILES.items():
        flag = "--difficulty" if profile == "medium" else "-d"
        require_range(game, [f"{flag} {profile}"], (1, settings.highest))


def custom_range(game: Game) -> None:
    require_range(game, ["--min 300", "--max 900"], (300, 900))


def require_attempts(game: Game, played: Round, expected: int, where: str) -> None:
    count, last = len(played.guesses), played.guesses[-1].turn
    if not played.end:
        game.fail(f"{where} should end after {expected} wrong guesses, but went on after {count}.", at=last)
    if count != expected:
        game.fail(f"{where} should end after {expected} wrong guesses, not {count}.", at=last)


def profile_attempts(game: Game) -> None:
    for profile, played in lost_on_each(game).items():
        require_attempts(game, played, PROFILES[profile].attempts, f"A game on {profile}")


def custom_attempts(game: Game) -> None:
    # If every game is as much too long or too short, profile-attempts has that bug.
    errors = {len(it.guesses) - PROFILES[name].attempts for name, it in lost_on_each(game).items()}
    for flag, expected in (("-a", 4), ("--attempts", 17)):
        played = lost(game, expected, f"{flag} {expected}")
        if errors != {len(played.guesses) - expected}:
            require_attempts(game, played, expected, f"`play {flag} {expected}`")


def attempt_count(game: Game) -> None:
    """The count may go up or down, or be the number of the next guess in its prompt."""
    played = lost_on(game, "medium")
    limits = {len(played.guesses), PROFILES["medium"].attempts}
    for count, guess in enumerate(played.guesses[:-1][:9], 1):
        shown = numbers(" ".join(it for it in guess.lines if not is_hint([it])), spelled=True)
        fraction = re.search(r"(?i)attempts: (\d+)/", guess.turn.text)
        prompt = [line for line in guess.turn.lines if line not in guess.lines]
        right = {count, *(limit - count for limit in limits)}
        is_last = count + 1 in limits and guess.turn.search("last|final")
        in_prompt = not fraction and {count + 1, *right} & set(numbers(" ".join(prompt)))
        if not (right & set([int(fraction[1])] if fraction else shown) or in_prompt or is_last):
            game.fail(f"After guess number {count}, the game does not show that count.", at=guess.turn)


def last_words(played: Round) -> frozenset[str]:
    return vocabulary(" ".join(played.guesses[-1].lines))


def ending(game: Game) -> None:
    """The handout leaves the words open, so a win is compared with a loss."""
    wins = [it for it in (halved(game, number) for number in range(3)) if it.end and it.width > 0]
    loss = lost_on(game, "medium")
    if not wins or not loss.end:
        game.block("The grader could not both win and lose a game.")
    win_words = frozenset.intersection(*map(last_words, wins))
    ordinary = vocabulary(" ".join(line for guess in loss.guesses[:-1] for line in guess.lines))
    game.require(last_words(wins[0]), "A won game ends without a word.", at=wins[0].end)
    game.require(last_words(loss) - ordinary, "A lost game ends without saying so.", at=loss.end)
    if all(last_words(win) - ordinary == last_words(loss) - ordinary for win in wins):
        game.fail("A lost game ends with the same words as a won one.", at=loss.end)
    loss_words = last_words(loss).difference(ordinary, *map(last_words, wins))
    played = won_at_the_last_attempt(game)
    if played and loss_words and loss_words <= last_words(played):
        both = "also " if win_words <= last_words(played) else ""
        game.fail(f"A right guess at the last attempt is {both}called a loss.", at=played.end)


def won_at_the_last_attempt(game: Game) -> Round | None:
    for _ in range(8):
        try:
            played = begin(game, *TWO_NUMBERS, "-a 2", span=(7, 8))
        except Refused:
            break
        if played.span != (7, 8):
            break
        if played.guess(game, 7).direction == UP:
            played.guess(game, 8)
            # A secret beyond the range, which secret-range reports, may be named at the end.
            return played if played.end and 9 not in numbers(played.end.text) else None
    return None


def require_rejected(game: Game, typed: list[str]) -> None:
    known = phrases(game)
    ordinary = [vocabulary(" ".join(lines)) for lines in (known.too_low, known.too_high)]
    opening = open_game(game)
    for line in typed:
        turn = game.send(line)
        said = answer_lines(turn, opening)
        shown = repr(line if len(line) < 20 else f"{line[:20]}...")
        game.require(not is_over(turn), f"The game ended after the guess {shown}.")
        is_reworded = vocabulary(turn.text) - vocabulary(opening.text)
        game.require(said or is_reworded, f"The guess {shown} got no message.")
        for count in range(1, len(said) + 1):
            if vocabulary(" ".join(said[:count])) in ordinary:
                game.fail(f"The guess {shown} was answered like any other, not refused.")


def not_a_number(game: Game) -> None:
    require_rejected(game, ["abc", "", "4.5", "x" * 101])


def out_of_range(game: Game) -> None:
    low, high = stated_range(halved(game, 0).opening) or (1, 100)
    require_rejected(game, [str(high + 1), str(low - 1), "-5"])


def require_refused(game: Game, commands: list[str], limit: str) -> None:
    usual = vocabulary(halved(game, 0).opening.text)
    for options in commands:
        try:
            turn: Turn = game.start("play", *options.split())
        except Crash as crash:
            crash.message = f"`play {options}` should be refused with a message. {crash.message}"
            raise
        added = [line for line in turn.lines if not vocabulary(line) <= usual]
        has_begun = turn.waiting or usual <= vocabulary(turn.text) or turn.search(UUID)
        if has_begun and not re.search(COMPLAINT, " ".join(added)):
            game.fail(f"`play {options}` starts a game, but {limit}.")
        game.require(turn.lines, f"`play {options}` ends without a message.")


def attempts_checked(game: Game) -> None:
    require_refused(game, ["-a 1001", "-a 0"], "attempts go from 1 to 1000")


def range_checked(game: Game) -> None:
    commands = ["--min 2147483600 --max 2147483648", "--min 0", "--min 60 --max 40"]
    require_refused(game, commands, "a range goes upwards, within 1 to 2,147,483,647")


def game_id(game: Game) -> None:
    ids = []
    for opening in (halved(game, number).opening for number in range(2)):
        found = opening.search(UUID)
        if not found:
            shown = opening.search(r"\bid\b\W*(\S+)")
            what = f"The game's id is {shown[1]}, which is" if shown else "The game shows"
            game.fail(f"{what} no UUID such as a1b2c3d4-e5f6-7890-abcd-ef1234567890.", at=opening)
        ids.append(found[0])
    game.require(ids[0] != ids[1], f"Two games had the same id, {ids[0]}.")
