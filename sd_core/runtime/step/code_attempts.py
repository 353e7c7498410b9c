"""Slows down whoever keeps sending wrong codes."""

from sd_core.api import Refusal, duration
from sd_core.runtime.store.codes import LIFETIME, Codes, Kind

_MOST_MISSES = 5


class CodeAttempts:
    """The wrong codes of the last few minutes. They count although their steps are refused."""

    def __init__(self, codes: Codes) -> None:
        self._codes = codes
        self._misses: list[tuple[float, str]] = []

    def redeem(self, kind: Kind, typed: str, account: str, now: float) -> str:
        """The code's subject. A wrong, used and expired code are refused alike."""
        self._misses = [miss for miss in self._misses if miss[0] > now - LIFETIME]
        own = [at for at, who in self._misses if who == account]
        if len(own) >= _MOST_MISSES:
            raise Refusal("code.too_many", time=duration(own[0] + LIFETIME - now))
        if not (subject := self._codes.subject(kind, typed, now)):
            self._misses.append((now, account))
            raise Refusal("code.wrong", command=kind)
        return subject
