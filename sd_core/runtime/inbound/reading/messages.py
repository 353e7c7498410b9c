"""Works out what a message is: a command, the answer to a choice, or talk."""

from msgspec import structs

from sd_core.api import Player
from sd_core.api.pictures import Picture
from sd_core.engine.step.dispatch import Result, hear
from sd_core.engine.step.draft import Draft
from sd_core.ports import Message
from sd_core.rules.survivors.joining import is_a_new_sheet
from sd_core.rules.writing.commands_in_talk import roll_in
from sd_core.runtime.bridge.relay import Relay
from sd_core.runtime.inbound.reading import which_campaign
from sd_core.runtime.inbound.reading.answers import chosen
from sd_core.runtime.inbound.reading.commands import run_command, run_typed
from sd_core.runtime.inbound.reading.presses import take_choice
from sd_core.runtime.inbound.reading.unanswered import answer_anyway, offer_to_join
from sd_core.runtime.outbound.open_lists import OpenLists
from sd_core.runtime.outbound.render import language_at
from sd_core.runtime.step.context import Loaded
from sd_core.runtime.step.parsing import parse
from sd_core.runtime.step.runner import StepRunner
from sd_core.runtime.store import Store, deadlines
from sd_core.runtime.store.messages import address_of, source_of
from sd_core.text.spans import Span, excerpt, plain

_NEED_NO_SLASH = ("help", "status", "recap", "undo", "menu")


def handle_message(runner: StepRunner, said: Message) -> Result:
    store, address = runner.store, address_of(said)
    if said.room:
        # Anyone in the room could now use a code that was meant for one person.
        store.codes.void("iam", plain(said.text))
    loaded = which_campaign.likeliest(runner, said)
    registry = runner.registry_of(loaded.campaign)
    said = _if_an_answer(runner, said, loaded) or _if_a_command(runner, said, loaded) or said
    result = None
    if not said.inert and (call := parse(registry, loaded.campaign.rules, said.text)):
        _close_questions(store, said, lists=True)
        result = run_typed(runner, said, loaded, call)
    elif not (said.inert or said.anonymous) and (choice := chosen(runner, said, loaded.campaign)):
        _close_questions(store, said, lists=bool(choice[1]))
        result = take_choice(runner, said, *choice).result
    if said.room:
        store.questions.set_latest_choices(address, None)
    talk = structs.replace(said, text=()) if result else said
    result = result or _as_talk(runner, said, loaded)
    if said.room and loaded.id:
        kept = _picture_kept_of(store, said, loaded.id)
        # A command's picture has crossed with its reply.
        if talk is said or not kept:
            Relay(store, registry, loaded.campaign, said.room).talk(talk, kept)
    if (
        said.room
        or result.accepted is not None
        or result.replies.here
        or result.effects.acknowledged
    ):
        return result
    return answer_anyway(runner, said, runner.load(loaded.id), kept=bool(result.entries))


def _picture_kept_of(store: Store, said: Message, campaign: str) -> Picture | None:
    entries = store.history.entries_from(campaign, source_of(said)) if said.attachment else ()
    return next((entry.picture for entry in entries if entry.picture), None)


def _if_an_answer(runner: StepRunner, said: Message, loaded: Loaded) -> Message | None:
    """An adapter puts a `!` before words that name the bot, but they may answer its question."""
    if not (said.addressed and plain(said.text).startswith("!")):
        return None
    call = parse(runner.registry, loaded.campaign.rules, said.text)
    if not call or which_campaign.command_in(runner, loaded, call)[0]:
        return None
    answer = structs.replace(said, text=excerpt(said.text, 1))
    return answer if chosen(runner, answer, loaded.campaign) else None


def _if_a_command(runner: StepRunner, said: Message, loaded: Loaded) -> Message | None:
    """A solo game takes any words for a deed or an answer, but `help` alone is neither."""
    if said.room or said.inert or not loaded.campaign.solo:
        return None
    vocabulary = language_at(runner.store, runner.registry, address_of(said)).vocabulary()
    name = vocabulary.english("command", plain(said.text)[:40])
    return structs.replace(said, text=(Span(f"/{name}"),)) if name in _NEED_NO_SLASH else None


def _close_questions(store: Store, said: Message, *, lists: bool) -> None:
    store.questions.close(address_of(said), said.sender.id)
    if lists and said.room:
        OpenLists(store, said.room.id).move_on(store.people.home_of(said.sender.id))


def _as_talk(runner: StepRunner, said: Message, loaded: Loaded) -> Result:
    campaign = loaded.campaign
    if not loaded.id or runner.store.rooms.campaign_at(address_of(said)) != loaded.id:
        return Result(None, campaign)
    player = campaign.player_with(runner.store.people.home_of(said.sender.id))
    is_command = parse(runner.registry, campaign.rules, said.text) is not None
    is_a_post = not ((player and player.is_out) or said.inert or said.anonymous or is_command)
    if not (player and is_a_post):
        campaign.countdown.silent_ticks = 0
        deadlines.save(runner.store, runner.registry, loaded.stored)
    return _as_a_post(runner, said, loaded, player) if is_a_post else Result(None, campaign)


def _as_a_post(runner: StepRunner, said: Message, loaded: Loaded, player: Player | None) -> Result:
    """The post is one step, and a roll in it the next, so the story has them in that order."""
    context, heard = runner.context(loaded, said), Result(None, loaded.campaign)
    if player:
        heard = runner.finish(context, hear(context, loaded.campaign, said.text))
        if not heard.entries:
            runner.store.messages.note_unkept(said, loaded.id, context.number - 1, context.now)
    step = Draft(context, heard.campaign)
    if call := roll_in(step, said.text):
        return run_command(runner, said, runner.load(loaded.id), call) or heard
    if not heard.replies.here and is_a_new_sheet(step, plain(said.text)):
        return offer_to_join(runner, said, runner.load(loaded.id))
    return heard
