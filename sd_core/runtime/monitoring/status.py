"""What the bot says about itself. `status --json` prints it as it is."""

from enum import StrEnum

from msgspec import Struct


class State(StrEnum):
    """Where the bot stands with one platform."""

    STARTING = "starting"
    CONNECTED = "connected"
    DOWN = "down"
    REFUSED = "refused"


class PlatformStatus(Struct, frozen=True, kw_only=True):
    connected: bool
    state: State
    last_contact_seconds: float | None
    """How long ago it last answered. None if it never has."""
    cause: str = ""


class Fault(Struct, frozen=True, kw_only=True):
    """Something that went wrong since the start. The log has the details."""

    kind: str
    """`outage`, `login`, `disk`, `rule`, `step` or `reload`."""
    subject: str
    """The platform or the rule, if there is one."""
    seconds_ago: float
    count: int


class Status(Struct, frozen=True, kw_only=True):
    running: bool
    healthy: bool
    problems: list[str]
    """A sentence for each reason why it is not healthy."""
    version: str | None = None
    uptime_seconds: float | None = None
    platforms: dict[str, PlatformStatus] = {}
    disk_ok: bool | None = None
    games_in_session: int | None = None
    waiting_messages: int | None = None
    oldest_waiting_seconds: float | None = None
    recent_faults: list[Fault] = []
