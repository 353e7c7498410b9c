"""Taking a choice: by a button, by its number, or by answering a question.

Each stands for a line that could be typed, and is authorised as that line would be.
"""

from msgspec import Struct
from msgspec.structs import replace

from sd_core.api import Call, Refusal, Use
from sd_core.engine.dispatch import Result, perform
from sd_core.engine.draft import Draft
from sd_core.engine.replies import Option, Replies, Reply, with_footer
from sd_core.ports import Message, Press
from sd_core.runtime import steps
from sd_core.runtime.mail.posting import tidy_away, with_local_mentions
from sd_core.runtime.parsing import parse
from sd_core.runtime.seating import Seating
from sd_core.runtime.steps import LoadedCampaign
from sd_core.runtime.store.offers import StoredOffer
from sd_core.runtime.store.outbox import Letter, Purpose, Rank
from sd_core.runtime.visit import Visit
from sd_core.text import Span, Text


class Choosing(Struct):
    seating: Seating
    said: Message | Press

    def take(self, token: str, answer: Text = ()) -> Result:
        """`answer` is the rest of the line, if the choice was put as a question."""
        seating, said, store = self.seating, self.said, self.seating.store
        found = store.offers.find(token)
        if found and found[0].campaign and not said.room:
            # In private, a choice acts on the campaign that offered it.
            loaded = seating.load(found[0].campaign)
        else:
            loaded = seating.load_for(said)
        visit = seating.visit(said, loaded)
        try:
            offer, index = _standing(found, visit, loaded)
        except Refusal as refusal:
            return self._say(
                visit, loaded, Reply(visit.library.present(refusal.words)), accepted=False
            )
        option = offer.options[index]
        if option.asks:
            result = self._say(
                visit, loaded, Reply(option.asks, completes=option.command), accepted=True
            )
        else:
            result = self._perform(visit, loaded, offer, option, answer)
        if result.accepted and option.use is not Use.TOGGLE:
            assert visit.sender
            # The step itself may have withdrawn the offer.
            offer = (store.offers.find(token) or (offer, index))[0]
            offer.take(index, visit.sender.account, only_asked=result.asked and not answer)
            store.offers.save(offer)
            tidy_away(store, offer)
        return result

    def _perform(
        self, visit: Visit, loaded: LoadedCampaign, offer: StoredOffer, option: Option, answer: Text
    ) -> Result:
        line = (Span(f"{option.command} "), *answer)
        visit.hasty = not offer.confirms
        call = parse(visit.library, loaded.campaign.rules, line) or Call(option.command)
        result = perform(visit, loaded.campaign, call, addressed=True, anonymous=False)
        steps.record(visit, loaded, result)
        card = result.replies.here
        if option.use is Use.TOGGLE and result.accepted and card and card.offers:
            self._redraw(visit, offer, card)
            steps.post(visit, replace(result, replies=replace(result.replies, here=None)))
            result.redrawn = True
        elif result.accepted or not self._is_acknowledged:
            steps.post(visit, result)
        return result

    def _redraw(self, visit: Visit, offer: StoredOffer, card: Reply) -> None:
        """The offer changes at once, so that a tap on the old buttons builds on this one."""
        store = visit.store
        offer.options = card.offers[0].options
        store.offers.save(offer)
        store.outbox.recall(visit.address, Rank.CARD, offer.message)
        letter = Letter(
            purpose=Purpose.CARD,
            key=offer.message,
            text=with_local_mentions(store, card.text, visit.address),
            private=visit.private,
            buttons=offer.buttons,
            thread=self.said.thread,
        )
        store.outbox.add(visit.address, letter)

    def _say(self, visit: Visit, loaded: LoadedCampaign, reply: Reply, *, accepted: bool) -> Result:
        result = Result(accepted, loaded.campaign, Replies(here=reply), asked=accepted)
        if accepted or not self._is_acknowledged:
            reply.text = with_footer(Draft(visit, loaded.campaign), reply.text)
            steps.post(visit, result)
        return result

    @property
    def _is_acknowledged(self) -> bool:
        return isinstance(self.said, Press) and self.said.acknowledged


def _standing(
    found: tuple[StoredOffer, int] | None, visit: Visit, loaded: LoadedCampaign
) -> tuple[StoredOffer, int]:
    assert visit.sender
    if not found or found[0].expires <= visit.now or found[0].campaign not in ("", loaded.id):
        raise Refusal("press.stale")
    offer, index = found
    if offer.options[index].owner not in ("", visit.sender.account):
        raise Refusal("press.not_yours")
    if offer.spent or (index, visit.sender.account) in offer.taken:
        raise Refusal("press.used", line=offer.options[index].command)
    return found
