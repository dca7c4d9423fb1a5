"""Tests of the handout's exact lines. The numbers in them are other tests' concern."""

from __future__ import annotations

import re

from commands import MENU, menu_reply
from gradeline import Failure, Game, Turn, words
from guesses import misfit_replies
from phrases import has, stem
from study import Sample, study_of

OPENING = (
    "I have generated a beginner sequence with four elements made up of: (r)ed,\n"
    "(g)reen, (b)lue, and (y)ellow. Use (q)uit at any time to end the game.\nWhat's your guess?"
)
FEEDBACK = (
    "'{guess}' has # of the correct elements with # in the correct positions\nYou've taken {}"
)
SUMMARY = "the sequence '{winner}' in # guess(es) over # minute(s),\n# second(s)."
AGAIN = "Do you want to (p)lay again or (q)uit?"


def pattern_of(template: str) -> str:
    """A line break stands for any white space, # for a number, and (s) or (es) for a plural."""
    pattern = re.escape(template).replace("\\\n", r"\s*").replace(r"\#", r"-?[\d.]+")
    return pattern.replace(r"\(es\)", "(?:es)?").replace(r"\(s\)", "s?")


def gist(text: str) -> str:
    """What is left without case, punctuation, plurals and the values of numbers."""
    plain = re.sub(r"\(e?s\)|[()]", "", re.sub(r"-?\d+(\.\d+)?|#", " 0 ", text))
    return " ".join(map(stem, words(plain)))


def compare(game: Game, turn: Turn, what: str, *templates: str) -> None:
    """Half of the points are for the words, and half for case, punctuation and plurals."""
    if any(re.search(pattern_of(it) + r"(?![\w.!,(])", turn.text) for it in templates):
        return
    is_close = any(gist(it) in gist(turn.text) for it in templates)
    how = "in letter case, punctuation or plurals" if is_close else "in its words"
    expected = templates[0]
    start = max(turn.text.lower().find(words(expected)[0]), 0)
    for number in re.findall(r"\d+", turn.text[start:])[: expected.count("#")]:
        expected = expected.replace("#", number, 1)
    raise Failure(
        f"{what} differs from the handout {how}.",
        expected=re.sub(r"\((e?s)\)", r"\1", expected),
        actual=turn.text.strip(),
        credit=0.5 if is_close else 0,
        at=turn,
    )


def sample_of(game: Game) -> Sample:
    return study_of(game).sample or game.block("The grader won no game.")


def menu_text(game: Game) -> None:
    menu, _ = menu_reply(game, "q")
    welcome, question = MENU.split("\n", 1)
    # A banner, or a question that the student added, may stand between the two.
    is_apart = re.search(pattern_of(question), menu.text) and welcome in menu.text
    compare(game, menu, "The menu", question if is_apart else MENU)


def opening_text(game: Game) -> None:
    opening = study_of(game).dialect.opening
    introduction, question = OPENING.rsplit("\n", 1)
    is_apart = re.search(rf"{pattern_of(introduction)}[\s\S]*{re.escape(question)}", opening.text)
    compare(game, opening, "The start of a game", introduction if is_apart else OPENING)


def feedback_text(game: Game) -> None:
    study = study_of(game)
    for taken, answer in enumerate(study.first_answers, 1):
        count = "# guess" if taken == 1 else "# guesses"
        count = "# guess(es)" if study.verdicts["guess-count"] else count
        compare(
            game, answer.turn, "The feedback", FEEDBACK.format(count, guess=answer.guess.upper())
        )


def win_text(game: Game) -> None:
    winner, end = sample_of(game)
    if study_of(game).verdicts["winnable"]:
        winner = "".join(re.findall(r"sequence '(\w+)'", end.text)[:1]) or winner
    summary = SUMMARY.format(winner=winner.upper())
    # With the Top 10 extension, the handout puts the winner's name in front.
    compare(
        game, end, "The win", f"Congratulations! You guessed {summary}", f", you guessed {summary}"
    )
    if end.waiting:
        compare(game, end, "The question after a win", AGAIN)


def length_text(game: Game) -> None:
    """A guess of a wrong length that gets no message at all is the other tests' to find."""
    study_of(game)
    seen = 0
    for flaw in ("short", "long"):
        try:
            _, turn, news = misfit_replies(game, flaw)[0]
        except Failure:
            continue
        says_so = has("too (?:short|long)", news)
        if not says_so and (not news.strip() or study_of(game).dialect.is_scored("", turn)):
            continue
        seen += 1
        if not says_so:
            game.fail(f'The reply does not say "too {flaw}".', at=turn)
    if not seen:
        game.fail('No reply says "too short" or "too long".')
