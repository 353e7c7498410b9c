"""Taking a choice: by a button, by its number, or by answering a question.

Each choice stands for a command, and is authorised as if that had been typed.
"""

from msgspec import Struct
from msgspec.structs import replace

from sd_core.api import Call, Refusal, Use, Who, Words, joined, phrase
from sd_core.api.reading.acting import playable, who_acts
from sd_core.engine.step.dispatch import Result
from sd_core.engine.step.draft import Draft
from sd_core.engine.step.replies import Option, Replies, Reply, with_footer
from sd_core.ports import Limits, Message, Press
from sd_core.runtime.inbound.reading import which_campaign
from sd_core.runtime.inbound.reading.commands import attempt, release, run_command
from sd_core.runtime.outbound.buttons import ButtonMaker, Offered, remove_used_buttons
from sd_core.runtime.outbound.render import Renderer, command_line
from sd_core.runtime.step.context import RequestContext
from sd_core.runtime.step.parsing import parse
from sd_core.runtime.step.runner import StepRunner
from sd_core.runtime.store.offers import StoredOffer
from sd_core.runtime.store.outbox_items import QueuedCard, QueuedReply, Rank
from sd_core.text.spans import Span, Text, plain
from sd_core.text.spelling import without_isolation


class Taken(Struct):
    """What came of a choice."""

    result: Result
    notice: Words = ""
    """For the presser alone: the refusal, or what the card now says."""


def take_choice(runner: StepRunner, said: Message | Press, token: str, answer: Text = ()) -> Taken:
    """`answer` is the rest of the line, if the choice was put as a question."""
    found = runner.store.offers.find(token)
    loaded = which_campaign.for_a_choice(runner, said, found[0] if found else None)
    context = runner.context(loaded, said)
    try:
        offer, index = _valid_choice(context, found)
    except Refusal as refusal:
        return _finish(runner, context, _refused(context, refusal.words))
    option = offer.options[index]
    if offer.rest:
        _show_the_rest(context, offer, runner.limits_at(context.address))
        return Taken(Result(True, loaded.campaign))
    call = _call(context, option, answer)
    if elsewhere := _take_elsewhere(runner, context, offer, option, call):
        _use_up(context, token, elsewhere, answer)
        return Taken(elsewhere)
    if option.asks:
        result = _question(context, option, call)
    else:
        result = attempt(context, call, confirmed=offer.confirms)
    card = result.replies.here
    if option.use is Use.TOGGLE and result.accepted and card and card.offers:
        _redraw(context, result, offer, card)
        result.replies.here = None
        return Taken(runner.finish(context, result), card.words)
    taken = _finish(runner, context, result)
    if option.use is not Use.TOGGLE:
        _use_up(context, token, result, answer)
    return taken


def _question(context: RequestContext, option: Option, call: Call) -> Result:
    """Its answer completes the option's command."""
    campaign = context.loaded.campaign
    words = _naming_who_acts(Draft(context, campaign), call, option.asks)
    words, line = with_footer(Draft(context, campaign), words), plain(_line(context, option))
    return Result(True, campaign, Replies(Reply(words, completes=line)), asked=True)


def _naming_who_acts(step: Draft, call: Call, question: Words) -> Words:
    """A player with several survivors is told for which of them they are about to write."""
    command, player = step.rules.commands.get(call.name), step.player
    if not (player and command and command.prose and command.acts and command.who is Who.PLAYER):
        return question
    if len(playable(step, player)) < 2 or not player.active:
        return question
    step.read(call)
    writer = who_acts(step, player, f"{call.text} …")[0] or step.active()
    return phrase("who.prompt", name=writer, question=question)


def _take_elsewhere(
    runner: StepRunner, context: RequestContext, offer: StoredOffer, option: Option, call: Call
) -> Result | None:
    """For a choice that a command waits for, or a private one that no campaign offered."""
    assert context.said
    if not offer.waiting:
        is_placed = context.said.room or offer.campaign or option.asks or offer.confirms
        return None if is_placed else run_command(runner, context.said, context.loaded, call)
    commands = runner.store.waiting.of(context.address)
    if not (waiting := next((each for each in commands if each.number == offer.waiting), None)):
        return runner.finish(context, _refused(context, phrase("press.stale")))
    if not offer.confirms:
        return release(runner, waiting, call.text)
    if option is offer.options[0]:
        return release(runner, waiting, offer.campaign)
    runner.store.waiting.remove(waiting.number)
    return None


def _use_up(context: RequestContext, token: str, result: Result, answer: Text) -> None:
    # It is read again, since the step itself may have withdrawn it.
    if result.accepted and context.sender and (found := context.store.offers.find(token)):
        offer, index = found
        if offer.options[index].use is Use.EACH and _only_showed(result):
            return
        only_asked = result.asked and not (answer or offer.waiting)
        offer.take(index, context.sender.account, only_asked=only_asked)
        context.store.offers.save(offer)
        remove_used_buttons(context.store, offer)


def _only_showed(result: Result) -> bool:
    effects = result.effects
    return not (result.entries or result.undo_point or effects.writes or result.replies.private)


def _valid_choice(context: RequestContext, found: Offered | None) -> Offered:
    assert context.sender
    campaign = context.loaded.campaign
    if not found or found[0].expires <= context.now or found[0].campaign not in ("", campaign.id):
        raise Refusal("press.stale")
    offer, index = found
    option = offer.options[index]
    if option.owner not in ("", context.sender.account):
        raise Refusal("press.not_yours")
    if offer.spent and option.vote:
        raise Refusal("press.passed")
    if offer.spent or (not option.vote and (index, context.sender.account) in offer.taken):
        is_past = offer.withdrawn and option.command == "/amend"
        if is_past or (option.label and not campaign.has_zm and campaign.id):
            raise Refusal("press.passed")
        raise Refusal("press.used", line=command_line(context.registry, option, campaign))
    return found


def _call(context: RequestContext, option: Option, answer: Text) -> Call:
    line = _line(context, option)
    call = parse(context.registry, context.loaded.campaign.rules, (*line, Span(" "), *answer))
    return replace(call or Call(plain(line)), offered=True)


def _line(context: RequestContext, option: Option) -> Text:
    """The command as if it had been typed. It keeps its styles, so a spoiler stays covered."""
    words = joined([option.command, option.arguments], " ")
    line = context.language.present(words, context.loaded.campaign)
    return tuple(Span(without_isolation(span.text), span.styles) for span in line)


def _refused(context: RequestContext, words: Words) -> Result:
    return Result(False, context.loaded.campaign, Replies(Reply(words)))


def _finish(runner: StepRunner, context: RequestContext, result: Result) -> Taken:
    """If the adapter shows a refusal to the presser itself, the room gets no message."""
    refusal = result.replies.here.words if result.replies.here and not result.accepted else ""
    if refusal and isinstance(context.said, Press) and context.said.acknowledged:
        result.replies.here = None
    return Taken(runner.finish(context, result), refusal)


def _redraw(context: RequestContext, result: Result, offer: StoredOffer, card: Reply) -> None:
    """The stored offer changes at once, so a tap on the old buttons builds on this tap."""
    assert context.said
    store = context.store
    offer.options = [option for each in card.offers for option in each.options]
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


def _show_the_rest(context: RequestContext, more: StoredOffer, limits: Limits) -> None:
    assert context.said
    store, campaign = context.store, context.loaded.campaign
    found = filter(None, map(store.offers.find, more.rest))
    rest = [(offer, index) for offer, index in found if offer.stands(index)]
    renderer = Renderer(store, context.registry, context.address, campaign)
    item = QueuedReply(
        key=more.message,
        text=renderer.text(more.options[0].label if rest else phrase("press.stale")),
        private=context.direct,
        campaign=campaign.id,
        buttons=ButtonMaker(store, campaign, more.message).page(rest, renderer, limits),
        thread=context.said.thread,
        session=f"{campaign.id}.{campaign.session}",
    )
    store.outbox.add(context.address, item)
