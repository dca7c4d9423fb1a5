"""Makes this machine look like another."""

from __future__ import annotations

import builtins
import os

from .stand_in import replace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

LOCALES = ["de_DE.UTF-8", "en_US.UTF-8", "fr_FR.UTF-8", "en_GB.UTF-8"]
# No process has an id this high, so a signal sent to it reaches nobody.
UNUSED_PROCESS_ID = 5_000_000


def seed_entropy(number: int) -> None:
    import random

    source = random.Random(number)

    def draw(_: object, size: int) -> bytes:
        return bytes(source.getrandbits(8) for _ in range(size))

    replace(os, "urandom", draw)
    replace(random, "_urandom", draw)
    seed = random.Random.seed

    def seed_from_source(self: Any, a: Any = None, version: int = 2) -> None:
        seed(self, source.getrandbits(64) if a is None else a, version)

    random.Random.seed = seed_from_source  # type: ignore[method-assign]
    random.seed = vars(random)["_inst"].seed
    random.seed()


def fix_process_id(number: int) -> None:
    real_id = os.getpid()
    shown = UNUSED_PROCESS_ID + 1237 * number
    replace(os, "getpid", lambda real: shown + real() - real_id)
    replace(os, "getppid", lambda _: shown - 1)


def change_locale(number: int, may_show: bool) -> None:
    """Takes another installed locale, or else the plain C one."""
    import _locale

    if number == len(LOCALES):
        # A user's locale need not be installed here. Code whose output may show it then fails to
        # set it, which gives the dependence away. Any other is let through.
        os.environ.update(LANG=LOCALES[0], LC_ALL=LOCALES[0])
        if not may_show:
            replace(_locale, "setlocale", set_any_locale)
        return
    for name in (LOCALES[number], "C"):
        try:
            _locale.setlocale(_locale.LC_CTYPE, name)
        except Exception:
            continue
        os.environ.update(LANG=name, LC_ALL=name)
        return


def set_any_locale(real: Any, category: int, name: str | None = None) -> Any:
    if name != "":
        return real(category, name)
    real(category, "C")
    return LOCALES[0]


def change_host(number: int, may_ask_network: bool) -> None:
    host, user = f"computer-{number}", f"user{number}"
    os.environ.update(USER=user, LOGNAME=user, HOSTNAME=host)
    os.environ["PATH"] += f":/opt/{user}/bin"
    replace(os, "getlogin", lambda _: user)
    replace(os, "cpu_count", lambda real: (real() or 1) + number % 2)
    replace(os, "uname", lambda real: os.uname_result((real()[0], host, *real()[2:])))
    if may_ask_network:
        import _socket

        replace(_socket, "gethostname", lambda _: host)


def move_constants(number: int) -> None:
    """Some builds keep `None` and the small numbers at one address on every run."""
    constant = (int, bool, str, bytes, tuple, type, type(None))

    def moved(real: Any, value: object) -> int:
        address: int = real(value)
        return address + 4096 * number * (address < 2**32 and type(value) in constant)

    replace(builtins, "id", moved)
