"""Telegram's rate limits: for each chat, for each group, and over all."""

from collections import defaultdict, deque
from collections.abc import Callable
from math import ceil
from time import monotonic

from tests.support.bot_api.refusal import too_many_requests

CHAT_BURST = 5


class RateLimits:
    """`pace` multiplies every period: 1 is Telegram's own, and 0 is no limit."""

    def __init__(self, pace: float, clock: Callable[[], float] = monotonic) -> None:
        self.pace = pace
        self._clock = clock
        self._overall = deque(maxlen=30)
        self._groups = defaultdict(lambda: deque(maxlen=20))
        self._rested_at = defaultdict(float)

    def admit(self, chat: int) -> None:
        now = self._clock()
        windows = [(self._overall, 1), *([(self._groups[chat], 60)] if chat < 0 else [])]
        free_at = max(
            [sent[0] + period * self.pace for sent, period in windows if len(sent) == sent.maxlen]
            + [self._rested_at[chat] - (CHAT_BURST - 1) * self.pace]
        )
        if free_at > now:
            raise too_many_requests(ceil(free_at - now))
        self._rested_at[chat] = max(self._rested_at[chat], now) + self.pace
        for sent, _ in windows:
            sent.append(now)
