"""Tests of query_equation. They compare its messages with each other, so any wording will do."""

from __future__ import annotations

import re
from typing import NamedTuple

from gradeline import Crash, Failure, Game, Turn, calc, says, shared, words

POSITIVE = ("5+9+7", "4+7*8", "10*9-3*2")
NEAR = (1, -1, 2, -2)
FAR = (3, -3, 20, -20)
MANY_TRIES = 12


class Try(NamedTuple):
    """One call: a first answer that is `off` from the right one, then the right one."""

    equation: str
    off: int
    question: Turn
    reply: Turn
    last: Turn


def ask(game: Game, equation: str, off: int) -> Try:
    right = calc(equation) or 0
    question = game.begin_call("query_equation", equation)
    reply = game.send(right + off)
    last = game.send(right) if off and reply.waiting else reply
    return Try(equation, off, question, reply, last)


def tries(game: Game, equations: tuple[str, ...], offs: tuple[int, ...]) -> list[Try] | Failure:
    made = []
    try:
        for equation in equations:
            for off in offs:
                made.append(ask(game, equation, off))
                # Each call that never returns costs a new process.
                if made[-1].last.waiting and equation != equations[0]:
                    return made
    except Crash as crash:
        return crash
    return made


@shared
def observed(game: Game) -> dict[str, list[Try] | Failure]:
    return {
        "right": tries(game, (*POSITIVE, "2*3-6", "8"), (0,)),
        "wrong": tries(game, POSITIVE, NEAR + FAR),
        "negative": tries(game, ("3-5*4", "1-2"), (0, 2, -2, 3, -3)),
        "sign": with_wrong_sign(game),
        "patience": keep_missing(game),
    }


def with_wrong_sign(game: Game) -> list[Try] | Failure:
    try:
        return [ask(game, it, -2 * int(calc(it) or 0)) for it in (POSITIVE[0], "3-5*4")]
    except Crash as crash:
        return crash


def keep_missing(game: Game) -> list[Try] | Failure:
    try:
        game.begin_call("query_equation", POSITIVE[0])
        for count in range(1, MANY_TRIES + 1):
            if not game.send(30 + count).waiting:
                return Failure(
                    f"query_equation stopped asking after wrong answer number {count}.",
                    at=game.turn,
                )
    except Crash as crash:
        return crash
    return []


def seen(game: Game, what: str) -> list[Try]:
    found = observed(game)[what]
    if isinstance(found, Failure):
        raise found
    return found


def gist(text: str) -> str:
    """A message without its numbers, which may be the equation's or a count of tries."""
    return " ".join(word for word in words(text) if not re.search(r"\d", word))


def sounds_close(text: str) -> bool:
    return says(text, "close", "almost", "nearly") and not says(text, "not", "nowhere", "isnt")


def sounds_wrong(game: Game, reply: Turn) -> bool:
    """Whether a program that takes right answers has words in `reply` that only wrong ones get."""
    if not game.can_call or not game.passes(right_answer):
        return False
    wrong = observed(game)["wrong"]
    if isinstance(wrong, Failure):
        return False
    usual = " ".join(f"{it.question.text} {it.reply.text}" for it in seen(game, "right"))
    refusals = {word for it in wrong for word in gist(it.reply.text).split()}
    return bool(refusals.difference(words(usual)).intersection(words(reply.text)))


def closeness_fault(replies: list[tuple[int, Turn]]) -> Failure | None:
    """Judges what was said to answers that were off by so much."""
    near = [(off, gist(turn.text), turn) for off, turn in replies if 0 < abs(off) <= 2]
    far = [(off, gist(turn.text), turn) for off, turn in replies if abs(off) > 2]
    alike = [(one, other) for one in near for other in far if one[1] == other[1]]
    if alike:
        one, other = min(alike, key=lambda pair: abs(pair[0][0] - pair[1][0]))
        first, second = (
            f"{abs(it[0])} too {'high' if it[0] > 0 else 'low'}" for it in (one, other)
        )
        message = f"An answer {first} is close and one {second} is not, but both got this message."
        return Failure(message, at=(other if sounds_close(other[1]) else one)[2])
    if (
        far
        and all(sounds_close(it[1]) for it in far)
        and not any(sounds_close(it[1]) for it in near)
    ):
        return Failure(
            "Answers that are far off are called close, not those within 2.", at=far[0][2]
        )
    return None


def right_answer(game: Game) -> None:
    for made in seen(game, "right"):
        shown = re.sub(r"\s", "", made.question.text).replace("×", "*").replace("x", "*")
        game.require(
            made.equation in shown, f"The question does not show {made.equation}.", made.question
        )
        if made.reply.waiting:
            game.fail(
                f"{made.equation} is {calc(made.equation)}, but that was not accepted.",
                at=made.reply,
            )
        game.require(
            made.reply.text.strip(), "Nothing was printed after the right answer.", made.reply
        )


def asks_again(game: Game) -> None:
    for made in seen(game, "wrong"):
        answer = (calc(made.equation) or 0) + made.off
        if not made.reply.waiting:
            game.fail(
                f"{made.equation} is not {answer}, but query_equation did not ask again.",
                at=made.reply,
            )
        if made.last.waiting and not any(it.reply.waiting for it in seen(game, "right")):
            game.fail("After a wrong answer, the right one was not accepted.", at=made.last)
    seen(game, "patience")


def close(game: Game) -> None:
    fault = closeness_fault([(made.off, made.reply) for made in seen(game, "wrong")])
    if fault:
        raise fault


def negative_answers(game: Game) -> None:
    made = seen(game, "negative")
    for each in made:
        if each.last.waiting and game.passes(right_answer):
            game.fail(
                f"{each.equation} is {calc(each.equation)}, but that was not accepted.",
                at=each.last,
            )
    for each in seen(game, "sign"):
        if not each.reply.waiting and game.passes(asks_again):
            right = calc(each.equation) or 0
            game.fail(f"{each.equation} is {right}, but {-right} was accepted.", at=each.reply)
    fault = closeness_fault([(each.off, each.reply) for each in made + seen(game, "sign")])
    if fault and game.passes(close):
        raise fault


def returns_nothing(game: Game) -> None:
    for made in seen(game, "right"):
        if made.last.result is not None:
            game.fail(
                f"query_equation returned {made.last.result!r}, but should return nothing.",
                at=made.last,
            )


def feedback_text(game: Game) -> None:
    wrong = seen(game, "wrong")
    right = seen(game, "right")
    has_close = len({gist(made.reply.text) for made in wrong}) > 1
    # Which answer gets which message is for the behaviour tests.
    lines = {line for made in wrong + right for line in made.reply.text.splitlines()}
    for message, made, is_due in (
        ("Correct!", right[0], True),
        ("Close. Try again.", wrong[0], has_close),
        ("Keep trying.", wrong[len(NEAR + FAR) - 1], True),
    ):
        if is_due and message not in map(str.rstrip, lines):
            actual = "".join(made.reply.lines[:1])
            game.fail(
                f"The handout's message is {message!r}.",
                expected=message,
                actual=actual,
                at=made.reply,
            )
