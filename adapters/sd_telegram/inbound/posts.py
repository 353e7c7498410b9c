"""Remembers which messages made one post, so that a reply to any of them, or an edit, is to all.

Only their refs are stored. An edit needs the other pieces' words too, but those stay in memory,
because words that someone strikes must leave the disk.
"""

from typing import NamedTuple

from sd_core.ports import Desk, Span, Text, merged
from sd_telegram.address import Address

POSTS_KEPT = 200


class _Post(NamedTuple):
    sender: int
    pieces: dict[str, Text]
    """By ref, in order."""
    seams: list[str]


class Posts:
    """A post goes by the ref of its first piece."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._latest: dict[str, _Post] = {}

    def add(
        self, place: Address, sender: int, pieces: dict[str, Text], seams: list[str]
    ) -> dict[str, str]:
        """Returns what to store along with the post."""
        first = next(iter(pieces))
        self._latest[first] = _Post(sender, pieces, seams)
        if len(self._latest) > POSTS_KEPT:
            del self._latest[next(iter(self._latest))]
        return {_key(place, ref): first for ref in pieces}

    def is_piece(self, place: Address, ref: str) -> bool:
        return bool(self._desk.recall(_key(place, ref)))

    def whole_ref(self, place: Address, ref: str) -> str:
        """The ref of the post that has this piece. Any other message keeps its own."""
        return self._desk.recall(_key(place, ref)) or ref

    def text(self, ref: str) -> Text:
        """Empty if it is no such post, or its words are no longer known."""
        if not (post := self._latest.get(ref)):
            return ()
        whole, *rest = post.pieces.values()
        for seam, piece in zip(post.seams, rest, strict=True):
            # A spoiler or a truth that runs across the cut stays one.
            whole = (*whole, Span(seam, whole[-1].styles & piece[0].styles), *piece)
        return merged(whole)

    def revise(self, ref: str, piece: str, text: Text) -> Text | None:
        """The whole post with that piece changed, or None if the others are no longer known."""
        if not (post := self._latest.get(ref)):
            return None
        post.pieces[piece] = text
        return self.text(ref)

    def forget(self, sender: int) -> None:
        self._latest = {ref: post for ref, post in self._latest.items() if post.sender != sender}


def _key(place: Address, ref: str) -> str:
    return f"piece:{ref}:{place.id}"
