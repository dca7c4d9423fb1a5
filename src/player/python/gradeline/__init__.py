"""What a player imports. The manual's page on players describes it."""

from ._game import Game, shared
from ._prompts import usual_answer
from ._text import calc, numbers, says, words
from ._turn import Turn
from ._verdicts import Blocked, Crash, Failure

__all__ = [
    "Blocked",
    "Crash",
    "Failure",
    "Game",
    "Turn",
    "calc",
    "numbers",
    "says",
    "shared",
    "usual_answer",
    "words",
]
