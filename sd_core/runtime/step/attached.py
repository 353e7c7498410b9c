"""The file that came with a message, as a step reads it.

A step never waits. One that asks for a file which is not there yet is thrown away whole. The file
is fetched, and the same input runs again.
"""

from collections.abc import Mapping
from enum import StrEnum

from msgspec import Struct

from sd_core.api import Document, Refusal, Words, phrase
from sd_core.engine.step.context import Interrupted
from sd_core.ports import Attachment

LARGEST_ATTACHED = 20_000_000
"""Bytes. Telegram gives a bot no larger file."""


class Order(Struct, frozen=True):
    """A file that a step has asked for."""

    attachment: Attachment
    most: int
    """Bytes."""


class Flaw(StrEnum):
    """Why a file cannot be used."""

    MISSING = "missing"
    TOO_LARGE = "too_large"


Fetched = Mapping[Order, bytes | Flaw]


class NotFetched(Interrupted):
    def __init__(self, order: Order) -> None:
        self.order = order


class AttachedFile(Struct):
    """Implements `Attached`."""

    attachment: Attachment
    fetched: Fetched

    def read(self, most: int) -> Document:
        content = self._content(Order(self.attachment, min(most, LARGEST_ATTACHED)))
        return Document(self.attachment.name, self.attachment.media_type, content)

    def _content(self, order: Order) -> bytes:
        content = self.fetched.get(order)
        if not order.attachment.source:
            content = Flaw.MISSING
        elif (order.attachment.size or 0) > order.most:
            content = Flaw.TOO_LARGE
        if content is None:
            raise NotFetched(order)
        if isinstance(content, Flaw):
            raise Refusal(f"attached.{content}", most=_size(order.most))
        return content


def _size(most: int) -> Words:
    if most % 1_000_000:
        return phrase("attached.kilobytes", size=most // 1000)
    return phrase("attached.megabytes", size=most // 1_000_000)
