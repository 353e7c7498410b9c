"""What `/operator` shows. It reads no campaign's state, so it cannot show a game's secrets."""

from typing import NamedTuple

from sd_core.api import Phase, Words, brief, duration, joined, lines, phrase
from sd_core.ports import Span, Style
from sd_core.runtime.monitoring.status import PlatformStatus, State, Status
from sd_core.runtime.store import Store
from sd_core.text.spelling import fold, isolated

MOST_ROOMS = 50


class RoomInUse(NamedTuple):
    id: str
    name: str
    campaign: str
    phase: str
    is_open: bool
    """False if the bot has left it, or cannot write there."""

    @property
    def is_unfinished(self) -> bool:
        return self.phase != Phase.OVER


def rooms_in_use(store: Store) -> list[RoomInUse]:
    """Those that have a campaign, newest campaign first."""
    rows = store.sql(
        "SELECT rooms.id, name, campaign, phase FROM rooms"
        " JOIN campaigns ON campaigns.id = campaign ORDER BY campaigns.rowid DESC, linked"
    )
    return [RoomInUse._make([*row, not store.rooms.is_closed(row[0])]) for row in rows.fetchall()]


def rooms(store: Store, wanted: str) -> Words:
    """A room that the bot has left is shown only if it is searched for."""
    wanted = fold(wanted)
    found = [
        room
        for room in rooms_in_use(store)
        if (wanted or room.is_open) and wanted in fold(f"{room.id} {room.name} {room.campaign}")
    ]
    shown = (
        lines(
            joined([brief(isolated(room.name), 60), _phase(room)]),
            joined([_to_copy(room.id), _to_copy(room.campaign)]),
        )
        for room in found[:MOST_ROOMS]
    )
    hidden = len(found) - MOST_ROOMS
    more = phrase("operator.more_rooms", count=hidden) if hidden > 0 else ""
    return joined([*shown, more], "\n\n") or phrase("operator.no_rooms")


def _phase(room: RoomInUse) -> Words:
    if room.is_open and room.phase in (Phase.PLAYING, Phase.PAUSED):
        return phrase("operator.in_session")
    return "" if room.is_unfinished else phrase("phase.over")


def _to_copy(text: str) -> Span:
    return Span(text, frozenset({Style.CODE}))


def status(status: Status) -> Words:
    oldest = status.oldest_waiting_seconds
    faults = [
        phrase(
            "operator.fault",
            what=joined([each.kind, each.subject], " "),
            count=each.count,
            age=duration(each.seconds_ago),
        )
        for each in status.recent_faults
    ]
    return lines(
        phrase(
            "operator.healthy" if status.healthy else "operator.unhealthy",
            version=str(status.version),
            uptime=duration(status.uptime_seconds or 0),
        ),
        *(_platform(name, each) for name, each in status.platforms.items()),
        "" if status.disk_ok else phrase("alert.disk"),
        phrase("operator.games", count=status.games_in_session or 0),
        phrase("operator.waiting", count=status.waiting_messages or 0),
        phrase("operator.oldest", age=duration(oldest)) if oldest else "",
        lines(phrase("operator.faults"), *faults) if faults else "",
    )


def state(platform: str, state: State) -> Words:
    return phrase(f"operator.state.{state}", platform=platform.capitalize())


def _platform(name: str, platform: PlatformStatus) -> Words:
    age = platform.last_contact_seconds
    contact = "" if age is None else phrase("operator.contact", age=duration(age))
    return joined([state(name, platform.state), platform.cause, contact])
