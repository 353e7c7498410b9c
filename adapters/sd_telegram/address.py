"""Converts between Telegram's numbers and the core's ids."""

from typing import NamedTuple, Self

PREFIX = "telegram:"
_SUPERGROUP_IDS_BELOW = -(10**12)


class Address(NamedTuple):
    """A group, a forum topic, or a person. A private chat has the same id as its person."""

    chat: int
    topic: int | None = None

    @classmethod
    def parse(cls, place: str) -> Self:
        chat, _, topic = place.removeprefix(PREFIX).partition("/")
        return cls(int(chat), int(topic) if topic else None)

    @property
    def id(self) -> str:
        return f"{PREFIX}{self.chat}/{self.topic}" if self.topic else f"{PREFIX}{self.chat}"

    def message(self, ref: str) -> int | None:
        """The number of the message that a ref names, if it is in this chat."""
        number, _, chat = ref.partition("@")
        return int(number) if chat == str(self.chat) else None


def ref_of(chat: int, message: int) -> str:
    """A ref includes its chat, because message numbers restart when a group is migrated."""
    return f"{message}@{chat}"


def is_group(chat: int) -> bool:
    return chat < 0


def is_basic_group(chat: int) -> bool:
    return _SUPERGROUP_IDS_BELOW < chat < 0
