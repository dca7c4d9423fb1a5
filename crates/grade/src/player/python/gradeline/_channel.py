"""The line to the grader."""

from __future__ import annotations

import json
import os
from functools import lru_cache
from typing import Any

from ._verdicts import from_reason


class Channel:
    def __init__(self) -> None:
        # Moved aside, so that a player's own prints and reads can't disturb them.
        self._answers = os.fdopen(os.dup(0), "rb")
        self._requests = os.fdopen(os.dup(1), "wb")
        nothing = os.open(os.devnull, os.O_RDWR)
        os.dup2(nothing, 0)
        os.dup2(nothing, 1)

    def send(self, message: dict[str, Any]) -> None:
        line = json.dumps(message, ensure_ascii=False, allow_nan=False) + "\n"
        self._requests.write(line.encode(errors="replace"))
        self._requests.flush()

    def receive(self) -> Any:
        line = self._answers.readline()
        if not line:
            os._exit(0)
        return json.loads(line.decode())

    def ask(self, action: str, **details: Any) -> Any:
        self.send({"do": action, **details})
        answer = self.receive()
        if "failure" in answer:
            raise from_reason(answer["failure"])
        return answer["ok"]


@lru_cache(maxsize=None)
def the_channel() -> Channel:
    """The one channel of this process."""
    return Channel()
