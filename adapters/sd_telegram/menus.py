"""The command menus: one for private chats, one for groups, and one a group with other rules."""

import logging
import re
from collections.abc import Iterable
from functools import partial

from msgspec import json
from telegram import (
    Bot,
    BotCommand,
    BotCommandScope,
    BotCommandScopeAllGroupChats,
    BotCommandScopeAllPrivateChats,
    BotCommandScopeChat,
)
from telegram.constants import BotCommandLimit
from telegram.error import BadRequest

from sd_core.ports import Desk, MenuEntry
from sd_telegram.address import Address
from sd_telegram.calls import Calls
from sd_telegram.markup import shorten
from sd_telegram.retrying import until_answered

log = logging.getLogger(__name__)

_MENU_SIZE = 100
_NAME = re.compile(r"[a-z0-9_]{1,32}")


class Menus:
    def __init__(self, bot: Bot, desk: Desk, calls: Calls) -> None:
        self._bot = bot
        self._desk = desk
        self._calls = calls

    async def publish_defaults(self) -> None:
        scopes = {True: BotCommandScopeAllPrivateChats(), False: BotCommandScopeAllGroupChats()}
        for private, scope in scopes.items():
            await until_answered(partial(self._publish, self._desk.menu(private=private), scope))

    async def follow(self, place: Address, menu: tuple[MenuEntry, ...]) -> None:
        """Topics cannot have a menu each, so a chat's holds the commands of all its rooms."""
        key = f"menus:{place.chat}"
        rooms = json.decode(self._desk.recall(key) or "{}", type=dict[str, tuple[MenuEntry, ...]])
        if rooms.get(place.id) == menu:
            return
        rooms[place.id] = menu
        entries = [entry for room in rooms.values() for entry in room]
        async with self._calls.to(place.chat, counted=False):
            await self._publish(entries, BotCommandScopeChat(place.chat))
        await self._desk.remember({key: json.encode(rooms).decode()})

    async def _publish(self, entries: Iterable[MenuEntry], scope: BotCommandScope) -> None:
        about = {entry.command.removeprefix("/"): entry.about for entry in entries}
        commands = [
            BotCommand(name, shorten(text or name, BotCommandLimit.MAX_DESCRIPTION))
            for name, text in about.items()
            if _NAME.fullmatch(name)
        ]
        try:
            await self._bot.set_my_commands(commands[:_MENU_SIZE], scope)
        except BadRequest as error:
            log.warning("Telegram refused a command menu: %s", error)
