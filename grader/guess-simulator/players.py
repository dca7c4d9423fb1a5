"""Tests of the game itself: the secret, the answers, and the end."""

from __future__ import annotations

import re

from gradeline import Blocked, Game, numbers
from rounds import (
    PROFILES,
    Round,
    begin,
    halved,
    lost_on,
    lost_on_each,
    of_two_numbers,
    opening,
    phrases,
)
from screen import DOWN, UP, UUID, is_hint, stated_direction, stated_result, vocabulary

#: A fair coin gives one side this many times in a row once in a million.
MOST_DRAWS = 21


def direction(game: Game) -> None:
    known = phrases(game)
    low, high = known.stated()
    if low == DOWN or high == UP:
        end, said = ("bottom", known.too_low) if low == DOWN else ("top", known.too_high)
        game.fail(f"A guess at the {end} of the range got the answer {said[0]!r}.", at=known.last)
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
    if all(halved(game, number).numbers == halved(game, 0).numbers for number in range(5)):
        game.fail("Five games all had the same secret.", at=halved(game, 4).end)
    for profile, first in lost_on_each(game).items():
        if profile != "medium":
            require_upper_half(game, profile, first)
    require_both_ends(game)


def require_upper_half(game: Game, profile: str, first: Round) -> None:
    """A secret from the default range stays low in a larger range, and often leaves a smaller."""
    middle, is_seen = first.numbers[0], first.guesses[0].direction == UP
    for draw in range(MOST_DRAWS):
        if is_seen and (draw >= 3 or first.span[1] > PROFILES["medium"].highest):
            return
        played = begin(game, f"-d {profile}")
        if played.guess(game, middle).direction == UP:
            is_seen = True
            played.guess(game, played.span[1])
        require_inside(game, played)
    game.fail(f"In {MOST_DRAWS + 1} games on {profile}, the secret was never above {middle}.")


def require_both_ends(game: Game) -> None:
    drawn = set()
    for draw in range(MOST_DRAWS):
        played = of_two_numbers(game, draw)
        if not played:
            return
        require_inside(game, played)
        drawn.add(played.numbers[-1])
        if len(drawn) == 2 and draw >= 3:
            return
    game.fail(f"In {MOST_DRAWS} games from 7 to 8, the secret was always {drawn.pop()}.")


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
            game.fail(
                f"After guess number {count}, the game does not show that count.", at=guess.turn
            )


def last_words(played: Round) -> frozenset[str]:
    return vocabulary(" ".join(played.guesses[-1].lines))


def is_won(played: Round, loss: Round) -> bool:
    """A game with too few attempts may end in a loss while the range is being halved."""
    is_early = len(played.guesses) < len(loss.guesses)
    return bool(played.end) and (played.width == 1 or (played.width > 1 and is_early))


def direction_at_the_end(played: Round) -> str | None:
    """The answer to a wrong guess, if the last guess got it. A list of earlier answers is none."""
    last, known = played.guesses[-1], played.phrases
    wrong = [vocabulary(lines[0]) for lines in (known.too_low, known.too_high) if lines]
    found = [line for line in last.lines if stated_direction([line]) and vocabulary(line) in wrong]
    is_first = len(found) == 1 and found[0] == last.lines[0]
    return found[0] if is_first and set(numbers(found[0])) <= {last.number} else None


def require_no_contradiction(game: Game, wins: list[Round], loss: Round) -> None:
    if all(direction_at_the_end(win) for win in wins):
        said = direction_at_the_end(wins[0])
        game.fail(f"A right guess also gets the answer {said!r}.", at=wins[0].end)
    results = [stated_result(played.guesses[-1].lines) for played in (loss, *wins)]
    if results == ["won", *["lost"] * len(wins)]:
        game.fail("A won game is called lost, and a lost one won.", at=wins[0].end)


def ending(game: Game) -> None:
    """The handout leaves the words open, so a win is compared with a loss."""
    loss = lost_on(game, "medium")
    wins = [it for it in (halved(game, number) for number in range(3)) if is_won(it, loss)]
    if not wins or not loss.end:
        game.block("The grader could not both win and lose a game.")
    win_words = frozenset.intersection(*map(last_words, wins))
    ordinary = vocabulary(" ".join(line for guess in loss.guesses[:-1] for line in guess.lines))
    game.require(last_words(wins[0]), "A won game ends without a word.", at=wins[0].end)
    game.require(last_words(loss) - ordinary, "A lost game ends without saying so.", at=loss.end)
    if all(last_words(win) - ordinary == last_words(loss) - ordinary for win in wins):
        game.fail("A lost game ends with the same words as a won one.", at=loss.end)
    require_no_contradiction(game, wins, loss)
    loss_words = last_words(loss).difference(ordinary, *map(last_words, wins))
    played = won_at_the_last_attempt(game)
    if played and loss_words and loss_words <= last_words(played):
        both = "also " if win_words <= last_words(played) else ""
        game.fail(f"A right guess at the last attempt is {both}called a loss.", at=played.end)


def won_at_the_last_attempt(game: Game) -> Round | None:
    for draw in range(8):
        try:
            played = of_two_numbers(game, draw)
        except Blocked:
            return None
        if not played:
            return None
        # A secret beyond the range, which secret-range reports, may be named at the end.
        if played.end and played.numbers == [7, 8] and 9 not in numbers(played.end.text):
            return played
    return None


def game_id(game: Game) -> None:
    ids = []
    for first in (opening(game, 0), opening(game, 1)):
        found = first.search(UUID)
        if not found:
            shown = first.search(r"\bid\b\W*(\S+)")
            what = f"The game's id is {shown[1]}, which is" if shown else "The game shows"
            game.fail(f"{what} no UUID such as a1b2c3d4-e5f6-7890-abcd-ef1234567890.", at=first)
        ids.append(found[0])
    game.require(ids[0] != ids[1], f"Two games had the same id, {ids[0]}.")
