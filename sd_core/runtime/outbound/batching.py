"""Makes the next message out of a queue: items that had to wait are merged, long ones split.

The same items always make the same parcel with the same id, so a second attempt is harmless.
"""

from collections.abc import Iterable, Mapping, Sequence
from enum import Enum, auto
from itertools import islice
from random import Random

from msgspec import Struct
from msgspec.structs import replace

from sd_core.api import Use, phrase
from sd_core.engine.installed.registry import Registry
from sd_core.ports import Button, File, Limits, Parcel
from sd_core.runtime.outbound.pings import is_a_ping
from sd_core.runtime.outbound.render import Renderer
from sd_core.runtime.store import Store
from sd_core.runtime.store.messages import REACTIONS_TO, Copy, Form
from sd_core.runtime.store.outbox import Waiting
from sd_core.runtime.store.outbox_items import (
    Item,
    QueuedCard,
    QueuedDeletion,
    QueuedEdit,
    QueuedFile,
    QueuedMark,
    QueuedPing,
    QueuedReactions,
    QueuedReply,
    QueuedTalk,
    QueuedTidying,
    Rank,
    has_file,
)
from sd_core.runtime.store.pictures import MEDIA_TYPE
from sd_core.text.parts import cut_before_last_story, height, without_pings
from sd_core.text.spans import LONGEST_MESSAGE, Span, Text, excerpt, fits, plain, split

MOST_PIECES = 15
"""The most messages for one item. More are allowed if a player's longest text needs them."""
_MOST_EMOJIS = 5

Lines = Mapping[str, Text]
"""Those of merged talk, by their keys."""


class Action(Enum):
    SEND = auto()
    EDIT = auto()
    DELETE = auto()
    KEEP_BUTTONS = auto()
    MARK = auto()
    REACT = auto()
    NOTHING = auto()


class Delivery(Struct):
    """One call to an adapter, and the items that it stands for."""

    action: Action
    batch: list[Waiting]
    parcel: Parcel
    ref: str = ""
    """The message to change."""
    more: bool = False
    """The item has further pieces."""
    emojis: Sequence[str] = ()
    numbered: bool = False
    """It has choices, which a typed number can take."""
    lines: Lines = {}

    @property
    def first_attempt(self) -> bool:
        return self.batch[0].seal is None


class Batcher(Struct):
    """Makes the next delivery for one address."""

    store: Store
    address: str
    limits: Limits
    registry: Registry
    merged: Mapping[tuple[str, str], Lines]
    """What the latest merged messages say, by their address and ref."""

    def next_delivery(self, rank: Rank, file: File | None) -> Delivery:
        queue = self.store.outbox.queue(self.address, rank)
        head = queue[0]
        if change := self._change(head):
            return change
        batch = (
            [each for each in queue if each.seal == head.seal]
            if head.seal
            else self._mergeable(queue)
        )
        file = file or self._picture(head.item)
        pieces = self._pieces(_merged_text(batch), captioned=_is_captioned(head.item))
        if len(pieces) == 1 and self._is_too_tall(pieces[0], batch):
            pieces = cut_before_last_story(pieces[0])
        part = min(head.part, len(pieces) - 1)
        more = part + 1 < len(pieces)
        buttons = [] if more else self._merged_buttons(batch)
        parcel = self._parcel(batch, pieces[part], buttons, None if part else file, last=not more)
        numbered = self.limits.numbered and bool(buttons)
        lines = _lines(batch) if rank is Rank.TALK and batch[1:] else {}
        return Delivery(Action.SEND, batch, parcel, more=more, numbered=numbered, lines=lines)

    def _change(self, head: Waiting) -> Delivery | None:
        """To a message that is there already. None if the item goes as a new one."""
        match item := head.item:
            case QueuedTidying():
                return self._to(Action.KEEP_BUTTONS, head, item.ref, (), self._standing(item.ref))
            case QueuedMark():
                return self._to(Action.MARK, head, item.ref)
            case QueuedReactions():
                return self._reactions(head)
            case QueuedCard():
                copies = self.store.messages.copies(item.key, self.address)
                return self._edit(head, copies[-1], item.buttons) if copies else None
            case QueuedEdit() | QueuedDeletion():
                copies = self.store.messages.copies(item.key, self.address)
                if not (copies := [each for each in copies if not each.fixed]):
                    return self._to(Action.NOTHING, head)
                if isinstance(item, QueuedEdit):
                    return self._edit(head, copies[-1], copies[-1].buttons)
                return self._deletion(head, copies[-1], item.fallback or item.text)
        return None

    def _edit(self, head: Waiting, copy: Copy, buttons: Sequence[Button]) -> Delivery | None:
        known = self.merged.get((self.address, copy.ref))
        lines = {**known, copy.key: head.item.text} if known else {}
        text = _stacked(lines.values()) or head.item.text
        if not ((lines or copy.form is Form.WHOLE) and self._fits(text)):
            return None
        return replace(self._to(Action.EDIT, head, copy.ref, text, buttons), lines=lines)

    def _deletion(self, head: Waiting, copy: Copy, notice: Text) -> Delivery:
        """The latest copy goes first, so merged talk is the last: its corrections came after it."""
        known = self.merged.get((self.address, copy.ref), {})
        lines = {key: line for key, line in known.items() if key != copy.key}
        if copy.form is not Form.MERGED or (known and not lines):
            return self._to(Action.DELETE, head, copy.ref)
        text = _stacked(lines.values()) or notice
        return replace(self._to(Action.EDIT, head, copy.ref, text), lines=lines)

    def _reactions(self, head: Waiting) -> Delivery:
        copies = self.store.messages.copies
        if not (here := copies(head.item.key.removeprefix(REACTIONS_TO), self.address)):
            return self._to(Action.NOTHING, head)
        others = (
            each.emoji for each in copies(head.item.key)[::-1] if each.address != self.address
        )
        emojis = list(dict.fromkeys(others))[:_MOST_EMOJIS]
        return replace(self._to(Action.REACT, head, here[-1].ref), emojis=emojis)

    def _to(
        self,
        action: Action,
        head: Waiting,
        ref: str = "",
        text: Text = (),
        buttons: Sequence[Button] = (),
    ) -> Delivery:
        return Delivery(action, [head], self._parcel([head], text, buttons), ref)

    def _picture(self, item: Item) -> File | None:
        """It is small, so it is read when it is sent. Then no copy outlives a `/strike`."""
        picture = item.picture
        if not picture or not (content := self.store.pictures.content(item.campaign, picture.id)):
            return None
        size = picture.width, picture.height
        return File("image", "picture.jpg", MEDIA_TYPE, content, picture.spoiler, None, *size)

    def _mergeable(self, queue: Sequence[Waiting]) -> list[Waiting]:
        batch = [queue[0]]
        if self._goes_alone(queue[0].item) or queue[0].part:
            return batch
        for waiting in queue[1:]:
            item, more = waiting.item, [*batch, waiting]
            if (
                self._goes_alone(item)
                or item.thread != batch[0].item.thread
                # A reply to a private message must say which campaign it is for.
                or (item.private and item.campaign != batch[0].item.campaign)
                or not self._fit_together(more)
            ):
                break
            batch = more
        return batch

    def _goes_alone(self, item: Item) -> bool:
        if isinstance(item, QueuedReply) and not item.picture:
            is_spoken = item.repeats or any(span.speaker for span in item.text[:1])
            return is_spoken or bool(item.prompt) or (self.limits.pings and is_a_ping(item.text))
        is_a_line = isinstance(item, QueuedTalk) and item.answers != item.key
        return _is_captioned(item) or not (is_a_line or isinstance(item, QueuedPing))

    def _is_too_tall(self, text: Text, batch: Sequence[Waiting]) -> bool:
        if not self.limits.screen or not (buttons := self._merged_buttons(batch)):
            return False
        choices = sum(height((Span(each.deed),)) + bool(each.terms) for each in buttons)
        return height(text) + choices > self.limits.screen

    def _fit_together(self, batch: Sequence[Waiting]) -> bool:
        """An adapter may list the choices under the text, so they need room too."""
        buttons = self._merged_buttons(batch)
        if len(buttons) > min(self.limits.buttons, self.limits.choices):
            return False
        choices = "".join(f"\n\n{n}. {each.label}" for n, each in enumerate(buttons, start=1))
        return self._fits((*_merged_text(batch), Span(choices)))

    def _fits(self, text: Text) -> bool:
        return fits(text, size=self.limits.size, marks=self.limits.marks)

    def _pieces(self, text: Text, *, captioned: bool) -> list[Text]:
        limits = self.limits
        pieces = [next(split(text, size=limits.caption, marks=limits.marks))] if captioned else []
        rest = excerpt(text, len(plain(pieces[0]))) if captioned else text
        others = split(rest, size=limits.size, marks=limits.marks)
        most = max(MOST_PIECES, 2 * LONGEST_MESSAGE // limits.size)
        pieces += islice((piece for piece in others if plain(piece).strip()), most + 1)
        if len(pieces) > most:
            renderer = Renderer(self.store, self.registry, self.address)
            pieces[most - 1 :] = [renderer.text(phrase("clipped.message"))]
        return pieces or [text]

    def _merged_buttons(self, batch: Sequence[Waiting]) -> list[Button]:
        own: list[Button] = []
        common: dict[str, Button] = {}
        for waiting in batch:
            item = waiting.item
            every = _buttons(item)
            buttons = every[: len(every) - (item.common if isinstance(item, QueuedReply) else 0)]
            if (
                self.limits.shuffle_private
                and item.private
                and not self._keeps_order(item, buttons)
            ):
                # The seed is a token, which never leaves the bot on such a platform.
                Random(buttons[0].token if buttons else 0).shuffle(buttons)
            own += buttons
            common.update((button.command, button) for button in every[len(buttons) :])
        return [*own, *common.values()]

    def _keeps_order(self, item: Item, buttons: Sequence[Button]) -> bool:
        """Only a choice between secrets is shuffled. A card or a solo game's scene is no secret."""
        found = self.store.offers.find(buttons[0].token) if buttons else None
        if (
            not found
            or found[0].waiting
            or found[0].confirms
            or self.store.rooms.campaign_at(self.address) == item.campaign
        ):
            return True
        return any(option.use is Use.TOGGLE or option.asks for option in found[0].options)

    def _standing(self, ref: str) -> list[Button]:
        copy = self.store.messages.at(self.address, ref)
        return [
            button
            for button in (copy.buttons if copy else ())
            if (found := self.store.offers.find(button.token)) and found[0].stands(found[1])
        ]

    def _parcel(
        self,
        batch: Sequence[Waiting],
        text: Text,
        buttons: Sequence[Button],
        file: File | None = None,
        *,
        last: bool = True,
    ) -> Parcel:
        head, item = batch[0], batch[0].item
        replies = [each.item for each in batch if isinstance(each.item, QueuedReply)]
        asks = last and any(each.prompt for each in replies)
        if self.limits.pings and (item.private or not (asks or is_a_ping(text))):
            text = without_pings(text)
        reply_to = "" if head.part else self._reply_to(item)
        relayed = isinstance(item, QueuedTalk | QueuedEdit | QueuedDeletion)
        return Parcel(
            id=f"{item.stamp}.{len(batch)}.{head.part}",
            to=self.address,
            private=item.private,
            text=text,
            buttons=tuple(buttons),
            reply_to=reply_to,
            follows=not relayed and reply_to == self.store.outbox.last_said.get(self.address),
            thread=item.thread,
            relayed=relayed,
            prompt=asks,
            invite=next((each.invite for each in replies if each.invite and last), ""),
            secret=any(each.secret for each in replies),
            session=replies[-1].session if replies else "",
            file=file,
        )

    def _reply_to(self, item: Item) -> str:
        if isinstance(item, QueuedReply | QueuedFile):
            return item.reply_to
        if isinstance(item, QueuedCard | QueuedPing | QueuedTidying | QueuedMark | QueuedReactions):
            return ""
        key = item.answers if isinstance(item, QueuedTalk) else item.key
        answered = self.store.messages.copies(key, self.address) if key else []
        return answered[0].ref if answered else ""


def _buttons(item: Item) -> list[Button]:
    return item.buttons if isinstance(item, QueuedReply | QueuedCard) else []


def _is_captioned(item: Item) -> bool:
    return has_file(item) or item.picture is not None


def _merged_text(batch: Sequence[Waiting]) -> Text:
    first, texts = batch[0].item, [waiting.item.text for waiting in batch]
    if isinstance(first, QueuedPing):
        return _stacked(dict.fromkeys(texts), " ")
    return _stacked(_lines(batch).values()) if first.rank is Rank.TALK else _stacked(texts, "\n\n")


def _lines(batch: Sequence[Waiting]) -> Lines:
    """Only the first line of a message can be a real reply. The others say so in words."""
    first, *others = (waiting.item for waiting in batch)
    start = first.text if isinstance(first, QueuedTalk) else _in_words(first)
    return {first.key: start} | {item.key: _in_words(item) for item in others}


def _in_words(item: Item) -> Text:
    return (isinstance(item, QueuedTalk | QueuedEdit) and item.fallback) or item.text


def _stacked(texts: Iterable[Text], gap: str = "\n") -> Text:
    return tuple(span for text in texts for span in (Span(gap), *text))[1:]
