"""Tells a beginner why no draws explain a game."""

from __future__ import annotations

from typing import Any

from gradeline import Failure

from .explain import Explainer, Shown
from .model import CLOCK, Run, Script
from .screen import news
from .wording import Wording

MAX_TRIED = 3000


def quoted(explainer: Explainer, shown: Shown, whole: bool = False) -> str:
    lines = explainer.reader.students(shown.text, shown.is_waiting, frozenset())
    text = " ".join(it.text for it in ([] if whole else news(lines)) or lines)
    return f'"{text[:100]}"' if text else "nothing"


def blame(
    explainer: Explainer,
    script: Script,
    turns: list[Shown],
    wordings: list[Wording],
    dropped: list[tuple[Any, ...]],
) -> Failure:
    """`dropped` holds the picks of the explanations that earlier turns of this game ruled out."""
    last, tried = len(turns) - 1, explainer.tried
    said = quoted(explainer, turns[last])
    after = f'After "{script.lines[-1]}"' if script.lines else "At the start"

    def fits(run: Run, at: int) -> bool:
        match = explainer.match(run, at, turns[at])
        return bool(match and any(it.with_match(match) for it in wordings[:10]))

    # The earlier turns that speak against each of the draws under which the last one is right.
    runs = (Run(explainer.model, script, picks) for picks in dropped[-MAX_TRIED:])
    against = [
        {at for at in range(1, last) if not fits(run, at)}
        for run in runs
        if not run.needs and len(run.turns) > last and fits(run, last)
    ]
    witnesses: list[int] = []
    while against and all(against):
        witnesses.append(
            max(set.union(*against), key=lambda at: (sum(at in it for it in against), at))
        )
        against = [it for it in against if witnesses[-1] not in it]
    if witnesses:
        earlier = [
            f'after "{script.lines[at - 1]}" it said {quoted(explainer, turns[at])}'
            for at in sorted(witnesses)
        ]
        failure = Failure(
            f"{after} the program said {said}, but {', and '.join(earlier)}. "
            "No one secret fits all of that."
        )
    elif tried is None:
        said = quoted(explainer, turns[last], whole=True)
        failure = Failure(
            f"{after} the program showed {said}, which no random values of this game can give."
        )
    else:
        models = Shown(tried.turns[-1], tried.is_waiting, False)
        right = quoted(explainer, models)
        if right == said:
            said, right = quoted(explainer, turns[last], True), quoted(explainer, models, True)
        ending = (
            ""
            if tried.is_waiting == turns[last].is_waiting
            else " and asked for more"
            if turns[last].is_waiting
            else " and ended"
        )
        should = "" if not ending else " and go on" if tried.is_waiting else " and end"
        message = f"{after} the program said {said}{ending}, "
        message += f"but should say something like {right}{should}."
        if any(it.turn == last and it.site != CLOCK for it in tried.draws):
            message += " No other random values of this game explain it either."
        match = explainer.match(tried, last, turns[last])
        if match and any(
            match.phrase in it.meanings and it.meanings[match.phrase] != match.outcome
            for it in wordings
        ):
            message += " It has used the same words for another outcome."
        failure = Failure(message, tried.turns[-1].strip(), turns[last].text.strip())
    failure.kind = "not-observed" if explainer.is_unsure else "differs-from-model"
    return failure
