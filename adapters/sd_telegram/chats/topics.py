"""Remembers each forum's topics, because the Bot API has no call that lists or names them."""

from msgspec import Raw, json

from sd_core.ports import Desk
from sd_telegram.address import Address

TOPICS_KEPT = 200


class Topics:
    """The forum topics that the bot has seen, and their names."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk

    def of(self, chat: int) -> list[Address]:
        # Release 1 listed a forum's rooms only with their menus.
        menus = json.decode(self._desk.recall(f"menus:{chat}") or "{}", type=dict[str, Raw])
        topics = {*map(int, self._seen(chat)), *(Address.parse(room).topic for room in menus)}
        return [Address(chat, topic) for topic in sorted(filter(None, topics))]

    def name(self, place: Address) -> str:
        return self._desk.recall(_name_key(place)) or str(place.topic)

    async def note(self, place: Address, name: str) -> None:
        """`name` is empty if the message did not tell it."""
        changes = {}
        if str(place.topic) not in (seen := self._seen(place.chat)):
            changes[f"topics:{place.chat}"] = " ".join([*seen, str(place.topic)][-TOPICS_KEPT:])
        if name and name != self.name(place):
            changes[_name_key(place)] = name
        if changes:
            await self._desk.remember(changes)

    def _seen(self, chat: int) -> list[str]:
        return (self._desk.recall(f"topics:{chat}") or "").split()


def _name_key(place: Address) -> str:
    return f"topic-name:{place.id}"
