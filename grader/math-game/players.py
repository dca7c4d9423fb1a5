"""Tests of play_game and main, which play whole games against the virtual clock."""

from __future__ import annotations

import re
from typing import Callable, NamedTuple

from equations import drawn, operators
from gradeline import (
    Crash,
    Failure,
    Game,
    Turn,
    calc,
    menu_key,
    numbers,
    read_prompt,
    shared,
    usual_answer,
)
from opening import Role, open_game, question, reach_invitation, way_in
from questions import close, closeness_fault, negative_answers, sounds_wrong
from screen import equation, first_equation

MAX_ATTEMPTS = 30
#: How often a question that keeps coming back is answered at once, to see whether it is chance.
MAX_REPEATS = 4


class Plan(NamedTuple):
    duration: int
    operators: int
    #: How long after the end the last answer comes.
    overtime: float
    #: How far off the wrong answers to the first equation are.
    misses: tuple[int, ...] = ()


CLEAN = Plan(duration=20, operators=1, overtime=7.4)
CLUMSY = Plan(duration=45, operators=2, overtime=2.3, misses=(2, -2, 3, -3, 20))
WHOLE = Plan(duration=30, operators=0, overtime=5.6, misses=(2, -2, 3, -3))


class Played(NamedTuple):
    plan: Plan
    #: Those that were solved.
    equations: list[str]
    replies: list[tuple[int, Turn]]
    #: What followed the last answer; None if the game did not end.
    summary: str | None
    #: The game lasted at least from its first question to its last answer, and at most from the
    #: call to the summary. The two differ where a program pauses.
    shortest: float
    longest: float
    was_called: bool
    end: Turn


@shared
def played(game: Game, plan: Plan, by_call: bool, avoids_negatives: bool) -> Played:
    for _ in range(MAX_ATTEMPTS):
        result = play(game, plan, by_call, avoids_negatives)
        if result:
            return result
    game.block("Every game had a negative answer, which this program can't accept.")


def play(game: Game, plan: Plan, by_call: bool, avoids_negatives: bool) -> Played | None:
    began = game.elapsed if game.turn.returned else 0.0
    if by_call:
        game.begin_call("play_game", plan.duration, plan.operators)
        game.reach(first_equation, "the first equation")
    else:
        open_game(game, plan.duration)
    first_asked = last_answered = game.elapsed
    solved: list[str] = []
    replies = []
    while (asked := equation(game.turn)) and last_answered - first_asked < plan.duration + 1:
        right = calc(asked) or 0
        if avoids_negatives and right + min(plan.misses if not solved else (), default=0) < 0:
            return None
        for off in () if solved else plan.misses:
            replies.append((off, game.send(right + off, think=1)))
            if equation(game.turn) not in (asked, None) or not game.turn.waiting:
                # It took a wrong answer or gave up, which asks-again reports.
                return play(game, plan._replace(misses=()), by_call, avoids_negatives)
        left = plan.duration - (game.elapsed - first_asked)
        # Few questions, where each may have a negative answer that spoils the game.
        pace = plan.duration if avoids_negatives else plan.duration / 4
        think = min(pace, left - 1.5) if left > 2 else max(left + plan.overtime, 0.1)
        if set(solved) == {asked} and len(solved) <= MAX_REPEATS and left > 1:
            think = 0.1
        last_answered = game.elapsed + think
        game.send(right, think=think)
        if equation(game.turn) == asked and sounds_wrong(game, game.turn):
            game.block(f"The grader read the question as {asked}, but {right} was not accepted.")
        solved.append(asked)
        if game.turn.waiting and not equation(game.turn) and usual_answer(game.turn.text) == "":
            after_pause(game)
    summary = None if equation(game.turn) else game.turn.text
    return Played(
        plan,
        solved,
        replies,
        summary,
        last_answered - first_asked,
        game.elapsed - began,
        by_call,
        game.turn,
    )


def after_pause(game: Game) -> None:
    """Presses Enter, keeping what the screen showed."""
    before = game.turn.text
    after = game.send(think=0)
    game.turn = after._replace(text=f"{before}\n{after.text}")


def game_of(game: Game, plan: Plan) -> Played:
    """Played through play_game, or through the whole program if that can't be called."""
    avoids_negatives = game.can_call and not game.passes(negative_answers)
    if game.can_call and plan is not WHOLE:
        try:
            return played(game, plan, True, avoids_negatives)
        except Crash as crash:
            if "no function named play_game" not in crash.message:
                raise
    return played(game, plan, False, avoids_negatives)


def stated_counts(summary: str) -> list[float]:
    for shape in (r"you got (\d+) correct in", r"\b(\d+) (?!is |was )(?:\w+ )?(?:correct|right)"):
        found = list(re.finditer(shape, summary.lower()))
        if found and not re.search(r"(/|of )\s*$", summary[: found[0].start()]):
            return [int(it[1]) for it in found]
    return numbers(re.sub(r"[-+*()\d ]+= *-?\d+|\d+\.\d+", " ", summary), spelled=True)


def count_fault(result: Played) -> str | None:
    solved = len(result.equations)
    if result.summary is None or solved in stated_counts(result.summary):
        return None
    return f"{solved} equations were solved, but the game ends with {last_words(result)}."


def time_fault(result: Played) -> str | None:
    # A whole number of seconds, rounded either way, is fine too.
    low, high = result.shortest - 1, result.longest + 1
    if result.summary is None:
        return None
    clocks = [60 * int(m) + int(s) for m, s in re.findall(r"(\d+):(\d\d)", result.summary)]
    if any(low < number < high for number in [*numbers(result.summary), *clocks]):
        return None
    return f"The game lasted {result.shortest:.1f} seconds, but ends with {last_words(result)}."


def ending_fault(result: Played) -> str | None:
    duration = result.plan.duration
    if result.summary is None:
        return f"A game of {duration} seconds still asked a question after {result.shortest:.1f}."
    if result.longest < duration:
        return f"A game of {duration} seconds ended after {result.longest:.1f}."
    return None


def repeat_fault(result: Played) -> str | None:
    if len(result.equations) > 3 and len(set(result.equations)) == 1:
        return f"Every question was {result.equations[0]}; each should be a new one."
    return None


def last_words(result: Played) -> str:
    lines = [line.strip() for line in (result.summary or "").splitlines() if re.search(r"\d", line)]
    return repr(" ".join(lines[-2:])) if lines else "no number at all"


def finished(game: Game, plan: Plan) -> Played:
    """A game with a summary. If this one ran over its time, one whose last answer is very late."""
    result = game_of(game, plan)
    return result if result.summary is not None else game_of(game, plan._replace(overtime=500.5))


def check_summary(game: Game, find_fault: Callable[[Played], str | None], *plans: Plan) -> None:
    for plan in plans:
        result = finished(game, plan)
        if result.summary is None:
            game.fail("The game never ends, so it reports nothing.", at=result.end)
        fault = find_fault(result)
        if fault:
            game.fail(fault, at=result.end)


def count(game: Game) -> None:
    check_summary(game, count_fault, CLEAN)


def wrong_not_counted(game: Game) -> None:
    if game.passes(count):
        check_summary(game, count_fault, CLUMSY)
        return
    # The count is off anyway, so look only at whether the wrong answers are in it.
    result = finished(game, CLUMSY)
    if len(result.equations) + len(result.replies) in stated_counts(result.summary or ""):
        game.fail(
            f"Wrong answers were counted: the game ends with {last_words(result)}.", at=result.end
        )


def elapsed_time(game: Game) -> None:
    check_summary(game, time_fault, CLEAN, CLUMSY)


def time_up(game: Game) -> None:
    for plan in (CLEAN, CLUMSY):
        result = game_of(game, plan)
        fault = ending_fault(result)
        if fault:
            game.fail(fault, at=result.end)


def new_equations(game: Game) -> None:
    for plan in (CLEAN, CLUMSY):
        result = game_of(game, plan)
        fault = repeat_fault(result)
        if fault:
            game.fail(fault, at=result.end)
        if not result.was_called:
            continue
        # If random_equation miscounts, operator-count has that bug.
        usual = {len(operators(text)) for size, text in drawn(game) if size == plan.operators}
        for asked in result.equations:
            if len(operators(asked)) not in usual | {plan.operators}:
                game.fail(
                    f"play_game({plan.duration}, {plan.operators}) asked for {asked}.",
                    at=result.end,
                )


def whole_game(game: Game) -> None:
    """The program may use other copies of its functions, so this checks them all again."""
    result = game_of(game, WHOLE)
    for fault, tests in (
        (ending_fault(result), [time_up]),
        (count_fault(result), [count, wrong_not_counted]),
        (time_fault(result), [elapsed_time]),
        (repeat_fault(result), [new_equations]),
    ):
        if fault and all(game.passes(test) for test in tests):
            game.fail(fault, at=result.end)
    confusion = closeness_fault(result.replies)
    if confusion and (not game.can_call or game.passes(close)):
        raise confusion


def goodbye(game: Game) -> None:
    for is_plain in (True, False):
        offer = reach_invitation(game)
        no = read_prompt(offer.turn.text).no or {"yes": "no", "y": "n"}.get(offer.answer.lower())
        no = no or menu_key(offer.turn.text, "no", "quit", "exit") or "no"
        word = no if is_plain else "9" if offer.answer.isdigit() else "maybe"
        turn = game.send(word)
        later = [question(it.turn) for it in way_in(game).stops if it.turn != offer.turn]
        if not is_plain and turn.waiting and question(turn) not in later and not equation(turn):
            game.note(f"After {word!r} the program asks again, which the handout does not.")
            turn = game.send(no)
        if turn.waiting and usual_answer(turn.text) == "":
            after_pause(game)
        game.require(
            game.turn.exited, f"After {word!r} the program asked for more, but should end."
        )
        game.require(game.turn.text.strip(), f"After {word!r} the program ended without a goodbye.")


def opening_text(game: Game) -> None:
    way = way_in(game)
    offers = [] if way.invitation is None else [way.stops[way.invitation]]
    lengths = [stop for stop in way.stops if stop.role is Role.DURATION]
    for stops, expected in (
        (offers, "Do you want to play a game [yes/no]?"),
        (lengths, "How long do you want to play for [seconds]?"),
    ):
        if not stops:
            raise way.fault or Failure(f"The program never asks {expected!r}.")
        turn = stops[-1].turn
        if turn.text.rpartition("\n")[2].rstrip() != expected:
            actual = turn.prompt.rstrip() + ("\n" if turn.text.endswith("\n") else "")
            message = "The question differs from the handout's."
            game.fail(message, expected=expected, actual=actual, at=turn)


def report_text(game: Game) -> None:
    result = finished(game, CLEAN)
    lines = (result.summary or "").splitlines()
    if not any(
        re.fullmatch(r"You got \d+ correct in [\d.e+-]+ seconds\. *", line) for line in lines
    ):
        actual = next((line for line in lines if re.search(r"\d", line)), "")
        solved, seconds = (re.findall(r"\d+(?:\.\d+)?", actual) + ["N", "N"])[:2]
        expected = f"You got {solved} correct in {seconds} seconds."
        game.fail(
            "The last line differs from the handout's.",
            expected=expected,
            actual=actual,
            at=result.end,
        )
