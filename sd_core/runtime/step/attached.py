"""The file that came with a message, as a step reads it.

A step never waits. One that asks for a file which is not there yet is thrown away whole. The file
is fetched, and the same input runs again.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TypeVar, cast

from msgspec import Struct

from sd_core.api import Document, Refusal, phrase
from sd_core.api.pictures import Picture
from sd_core.engine.step.context import Interrupted
from sd_core.ports import Attachment
from sd_core.runtime.step.fitting import Fitted, fit
from sd_core.runtime.store.pictures import MOST_PICTURES, Pictures, id_of

LARGEST_ATTACHED = 20_000_000
"""Bytes. Telegram gives a bot no larger file."""

T = TypeVar("T")


@dataclass(frozen=True)
class Order:
    """A file that a step has asked for."""

    attachment: Attachment
    most: int
    """Bytes."""
    read: Callable[[Document], object] = field(compare=False)
    """Each run of the step makes a new function, so it does not tell two orders apart."""
    as_picture: bool = False

    def reading(self, content: bytes) -> object:
        """What `read` returns or refuses with."""
        try:
            return self.read(Document(self.attachment.name, self.attachment.media_type, content))
        except Refusal as refusal:
            return refusal

    def too_large(self) -> Refusal:
        unit, size = ("kilobytes", 1000) if self.most % 1_000_000 else ("megabytes", 1_000_000)
        most = phrase(f"attached.{unit}", size=self.most // size)
        return Refusal("attached.too_large", most=most)


Fetched = Mapping[Order, object]
"""Each file's reading, or a `Refusal`."""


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
        return cast(T, self._reading(Order(self.attachment, min(most, LARGEST_ATTACHED), read)))

    def picture(self) -> Picture:
        if self.attachment.kind not in ("image", "file"):
            raise Refusal("attached.not_a_picture")
        if self.pictures.is_full(self.campaign):
            raise Refusal("attached.full", most=MOST_PICTURES)
        copy = self._reading(Order(self.attachment, LARGEST_ATTACHED, fit, as_picture=True))
        assert isinstance(copy, Fitted)
        return Picture(id_of(copy.content), copy.width, copy.height, self.attachment.spoiler)

    def _reading(self, order: Order) -> object:
        if not order.attachment.source:
            raise Refusal("attached.missing")
        if (order.attachment.size or 0) > order.most:
            raise order.too_large()
        if order not in self.fetched:
            raise NotFetched(order)
        if isinstance(reading := self.fetched[order], Refusal):
            raise reading
        return reading
