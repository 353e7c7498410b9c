"""Turns a step's replies into letters in the outbox, and stores the choices that they offer."""

from sd_core.api import Campaign
from sd_core.engine.replies import Offer, Option, Replies, Reply
from sd_core.ports import Button, Press
from sd_core.runtime.keys import new_key
from sd_core.runtime.store import Store
from sd_core.runtime.store.offers import StoredOffer
from sd_core.runtime.store.outbox import Letter, Purpose, Rank
from sd_core.runtime.store.rooms import platform_of
from sd_core.runtime.visit import Visit
from sd_core.text import Span, Text


class Posting:
    """The letters of one step. They share a key, and an offer that several carry is stored once."""

    def __init__(self, visit: Visit, campaign: Campaign) -> None:
        self._visit, self._store, self._campaign = visit, visit.store, campaign
        self._key = new_key()
        self._offers: dict[Offer, StoredOffer] = {}

    def post(self, replies: Replies, *, rolled: bool = False, invites: bool = False) -> None:
        visit, campaign = self._visit, self._campaign
        roll_in = campaign.id if rolled else ""
        if replies.here and visit.said:
            letter = self._letter(visit.address, replies.here, private=visit.private)
            letter.ref, letter.thread, letter.campaign = visit.quote, visit.said.thread, roll_in
            letter.invite = visit.said.sender.id if invites and not visit.private else ""
            # A press has no message to quote, so an answer to it says whose it is.
            if (
                isinstance(press := visit.said, Press)
                and not (visit.private or replies.table)
                and (letter.prompt or not press.acknowledged)
            ):
                presser = Span(press.sender.name, mention=press.sender.id)
                letter.text = (presser, Span(": "), *letter.text)
            self._add(visit.address, letter)
        if replies.table:
            for room in visit.rooms:
                self._store.outbox.stale_boards.add(room)
                if room != visit.address:
                    letter = self._letter(room, replies.table, private=False)
                    letter.campaign = roll_in
                    self._add(room, letter)
        for home, reply in replies.private.items():
            for account in self._store.people.accounts_of(home):
                letter = self._letter(account.id, reply, private=True)
                zm = campaign.zombie_master.account
                letter.unasked = not visit.sender or home != visit.sender.account
                letter.fleeting, letter.warn = reply.fleeting, "" if home == zm else zm
                self._add(account.id, letter)

    def _add(self, address: str, letter: Letter) -> None:
        if letter.private:
            # They may have opened the chat since; trying is the only way to find out.
            self._store.rooms.open(address)
        self._store.outbox.add(address, letter)

    def _letter(self, address: str, reply: Reply, *, private: bool) -> Letter:
        buttons = [button for offer in reply.offers for button in self._buttons(offer)]
        common = sum(option.is_for_all for offer in reply.offers for option in offer.options)
        prompt = ""
        if reply.completes and self._visit.sender:
            asked = Offer([Option("", reply.completes, self._visit.sender.account)])
            prompt = self._buttons(asked)[0].token
        return Letter(
            key=self._key,
            text=with_local_mentions(self._store, reply.text, address),
            private=private,
            buttons=buttons,
            common=common,
            prompt=prompt,
            about=self._campaign.id,
            unasked=not self._visit.said,
        )

    def _buttons(self, offer: Offer) -> list[Button]:
        if offer not in self._offers:
            self._offers[offer] = self._store.offers.make(
                offer, campaign=self._campaign.id, message=self._key, now=self._visit.now
            )
        return self._offers[offer].buttons


def with_local_mentions(store: Store, text: Text, address: str) -> Text:
    """Each mention names the person's account on that platform, or else is plain text."""
    platform, spans = platform_of(address), list(text)
    for index, span in enumerate(text):
        if span.mention and platform_of(span.mention) != platform:
            accounts = (account.id for account in store.people.accounts_of(span.mention))
            local = next((each for each in accounts if platform_of(each) == platform), "")
            spans[index] = Span(span.text, span.styles, mention=local)
    return tuple(spans)


def tidy_away(store: Store, offer: StoredOffer) -> None:
    """Has the used buttons taken off every message that carries the offer."""
    tokens = {button.token for index, button in enumerate(offer.buttons) if not offer.stands(index)}
    for copy in store.messages.copies(offer.message):
        if any(button.token in tokens for button in copy.buttons):
            store.outbox.recall(copy.address, Rank.SPARE, copy.key)
            letter = Letter(purpose=Purpose.TIDY, key=copy.key, ref=copy.ref, private=copy.private)
            store.outbox.add(copy.address, letter)
