"""The growing pause between attempts at something that keeps failing."""

import asyncio


class Backoff:
    """Each pause is twice as long as the one before, up to `longest` seconds."""

    def __init__(self, first: float = 0.5, longest: float = 15) -> None:
        self._first, self._longest = first, longest
        self._delay = 0.0

    @property
    def is_fresh(self) -> bool:
        """There has been no pause yet, so this is the first failure."""
        return not self._delay

    def next(self) -> float:
        self._delay = min(self._delay * 2 or self._first, self._longest)
        return self._delay

    async def wait(self) -> None:
        await asyncio.sleep(self.next())

    def reset(self) -> None:
        self._delay = 0.0
