"""One login's worth of the adapter: its parts, put together."""

import asyncio

from sd_core.ports import Desk
from sd_matrix.board import Boards
from sd_matrix.budget import Budget
from sd_matrix.client import Client, until_answered
from sd_matrix.comings import Comings
from sd_matrix.cross_signing import cross_sign
from sd_matrix.direct import DirectChats
from sd_matrix.door import Door
from sd_matrix.encryption import Encryption
from sd_matrix.late_keys import LateKeys
from sd_matrix.listener import Listener
from sd_matrix.reader import Reader
from sd_matrix.rooms import Rooms
from sd_matrix.seeds import Seeds
from sd_matrix.sender import Sender
from sd_matrix.settings import Settings
from sd_matrix.sync import Sync
from sd_matrix.wire import Wire


class Session:
    def __init__(self, client: Client, settings: Settings, desk: Desk, budget: Budget) -> None:
        rooms: Rooms = {}
        chats = DirectChats(client, rooms, desk)
        self.client = client
        self._desk = desk
        self._encryption = Encryption(client)
        wire = Wire(client, self._encryption, budget)
        self.boards = Boards(wire, desk)
        self.seeds = Seeds(wire, budget)
        self.sender = Sender(client, desk, rooms, chats, wire, self.seeds)
        self._door = Door(client, settings, desk, rooms, chats, budget)
        self._listener = Listener(
            bot=settings.user,
            desk=desk,
            sync=Sync(client),
            rooms=rooms,
            encryption=self._encryption,
            late=LateKeys(desk),
            chats=chats,
            door=self._door,
            comings=Comings(settings, desk, rooms, chats, self._door),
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
        jobs = (self._listener.follow(), self._door.attend(), self.seeds.sow())
        tasks = [asyncio.create_task(job) for job in jobs]
        try:
            await asyncio.gather(*tasks)
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)
