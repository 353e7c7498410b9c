"""Finds the messages into which an app has cut one long post, before any of them is handled.

A message that may have been cut is held until its last piece comes, and other people's pass it.
Telegram forgets an update once a later one is asked for, so what is held is stored. A whole post is
its first update, with the later messages inside.
"""

import json
import time
from contextlib import suppress
from dataclasses import dataclass, field

from telegram import Message
from telegram.constants import MessageLimit

from sd_core.ports import LONGEST_MESSAGE, Desk, Span, utf16_length
from sd_telegram.inbound.attachments import LATER
from sd_telegram.inbound.read_ahead import RawUpdate
from sd_telegram.inbound.reading import replied_message, topic_of

# Seconds between two pieces, at most.
WINDOW = 2
LIMIT = int(MessageLimit.MAX_TEXT_LENGTH)
# Phone apps cut near the limit. The desktop app looks for a paragraph's end from half of it on.
NEAR_THE_LIMIT, SHORTEST_CUT = LIMIT - 300, LIMIT // 2
# A post from this many seconds before the end of a downtime has had all of its pieces.
_LONG_AGO = 30
_KEY = "held-pieces"


@dataclass(eq=False)
class _Post:
    updates: list[RawUpdate] = field(default_factory=list)
    pieces: list[Message] = field(default_factory=list)
    arrived: float = 0

    @property
    def length(self) -> int:
        return sum(len(piece.text or "") for piece in self.pieces)

    @property
    def date(self) -> float:
        return self.pieces[-1].date.timestamp()

    def has(self, chat: int, number: int | None) -> bool:
        return any((piece.chat.id, piece.message_id) == (chat, number) for piece in self.pieces)


class Pieces:
    """Holds at most one post for each person in each chat. It is true while it holds any."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._held: dict[tuple[int, int], _Post] = {}
        self._is_saved = True
        with suppress(LookupError, TypeError, ValueError):  # A damaged row is skipped.
            for update in json.loads(desk.recall(_KEY) or "[]"):
                self._hold(update, Message.de_json(update["message"]))

    def __bool__(self) -> bool:
        return bool(self._held)

    def sift(self, batch: list[RawUpdate]) -> list[RawUpdate]:
        """What can be handled now, in order."""
        return [ready for update in batch for ready in self._sift(update)]

    def overdue(self, *, after_downtime: bool) -> list[RawUpdate]:
        """Call only when Telegram has just said that nothing more is waiting."""
        long_ago = time.time() - _LONG_AGO if after_downtime else 0
        return [
            self._release(key)
            for key, post in list(self._held.items())
            if time.monotonic() - post.arrived >= WINDOW or post.date < long_ago
        ]

    def release_all(self) -> list[RawUpdate]:
        return list(map(self._release, list(self._held)))

    async def save(self) -> None:
        """Call once what was released is handled or stored, and before the next poll."""
        if not self._is_saved:
            updates = [update for post in self._held.values() for update in post.updates]
            await self._desk.remember({_KEY: json.dumps(updates) if updates else None})
            self._is_saved = True

    def _sift(self, update: RawUpdate) -> list[RawUpdate]:
        try:
            raw = update.get("message") or update["edited_message"]
            if not self._held and utf16_length(raw["text"]) < SHORTEST_CUT:
                return [update]
            said = Message.de_json(raw)
            is_new, own = "message" in update, (said.chat_id, raw["from"]["id"])
            size, date = _size(said), said.date.timestamp()
        except Exception:  # It is no message, or one that the poller will report as unreadable.
            return [update]
        post = self._held.get(own)
        if is_new and post and post.has(said.chat.id, said.message_id):
            return []  # Delivered again, after a kill.
        if is_new and post and self._continues(post, said):
            self._hold(update, said)
            is_whole = size < SHORTEST_CUT or post.length > LONGEST_MESSAGE
            return [self._release(own)] if is_whole else []
        ready = [
            self._release(key)
            for key, other in list(self._held.items())
            if key == own
            or date > other.date + WINDOW
            or other.has(said.chat.id, _replies_to(said))
        ]
        if is_new and SHORTEST_CUT <= size <= LONGEST_MESSAGE:
            self._hold(update, said)
            return ready
        return [*ready, update]

    def _continues(self, post: _Post, said: Message) -> bool:
        first, last = post.pieces[0], post.pieces[-1]
        was_cut = seems_cut(last) or _size(last) + _size(said) >= LIMIT - 2
        # Talk that is too long goes on as a second post. A command must be refused whole.
        fits = post.length + len(said.text or "") < LONGEST_MESSAGE - len(post.pieces)
        return (
            bool(_size(said))
            and was_cut
            and said.date.timestamp() <= post.date + WINDOW
            and topic_of(said) == topic_of(first)
            and _replies_to(said) in (None, _replies_to(first))
            and not self._is_command(said)
            and (fits or self._is_command(first))
        )

    def _is_command(self, said: Message) -> bool:
        return self._desk.is_command((Span(said.text or ""),))

    def _hold(self, update: RawUpdate, said: Message) -> None:
        post = self._held.setdefault((said.chat_id, update["message"]["from"]["id"]), _Post())
        post.updates.append(update)
        post.pieces.append(said)
        post.arrived, self._is_saved = time.monotonic(), False

    def _release(self, key: tuple[int, int]) -> RawUpdate:
        first, *rest = self._held.pop(key).updates
        self._is_saved = False
        return first | {"message": first["message"] | {LATER: [each["message"] for each in rest]}}


def later(first: Message) -> list[Message]:
    """The other pieces of the post that this message begins."""
    return [Message.de_json(raw) for raw in first.api_kwargs.get(LATER, ())]


def seems_cut(message: Message) -> bool:
    return _size(message) >= NEAR_THE_LIMIT


def seam(before: str, after: str) -> str:
    """What most likely stood between two pieces, since Telegram trims each."""
    if before[-1].isspace() or after[0].isspace():
        return ""
    if before.rstrip("\"'”’»)").endswith((".", "!", "?", "…", "。")):
        return "\n"
    is_inside_a_word = utf16_length(before) >= LIMIT and not after[0].isupper()
    return "" if is_inside_a_word else " "


def _size(message: Message) -> int:
    """0 unless its sender wrote it."""
    return 0 if message.forward_origin or message.via_bot else utf16_length(message.text or "")


def _replies_to(message: Message) -> int | None:
    return replied.id if (replied := replied_message(message)) else None
