"""Gives a run its own time zone, addresses and so on. Each has a number, and 0 changes nothing.

A run that is `held` also has a still clock, seeded entropy and a fixed process id, so that two
such runs differ in just the one condition that is being tried.
"""

from __future__ import annotations

import os
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .server import Job

# Spelled out, so that no time zone database is needed.
ZONES = ["UTC0", "EST5EDT,M3.2.0,M11.1.0", "IST-5:30", "LINT-14", "AOE12"]

# Code with none of these can't tell whether a pause took any time, so only its first run waits.
# "hread" finds both "thread" and "Thread".
TIMING_WORDS = b"""time( time_ns monotonic counter clock now today strftime timeit
    hread async process concurrent signal sched os. uuid logging""".split()

# Code with none of these prints the same in any locale, even one that it asks for.
LOCALE_WORDS = b"""n} n' n") strftime strptime :% calendar Calendar format_string locale.format
    currency atof atoi locale.str localize localeconv nl_langinfo strcoll strxfrm getlocale encoding
    strerror gettext re.L""".split()


def mentions(job: Job, *words: bytes) -> bool:
    return any(word in code for _, code in job.steps for word in words)


def apply(job: Job) -> None:
    is_held = job.number("held")
    if job.number("zone"):
        os.environ["TZ"] = ZONES[job.number("zone") % len(ZONES)]
        time.tzset()
    # Python's own functions are replaced only for code that might call them.
    if (is_held or job.number("clock")) and mentions(job, b"time", b"date", b"uuid"):
        from . import clock

        clock.move(job.number("clock"), job.number("now") if is_held else None)
        if mentions(job, b"sleep") and not mentions(job, *TIMING_WORDS):
            clock.skip_pauses()
    if job.kind != "plain" and (is_held or job.number("host") or job.number("addresses")):
        vary_machine(job)


def vary_machine(job: Job) -> None:
    from . import machine

    if job.number("held"):
        machine.seed_entropy(job.number("chance"))
        if mentions(job, b"pid"):
            machine.fix_process_id(job.number("process"))
    if job.number("locale") and mentions(job, b"locale", b"LANG", b"LC_"):
        machine.change_locale(job.number("locale"), mentions(job, *LOCALE_WORDS))
    if job.number("host"):
        machine.change_host(job.number("host"), mentions(job, b"hostname", b"fqdn", b"platform"))
    if job.number("addresses") and mentions(job, b"id(") and not mentions(job, b"ctypes"):
        machine.move_constants(job.number("addresses"))


def use_up_process_ids(job: Job) -> None:
    """In a sandbox, every worker counts its processes from the same number."""
    if job.kind != "plain" and mentions(job, b"pid"):
        for _ in range(job.number("process")):
            os.waitpid(os.fork() or os._exit(0), 0)
