"""Puts the adapter's parts together."""

from functools import partial

from sd_core.ports import Desk
from sd_matrix.background import Background
from sd_matrix.choices import Choices
from sd_matrix.client.health import Health
from sd_matrix.client.http import Client
from sd_matrix.client.profile import publish_profile
from sd_matrix.client.rate_limit import RateLimit
from sd_matrix.encryption.cross_signing import cross_sign
from sd_matrix.encryption.devices import Devices
from sd_matrix.encryption.keyring import Keyring
from sd_matrix.encryption.late_keys import LateKeys
from sd_matrix.encryption.room_keys import RoomKeys
from sd_matrix.inbound.changes import Changes
from sd_matrix.inbound.listener import Listener
from sd_matrix.inbound.reader import Reader
from sd_matrix.inbound.sync import Sync
from sd_matrix.outbound.board import Boards
from sd_matrix.outbound.polls import Polls
from sd_matrix.outbound.reactions import Reactions
from sd_matrix.outbound.sender import Sender
from sd_matrix.outbound.writer import Writer
from sd_matrix.rooms.direct import DirectChats
from sd_matrix.rooms.invites import Invites
from sd_matrix.rooms.known import Rooms
from sd_matrix.settings import Settings


class Session:
    """All that lasts as long as one login."""

    def __init__(
        self, client: Client, settings: Settings, desk: Desk, rate_limit: RateLimit, health: Health
    ) -> None:
        self.client = client
        self._desk = desk
        self._health = health
        self.background = background = Background()

        devices = Devices(client)
        self._keyring = Keyring(client, devices, desk)
        room_keys = RoomKeys(client, devices, background)
        self.late = LateKeys(desk)

        self.rooms = rooms = Rooms(client, desk, health, self._keyring.has_own_key)
        chats = DirectChats(client, rooms, desk)
        self.invites = Invites(client, settings, desk, rooms, chats, rate_limit, background)

        writer = Writer(client, room_keys, rate_limit)
        choices, polls = Choices(desk, rate_limit), Polls(writer, desk)
        self.boards = Boards(writer, room_keys, desk)
        self.reactions = Reactions(writer, rate_limit, background)
        self.sender = Sender(client, desk, rooms, chats, writer, choices, self.reactions, polls)

        self.listener = Listener(
            bot=settings.user,
            desk=desk,
            health=health,
            sync=Sync(client, health),
            rooms=rooms,
            devices=devices,
            keyring=self._keyring,
            late=self.late,
            chats=chats,
            invites=self.invites,
            changes=Changes(desk, rooms, chats, self.invites, self.boards),
            reader=Reader(client, health, desk, self._keyring, chats),
            boards=self.boards,
        )

    def reconfigure(self, settings: Settings) -> None:
        self.invites.settings = settings
        self.background.start("profile", publish_profile(self.client, settings, self._desk))

    async def start(self) -> None:
        """The device is signed before any room is joined, so nobody sees it unsigned."""
        for step in self._keyring.publish, partial(cross_sign, self.client, self._desk.folder):
            await self._health.until_answered(self.client, step)
        self.invites.resume()
        await self.listener.catch_up()
        self.reconfigure(self.invites.settings)
