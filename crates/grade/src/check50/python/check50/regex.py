"""Patterns for checks."""

import re


def decimal(number: float) -> str:
    """Matches this number, but not where it is a part of another: 12 is not in 120, -12 or 12.5."""
    start = "" if number < 0 else r"(?<![-\d])"
    return start + re.escape(str(number)) + r"(?!\.?\d)"
