"""A picture, as rules and the history know it. Its bytes are stored once, outside any step."""

from typing import Annotated

from msgspec import Meta, Struct

PICTURE_MARK = "🖼"
"""Stands for a picture in a list, where only words are shown."""


class Picture(Struct, frozen=True, omit_defaults=True):
    """It lasts as long as any entry of its campaign shows it."""

    id: Annotated[str, Meta(pattern=r"^[0-9a-f]+\Z")]
    width: int
    height: int
    spoiler: bool = False
    """Its sender covered it."""
