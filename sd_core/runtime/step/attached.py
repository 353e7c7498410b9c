"""The file that came with a message, as a step reads it.

A step never waits. One that asks for a file which is not there yet is thrown away whole. The file
is fetched, and the same input runs again.
"""

import pickle
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TypeVar, cast

from msgspec import Struct

from sd_core.api import Document, Picture, Refusal, Words, phrase
from sd_core.engine.step.context import Interrupted
from sd_core.ports import Attachment
from sd_core.runtime.store.pictures import MOST_PICTURES, Pictures, id_of

LARGEST_ATTACHED = 20_000_000
"""Bytes. Telegram gives a bot no larger file."""
MOST_PIXELS = 60_000_000


T = TypeVar("T")


@dataclass(frozen=True)
class Order:
    """A file that a step has asked for."""

    attachment: Attachment
    most: int
    """Bytes."""
    read: Callable[[Document], object] | None = field(default=None, compare=False)
    """Each run of the step makes a new function, so it does not tell two orders apart."""
    as_picture: bool = False

    def reading(self, content: bytes) -> bytes:
        """What `read` returns or refuses with, pickled."""
        assert self.read
        file = Document(self.attachment.name, self.attachment.media_type, content)
        try:
            return pickle.dumps(self.read(file))
        except Refusal as refusal:
            return pickle.dumps(refusal)


class Fitted(Struct, frozen=True):
    """The copy of a picture that is kept."""

    content: bytes
    width: int
    height: int


class Flaw(StrEnum):
    """Why a file cannot be used."""

    MISSING = "missing"
    TOO_LARGE = "too_large"
    NOT_A_PICTURE = "not_a_picture"
    DAMAGED = "damaged"
    TOO_MANY_PIXELS = "too_many_pixels"


Found = bytes | Fitted | Flaw
Fetched = Mapping[Order, Found]


class NotFetched(Interrupted):
    def __init__(self, order: Order) -> None:
        self.order = order


class AttachedFile(Struct):
    """Implements `Attached`."""

    attachment: Attachment
    fetched: Fetched
    pictures: Pictures
    campaign: str

    @property
    def seems_a_picture(self) -> bool:
        file = self.attachment
        return not file.sticker and (file.kind == "image" or file.media_type.startswith("image/"))

    def read(self, most: int, read: Callable[[Document], T]) -> T:
        reading = self._fetched(Order(self.attachment, min(most, LARGEST_ATTACHED), read))
        assert isinstance(reading, bytes)
        if isinstance(result := pickle.loads(reading), Refusal):
            raise result
        return cast(T, result)

    def picture(self) -> Picture:
        if self.attachment.kind not in ("image", "file"):
            raise Refusal(f"attached.{Flaw.NOT_A_PICTURE}")
        if self.pictures.is_full(self.campaign):
            raise Refusal("attached.full", most=MOST_PICTURES)
        copy = self._fetched(Order(self.attachment, LARGEST_ATTACHED, as_picture=True))
        assert isinstance(copy, Fitted)
        return Picture(id_of(copy.content), copy.width, copy.height, self.attachment.spoiler)

    def _fetched(self, order: Order) -> bytes | Fitted:
        found = self.fetched.get(order)
        if not order.attachment.source:
            found = Flaw.MISSING
        elif (order.attachment.size or 0) > order.most:
            found = Flaw.TOO_LARGE
        if found is None:
            raise NotFetched(order)
        if isinstance(found, Flaw):
            raise Refusal(
                f"attached.{found}", most=_size(order.most), millions=MOST_PIXELS // 10**6
            )
        return found


def _size(most: int) -> Words:
    if most % 1_000_000:
        return phrase("attached.kilobytes", size=most // 1000)
    return phrase("attached.megabytes", size=most // 1_000_000)
