"""Long work that must not stall the event loop."""

import asyncio
import sys
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

_SWITCH_INTERVAL = 0.0002
"""A step waits this long for the thread after each SQL statement. Python's default is 5 ms."""


async def aside(work: Callable[[], T]) -> T:
    """Does it in a thread that gives way quickly."""
    sys.setswitchinterval(_SWITCH_INTERVAL)
    return await asyncio.to_thread(work)
