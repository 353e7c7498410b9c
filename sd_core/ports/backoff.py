"""The growing pause between attempts at something that keeps failing."""

import asyncio


class Backoff:
    """Each pause is twice as long as the one before, up to `longest` seconds."""

    def __init__(self, first: float = 0.5, longest: float = 15, *, eager: float = 0) -> None:
        """The pauses do not grow until they add up to `eager` seconds."""
        self._first, self._longest, self._eager = first, longest, eager
        self._delay = self._waited = 0.0

    @property
    def is_fresh(self) -> bool:
        """There has been no pause yet, so this is the first failure."""
        return not self._delay

    def next(self) -> float:
        grown = self._delay * 2 if self._waited >= self._eager else 0
        self._delay = min(grown or self._first, self._longest)
        self._waited += self._delay
        return self._delay

    async def wait(self) -> None:
        await asyncio.sleep(self.next())

    def reset(self) -> None:
        self._delay = self._waited = 0.0
