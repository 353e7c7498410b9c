"""One login's worth of the adapter: its parts, put together."""

import asyncio

from sd_core.ports import Desk
from sd_matrix.client.http import Client, until_answered
from sd_matrix.client.rate_limit import RateLimit
from sd_matrix.encryption.cross_signing import cross_sign
from sd_matrix.encryption.late_keys import LateKeys
from sd_matrix.encryption.machine import Encryption
from sd_matrix.inbound.listener import Listener
from sd_matrix.inbound.membership import Membership
from sd_matrix.inbound.reader import Reader
from sd_matrix.inbound.sync import Sync
from sd_matrix.outbound.board import Boards
from sd_matrix.outbound.reactions import Reactions
from sd_matrix.outbound.sender import Sender
from sd_matrix.outbound.writer import Writer
from sd_matrix.rooms.direct import DirectChats
from sd_matrix.rooms.invites import Invites
from sd_matrix.rooms.state import Rooms
from sd_matrix.settings import Settings


class Session:
    def __init__(
        self, client: Client, settings: Settings, desk: Desk, rate_limit: RateLimit
    ) -> None:
        rooms: Rooms = {}
        chats = DirectChats(client, rooms, desk)
        self.client = client
        self._desk = desk
        self._encryption = Encryption(client)
        writer = Writer(client, self._encryption, rate_limit)
        self.boards = Boards(writer, desk)
        self.reactions = Reactions(writer, rate_limit)
        self.sender = Sender(client, desk, rooms, chats, writer, self.reactions)
        self._invites = Invites(client, settings, desk, rooms, chats, rate_limit)
        self._listener = Listener(
            bot=settings.user,
            desk=desk,
            sync=Sync(client),
            rooms=rooms,
            encryption=self._encryption,
            late=LateKeys(desk),
            chats=chats,
            invites=self._invites,
            membership=Membership(settings, desk, rooms, chats, self._invites),
            reader=Reader(client, desk, chats),
            boards=self.boards,
        )

    async def start(self) -> None:
        """The device is signed before any room is joined, so nobody sees it unsigned."""
        await until_answered(self._encryption.publish)
        await until_answered(lambda: cross_sign(self.client, self._desk.folder))
        await self._listener.catch_up()

    async def run(self) -> None:
        """Until cancelled, or until one of its tasks raises."""
        jobs = (self._listener.follow(), self._invites.run(), self.reactions.run())
        tasks = [asyncio.create_task(job) for job in jobs]
        try:
            await asyncio.gather(*tasks)
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)
