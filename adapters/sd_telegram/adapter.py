"""The adapter, which connects the inbound and outbound parts to the core."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from telegram.constants import MessageLimit

from sd_core.ports import (
    Adapter,
    Attachment,
    Board,
    Button,
    Desk,
    Limits,
    Parcel,
    Problem,
    Standing,
    Undeliverable,
    proxy_for,
)
from sd_telegram.address import Address
from sd_telegram.chats import Chats
from sd_telegram.client import fetch_file, make_bot
from sd_telegram.inbound import read_ahead
from sd_telegram.inbound.polling import Poller
from sd_telegram.inbound.posts import Posts
from sd_telegram.inbound.router import Router
from sd_telegram.outbound.boards import Boards
from sd_telegram.outbound.calls import Calls, Deferred
from sd_telegram.outbound.menus import Menus
from sd_telegram.outbound.pacing import Pacer
from sd_telegram.outbound.profile import publish_profile
from sd_telegram.outbound.sender import Sender
from sd_telegram.outbound.uploads import Uploads
from sd_telegram.settings import Settings


class TelegramAdapter(Adapter):
    """One Telegram bot, as the core sees it."""

    limits = Limits(
        size=int(MessageLimit.MAX_TEXT_LENGTH),
        caption=int(MessageLimit.CAPTION_LENGTH),
        reactions=True,
        pings=True,
        screen=30,
    )

    def __init__(self, settings: Settings, desk: Desk) -> None:
        desk.conceal(settings.token.partition(":")[2])  # A URL may spell the colon as %3A.
        if proxy := proxy_for(settings.api_url, settings.proxy):
            desk.conceal(proxy.password)
        self._settings, self._desk = settings, desk
        self._bot = bot = make_bot(settings)
        self._chats = Chats(bot, desk, settings.allowed_chats)
        self._posts = Posts(desk)
        self._pacer = Pacer(settings.pace)
        self._calls = calls = Calls(self._pacer, self._chats.migrations)
        self._sender = Sender(bot, desk, calls, Uploads(bot, desk, calls))
        self._menus = Menus(bot, desk, calls)
        self._boards = Boards(bot, desk, calls, self._chats.admins)

    async def listen(self) -> None:
        try:
            async with self._bot.request, asyncio.TaskGroup() as background:
                router = Router(self._bot, self._desk, self._chats, self._posts, background)
                poller = Poller(self._bot, self._desk, router.handle)
                await poller.log_in()
                background.create_task(self._menus.publish_defaults())
                background.create_task(publish_profile(self._bot, self._desk, self._settings))
                await poller.run()
        except* Problem as problems:
            raise problems.exceptions[0] from None

    def delay(self, to: str, *, spare: bool) -> float:
        return self._pacer.delay(Address.parse(to).chat, spare=spare)

    def shared_delay(self, *, spare: bool) -> float:
        return self._pacer.shared_delay(spare=spare)

    async def send(self, parcel: Parcel) -> str:
        ref = await self._sender.send(parcel)
        await self._menus.follow_language(Address.parse(parcel.to))
        return ref

    async def edit(self, ref: str, parcel: Parcel) -> None:
        await self._sender.edit(ref, parcel)

    async def keep_buttons(self, to: str, ref: str, buttons: Sequence[Button]) -> None:
        await self._sender.keep_buttons(to, ref, buttons)

    async def delete(self, to: str, ref: str) -> None:
        await self._sender.delete(to, ref)

    async def mark(self, to: str, ref: str) -> None:
        if not self.delay(to, spare=True):
            await self._sender.mark(to, ref)

    async def show_reactions(self, to: str, ref: str, emojis: Sequence[str]) -> None:
        await self._sender.show_reactions(to, ref, emojis)

    async def show_board(self, to: str, board: Board) -> None:
        place = Address.parse(to)
        with suppress(Deferred):
            await self._menus.update(place, board.menu)
        if board.text:
            with suppress(Deferred):
                await self._boards.show(place, board.text)

    async def download(self, attachment: Attachment, limit: int) -> bytes:
        return await fetch_file(self._bot, attachment.source, limit)

    async def leave(self, room: str) -> None:
        place = Address.parse(room)
        if place.topic:
            group = Address(place.chat).id
            raise Undeliverable(f"a bot cannot leave one topic, only its whole group, {group}")
        async with self._calls.to(place, counted=False):
            await self._bot.leave_chat(place.chat)

    async def standing(self, room: str, account: str) -> Standing | None:
        group, user = Address.parse(room).chat, Address.parse(account).chat
        return await self._chats.members.standing(group, user)

    async def forget(self, account: str) -> None:
        user = Address.parse(account).chat
        self._posts.forget(account)
        await self._chats.access.forget(user)
        await read_ahead.forget(self._desk, user)
        await self._menus.forget(user)

    def reconfigure(self, settings: Settings) -> None:
        self._chats.access.allowed = settings.allowed_chats
