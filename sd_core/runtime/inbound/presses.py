"""Taking a choice: by a button, by its number, or by answering a question.

Each choice stands for a command, and is authorised as if that had been typed.
"""

from msgspec import Struct
from msgspec.structs import replace

from sd_core.api import Call, Campaign, Refusal, Use, Who, Words, joined, phrase
from sd_core.api.reading.acting import playable, who_acts
from sd_core.engine.step.dispatch import Result
from sd_core.engine.step.draft import Draft
from sd_core.engine.step.replies import Option, Replies, Reply, with_footer
from sd_core.ports import Message, Press
from sd_core.runtime.inbound import which_campaign
from sd_core.runtime.inbound.commands import attempt, release, run_command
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
    loaded = which_campaign.for_a_choice(store, runner, said, found[0] if found else None)
    context = runner.context(loaded, said)
    try:
        offer, index = _valid_choice(found, context, loaded)
    except Refusal as refusal:
        return _finish(runner, context, loaded, _only_say(context, loaded, refusal.words))
    option = offer.options[index]
    if offer.rest:
        _show_the_rest(store, runner, context, loaded, offer)
        return Taken(Result(True, loaded.campaign))
    if offer.waiting or not (said.room or offer.campaign or option.asks or offer.confirms):
        elsewhere = _take_elsewhere(store, runner, context, loaded, offer, option, answer)
        if elsewhere:
            _use_up(store, context, token, elsewhere, answer)
            return Taken(elsewhere)
    if option.asks:
        line = plain(_line(context, option, loaded.campaign))
        question = _naming_who_acts(context, loaded, option)
        result = _only_say(context, loaded, question, completes=line)
    else:
        call = _call(context, loaded, option, answer)
        context, result = attempt(store, runner, said, loaded, call, confirmed=offer.confirms)
    card = result.replies.here
    if option.use is Use.TOGGLE and result.accepted and card and card.offers:
        _redraw(store, context, result, offer, card)
        result.replies.here = None
        return Taken(runner.finish(context, loaded, result), card.words)
    taken = _finish(runner, context, loaded, result)
    if option.use is not Use.TOGGLE:
        _use_up(store, context, token, result, answer)
    return taken


def _naming_who_acts(context: RequestContext, loaded: Loaded, option: Option) -> Words:
    """A player with several survivors is told for which of them they are about to write."""
    step, call = Draft(context, loaded.campaign), _call(context, loaded, option, ())
    command, player = step.rules.commands.get(call.name), step.player
    if not (player and command and command.prose and command.acts and command.who is Who.PLAYER):
        return option.asks
    if len(playable(step, player)) < 2 or not player.active:
        return option.asks
    step.read(call)
    writer = who_acts(step, player, f"{call.text} …")[0] or step.active()
    return phrase("who.prompt", name=writer, question=option.asks)


def _take_elsewhere(
    store: Store,
    runner: StepRunner,
    context: RequestContext,
    loaded: Loaded,
    offer: StoredOffer,
    option: Option,
    answer: Text,
) -> Result | None:
    """For a private choice that no campaign offered, or that a command waits for."""
    assert context.said
    call = _call(context, loaded, option, answer)
    if not offer.waiting:
        return run_command(store, runner, context.said, loaded, call)
    waiting = next(
        (w for w in store.waiting.of(context.address) if w.number == offer.waiting), None
    )
    if not waiting:
        return runner.finish(context, loaded, _only_say(context, loaded, phrase("press.stale")))
    if not offer.confirms:
        return release(store, runner, waiting, call.text)
    if option is offer.options[0]:
        return release(store, runner, waiting, offer.campaign)
    store.waiting.remove(waiting.number)
    return None


def _use_up(
    store: Store, context: RequestContext, token: str, result: Result, answer: Text
) -> None:
    # It is read again, since the step itself may have withdrawn it.
    if result.accepted and context.sender and (found := store.offers.find(token)):
        offer, index = found
        if offer.options[index].use is Use.EACH and _only_showed(result):
            return
        only_asked = result.asked and not (answer or offer.waiting)
        offer.take(index, context.sender.account, only_asked=only_asked)
        store.offers.save(offer)
        remove_used_buttons(store, offer)


def _only_showed(result: Result) -> bool:
    effects = result.effects
    return not (result.entries or result.undo_point or effects.writes or result.replies.private)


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
    if offer.spent and option.vote:
        raise Refusal("press.passed")
    if offer.spent or (not option.vote and (index, context.sender.account) in offer.taken):
        is_past = offer.withdrawn and option.command == "/amend"
        if is_past or (option.label and not loaded.campaign.has_zm and loaded.id):
            raise Refusal("press.passed")
        raise Refusal("press.used", line=command_line(context.registry, option, loaded.campaign))
    return found


def _call(context: RequestContext, loaded: Loaded, option: Option, answer: Text) -> Call:
    line = _line(context, option, loaded.campaign)
    call = parse(context.registry, loaded.campaign.rules, (*line, Span(" "), *answer))
    return replace(call or Call(plain(line)), offered=True)


def _line(context: RequestContext, option: Option, campaign: Campaign) -> Text:
    """The command as if it had been typed. It keeps its styles, so a spoiler stays covered."""
    line = context.language.present(joined([option.command, option.arguments], " "), campaign)
    return tuple(Span(without_isolation(span.text), span.styles) for span in line)


def _only_say(context: RequestContext, loaded: Loaded, words: Words, completes: str = "") -> Result:
    """A question if it `completes` a command, and else a refusal."""
    asked = bool(completes)
    if asked:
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
