"""Plays the games that all tests share, and gives each fault to the one test that it belongs to."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Callable, NamedTuple

from codes import LENGTH, codes_of
from dialect import Dialect, Reply
from feedback import Answer, Gauge, read_answer
from gauges import PositionsGauge
from gradeline import Blocked, Crash, Failure, Game, Turn, shared
from phrases import COLOR_CODES, WIN, has
from questions import Asks, asks, last_words, offered
from rounds import LONG_THINKS, MAX_READ, THINK, Round, Solver
from scoring import Scoring
from scout import Scout, is_steady
from seat import Seat
from verdicts import Verdicts, judge

#: A fault in one game of four escapes 24 games once in a thousand times.
FRESH_GAMES = 24
FEW_SESSIONS, SESSIONS, GAMES_A_SESSION = 3, 8, 4
#: Chance alone gives that many wins in under one run of 100,000.
BLIND_GAMES, BLIND_GUESSES, TOO_MANY_WINS = 12, 6, 5
#: The first games cross an hour, and the next ones a minute with fewer seconds on the clock.
CLOCKS = ("10:58:30", "14:07:51", "12:59:20", "09:15:02")


class Sample(NamedTuple):
    """A won game, for the tests of wording."""

    winner: str
    end: Turn


@dataclass
class Study:
    dialect: Dialect
    verdicts: Verdicts
    positions: Gauge | None
    elements: Gauge | None
    first_answers: list[Answer]
    notes: dict[str, str] = field(default_factory=dict)
    sample: Sample | None = None
    crash: Failure | None = None
    #: False where a win is followed by a hang, which is too slow to see again.
    is_safe_to_win: bool = True
    is_secret_steady: bool = True

    def solver(self, game: Game) -> Solver:
        gauge = PositionsGauge(codes_of(self.dialect.colors))
        gauge.ranked = [self.positions] if self.positions else []
        return Solver(Seat(game, self.dialect), gauge)

    def all_in_place(self, guess: str, turn: Turn) -> bool:
        answer = read_answer(guess, turn, "")
        return self.positions is not None and answer.read(self.positions) == LENGTH


class Campaign:
    def __init__(self, game: Game) -> None:
        scout = Scout(game)
        dialect, probes = trial = scout.explore()
        self.is_understood = trial.is_telling
        #: Finding the way into a game may have taken several of the starts.
        self.most_sessions = FRESH_GAMES + 1 - scout.trials
        self.game, self.dialect, self.codes = game, dialect, codes_of(dialect.colors)
        self.seat, self.gauge = Seat(game, dialect), PositionsGauge(self.codes)
        self.gauge.learn(probes, None)
        self.first_answers = [answer._replace(values={}) for answer in probes]
        self.solver = Solver(self.seat, self.gauge)
        self.rounds: list[Round] = []
        self.sessions = self.hangs = 0
        #: Why there was no second game.
        self.replay_fault: Failure | None = None

    def session(self, games: int) -> None:
        self.solver.think = 7 if self.sessions % 4 == 3 else THINK
        try:
            self.seat.start(at=CLOCKS[self.sessions % len(CLOCKS)])
        except Crash as crash:
            self.rounds.append(Round(False, crash.at or Turn(), crash=crash))
            self.hangs += crash.kind == "time-limit"
            return
        finally:
            self.sessions += 1
        asked_at = 0.0
        for index in range(games):
            is_careful = self.gauge.is_proven and (self.sessions + index) % 2 == 0
            is_careful = is_careful or (self.sessions > 2 and not self.gauge.is_proven)
            is_long = not index and self.sessions % 4 == 2
            self.solver.long_think = LONG_THINKS[self.sessions // 4 % 2] if is_long else 0
            played = self.solver.play(index > 0, asked_at, is_careful, wins=not self.hangs)
            if index and not (played.answers or played.crash or is_plain_win(played)):
                self.replay_fault = no_second_game(self.rounds[-1].end, played.end)
                break
            self.keep(played)
            asked_at = self.game.elapsed
            if not played.winner or index + 1 == games or self.replay_fault:
                break
            self.replay_fault = played.crash or self.replay(played.end)
            if self.replay_fault:
                break

    def keep(self, played: Round) -> None:
        self.rounds.append(played)
        if played.crash and (played.winner or len(played.guesses) <= MAX_READ):
            self.hangs += played.crash.kind == "time-limit"
        for earlier in self.rounds:
            if earlier.is_presumed and len(earlier.guesses) == self.dialect.limit:
                earlier.ending = Reply.LOST

    def replay(self, end: Turn) -> Failure | None:
        if not end.waiting:
            return Failure("After a win the program ends, and offers no other game.", at=end)
        if self.seat.has_accepted:
            return None
        if self.dialect.reopens(end) and asks(end.text) is not Asks.MENU:
            return Failure("After a win a new game begins, without asking.", at=end)
        try:
            turn = self.seat.play_again()
        except Crash as crash:
            self.hangs += crash.kind == "time-limit"
            return crash
        if not turn.waiting:
            return no_second_game(end, turn)
        if has(WIN, self.dialect.news("", turn)) and not has(WIN, self.dialect.opening.text):
            return Failure("The second game is won before any guess.", at=turn)
        if asks(turn.text) is Asks.MENU and not self.dialect.reopens(turn):
            return no_second_game(end, turn)
        return None

    def guess_blindly(self, guesses: list[str]) -> tuple[list[Answer], Turn | None]:
        """The answers in a new game, and the win if one of the guesses won."""
        answers: list[Answer] = []
        previous = self.seat.start()
        for guess in guesses:
            try:
                reply, turn = self.seat.guess(guess)
            except Crash:
                break
            if reply is not Reply.SCORED:
                return answers, turn if reply is Reply.WON else None
            answers.append(read_answer(guess, turn, previous.text))
            previous = turn
        return answers, None

    def changing_secret(self) -> Failure | None:
        """Repeats two guesses in turn: the answers may add up wrongly, but not jump about."""
        gauge = Scoring(self.codes, self.rounds).gauge
        for _ in range(3 if gauge else 0):
            self.most_sessions -= 1
            answers, _ = self.guess_blindly(self.game.random.sample(self.codes.all, 2) * 5)
            # An answer that lags behind its guess is steady only from the second pair on.
            for repeats in (answers[2::2], answers[3::2]):
                if gauge and not is_steady([answer.read(gauge) for answer in repeats]):
                    guess = repeats[0].guess.upper()
                    message = (
                        f"{guess} gets different answers in one game, as if the secret changed."
                    )
                    return Failure(message, at=answers[-1].turn)
        return None

    def easy_wins(self) -> Failure | None:
        """Wrong guesses that win can't be told from the secret while the counts are wrong too."""
        wins = 0
        for games in range(1, BLIND_GAMES + 1):
            _, win = self.guess_blindly(self.game.random.sample(self.codes.all, BLIND_GUESSES))
            wins += win is not None
            if wins == TOO_MANY_WINS:
                message = (
                    f"Random guesses won {wins} of {games} games within {BLIND_GUESSES} guesses. "
                    f"Only one guess in {len(self.codes.all)} should win."
                )
                return Failure(message, at=win)
            if games - wins > wins + 2:
                break
        return None

    def play_while(self, goes_on: Callable[[], bool], games: int) -> None:
        while goes_on() and self.hangs < 2:
            self.session(games)

    def conclude(self) -> Study:
        self.play_while(lambda: self.sessions < FEW_SESSIONS, GAMES_A_SESSION)
        changing = None if self.gauge.is_proven else self.changing_secret()
        self.play_while(lambda: self.sessions < SESSIONS and not changing, GAMES_A_SESSION)
        is_hopeless = any(it.tried_all for it in self.rounds)
        if not (self.is_understood or is_hopeless or any(it.winner for it in self.rounds)):
            message = "The grader found no feedback in the replies to its guesses, and won no game."
            raise Blocked(message, at=self.first_answers[-1].turn)
        scoring = Scoring(self.codes, self.rounds)
        verdicts = judge(self.rounds, scoring, self.dialect, self.replay_fault, changing)
        # Later games of a session are evidence only where playing again is sound.
        if not (changing or is_hopeless and not self.is_understood) and (
            verdicts["play-again"] or len(self.rounds) < FRESH_GAMES
        ):
            self.play_while(lambda: self.sessions < self.most_sessions, 1)
            scoring = Scoring(self.codes, self.rounds)
            verdicts = judge(self.rounds, scoring, self.dialect, self.replay_fault, changing)
        if not (self.gauge.is_proven or verdicts["winnable"] or self.hangs):
            verdicts["winnable"] = self.easy_wins()
        if not (scoring.gauge or scoring.elements) and may_answer_in_colour(self.game):
            unseen = Blocked("The feedback may be in colours, which the grader does not see.")
            verdicts.update(positions=unseen, elements=unseen)
        study = Study(self.dialect, verdicts, scoring.gauge, scoring.elements, self.first_answers)
        study.is_safe_to_win, study.is_secret_steady = not self.hangs, not changing
        study.crash = next((it for it in verdicts.values() if isinstance(it, Crash)), None)
        if scoring.rules and not verdicts["elements"]:
            study.notes["elements"] = f"The rule for correct elements: {scoring.rules[0]}."
        won = [it for it in self.rounds if it.winner]
        study.notes["winnable"] = f"Won {len(won)} of {len(self.rounds)} games."
        for played in sorted(won, key=lambda it: (it.is_replay, len(it.answers) < LENGTH))[:1]:
            study.sample = Sample(played.guesses[-1], played.end)
        return study


def may_answer_in_colour(game: Game) -> bool:
    sources = [name for name in game.files() if name.endswith((".rb", ".py"))]
    return not sources or any(has(COLOR_CODES, game.read(name) or "") for name in sources)


def is_plain_win(played: Round) -> bool:
    return bool(played.winner) and not played.is_presumed


def no_second_game(offer: Turn, at: Turn) -> Failure:
    """The program is to blame only if the grader understood what it asked, or it asked nothing."""
    prompt = last_words(offer.text)
    if asks(offer.text) is Asks.MENU or not (has(r"\?|:$", prompt) or offered(prompt)):
        return Failure("Asking to play again starts no new game.", at=at)
    return Blocked(f"The grader did not get past this prompt: {prompt!r}.", at=at)


@shared
def studied(game: Game) -> Study:
    return Campaign(game).conclude()


def study_of(game: Game) -> Study:
    """The study, for a test that does not pay for a game which can't be played at all."""
    try:
        return studied(game)
    except Blocked:
        raise
    except Failure as fault:
        if fault.kind in ("missing-module", "interpreter-too-old", "debugger"):
            raise
        message = f"No guess could be played. {fault.message}"
        raise Blocked(message, detail=fault.detail, at=fault.at) from fault
