"""Plays a student's program, game after game, for as long as the model explains it."""

from __future__ import annotations

import json
from functools import lru_cache
from random import Random
from typing import Any

from gradeline import Failure, Game, Turn, read_prompt

from .blame import blame
from .draws import Unfollowable
from .ends import Ends
from .explain import Explainer, Explanation, Shown
from .model import Model, Run, Script
from .moves import Moves
from .screen import prompt_of, sense, words_of
from .sums import PARENTHESES, sums_in
from .survey import MAX_TURNS, survey
from .wording import Matcher, Wording

TURNS_A_CASE = 2
MAX_GAMES = 400
MAX_ADDED_PROMPTS = 6


@lru_cache(maxsize=16)
def model_of(files: tuple[tuple[str, str], ...], entry: str) -> Model:
    return Model(dict(files), entry)


@lru_cache(maxsize=256)
def kind_of(prompt: str) -> str:
    return read_prompt(prompt).kind


def is_added_menu(turn: Turn, expected: Run) -> bool:
    """Whether the student lists choices for a question of their own, where the model lists none."""
    if prompt_of(turn.prompt) or kind_of(turn.text) not in ("menu", "setting"):
        return False
    return expected.is_waiting and not read_prompt(expected.turns[-1]).likely


def run_task(game: Game, task: dict[str, Any]) -> None:
    """Without a survey, makes one and gives it back as a note."""
    model = model_of(tuple(task["files"].items()), task["entry"])
    try:
        model.cosmetic = set(task["survey"]["cosmetic"] if task["survey"] else ())
        if task["survey"] is None:
            game.note(json.dumps(survey(model, task["inputs"], game.random, game.files)))
            return
        series = Series(game, model, task, skips=True)
        try:
            series.play()
        except Failure as first:
            if not series.has_skipped:
                raise
            # What looked like the student's own prompt may have been the model's, reworded.
            try:
                Series(game, model, task, skips=False).play()
            except Failure as second:
                raise max(first, second, key=lambda it: it.credit) from None
    except Unfollowable as error:
        failure = Failure(f"The model {error}.")
        failure.kind = "assignment-error"
        raise failure from None


class Series:
    def __init__(self, game: Game, model: Model, task: dict[str, Any], skips: bool) -> None:
        self.game, self.task, self.skips, self.has_skipped = game, task, skips, False
        self.survey = task["survey"]
        self.dice = Random(task["seed"])
        self.moves = Moves(model, self.survey["examples"], self.dice)
        self.explainer = Explainer(
            model, self.survey, Matcher(self.survey, task["match"], task["tolerance"])
        )
        self.ends = Ends(self.survey["sites"])
        self.wordings: tuple[Wording, ...] = (Wording({}, {}),)
        self.turns = 0
        # A question before the game that is not like the model's, or a setting that we chose.
        self.own_question = self.setting = self.last_prompt = ""
        self.has_begun = self.has_parentheses = False
        self.own_files: set[str] = set()

    def play(self) -> None:
        inputs, wanted, games = self.task["inputs"], self.task["cases"] * TURNS_A_CASE, 0
        most = min(MAX_GAMES, max(self.task["cases"] * 4, len(inputs)))
        try:
            while games < most and (
                games < len(inputs) or self.turns < wanted or self.ends.wants_more(games, most)
            ):
                self.one_game(tuple(inputs[games % len(inputs)]["args"]))
                games += 1
                self.check(self.ends.complaint(), True)
            swaps = [it.swap() for it in self.wordings]
            if all(swaps):
                phrase, is_sure = min((it for it in swaps if it), key=lambda it: it[1])
                said = phrase.splitlines()[0]
                self.check(
                    f'The program says "{said}" where it should say the opposite.',
                    is_sure,
                )
        except Failure as failure:
            # How far it got, by which the nearest of several models is found.
            failure.credit = self.turns / (self.turns + wanted + 1)
            failure.at = failure.at or self.game.turn
            if self.own_question and (
                self.setting or self.turns < len(self.survey["examples"]["sure"]) + 2
            ):
                failure.kind = "not-observed"
                failure.message += (
                    f' But "{self.own_question}" may be a question that the student added, so a'
                    " person has to look. `replies` can answer it."
                )
            elif self.has_parentheses and not self.survey["has_parentheses"]:
                failure.kind = "not-observed"
                failure.message += (
                    " But its sums have parentheses and the model's don't, so a person has to look."
                )
            raise

    def check(self, complaint: str | None, is_sure: bool) -> None:
        if complaint:
            failure = Failure(complaint)
            failure.kind = "differs-from-model" if is_sure else "not-observed"
            raise failure

    def one_game(self, args: tuple[str, ...]) -> None:
        self.moves.new_game()
        self.forget_files()
        script, turns, prompts = Script(args), [], set()
        before: list[tuple[tuple[Any, ...], tuple[Wording, ...]]] = [((), self.wordings)]
        dropped: list[tuple[Any, ...]] = []
        turn, began = self.game.start(*args), 0.0
        expected = Run(self.moves.model, script, (), Random(0))
        while True:
            turn = self.past_added_prompts(turn, expected, len(before) == 1)
            script = script._replace(
                times=(*script.times[:-1], (began, max(began, self.game.elapsed)))
            )
            prompt = prompt_of(turn.text)
            turns.append(Shown(turn.text, turn.waiting, bool(prompt) and prompt not in prompts))
            prompts.add(prompt)
            self.has_parentheses |= bool(self.explainer.sum_sites and PARENTHESES.search(turn.text))
            self.note_question(turn, expected)
            self.last_prompt = turn.prompt.strip() if turn.waiting else ""
            found = self.explainer.step(before, script, turns[-1])
            if not found:
                wordings = list(dict.fromkeys(it for _, some in before for it in some))
                raise blame(self.explainer, script, turns, wordings, dropped)
            self.turns += 1
            if any(it.turn < len(script.lines) for it in found[0].run.draws):
                self.has_begun, self.own_question = True, self.setting
            lengths = {len(picks) for picks, _ in before}
            kept = {it.run.picks[:length] for it in found for length in lengths}
            dropped += [picks for picks, _ in before if picks not in kept]
            going = [it for it in found if it.run.is_waiting]
            guide = self.guide(going) if going and len(turns) < MAX_TURNS else None
            # A new question where the game may be over is most likely the student's own.
            is_over = len(going) < len(found) and kind_of(turn.prompt) in (
                "yes-or-no",
                "name",
                "pause",
            )
            line = self.moves.line(guide) if guide and not is_over else None
            if guide is None or line is None:
                break
            think = self.moves.think(guide, line) if self.survey["reads_clock"] else self.game.think
            began = self.game.elapsed + think
            expected = self.moves.after(guide, line, think)
            script, before = (
                script.then(line, began, began),
                [(it.run.picks, it.wordings) for it in going],
            )
            turn = self.game.send(line, think)
        self.ends.add([it.run for it in found])
        self.wordings = tuple(dict.fromkeys(wording for it in found for wording in it.wordings))

    def note_question(self, turn: Turn, expected: Run) -> None:
        ours, theirs = (
            sense(tuple(prompt_of(it).split())) for it in (expected.turns[-1], turn.text)
        )
        if (
            self.has_begun
            or not turn.waiting
            or not expected.is_waiting
            or not (theirs or self.turns == 0 and ours and sums_in(turn.prompt))
            or ours & theirs
        ):
            return
        # With as many numbers as the model shows, it is more likely the game's own question.
        ours_shown, shown = (
            sum(it[-1].isdigit() for it in words_of(text))
            for text in (expected.turns[-1], turn.text)
        )
        if not 0 < ours_shown <= shown or kind_of(turn.text) in ("menu", "setting"):
            self.own_question = self.own_question or turn.prompt.strip()

    def forget_files(self) -> None:
        """The model begins every game with no saved scores, so the program must too."""
        if any("open(" in text for text in self.task["files"].values()):
            names = set(self.game.files())
            self.own_files = self.own_files or names
            for name in names - self.own_files:
                self.game.remove(name)

    def guide(self, going: list[Explanation]) -> Run:
        """Any explanation will do, but the middle one halves a range of secrets."""
        return (going[len(going) // 2] if self.dice.random() < 0.6 else self.dice.choice(going)).run

    def past_added_prompts(self, turn: Turn, expected: Run, is_known: bool) -> Turn:
        """Answers what the student asks and the model does not, such as for a name."""
        models = expected.turns[-1].strip().rpartition("\n")[2]
        is_opening = all(
            it.turn == len(expected.script.lines)
            or self.survey["sites"].get(it.site, {}).get("open")
            for it in expected.draws
        )
        passed, answered = "", set()
        for _ in range(MAX_ADDED_PROMPTS):
            if not turn.waiting or turn.prompt == models.strip():
                break
            line = self.game.reply() if self.task["has_replies"] else None
            kind = "unknown"
            if self.skips and line is None:
                kind = kind_of(turn.prompt) if prompt_of(turn.prompt) else kind
                if is_opening and is_added_menu(turn, expected):
                    kind = "setting"
            # A question may also mean that the game is over, under another explanation.
            goes_on = is_known and expected.is_waiting
            is_added = kind in ("pause", "setting") or kind in ("name", "yes-or-no") and goes_on
            if is_added and kind != kind_of(models) and turn.prompt not in answered:
                line, self.has_skipped = next(iter(read_prompt(turn.text).likely), None), True
                self.setting = turn.prompt.strip() if kind == "setting" else self.setting
                # The model's own question comes late, so an added one has taken its answer.
                if is_opening and prompt_of(turn.prompt) in self.survey["examples"]["sure"]:
                    self.setting = self.setting or self.last_prompt
                self.own_question = self.own_question or self.setting
            if line is None:
                break
            answered.add(turn.prompt)
            # Where the model only asks, all that was shown belongs to the added question.
            if kind != "setting" or expected.turns[-1].strip() != models:
                passed += turn.text.rstrip().rpartition("\n")[0] + "\n"
            turn = self.game.send(line, think=0)
        return turn._replace(text=passed + turn.text)
