"""Telegram's numbers as the core's ids, and back."""

from typing import NamedTuple, Self

PREFIX = "telegram:"


class Address(NamedTuple):
    """A group, a forum topic, or a person: a private chat has its person's id."""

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
    """A ref names its chat, since a group that becomes a supergroup numbers its messages anew."""
    return f"{message}@{chat}"


def is_group(chat: int) -> bool:
    return chat < 0
