"""Stores the choices that a step offers, and picks the buttons that each platform shows."""

from collections.abc import Sequence
from itertools import chain

from sd_core.api import Campaign, Use, phrase
from sd_core.engine.step.replies import Offer, Option
from sd_core.ports import Button, Limits
from sd_core.runtime.outbound.render import Renderer
from sd_core.runtime.store import Store
from sd_core.runtime.store.offers import StoredOffer
from sd_core.runtime.store.outbox_items import QueuedTidying, QueuedVoteEnd, Rank

Offered = tuple[StoredOffer, int]
"""An offer, and the index of one of its options."""

_MORE = Option(phrase("offer.more"), "/panel", use=Use.EACH)


class ButtonMaker:
    """The buttons of one step. An offer that goes to several addresses is stored once."""

    def __init__(self, store: Store, campaign: Campaign, message: str) -> None:
        self._store, self._campaign, self._message = store, campaign, message
        self._stored: dict[Offer, StoredOffer] = {}

    def stored(self, offer: Offer, rest: Sequence[str] = ()) -> StoredOffer:
        if offer not in self._stored:
            self._stored[offer] = self._store.offers.make(
                offer,
                campaign=self._campaign.id,
                message=self._message,
                now=self._store.clock.now(),
                rest=rest,
            )
        return self._stored[offer]

    def make(
        self, offers: Sequence[Offer], renderer: Renderer, limits: Limits
    ) -> tuple[list[Button], int]:
        """The buttons, and how many at their end are for anyone."""
        has_rolled = any(survivor.has_rolled for survivor in self._campaign.survivors)
        shown = [
            (self.stored(offer), index)
            for offer in offers
            for index, option in enumerate(offer.options)
            if not (option.routine and limits.costly_buttons and has_rolled)
        ]
        buttons = self.page(shown, renderer, limits)
        common = sum(offer.options[index].is_for_all for offer, index in shown)
        return buttons, common if len(buttons) == len(shown) else 0

    def page(self, offered: Sequence[Offered], renderer: Renderer, limits: Limits) -> list[Button]:
        """As many as a message holds. If there are more, the last button shows the rest."""
        if len(offered) > limits.choices:
            first, rest = offered[: limits.choices - 1], offered[limits.choices - 1 :]
            more = self.stored(Offer([_MORE]), [offer.token(index) for offer, index in rest])
            offered = [*first, (more, 0)]
        return [renderer.button(offer, index) for offer, index in offered]


def remove_used_buttons(store: Store, *offers: StoredOffer) -> None:
    """Queues a change for every message that shows a used option of these offers."""
    used = {
        offer.token(index)
        for offer in offers
        for index in range(len(offer.options))
        if not offer.stands(index)
    }
    messages = dict.fromkeys(offer.message for offer in offers)
    for copy in chain.from_iterable(map(store.messages.copies, messages)):
        if gone := [button for button in copy.buttons if button.token in used]:
            store.outbox.recall(copy.address, Rank.SPARE, copy.key)
            kind = QueuedVoteEnd if any(button.vote for button in gone) else QueuedTidying
            item = kind(key=copy.key, ref=copy.ref, private=copy.private)
            store.outbox.add(copy.address, item)
