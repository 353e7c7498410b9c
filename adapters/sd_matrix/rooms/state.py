"""The state of the rooms that the bot is in.

nio's own model is not used. It keeps rooms that were left and power that was taken away, does not
know about room creators, and trusts state events that it finds inside an encrypted message.
"""

import math
from collections.abc import Iterable
from itertools import islice

from msgspec import Struct, convert

from sd_core.ports import Account, Room, Standing
from sd_matrix import ids
from sd_matrix.client.events import Event, Json, Member, parse_as
from sd_matrix.client.http import Client

MEGOLM = "m.megolm.v1.aes-sha2"
MODERATOR = 50
PINS = "m.room.pinned_events"
STANDINGS = {"join": Standing.PRESENT, "leave": Standing.LEFT, "ban": Standing.BANNED}
_CREATORS_ARE_LISTED = {str(version) for version in range(1, 12)}


class _Creation(Struct):
    room_version: str = "1"
    additional_creators: list[str] = []
    predecessor: Json = {}


class _Levels(Struct):
    users: dict[str, float] = {}
    users_default: float = 0
    events: dict[str, float] = {}
    events_default: float = 0
    state_default: float = MODERATOR


class _Rotation(Struct):
    """The defaults are also the most that the bot allows."""

    rotation_period_msgs: int = 100
    rotation_period_ms: int = 7 * 24 * 3600 * 1000


class _Pins(Struct):
    pinned: list[str] = []


class RoomState:
    """One room: its members, their power and its settings."""

    def __init__(self, room_id: str, bot: str) -> None:
        self.id = room_id
        self.bot = bot
        self.creator = ""
        self.encrypted = False
        """Once on, it stays on."""
        self.members: dict[str, Member] = {}
        """Everyone who was ever in the room, or invited to it."""
        self._state: dict[str, Json] = {}

    def update(self, events: Iterable[Event]) -> None:
        for event in events:
            if event.type == "m.room.member" and event.state_key:
                self.members[event.state_key] = parse_as(event.content, Member)
            elif event.state_key == "":
                self._state[event.type] = event.content
                self.encrypted |= event.type == "m.room.encryption"
                if event.type == "m.room.create":
                    self.creator = event.sender

    @property
    def name(self) -> str:
        alias = self._text("m.room.canonical_alias", "alias")
        return (self._text("m.room.name", "name") or alias or self._member_names())[: ids.LONGEST]

    @property
    def place(self) -> Room:
        """The room as the core knows it."""
        return Room(ids.to_core(self.id), self.name, self.encrypted)

    @property
    def key_rotation(self) -> tuple[int, float]:
        """After how many messages, and how many seconds, a room key must be replaced."""
        asked, most = parse_as(self._state.get("m.room.encryption"), _Rotation), _Rotation()
        milliseconds = max(min(asked.rotation_period_ms, most.rotation_period_ms), 0)
        return min(asked.rotation_period_msgs, most.rotation_period_msgs), milliseconds / 1000

    @property
    def shares_history(self) -> bool:
        """Whether a new member may see what was said before they came."""
        return self._history_visibility not in ("invited", "joined")

    @property
    def successor(self) -> str:
        return self._text("m.room.tombstone", "replacement_room")

    @property
    def predecessor(self) -> str:
        return str(self._creation.predecessor.get("room_id", ""))

    @property
    def pins(self) -> list[str]:
        return parse_as(self._state.get(PINS), _Pins).pinned

    @property
    def readers(self) -> set[str]:
        """Those who may read what is said now: the invited too, unless history is hidden."""
        welcome = ("join",) if self._history_visibility == "joined" else ("join", "invite")
        return {user for user, member in self.members.items() if member.membership in welcome}

    def membership(self, user: str) -> str:
        return self.members.get(user, Member()).membership

    def standing(self, user: str) -> Standing:
        """Someone who is only invited is not there."""
        return STANDINGS.get(self.membership(user), Standing.LEFT)

    def account(self, user: str) -> Account:
        name = self.members.get(user, Member()).displayname
        shown = name if isinstance(name, str) and name.strip() else user[1:].partition(":")[0]
        return Account(ids.to_core(user), shown[: ids.LONGEST], handle=user)

    def is_admin(self, user: str) -> bool:
        return self._power(user) >= MODERATOR

    @property
    def may_speak(self) -> bool:
        kind = "m.room.encrypted" if self.encrypted else "m.room.message"
        return self._power(self.bot) >= self._levels.events.get(kind, self._levels.events_default)

    @property
    def may_pin(self) -> bool:
        return self._power(self.bot) >= self._levels.events.get(PINS, self._levels.state_default)

    def _member_names(self) -> str:
        """The name for a room that has none."""
        others = (user for user in self.members if user != self.bot)
        return ", ".join(self.account(user).name for user in islice(others, 3)) or self.id

    def _power(self, user: str) -> float:
        creation = self._creation
        if creation.room_version not in _CREATORS_ARE_LISTED:
            if user in (self.creator, *creation.additional_creators):
                return math.inf
        elif user == self.creator and "m.room.power_levels" not in self._state:
            return 100
        return self._levels.users.get(user, self._levels.users_default)

    @property
    def _history_visibility(self) -> str:
        return self._text("m.room.history_visibility", "history_visibility")

    @property
    def _creation(self) -> _Creation:
        return parse_as(self._state.get("m.room.create"), _Creation)

    @property
    def _levels(self) -> _Levels:
        return parse_as(self._state.get("m.room.power_levels"), _Levels)

    def _text(self, kind: str, key: str) -> str:
        value = self._state.get(kind, {}).get(key)
        return value if isinstance(value, str) else ""


async def fetch_state(client: Client, room_id: str) -> RoomState:
    """The room as the homeserver has it now."""
    room = RoomState(room_id, client.user)
    room.update(convert(await client.call("GET", "rooms", room_id, "state"), list[Event]))
    return room
