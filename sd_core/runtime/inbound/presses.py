"""Taking a choice: by a button, by its number, or by answering a question.

Each choice stands for a command, and is authorised as if that had been typed.
"""

from msgspec import Struct

from sd_core.api import Call, Campaign, Refusal, Use, Words, joined, phrase
from sd_core.engine.step.dispatch import Result, perform
from sd_core.engine.step.draft import Draft
from sd_core.engine.step.replies import Option, Replies, Reply, with_footer
from sd_core.ports import Message, Press
from sd_core.runtime.outbound.buttons import ButtonMaker, remove_used_buttons
from sd_core.runtime.outbound.render import Renderer, command_line
from sd_core.runtime.step.context import RequestContext
from sd_core.runtime.step.parsing import parse
from sd_core.runtime.step.persist import Loaded
from sd_core.runtime.step.runner import StepRunner
from sd_core.runtime.store import Store
from sd_core.runtime.store.offers import StoredOffer
from sd_core.runtime.store.outbox_items import QueuedCard, QueuedReply, Rank
from sd_core.text.spans import Span, Text, plain
from sd_core.text.spelling import without_isolation


class Taken(Struct):
    """What came of a choice."""

    result: Result
    notice: Words = ""
    """For the presser alone: the refusal, or what the card now says."""


def take_choice(
    store: Store, runner: StepRunner, said: Message | Press, token: str, answer: Text = ()
) -> Taken:
    """`answer` is the rest of the line, if the choice was put as a question."""
    found = store.offers.find(token)
    if found and found[0].campaign and not said.room:
        # In private, a choice acts on the campaign that offered it.
        loaded = runner.load(found[0].campaign)
    else:
        loaded = runner.load_for(said)
    context = runner.context(loaded, said)
    try:
        offer, index = _valid_choice(found, context, loaded)
    except Refusal as refusal:
        return _finish(runner, context, loaded, _only_say(context, loaded, refusal.words))
    option = offer.options[index]
    if offer.rest:
        _show_the_rest(store, runner, context, loaded, offer)
        return Taken(Result(True, loaded.campaign))
    if option.asks:
        line = plain(_line(context, option, loaded.campaign))
        result = _only_say(context, loaded, option.asks, completes=line)
    else:
        result = _perform(context, loaded, offer, option, answer)
    card = result.replies.here
    if option.use is Use.TOGGLE and result.accepted and card and card.offers:
        _redraw(store, context, result, offer, card)
        result.replies.here = None
        return Taken(runner.finish(context, loaded, result), card.words)
    taken = _finish(runner, context, loaded, result)
    if result.accepted and option.use is not Use.TOGGLE:
        assert context.sender
        # The step itself may have withdrawn the offer.
        offer = (store.offers.find(token) or (offer, index))[0]
        offer.take(index, context.sender.account, only_asked=result.asked and not answer)
        store.offers.save(offer)
        remove_used_buttons(store, offer)
    return taken


def _valid_choice(
    found: tuple[StoredOffer, int] | None, context: RequestContext, loaded: Loaded
) -> tuple[StoredOffer, int]:
    assert context.sender
    if not found or found[0].expires <= context.now or found[0].campaign not in ("", loaded.id):
        raise Refusal("press.stale")
    offer, index = found
    option = offer.options[index]
    if option.owner not in ("", context.sender.account):
        raise Refusal("press.not_yours")
    if offer.spent or (index, context.sender.account) in offer.taken:
        if option.label and not loaded.campaign.has_zm and loaded.id:
            raise Refusal("press.passed")
        raise Refusal("press.used", line=command_line(context.registry, option, loaded.campaign))
    return found


def _perform(
    context: RequestContext, loaded: Loaded, offer: StoredOffer, option: Option, answer: Text
) -> Result:
    campaign = loaded.campaign
    line = _line(context, option, campaign)
    call = parse(context.registry, campaign.rules, (*line, Span(" "), *answer)) or Call(plain(line))
    call = context.language.read(call, offered=True)
    context.needs_confirmation = not offer.confirms
    return perform(context, campaign, call, addressed=True, anonymous=False)


def _line(context: RequestContext, option: Option, campaign: Campaign) -> Text:
    """The command as if it had been typed. It keeps its styles, so a spoiler stays covered."""
    line = context.registry.present(joined([option.command, option.arguments], " "), campaign)
    return tuple(Span(without_isolation(span.text), span.styles) for span in line)


def _only_say(context: RequestContext, loaded: Loaded, words: Words, completes: str = "") -> Result:
    """A question if it `completes` a command, and else a refusal."""
    asked = bool(completes)
    if asked or not _shows_notices(context):
        words = with_footer(Draft(context, loaded.campaign), words)
    return Result(asked, loaded.campaign, Replies(Reply(words, completes=completes)), asked=asked)


def _finish(runner: StepRunner, context: RequestContext, loaded: Loaded, result: Result) -> Taken:
    """If the adapter shows a refusal to the presser itself, the room gets no message."""
    refusal = result.replies.here.words if result.replies.here and not result.accepted else ""
    if refusal and _shows_notices(context):
        result.replies.here = None
    return Taken(runner.finish(context, loaded, result), refusal)


def _shows_notices(context: RequestContext) -> bool:
    return isinstance(context.said, Press) and context.said.acknowledged


def _redraw(
    store: Store, context: RequestContext, result: Result, offer: StoredOffer, card: Reply
) -> None:
    """The stored offer changes at once, so a tap on the old buttons builds on this tap."""
    assert context.said
    offer.options = card.offers[0].options
    store.offers.save(offer)
    store.outbox.recall(context.address, Rank.CARD, offer.message)
    renderer = Renderer(store, context.registry, context.address, result.campaign)
    item = QueuedCard(
        key=offer.message,
        text=renderer.text(card.words),
        private=context.direct,
        buttons=renderer.buttons(offer),
        thread=context.said.thread,
    )
    store.outbox.add(context.address, item)


def _show_the_rest(
    store: Store, runner: StepRunner, context: RequestContext, loaded: Loaded, more: StoredOffer
) -> None:
    assert context.said
    found = filter(None, map(store.offers.find, more.rest))
    rest = [(offer, index) for offer, index in found if offer.stands(index)]
    renderer = Renderer(store, context.registry, context.address, loaded.campaign)
    maker = ButtonMaker(store, loaded.campaign, more.message)
    item = QueuedReply(
        key=more.message,
        text=renderer.text(more.options[0].label if rest else phrase("press.stale")),
        private=context.direct,
        campaign=loaded.id,
        buttons=maker.page(rest, renderer, runner.limits_at(context.address)),
        thread=context.said.thread,
        session=f"{loaded.id}.{loaded.campaign.session}",
    )
    store.outbox.add(context.address, item)
