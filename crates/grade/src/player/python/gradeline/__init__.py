"""What a player imports. The manual's page on players describes it."""

from ._calc import calc
from ._explore import Place, explore
from ._game import Game, shared
from ._prompts import Prompt, is_pause, likely_answers, menu_key, read_prompt, usual_answer
from ._text import Duration, durations, numbers, says, words
from ._turn import Turn
from ._verdicts import Blocked, Crash, Failure

__all__ = [
    "Blocked",
    "Crash",
    "Duration",
    "Failure",
    "Game",
    "Place",
    "Prompt",
    "Turn",
    "calc",
    "durations",
    "explore",
    "is_pause",
    "likely_answers",
    "menu_key",
    "numbers",
    "read_prompt",
    "says",
    "shared",
    "usual_answer",
    "words",
]
