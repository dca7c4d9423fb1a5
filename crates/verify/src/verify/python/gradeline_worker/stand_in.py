"""Replaces one of Python's own functions without showing."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable


class StandIn:
    """Prints as the real function does, and like it is not bound when it is put in a class."""

    def __init__(self, real: Callable[..., Any], instead: Callable[..., Any]) -> None:
        self.__real, self.__instead = real, instead
        self.__doc__ = real.__doc__

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        return self.__instead(self.__real, *arguments, **named)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.__real, name)

    def __repr__(self) -> str:
        return repr(self.__real)


def replace(owner: object, name: str, instead: Callable[..., Any]) -> None:
    """`instead` gets the real function, and then the caller's arguments."""
    setattr(owner, name, StandIn(getattr(owner, name), instead))
