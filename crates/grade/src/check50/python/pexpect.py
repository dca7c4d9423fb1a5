"""Checks take the marker for the end of input from pexpect. Nothing else of it is offered."""

from check50 import EOF

__all__ = ["EOF"]
