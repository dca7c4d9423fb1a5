from __future__ import annotations


class Queue:
    """Serves people in the order in which they came, and turns them away when it is full."""

    def __init__(self, places: int) -> None:
        self._places = places
        self._names: list[str] = []

    def join(self, name: str) -> bool:
        if len(self._names) >= self._places:
            return False
        self._names.append(name)
        return True

    def serve(self) -> str:
        if not self._names:
            raise LookupError("nobody is waiting")
        return self._names.pop(0)
