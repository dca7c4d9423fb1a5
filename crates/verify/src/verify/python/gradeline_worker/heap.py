"""Changes where small objects are put.

The kernel moves only whole pages, which changes neither the order of two addresses nor the order of
a set of objects.
"""

from __future__ import annotations

kept: list[object] = []


def scatter(number: int, code: bytes, context: bytes) -> None:
    """Call this just before `code` runs. `context` is the whole program that it is part of."""
    if not number or not may_order_addresses(code, context):
        return
    count = 16 + number
    blocks: list[object] = [bytes(size) for size in range(2, 480, 16) for _ in range(count)]
    # Making a class uses up many of the smallest.
    for _ in range(4 * count):
        blocks += (object(), number + 0.5, bytes(2), bytes(18), [], (number,))
    state = number
    for _ in range(len(blocks)):
        state = (state * 1103515245 + 12345) % 2**31
        blocks[(state >> 8) % len(blocks)] = None
    kept.append(blocks)


def may_order_addresses(code: bytes, context: bytes) -> bool:
    if b"id(" in code or b"hash(" in code:
        return True
    makers = (b"class ", b"object(", b"lambda")
    return (b"{" in code or b"set" in code) and any(word in context for word in makers)
