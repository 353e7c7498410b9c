"""Runs a command in the campaign that it is for. If its sender must be asked, it waits, whole."""

from sd_core.api import Call, Phase, Words, lines, phrase
from sd_core.engine.step.dispatch import Result, perform
from sd_core.engine.step.replies import MOST_CHOICES, Offer, Option, Replies, Reply
from sd_core.ports import Message, Press
from sd_core.runtime.inbound.personal.game import campaign_named, labels
from sd_core.runtime.inbound.reading import which_campaign
from sd_core.runtime.inbound.reading.which_campaign import Undecided
from sd_core.runtime.inbound.upkeep.expiry import tell_of_expiry
from sd_core.runtime.outbound.render import language_at
from sd_core.runtime.step.context import Loaded, RequestContext, barred_player
from sd_core.runtime.step.parsing import parse
from sd_core.runtime.step.runner import StepRunner
from sd_core.runtime.store.messages import address_of
from sd_core.runtime.store.waiting import MOST_WAITING, WaitingCommand

_CLOSED = ("when.over", "out.kicked", "out.gone")


def run_typed(runner: StepRunner, said: Message, likely: Loaded, call: Call) -> Result | None:
    """Like `run_command`, but one that was refused or a player's unknown one may be edited."""
    store = runner.store
    result = run_command(runner, said, likely, call)
    if result:
        may_be_mended = result.accepted is False
    else:
        may_be_mended = bool(likely.campaign.player_with(store.people.home_of(said.sender.id)))
    if may_be_mended and not said.anonymous:
        store.waiting.add_refused(said, store.clock.now())
    return result


def run_command(
    runner: StepRunner, said: Message | Press, likely: Loaded, call: Call
) -> Result | None:
    """None if the command is not for this bot."""
    store, call = runner.store, _in_english(runner, said, likely, call)
    if call.name == "game" and call.text and not said.room:
        waiting = next((w for w in store.waiting.of(said.sender.id) if not w.confirms), None)
        if waiting and (named := campaign_named(runner.context(likely, said), call.text)):
            return release(runner, waiting, named.id)
    loaded = which_campaign.for_a_command(runner, said, likely, call)
    if isinstance(loaded, Undecided):
        return _ask_which(runner, WaitingCommand(said, call), loaded)
    context = runner.context(loaded, said)
    result = attempt(context, call)
    others = result.refusal in _CLOSED and which_campaign.instead_of(store, said, loaded.id)
    if others and result.replies.here:
        why = phrase("game.is_over") if result.refusal == "when.over" else result.replies.here.words
        return _ask_which(runner, WaitingCommand(said, call), others, why)
    return None if result.accepted is None else runner.finish(context, result)


def attempt(context: RequestContext, call: Call, *, confirmed: bool = False) -> Result:
    """Runs the engine. The caller finishes the step."""
    store, said, campaign = context.store, context.said, context.loaded.campaign
    assert said
    if campaign.phase is not Phase.OVER and barred_player(store, campaign, said.sender.id):
        return Result(None, campaign)
    typed = said if isinstance(said, Message) and not call.offered else None
    context.stray_tap = not typed or (typed.tappable and not call.text)
    context.confirmed = confirmed
    call = context.language.read(call, offered=call.offered)
    addressed = not typed or typed.addressed or not typed.room
    anonymous = bool(typed and typed.anonymous)
    result = perform(context, campaign, call, addressed=addressed, anonymous=anonymous)
    offers = result.replies.here.offers if result.replies.here else []
    is_whole = isinstance(said, Message) and (
        call.text or context.attached or context.replied_attached
    )
    if offers and offers[0].confirms and is_whole and not said.room:
        # The yes runs the message itself, so that its styles are kept and an edit finds its words.
        waiting = WaitingCommand(said, call, confirms=True)
        offers[0].waiting = store.waiting.add(waiting, context.now)
    return result


def release(runner: StepRunner, waiting: WaitingCommand, campaign: str) -> Result:
    """Runs a command whose question has been answered."""
    said, call, loaded = waiting.said, waiting.call, runner.load(campaign)
    runner.store.waiting.remove(waiting.number)
    if waiting.chooses:
        runner.store.people.choose(said.sender.id, campaign)
    if not call and isinstance(said, Message):
        call = parse(runner.registry, loaded.campaign.rules, said.text)
    context = runner.context(loaded, said)
    result = attempt(context, call or Call("status"), confirmed=waiting.confirms)
    return runner.finish(context, result)


def _in_english(runner: StepRunner, said: Message | Press, likely: Loaded, call: Call) -> Call:
    """A private chat may follow the language of any of its person's games."""
    store, address, campaigns = runner.store, address_of(said), [likely.id]
    if not said.room:
        campaigns += store.people.running_campaigns_of(store.people.home_of(address))
    readings = (
        language_at(store, runner.registry, address, each).read(call, offered=call.offered)
        for each in campaigns
    )
    first = next(readings)
    if said.room or which_campaign.command_in(runner, likely, first)[0]:
        return first
    return next((r for r in readings if which_campaign.command_in(runner, likely, r)[0]), first)


def _ask_which(
    runner: StepRunner, waiting: WaitingCommand, undecided: Undecided, why: Words = ""
) -> Result:
    store, context = runner.store, runner.context(runner.load(None), waiting.said)
    # It is the newest that matters: it may be a safety signal.
    for oldest in store.waiting.of(waiting.said.sender.id)[MOST_WAITING - 1 :]:
        store.waiting.remove(oldest.number)
        tell_of_expiry(store, runner.registry, oldest)
    campaigns = [s.campaign for s in store.campaigns.readable(undecided.among[-MOST_CHOICES:])]
    options = [
        Option(label, "/game", arguments=campaign.id)
        for campaign, label in zip(campaigns, labels(context, campaigns), strict=True)
    ]
    waiting.chooses = undecided.chooses
    offer = Offer(options, waiting=store.waiting.add(waiting, context.now))
    question = phrase("game.which" if options[1:] else "game.this_one")
    replies = Replies(Reply(lines(why, question), [offer]))
    result = Result(True, context.loaded.campaign, replies, "game", asked=True)
    return runner.finish(context, result)
