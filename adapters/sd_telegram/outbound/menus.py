"""The command menus: two defaults, and one for each chat with a campaign or its own language."""

import logging
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain, zip_longest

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
from telegram.error import BadRequest, TelegramError

from sd_core.ports import Desk, MenuEntry, RetryLater, Undeliverable, Unreachable
from sd_telegram.address import Address, is_group
from sd_telegram.client import LOOKUP_TIMEOUT
from sd_telegram.outbound.calls import Calls, Deferred
from sd_telegram.outbound.markup import shorten
from sd_telegram.retry import until_answered

log = logging.getLogger(__name__)

MENU_SIZE = 12
# The only names that Telegram accepts in a menu.
_NAME = re.compile(r"[a-z0-9_]{1,32}")


@dataclass
class Menus:
    """Publishes the most useful commands, which the core lists first."""

    bot: Bot
    desk: Desk
    calls: Calls

    async def publish_defaults(self) -> None:
        scopes = {True: BotCommandScopeAllPrivateChats(), False: BotCommandScopeAllGroupChats()}
        for private, scope in scopes.items():
            await until_answered(partial(self._publish, self.desk.menu(private=private), scope))

    async def follow_language(self, place: Address) -> None:
        """Publishes the default menu in the chat's language, if that has changed.

        After a fault, the chat's next message tries again.
        """
        key, language = f"menu-language:{place.id}", self.desk.language_of(place.id)
        if language == (self.desk.recall(key) or ""):
            return
        menu = self.desk.menu(private=not is_group(place.chat), language=language)
        with suppress(Deferred, RetryLater, Undeliverable, Unreachable):
            await self.update(place, menu)
            await self.desk.remember({key: language or None})

    async def forget(self, user: int) -> None:
        """Their private chat goes back to the default menu."""
        if self.desk.recall(_key(user)):
            await self.desk.remember({_key(user): None})
            with suppress(TelegramError):
                scope = BotCommandScopeChat(user)
                await self.bot.delete_my_commands(scope, read_timeout=LOOKUP_TIMEOUT)

    async def update(self, place: Address, menu: Iterable[MenuEntry]) -> None:
        """A forum has one menu for all its topics, so they take turns to fill it."""
        menu = _shortlist(menu)
        key = _key(place.chat)
        rooms = json.decode(self.desk.recall(key) or "{}", type=dict[str, tuple[MenuEntry, ...]])
        if rooms.get(place.id) == menu:
            return
        rooms[place.id] = menu
        entries = filter(None, chain.from_iterable(zip_longest(*rooms.values())))
        async with self.calls.to(place, counted=False, extra="menus"):
            await self._publish(entries, BotCommandScopeChat(place.chat))
        await self.desk.remember({key: json.encode(rooms).decode()})

    async def _publish(self, entries: Iterable[MenuEntry], scope: BotCommandScope) -> None:
        commands = [BotCommand(entry.command, entry.about) for entry in _shortlist(entries)]
        try:
            await self.bot.set_my_commands(commands, scope)
        except BadRequest as error:
            log.warning("Telegram refused a command menu: %s", error)


def _key(chat: int) -> str:
    return f"menus:{chat}"


def _shortlist(entries: Iterable[MenuEntry]) -> tuple[MenuEntry, ...]:
    """The first entries that Telegram accepts, each once."""
    chosen: dict[str, MenuEntry] = {}
    for entry in entries:
        if len(chosen) < MENU_SIZE and _NAME.fullmatch(name := entry.command.removeprefix("/")):
            about = shorten(entry.about or name, BotCommandLimit.MAX_DESCRIPTION)
            chosen.setdefault(name, MenuEntry(name, about))
    return tuple(chosen.values())
