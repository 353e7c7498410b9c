"""Remembers which messages made one post, so that a reply to any of them, or an edit, is to all.

Telegram does not send the other pieces again, so their words are needed too. Those of a post that
the story keeps are stored beside it, and erased with it. Other talk never reaches the disk.
"""

from msgspec import Struct, json

from sd_core.ports import Desk, Span, Text, merged
from sd_telegram.address import Address

MOST_IN_MEMORY = 50


class Post(Struct):
    """It goes by the ref of its first piece."""

    sender: str
    pieces: dict[str, Text]
    """By ref, in order."""
    seams: list[str]

    @property
    def text(self) -> Text:
        whole, *rest = self.pieces.values()
        for between, piece in zip(self.seams, rest, strict=True):
            # A spoiler or a truth that runs across the cut stays one.
            whole = (*whole, Span(between, whole[-1].styles & piece[0].styles), *piece)
        return merged(whole)


class Posts:
    """The posts that came in several messages."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._unsaved: dict[tuple[str, str], Post] = {}
        """By address and ref."""

    def first_of(self, place: Address, ref: str) -> str | None:
        """The ref of the post that has this piece. None for any other message."""
        return self._desk.recall(piece_key(place, ref))

    def find(self, place: Address, ref: str) -> Post | None:
        """None if it is no such post, or its words are no longer known."""
        if post := self._unsaved.get((place.id, ref)):
            return post
        stored = self._desk.typed(place.id, ref)
        return json.decode(stored, type=Post) if stored else None

    async def comes_apart(self, place: Address, ref: str) -> bool:
        """Of a post whose words are gone: unless the story has it, `/keep` takes each piece."""
        if self._desk.typed(place.id, ref) is None:
            await self._desk.remember({f"apart:{ref}:{place.id}": "yes"})
        return bool(self._desk.recall(f"apart:{ref}:{place.id}"))

    def put(self, place: Address, post: Post) -> None:
        self._unsaved[place.id, next(iter(post.pieces))] = post
        if len(self._unsaved) > MOST_IN_MEMORY:
            del self._unsaved[next(iter(self._unsaved))]

    async def save(self) -> None:
        """The story may keep a post at once, or later, as after `/keep`."""
        for key, post in list(self._unsaved.items()):
            if self._desk.typed(*key) is not None:
                del self._unsaved[key]
                await self._desk.keep_typed(*key, json.encode(post).decode())

    def forget(self, account: str) -> None:
        self._unsaved = {key: post for key, post in self._unsaved.items() if post.sender != account}


def piece_key(place: Address, ref: str) -> str:
    return f"piece:{ref}:{place.id}"
