"""The helper process: runs one player after another for the grader."""

from __future__ import annotations

import io
import os
import random
import sys
from functools import lru_cache
from types import CodeType, ModuleType
from typing import Any, Callable

from gradeline import Failure, Game
from gradeline._channel import Channel, the_channel
from gradeline._verdicts import LeftOut

MAX_PRINTED = 4000


@lru_cache(maxsize=None)
def compiled(path: str) -> CodeType:
    with open(path, "rb") as file:
        return compile(file.read(), path, "exec", dont_inherit=True)


def load(path: str, function: str) -> Callable[[Game], object]:
    """Runs the file afresh, so that no test can leave anything behind for the next."""
    folder = os.path.dirname(path)
    os.chdir(folder)
    if folder not in sys.path:
        sys.path.insert(1, folder)
    module = ModuleType(os.path.splitext(os.path.basename(path))[0])
    module.__file__ = path
    sys.modules[module.__name__] = module
    exec(compiled(path), vars(module))
    player: Callable[[Game], object] = getattr(module, function)
    return player


def players_bug(error: BaseException, path: str) -> dict[str, Any]:
    import traceback

    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if not frame.filename.startswith(sys.path[0])]
    last = traceback.format_exception_only(type(error), error)
    return {
        "kind": "player-error",
        "message": f"The player has a bug: {last[-1].strip()}",
        "detail": "".join(traceback.format_list(own) + last).replace(
            os.path.dirname(path) + "/", ""
        ),
    }


def run(channel: Channel, task: dict[str, Any]) -> dict[str, Any]:
    game = Game(channel, task["seed"], task["think"], task["can_call"])
    random.seed(task["seed"])
    sys.stdout = sys.stderr = printed = io.StringIO()
    reason, credit, screen, is_left_out = None, 0.0, None, False
    try:
        if task["model_game"]:
            from model_game.play import run_task

            run_task(game, task["model_game"])
            returned = None
        else:
            returned = load(task["file"], task["function"])(game)
        if returned is not None and returned is not True:
            raise TypeError(f"it returned {returned!r}; use game.fail or game.credit instead")
        if game._shortfall:
            raise game._shortfall
    except Failure as failure:
        reason, credit = failure._reason(), failure.credit
        if failure.at:
            screen = failure.at.history.events[: failure.at.history.length]
    except AssertionError as error:
        reason = Failure(str(error) or "A check on the program's behaviour failed.")._reason()
    except LeftOut:
        is_left_out = True
    except BaseException as error:
        reason = players_bug(error, task["file"])
    notes = game._notes + [text for text in [printed.getvalue()[:MAX_PRINTED].strip()] if text]
    return {
        "do": "done",
        "reason": reason,
        "credit": credit,
        "screen": screen,
        "notes": notes,
        "is_left_out": is_left_out,
    }


def main() -> None:
    channel = the_channel()
    while True:
        channel.send(run(channel, channel.receive()))


main()
