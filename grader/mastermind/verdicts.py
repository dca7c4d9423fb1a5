"""Judges recorded games. A fault that only a session's later games have is play-again's."""

from __future__ import annotations

from itertools import permutations
from typing import Callable, Dict, Optional

from codes import LENGTH
from dialect import Dialect
from gradeline import Blocked, Failure
from rounds import Round
from scoring import Scoring
from summary import count_error, count_fault, time_fault, win_fault

Verdicts = Dict[str, Optional[Failure]]
#: With this many fair secrets, each pattern below comes by chance under once in 100,000 times.
MANY = 12


def judge(
    rounds: list[Round],
    scoring: Scoring,
    dialect: Dialect,
    replay_fault: Failure | None,
    changing_secret: Failure | None,
) -> Verdicts:
    fresh = [it for it in rounds if not it.is_replay]
    replays = [it for it in rounds if it.is_replay]
    checks: dict[str, Callable[[Round], Failure | None]] = {
        "winnable": lambda it: win_fault(it, scoring),
        "positions": lambda it: scoring.positions_fault(it) if it.answers else None,
        "elements": lambda it: scoring.elements_fault(it) if it.answers else None,
        "guess-count": lambda it: count_fault(it, dialect),
        "elapsed-time": lambda it: time_fault(it, dialect),
    }
    again = replay_fault or same_secret(rounds, scoring) or carried_count(fresh, replays, dialect)
    verdicts: Verdicts = {}
    if changing_secret:
        unseen = Blocked("No game had one secret to check against.", at=changing_secret.at)
        verdicts = {"winnable": changing_secret, "positions": unseen, "elements": unseen}
    for test, check in checks.items():
        if test in verdicts:
            continue
        verdicts[test] = worst([fault for it in fresh if (fault := check(it))])
        later = [] if verdicts[test] else [fault for it in replays if (fault := check(it))]
        if later and (again or 3 * len(later) >= len(replays)):
            again = again or in_later_game(worst(later) or later[0])
        elif later:
            verdicts[test] = worst(later)
    verdicts["play-again"] = again
    verdicts["secret-varies"] = variety_fault(fresh if again else rounds, scoring)
    # Secrets that could not be won are missing from the sample.
    is_partial = verdicts["secret-varies"] and verdicts["secret-varies"].credit
    if changing_secret:
        verdicts["secret-varies"] = verdicts["positions"]
    elif verdicts["winnable"] and is_partial:
        verdicts["secret-varies"] = None
    block_unseen(verdicts, rounds, scoring)
    return verdicts


def worst(faults: list[Failure]) -> Failure | None:
    return min(faults, key=lambda it: (isinstance(it, Blocked), it.credit), default=None)


def in_later_game(fault: Failure) -> Failure:
    message = f"After playing again: {fault.message}"
    kind = Blocked if isinstance(fault, Blocked) else Failure
    return kind(message, detail=fault.detail, at=fault.at)


def block_unseen(verdicts: Verdicts, rounds: list[Round], scoring: Scoring) -> None:
    """A test that found no fault passes only if there was something to look at."""
    at = rounds[-1].end
    if not any(played.winner for played in rounds):
        for test in ("winnable", "guess-count", "elapsed-time", "play-again"):
            verdicts[test] = verdicts[test] or Blocked("The grader won no game.", at=at)
    elif not any(played.is_replay and played.guesses for played in rounds):
        unseen = Blocked("The grader could not play a second game.", at=at)
        verdicts["play-again"] = verdicts["play-again"] or unseen
    if not any(played.answers and scoring.secrets(played) for played in rounds):
        for test in ("positions", "elements"):
            verdicts[test] = verdicts[test] or Blocked("The grader found no secret.", at=at)


def same_secret(rounds: list[Round], scoring: Scoring) -> Failure | None:
    pairs = [
        (scoring.secret(first) or first.winner, scoring.secret(then) or then.winner, then)
        for first, then in zip(rounds, rounds[1:])
        if then.is_replay
    ]
    known = [(first, then, played) for first, then, played in pairs if first and then]
    repeats = [played for first, then, played in known if first == then]
    is_fixed = len({first for first, _, _ in known}) <= len(known) // 6 + 1
    fresh = {scoring.secret(it) for it in rounds if not it.is_replay} - {None}
    if len(repeats) < max(3, 0.6 * len(known)) or (is_fixed and len(fresh) < 3):
        return None
    if len(fresh) <= LENGTH and len(repeats) < len(known):
        return None
    return Failure("Playing again keeps the same secret.", at=repeats[0].end)


def carried_count(fresh: list[Round], replays: list[Round], dialect: Dialect) -> Failure | None:
    """Sees a count that is carried over even where it is always off by the same amount."""
    errors = {count_error(it, dialect) for it in fresh if it.winner}
    if len(errors) != 1 or None in errors or sum(bool(it.winner) for it in fresh) < LENGTH:
        return None
    won = [it for it in replays if it.winner]
    others = [it for it in won if count_error(it, dialect) not in (*errors, 0, None)]
    if not others or 2 * len(others) < len(won):
        return None
    return Failure("The count of guesses does not start afresh in a new game.", at=others[0].end)


def variety_fault(rounds: list[Round], scoring: Scoring) -> Failure | None:
    secrets = [secret for played in rounds if (secret := scoring.secret(played) or played.winner)]
    distinct, many = sorted(set(secrets)), len(secrets)
    shown = "The secrets were " + ", ".join(distinct).upper() + "."
    if many < 3:
        return Blocked("The grader found too few secrets to compare.", at=rounds[-1].end)
    if len(distinct) == 1:
        return Failure(f"The secret was {distinct[0].upper()} in all {many} games.")
    if many < MANY:
        return None
    unused = set(scoring.codes.colors) - set("".join(distinct))
    if len(distinct) <= LENGTH:
        return Failure(f"{many} games had only {len(distinct)} different secrets.", detail=shown)
    if all(len(set(secret)) == LENGTH for secret in distinct) and len(scoring.codes.colors) == 4:
        message = f"In {many} games no secret had a colour twice, as the handout's GRRB has."
    elif unused and scoring.codes.colors == "rgby":
        message = f"In {many} games no secret had the colour {min(unused).upper()}."
    elif pattern := shared_pattern(distinct, scoring.codes.colors):
        message = f"In {many} games {pattern}."
    elif len(distinct) <= many // 2:
        message = f"{many} games had only {len(distinct)} different secrets."
    else:
        return None
    return Failure(message, detail=shown, credit=0.5)


def shared_pattern(secrets: list[str], colors: str) -> str | None:
    """What all the secrets have in common, though fair ones would not."""
    places = list(zip(*secrets))
    for at, seen in enumerate(places, 1):
        if len(set(seen)) == 1:
            return f"letter {at} of the secret was always {seen[0].upper()}"
        if places.count(seen) > 1:
            return f"letter {at} of the secret was always the same as a later one"
    for order in permutations(colors):
        if all(list(secret) == sorted(secret, key=order.index) for secret in secrets):
            return f"the secret's colours always came in the order {''.join(order).upper()}"
    return None
