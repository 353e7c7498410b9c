"""Keeps track of what is wrong. It has no timer: the parts of the bot call it."""

import shutil
from collections import Counter
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib import metadata
from typing import NamedTuple

from sd_core.api import Phase
from sd_core.runtime.inbound.pipeline import Handled
from sd_core.runtime.monitoring.status import Fault, PlatformStatus, State, Status
from sd_core.runtime.store import Store

MOST_FAULTS = 10
LASTING = 60
"""Seconds that a platform's refusals must go on to be a trouble."""
STEADY = 45
"""Seconds without one that end them. A rival for the same login lets the bot in now and then."""


class Trouble(NamedTuple):
    """Something that is wrong for a time, and then is over."""

    kind: str
    """As in `Fault`."""
    subject: str = ""


class _Refusals(NamedTuple):
    first: float
    last: float
    cause: str

    @property
    def have_lasted(self) -> bool:
        return self.last - self.first >= LASTING


@dataclass
class _Platform:
    state: State = State.STARTING
    cause: str = ""
    last_contact: float | None = None
    trouble: str = ""
    """The kind of its trouble, if it has one."""
    refusals: _Refusals | None = None


class _FailedStep(NamedTuple):
    campaign: str
    command: str
    is_talk: bool


class Health:
    """The one source of `status`, `/health`, `/metrics` and the operators' alerts."""

    def __init__(self, store: Store, platforms: Collection[str]) -> None:
        self._store, self._now = store, store.clock.now
        self._started = self._now()
        self._platforms = {name: _Platform() for name in platforms}
        self._failing: dict[str, _FailedStep] = {}
        """Each rule that fails, with the step in which it last did."""
        self._recent: dict[Trouble, float] = {}
        self.fault_counts = Counter[Trouble]()
        self.troubles: set[Trouble] = set()
        self.on_change: Callable[[], None] = lambda: None
        """Called when `troubles` or a platform's state has changed."""
        store.sql.on_refusal = self._update

    def state_of(self, platform: str) -> State | None:
        """None if it is not configured."""
        return each.state if (each := self._platforms.get(platform)) else None

    def cause_of(self, platform: str) -> str:
        each = self._platforms[platform]
        return each.cause or (each.refusals.cause if each.refusals else "")

    def answered(self, platform: str, *, caught_up: bool) -> None:
        each = self._platforms[platform]
        each.last_contact = now = self._now()
        # A login that works again needs no time to prove itself.
        patience = 0 if each.trouble == "login" else STEADY
        if caught_up and each.refusals and now - each.refusals.last >= patience:
            each.refusals = None
        trouble = each.trouble if each.refusals and each.refusals.have_lasted else ""
        self._set(each, State.CONNECTED if caught_up else State.STARTING, "", trouble)

    def failed(self, platform: str, cause: str, *, refused: bool) -> None:
        """As `Desk.disconnected`."""
        each = self._platforms[platform]
        is_trouble = not refused or self._count_refusal(each, cause).have_lasted
        self._set(each, State.DOWN, cause, "outage" if is_trouble else each.trouble)

    def stopped(self, platform: str, cause: str, *, for_good: bool) -> None:
        """Its adapter has met a fault that only the admin can mend."""
        each = self._platforms[platform]
        is_trouble = for_good or self._count_refusal(each, cause).have_lasted
        self._set(each, State.REFUSED, cause, "login" if is_trouble else each.trouble)

    def _count_refusal(self, each: _Platform, cause: str) -> _Refusals:
        now = self._now()
        each.refusals = _Refusals(each.refusals.first if each.refusals else now, now, cause)
        return each.refusals

    def _set(self, each: _Platform, state: State, cause: str, trouble: str) -> None:
        has_changed = each.state is not state
        each.state, each.cause, each.trouble = state, cause, trouble
        self._update()
        if has_changed:
            self.on_change()

    def observe(self, handled: Handled) -> None:
        """A rule fails until the same kind of step works, or its campaign has turned it off."""
        step = _FailedStep(handled.campaign, handled.command, handled.receipt.accepted is None)
        if handled.error:
            self.note(Trouble("rule", handled.rule) if handled.rule else Trouble("step"))
            if handled.rule:
                self._failing[handled.rule] = step
                self._update()
        elif self._failing and handled.rules and handled.receipt.accepted is not False:
            self._failing = {
                rule: failed
                for rule, failed in self._failing.items()
                if not _is_mended(failed, step, is_on=rule in handled.rules)
            }
            self._update()

    def keep_rules(self, installed: Collection[str]) -> None:
        """A rule that a reload has removed cannot fail any more."""
        self._failing = {rule: step for rule, step in self._failing.items() if rule in installed}
        self._update()

    def note(self, fault: Trouble) -> None:
        self.fault_counts[fault] += 1
        self._recent[fault] = self._now()

    def status(self) -> Status:
        self._update()
        sql, now = self._store.sql, self._now()
        queues = sql("SELECT address, count(*), min(made) FROM outbox GROUP BY address").fetchall()
        waiting = sum(count for _, count, _ in queues)
        # A closed chat may stay closed for good, so its messages say nothing about the bot.
        is_closed = self._store.rooms.is_closed
        times = (made for address, _, made in queues if not is_closed(str(address)))
        oldest = min((made for made in times if isinstance(made, float)), default=None)
        in_session = "SELECT count(*) FROM campaigns WHERE phase IN (?, ?)"
        disk = self._disk_fault()
        problems = _problems(self._platforms, disk)
        recent = sorted(self._recent, key=self._recent.__getitem__, reverse=True)[:MOST_FAULTS]

        def age(time: float) -> float:
            return round(max(now - time, 0), 1)

        return Status(
            running=True,
            healthy=not problems,
            problems=problems,
            version=_version(),
            uptime_seconds=age(self._started),
            platforms={
                name: PlatformStatus(
                    connected=each.state is State.CONNECTED,
                    state=each.state,
                    last_contact_seconds=each.last_contact and age(each.last_contact),
                    cause=each.cause,
                )
                for name, each in self._platforms.items()
            },
            disk_ok=not disk,
            games_in_session=sql.one(in_session, Phase.PLAYING.value, Phase.PAUSED.value),
            waiting_messages=waiting,
            oldest_waiting_seconds=None if oldest is None else age(oldest),
            recent_faults=[
                Fault(
                    kind=each.kind,
                    subject=each.subject,
                    seconds_ago=age(self._recent[each]),
                    count=self.fault_counts[each],
                )
                for each in recent
            ],
        )

    def _update(self) -> None:
        platforms = self._platforms.items()
        lasting = {Trouble(each.trouble, name) for name, each in platforms if each.trouble}
        if self._disk_fault():
            lasting.add(Trouble("disk"))
        for trouble in lasting - self.troubles:
            self.note(trouble)
        troubles = lasting | {Trouble("rule", rule) for rule in self._failing}
        if troubles != self.troubles:
            self.troubles = troubles
            self.on_change()

    def _disk_fault(self) -> str:
        """An idle bot writes nothing, so it also looks at the free space."""
        with suppress(OSError):
            usage = shutil.disk_usage(self._store.folder)
            if usage.total and not usage.free:
                return "it is full"
        return self._store.sql.refusal


def _is_mended(failed: _FailedStep, good: _FailedStep, *, is_on: bool) -> bool:
    return good == failed if is_on else good.campaign == failed.campaign


def _problems(platforms: Mapping[str, _Platform], disk: str) -> list[str]:
    sentences = {
        State.STARTING: "{name} is not connected yet.",
        State.DOWN: "{name} is down: {cause}.",
        State.REFUSED: "{name} is down: it refuses the login. The log says why.",
    }
    return [
        *(
            sentences[each.state].format(name=name, cause=each.cause.rstrip("."))
            for name, each in platforms.items()
            if each.state in sentences
        ),
        *([f"The disk refuses writes: {disk}."] if disk else []),
    ]


@cache
def _version() -> str:
    return metadata.version("shotgun-diaries")
