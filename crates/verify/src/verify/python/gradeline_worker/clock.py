"""Moves the calendar for `time` and `datetime`."""

from __future__ import annotations

import gc
import sys
import time

from .stand_in import replace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Each step changes the year, month, day, weekday, hour, minute and second. It goes forwards,
# since what has already come true, such as `year > 2020`, stays true.
STEP = ((397 * 24 + 5) * 60 + 7) * 60 + 11.013


def skip_pauses() -> None:
    def sleep(real: Any, seconds: object) -> None:
        real(0 if isinstance(seconds, (int, float)) and seconds > 0 else seconds)

    replace(time, "sleep", sleep)


def move(steps: int, held_at: int | None) -> None:
    """With `held_at`, time starts there and moves only when it is read."""
    real_time = time.time
    readings = 0

    def elapsed() -> float:
        nonlocal readings
        readings += 1
        return readings * 0.000137 * (steps + 1)

    def now() -> float:
        return (real_time() if held_at is None else held_at + elapsed()) + steps * STEP

    replace(time, "time", lambda _: now())
    replace(time, "time_ns", lambda _: int(now() * 1e9))
    for name in ("localtime", "gmtime", "ctime"):
        replace(time, name, lambda real, at=None: real(now() if at is None else at))
    replace(time, "asctime", lambda real, *at: real(*at or [time.localtime()]))
    replace(time, "strftime", lambda real, form, *at: real(form, *at or [time.localtime()]))
    if held_at is not None:
        for name in ("perf_counter", "process_time"):
            replace(time, name, lambda _: elapsed())
            replace(time, f"{name}_ns", lambda _: int(elapsed() * 1e9))

    try:
        from _datetime import date, datetime, timezone  # type: ignore[import-not-found]
    except ImportError:
        return  # The version written in Python asks `time`.

    def utcnow(cls: Any) -> Any:
        return cls.fromtimestamp(now(), timezone.utc).replace(tzinfo=None)

    # A subclass would show in every repr, so the methods go into the built-in classes themselves.
    of_date, of_datetime = (gc.get_referents(vars(cls))[0] for cls in (date, datetime))
    of_date["today"] = classmethod(lambda cls: cls.fromtimestamp(now()))
    of_datetime["now"] = classmethod(lambda cls, tz=None: cls.fromtimestamp(now(), tz))
    of_datetime["utcnow"] = classmethod(utcnow)
    (getattr(sys, "_clear_internal_caches", None) or sys._clear_type_cache)()
