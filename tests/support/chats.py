"""Two chat platforms in memory, `red` and `blue`, behind the real host and its senders."""

import asyncio
from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import count

from msgspec import Struct

from sd_core.ports import (
    Account,
    Adapter,
    Attachment,
    Deletion,
    Edit,
    Limits,
    Message,
    Parcel,
    Platform,
    Press,
    Room,
    Span,
    TooLarge,
    plain,
)
from sd_core.runtime.app.config import load_config
from sd_core.runtime.app.host import Host
from sd_core.runtime.store.outbox_items import Rank
from tests.support.bot import Bot, eventually

_MOMENT = 0.005


@dataclass
class Post:
    """A message of the bot's, in its present wording."""

    ref: str
    parcel: Parcel

    @property
    def text(self):
        return plain(self.parcel.text)


class Chat(Adapter):
    """A room is `#name`, and any other place is a private chat. It outlives the bot's restarts."""

    def __init__(self, name):
        self.name, self.limits = name, Limits(size=500, marks=20, caption=100, buttons=10)
        self.posts = defaultdict(list)
        self.attempts = []
        """Every parcel that `send` was given, also in vain."""
        self.faults = {}
        """What `send`, `edit`, `delete` or `download` raises, or an event that it waits for."""
        self.held = set()
        """Places whose own rate limit is spent."""
        self.allowance = float("inf")
        """How many more messages the shared rate limit lets through."""
        self.asked = []
        """The places whose rate limit the bot has asked about."""
        self.admins, self.encrypted, self.files = set(), set(), {}
        self._numbers = count(1)

    def connect(self, settings, desk):
        self.desk = desk
        return self

    async def say(self, who, text, place="#table", **more):
        """Returns the message's ref. `place` is `dm` for a direct message."""
        ref, admin = self._fresh(), who in self.admins
        said = Message(
            id=ref, ref=ref, text=_spans(text), admin=admin, **self._from(who, place), **more
        )
        self.accepted = (await self.desk.receive(said)).accepted
        return ref

    async def ask(self, who, text, place="#table", **more):
        """Returns the reply to a command."""
        ref = await self.say(who, text, place, **more)
        posts = self.posts[who if place == "dm" else place]
        return await eventually(lambda: next((p for p in posts if p.parcel.reply_to == ref), None))

    async def share(self, who, name, content, caption="", *, kind="image", size=None):
        self.files[name] = content
        attachment = Attachment(kind, name, name, "image/png", size)
        return await self.say(who, caption, attachment=attachment)

    async def change(self, who, ref, text, place="#table"):
        said = Edit(id=self._fresh(), ref=ref, text=_spans(text), **self._from(who, place))
        await self.desk.receive(said)

    async def remove(self, ref):
        await self.desk.receive(Deletion(id=self._fresh(), ref=ref, room=self._room("#table")))

    async def press(self, who, post, command, place="#table"):
        [token] = (button.token for button in post.parcel.buttons if button.command == command)
        said = Press(id=self._fresh(), ref=post.ref, token=token, **self._from(who, place))
        self.accepted = (await self.desk.receive(said)).accepted

    def texts(self, place="#table"):
        return [post.text for post in self.posts[place]]

    async def listen(self):
        self.desk.listening()
        await asyncio.Event().wait()

    def delay(self, to, *, spare):
        self.asked.append(_place(to))
        return _MOMENT if _place(to) in self.held else 0

    def shared_delay(self, *, spare):
        return 0 if self.allowance else _MOMENT

    async def send(self, parcel):
        self.attempts.append(parcel)
        self.allowance -= 1
        await self._meet_fault("send", parcel.to)
        self.posts[_place(parcel.to)].append(post := Post(self._fresh(), parcel))
        return post.ref

    async def edit(self, ref, parcel):
        await self._meet_fault("edit", parcel.to)
        self._find(parcel.to, ref).parcel = parcel

    async def delete(self, to, ref):
        await self._meet_fault("delete", to)
        self.posts[_place(to)].remove(self._find(to, ref))

    async def download(self, attachment, limit):
        await self._meet_fault("download")
        if len(content := self.files[attachment.source]) > limit:
            raise TooLarge
        return content

    async def _meet_fault(self, method, to=""):
        fault = self.faults.get((method, _place(to))) or self.faults.get(method)
        if isinstance(fault, asyncio.Event):
            await fault.wait()
        elif fault:
            raise fault

    def _find(self, to, ref):
        return next(post for post in self.posts[_place(to)] if post.ref == ref)

    def _fresh(self):
        return f"{self.name}-{next(self._numbers)}"

    def _from(self, who, place):
        sender = Account(f"{self.name}:{who}", who.partition("~")[0].title(), f"@{who}")
        return {"sender": sender, "room": None if place == "dm" else self._room(place)}

    def _room(self, place):
        return Room(f"{self.name}:{place}", f"{self.name} {place[1:]}", place in self.encrypted)


class TwoChats(Bot):
    def __init__(self, folder):
        super().__init__(folder, "")
        self.red, self.blue = Chat("red"), Chat("blue")

    async def start(self):
        platforms = {
            chat.name: (Platform(title=chat.name, settings=Struct, connect=chat.connect), None)
            for chat in (self.red, self.blue)
        }
        config = replace(load_config(self.config_path), platforms=platforms)
        self.host = Host(config, dice=self.loaded, clock=self.clock)
        self.task = asyncio.create_task(self.host.run())
        await self.host.ready.wait()

    async def delivered(self):
        """Waits until nothing but spare work is left in any queue."""
        outbox = self.store.outbox

        def is_busy():
            return outbox.aside or any(
                outbox.queue(to, rank, 1)
                for to in outbox.addresses()
                for rank in Rank
                if rank <= Rank.TALK
            )

        await eventually(lambda: not is_busy())

    async def link(self, chat, place="#table"):
        """Zed, the ZM in red's table, has an admin link another room."""
        chat.admins.add("admin")
        code = (await self.red.ask("zed", "/link")).parcel.buttons[0].command
        return await chat.ask("admin", code, place)

    async def begin(self):
        """A linked game with empty chats: Ann plays Nadia in red, and Bob plays Rex in blue."""
        await self.red.ask("zed", "/new")
        await self.link(self.blue)
        await self.red.ask("ann", "/join fast Nadia")
        await self.blue.ask("bob", "/join strong Rex")
        await self.red.ask("zed", "/begin")
        await self.delivered()
        for chat in (self.red, self.blue):
            chat.posts.clear()
            chat.attempts.clear()


def _spans(text):
    return (Span(text),) * bool(text) if isinstance(text, str) else text


def _place(address):
    return address.partition(":")[2]
