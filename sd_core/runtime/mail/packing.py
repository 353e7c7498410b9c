"""Makes the next message out of a queue: letters that had to wait are merged, long ones split.

The same letters always make the same parcel with the same id, so a second attempt is harmless.
"""

from collections.abc import Sequence
from enum import Enum, auto
from random import Random

from msgspec import Struct

from sd_core.api import Use
from sd_core.ports import Button, File, Limits, Parcel
from sd_core.runtime.store import Store
from sd_core.runtime.store.messages import Form
from sd_core.runtime.store.outbox import Letter, Purpose, Rank, Waiting
from sd_core.text import Span, Text, excerpt, fits, plain, split


class Action(Enum):
    SEND = auto()
    EDIT = auto()
    DELETE = auto()
    KEEP_BUTTONS = auto()
    NOTHING = auto()


class Delivery(Struct):
    action: Action
    batch: list[Waiting]
    parcel: Parcel
    ref: str = ""
    """The message to change."""
    more: bool = False
    """The letter has further pieces."""

    @property
    def first_attempt(self) -> bool:
        return self.batch[0].seal is None


class Packer(Struct):
    store: Store
    address: str
    limits: Limits

    def pack(self, rank: Rank, file: File | None) -> Delivery:
        queue = self.store.outbox.queue(self.address, rank)
        head = queue[0]
        action, ref = self._action(head.letter)
        if action is not Action.SEND:
            letter = head.letter
            buttons = self._standing(ref) if action is Action.KEEP_BUTTONS else letter.buttons
            return Delivery(action, [head], self._parcel([head], letter.text, buttons), ref)
        batch = (
            [each for each in queue if each.seal == head.seal]
            if head.seal
            else self._mergeable(queue)
        )
        pieces = self._pieces(_merged_text(batch), captioned=head.letter.has_file)
        part = min(head.part, len(pieces) - 1)
        more = part + 1 < len(pieces)
        buttons = [] if more else self._merged_buttons(batch)
        parcel = self._parcel(batch, pieces[part], buttons, None if part else file, last=not more)
        return Delivery(Action.SEND, batch, parcel, more=more)

    def _action(self, letter: Letter) -> tuple[Action, str]:
        if letter.purpose is Purpose.TIDY:
            return Action.KEEP_BUTTONS, letter.ref
        if letter.purpose not in (Purpose.CARD, Purpose.REVISION, Purpose.DELETION):
            return Action.SEND, ""
        copies = self.store.messages.copies(letter.key, self.address)
        own = [copy for copy in copies if copy.form is not Form.MERGED]
        if letter.purpose is Purpose.DELETION:
            return (
                (Action.DELETE, own[0].ref)
                if own
                else (Action.SEND if copies else Action.NOTHING, "")
            )
        if own and own[-1].form is Form.WHOLE and self._fits(letter.text):
            return Action.EDIT, own[-1].ref
        return Action.SEND, ""

    def _mergeable(self, queue: Sequence[Waiting]) -> list[Waiting]:
        batch = [queue[0]]
        if _goes_alone(queue[0].letter) or queue[0].part:
            return batch
        for waiting in queue[1:]:
            letter, more = waiting.letter, [*batch, waiting]
            if (
                _goes_alone(letter)
                or letter.thread != batch[0].letter.thread
                or self._action(letter)[0] is not Action.SEND
                or len(self._merged_buttons(more)) > self.limits.buttons
                or not self._fits(_merged_text(more))
            ):
                break
            batch = more
        return batch

    def _fits(self, text: Text) -> bool:
        return fits(text, size=self.limits.size, marks=self.limits.marks)

    def _pieces(self, text: Text, *, captioned: bool) -> list[Text]:
        limits = self.limits
        pieces = [next(split(text, size=limits.caption, marks=limits.marks))] if captioned else []
        rest = excerpt(text, len(plain(pieces[0]))) if captioned else text
        others = split(rest, size=limits.size, marks=limits.marks)
        return pieces + [piece for piece in others if plain(piece).strip()] or [text]

    def _merged_buttons(self, batch: Sequence[Waiting]) -> list[Button]:
        own: list[Button] = []
        common: dict[str, Button] = {}
        for waiting in batch:
            letter = waiting.letter
            buttons = letter.buttons[: len(letter.buttons) - letter.common]
            if self.limits.shuffle_private and letter.private and not self._is_card(buttons):
                # The seed is a token, which never leaves the bot on such a platform.
                Random(buttons[0].token if buttons else 0).shuffle(buttons)
            own += buttons
            common.update((button.command, button) for button in letter.buttons[len(buttons) :])
        return [*own, *common.values()]

    def _is_card(self, buttons: Sequence[Button]) -> bool:
        """A card keeps its order: its first choice rolls, and its toggles are edited in place."""
        found = self.store.offers.find(buttons[0].token) if buttons else None
        return bool(found and any(option.use is Use.TOGGLE for option in found[0].options))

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
        head, letter = batch[0], batch[0].letter
        answered = (
            self.store.messages.copies(letter.answers, self.address) if letter.answers else []
        )
        reply_to = answered[0].ref if answered else letter.ref
        return Parcel(
            id=f"{letter.stamp}.{len(batch)}.{head.part}",
            to=self.address,
            private=letter.private,
            text=text,
            buttons=tuple(buttons),
            reply_to="" if head.part or letter.rank is Rank.CARD else reply_to,
            thread=letter.thread,
            relayed=letter.rank is Rank.TALK and letter.purpose is not Purpose.STORY,
            prompt=last and bool(letter.prompt),
            invite=next((each.letter.invite for each in batch if each.letter.invite and last), ""),
            file=file,
        )


def _goes_alone(letter: Letter) -> bool:
    return bool(letter.prompt) or letter.has_file or letter.purpose is Purpose.CARD


def _merged_text(batch: Sequence[Waiting]) -> Text:
    gap = (Span("\n" if batch[0].letter.rank is Rank.TALK else "\n\n"),)
    texts = [waiting.letter.fallback or waiting.letter.text for waiting in batch]
    if batch[0].letter.purpose is Purpose.TALK:
        # The first line alone can be a real reply.
        texts[0] = batch[0].letter.text
    return sum((gap + text for text in texts[1:]), texts[0])
