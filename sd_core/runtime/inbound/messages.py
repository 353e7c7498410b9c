"""Works out what a message is: a command, the answer to a choice, or talk."""

from msgspec import structs

from sd_core.api import Phase, Words, phrase
from sd_core.api.reading import choice_number
from sd_core.engine.step.dispatch import Result, hear
from sd_core.engine.step.replies import Replies, Reply
from sd_core.ports import Message
from sd_core.runtime.bridge.relay import Relay
from sd_core.runtime.inbound import which_campaign
from sd_core.runtime.inbound.answers import chosen
from sd_core.runtime.inbound.commands import run_command
from sd_core.runtime.inbound.presses import take_choice
from sd_core.runtime.step.parsing import parse
from sd_core.runtime.step.persist import Loaded
from sd_core.runtime.step.runner import StepRunner
from sd_core.runtime.store import Store, deadlines
from sd_core.runtime.store.messages import address_of
from sd_core.text.spans import plain


def handle_message(store: Store, runner: StepRunner, said: Message) -> Result:
    address, registry = address_of(said), runner.options.registry
    if said.room:
        # Anyone in the room could now use a code that was meant for one person.
        store.codes.void("iam", plain(said.text))
    loaded = which_campaign.likeliest(store, runner, said)
    result = None
    if not said.inert and (call := parse(registry, loaded.campaign.rules, said.text)):
        store.questions.close(address, said.sender.id)
        result = run_command(store, runner, said, loaded, call)
    elif not (said.inert or said.anonymous) and (choice := chosen(store, runner, said)):
        store.questions.close(address, said.sender.id)
        result = take_choice(store, runner, said, *choice).result
    if said.room:
        store.questions.set_latest_choices(address, None)
    if said.room and loaded.id and (said.attachment or not result):
        talk = structs.replace(said, text=()) if result else said
        Relay(store, registry, loaded.campaign, said.room).talk(talk)
    return result or _as_talk(store, runner, said, loaded)


def _as_talk(store: Store, runner: StepRunner, said: Message, loaded: Loaded) -> Result:
    campaign = loaded.campaign
    if not (said.room or said.inert) and (hint := _hint_in_private(store, said, loaded)):
        context = runner.context(loaded, said)
        # The flood gate counts only commands, so these replies need their own limit.
        if context.usage and context.usage.claim(said.sender.id, "hint", 5, 60, context.now):
            return Result(None, campaign)
        return runner.finish(context, loaded, Result(None, campaign, Replies(Reply(hint))))
    if not loaded.id or store.rooms.campaign_at(address_of(said)) != loaded.id:
        return Result(None, campaign)
    player = campaign.player_with(store.people.home_of(said.sender.id))
    is_command = parse(runner.options.registry, campaign.rules, said.text) is not None
    if player and not (player.is_out or said.inert or said.anonymous or is_command):
        context = runner.context(loaded, said)
        return runner.finish(context, loaded, hear(context, campaign, said.text))
    campaign.countdown.silent_ticks = 0
    deadlines.save(store, runner.options.registry, loaded.stored)
    return Result(None, campaign)


def _hint_in_private(store: Store, said: Message, loaded: Loaded) -> Words:
    """Talk in a private chat reaches nobody, and its writer may think that it did."""
    campaign, words = loaded.campaign, plain(said.text).strip()
    player = campaign.player_with(store.people.home_of(said.sender.id))
    if not (player and words) or player.is_out or campaign.phase is Phase.OVER:
        return ""
    if choice_number(words):
        return phrase("press.no_such_number")
    if not campaign.has_zm:
        return ""
    return phrase("whisper.how_for_zm" if player.id == campaign.zm else "whisper.how")
