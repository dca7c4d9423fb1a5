"""The names that a notebook's kernel gives to every cell."""

from __future__ import annotations

import builtins

from .pretty import pretty

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

#: The text of what the cell has displayed so far.
shown: list[str] = []


class Shell:
    """pandas lays out tables for a notebook when `get_ipython()` has a kernel."""

    kernel = None
    config: dict[str, Any] = {}

    def run_line_magic(self, *_: object) -> None:
        pass


def install() -> None:
    shell = Shell()
    vars(builtins).update(display=display, get_ipython=lambda: shell)


def begin_cell(code: str) -> None:
    shown.clear()
    if "IPython" in code:
        try:
            module = __import__("IPython.display", fromlist=["display"])
        except ImportError:
            return
        # Without a kernel, IPython's own would print.
        vars(module).update(display=display, clear_output=lambda wait=False: None)


def display(*values: object, **_: object) -> None:
    pictures = ("_repr_png_", "_repr_jpeg_", "_repr_svg_", "savefig")
    for value in values:
        if not any(hasattr(type(value), name) for name in pictures):
            shown.append(pretty(value))


def displayed(part: str) -> list[str]:
    """A part is `# display INDEX COUNT`. With another count, it can't be told which is which."""
    _, _, index, count = part.split()
    return [shown[int(index)]] if len(shown) == int(count) else []
