"""What a player imports. The manual's page on players describes it."""

from ._calc import calc
from ._game import Game, shared
from ._prompts import is_pause, likely_answers, menu_key, usual_answer
from ._text import Duration, durations, numbers, says, words
from ._turn import Turn
from ._verdicts import Blocked, Crash, Failure

__all__ = [
    "Blocked",
    "Crash",
    "Duration",
    "Failure",
    "Game",
    "Turn",
    "calc",
    "durations",
    "is_pause",
    "likely_answers",
    "menu_key",
    "numbers",
    "says",
    "shared",
    "usual_answer",
    "words",
]
