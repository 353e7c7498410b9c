"""Telegram's rate limits: about 1 message a second in a chat, 20 a minute in a group, 30 in all.

A group that got all 20 at once would then get nothing for most of a minute. So a message is sent
only if another could follow it every `GAP` seconds. That allows a burst of nine, and 20 in all.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic

from sd_telegram.address import is_group

OVERALL_MESSAGES = 30
GROUP_MESSAGES = 20
# A little over a minute, since the network delays some messages more than others.
GROUP_WINDOW = 60.5
GAP = 5.05
# A spare call (one that nobody is waiting for) leaves room for this many replies.
CHAT_RESERVE, GROUP_RESERVE, OVERALL_RESERVE = 2, 2, 3


class Bucket:
    """Allows a burst, then one message every `interval`."""

    def __init__(self, burst: int, interval: float) -> None:
        self._burst = burst
        self._interval = interval
        self._full_at = float("-inf")

    def free_at(self, reserve: int) -> float:
        return self._full_at - (self._burst - 1 - reserve) * self._interval

    def spend(self, now: float) -> None:
        self._full_at = max(self._full_at, now) + self._interval


class GroupWindow:
    """The limit of 20 a minute, from the times of a group's latest messages, newest first."""

    def __init__(self, pace: float) -> None:
        self._pace = pace
        self._sent: deque[float] = deque(maxlen=GROUP_MESSAGES)

    def free_at(self, reserve: int) -> float:
        """Each message must leave the window before later ones, `GAP` apart, would fill it."""
        moments = (
            sent + wait * self._pace
            for count, sent in enumerate(self._sent, start=1 + reserve)
            if (wait := GROUP_WINDOW - max(GROUP_MESSAGES - count, 0) * GAP) > 0
        )
        return max(moments, default=float("-inf"))

    def spend(self, now: float) -> None:
        self._sent.appendleft(now)


class OverallWindow:
    """The limit of 30 a second. A call counts from its answer, since it may arrive that late."""

    def __init__(self, pace: float) -> None:
        self._pace = pace
        self.in_flight = 0
        self.answered: deque[float] = deque(maxlen=OVERALL_MESSAGES)

    def free_at(self, now: float) -> float:
        room = OVERALL_MESSAGES - self.in_flight
        if room <= 0:
            return now + self._pace
        return self.answered[-room] + self._pace if len(self.answered) >= room else now


class Pacer:
    """Says how long a call must wait to stay within all the limits."""

    def __init__(self, pace: float, clock: Callable[[], float] = monotonic) -> None:
        self._clock = clock
        self._overall = Bucket(burst=6, interval=pace / 24)
        self._second = OverallWindow(pace)
        self._chats: dict[int, Bucket] = defaultdict(lambda: Bucket(burst=3, interval=pace))
        self._groups: dict[int, GroupWindow] = defaultdict(lambda: GroupWindow(pace))
        self._paused_until: dict[int, float] = {}

    def delay(self, chat: int, *, spare: bool) -> float:
        now = self._clock()
        free_at = max(
            now,
            self._paused_until.get(chat, now),
            self._chats[chat].free_at(CHAT_RESERVE if spare else 0),
            self._groups[chat].free_at(GROUP_RESERVE if spare else 0) if is_group(chat) else now,
        )
        return free_at - now

    def shared_delay(self, *, spare: bool) -> float:
        now, reserve = self._clock(), OVERALL_RESERVE if spare else 0
        return max(now, self._overall.free_at(reserve), self._second.free_at(now)) - now

    @contextmanager
    def counting(self, chat: int) -> Iterator[None]:
        """Wraps one call."""
        now = self._clock()
        self._overall.spend(now)
        self._chats[chat].spend(now)
        if is_group(chat):
            self._groups[chat].spend(now)
        self._second.in_flight += 1
        try:
            yield
        finally:
            self._second.in_flight -= 1
            self._second.answered.append(self._clock())

    def pause(self, chat: int, seconds: float) -> None:
        self._paused_until[chat] = self._clock() + seconds
