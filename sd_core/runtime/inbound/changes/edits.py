"""A message is edited, deleted or reacted to: its relayed copies follow, as do its kept words.

A command that was unknown or refused runs as it now stands.
"""

from msgspec.structs import replace

from sd_core.engine.step.dispatch import revise
from sd_core.ports import Deletion, Edit, Message, Reaction, Room
from sd_core.runtime.bridge.relay import Relay
from sd_core.runtime.inbound.reading import which_campaign
from sd_core.runtime.inbound.reading.commands import run_typed
from sd_core.runtime.inbound.reading.unanswered import is_too_often
from sd_core.runtime.outbound.render import language_at
from sd_core.runtime.step.parsing import parse
from sd_core.runtime.step.runner import StepRunner
from sd_core.runtime.store import Store
from sd_core.runtime.store.messages import address_of, source_at
from sd_core.text.spans import plain


def handle_edit(runner: StepRunner, said: Edit | Deletion) -> None:
    if isinstance(said, Edit) and said.room:
        runner.store.codes.void("iam", plain(said.text))
    _update_held(runner.store, said)
    _update_waiting(runner.store, said)
    if not (isinstance(said, Edit) and _run_if_mended(runner, said)):
        _update_history(runner, said)
    if isinstance(said.room, Room) and (loaded := runner.load_in(said.room)).id:
        relay = Relay(runner.store, runner.registry, loaded.campaign, said.room)
        if isinstance(said, Edit):
            relay.edit(said)
        else:
            relay.delete(said)


def handle_reaction(runner: StepRunner, said: Reaction) -> None:
    store = runner.store
    for campaign in store.rooms.campaigns_under(said.room):
        rooms = store.rooms.of(campaign)
        for room in rooms if rooms[1:] else ():
            is_here = said.room in (room.id, room.id.rpartition("/")[0])
            if is_here and store.messages.at(room.id, said.ref):
                Relay(store, runner.registry, runner.load(campaign).campaign, room).react(said)


def address_of_edit(said: Edit | Deletion) -> str:
    return address_of(said) if isinstance(said, Edit) else said.room.id


def _update_held(store: Store, said: Edit | Deletion) -> None:
    for number, old in store.held.messages_at(address_of_edit(said), said.ref):
        if isinstance(said, Deletion):
            store.held.remove(number)
        elif said.sender.id == old.sender.id:
            store.held.rewrite(number, replace(old, text=said.text))


def _update_waiting(store: Store, said: Edit | Deletion) -> None:
    for waiting in store.waiting.of(address_of_edit(said)):
        if not isinstance(old := waiting.said, Message) or old.ref != said.ref:
            continue
        if isinstance(said, Deletion):
            store.waiting.remove(waiting.number)
        elif not (waiting.call and waiting.call.offered):
            store.waiting.rewrite(replace(waiting, said=replace(old, text=said.text), call=None))


def _as_message(edit: Edit) -> Message:
    return Message(id=edit.id, ref=edit.ref, sender=edit.sender, room=edit.room, text=edit.text)


def _run_if_mended(runner: StepRunner, edit: Edit) -> bool:
    if not (said := runner.store.waiting.take_mended(edit, runner.store.clock.now())):
        return False
    loaded = which_campaign.likeliest(runner, said)
    call = parse(runner.registry, loaded.campaign.rules, said.text)
    if not call or is_too_often(runner.context(loaded, said)):
        return False
    return run_typed(runner, said, loaded, call) is not None


def _update_history(runner: StepRunner, said: Edit | Deletion) -> None:
    address = address_of_edit(said)
    source = source_at(address, said.ref)
    if not (campaign := runner.store.history.campaign_with(source)):
        return
    loaded = runner.load(campaign)
    if isinstance(said, Edit) and not runner.store.people.known(said.sender.id):
        return
    context = runner.context(loaded, _as_message(said) if isinstance(said, Edit) else None)
    context.source = source
    context.language_code = language_at(runner.store, context.registry, address, campaign).code
    text = said.text if isinstance(said, Edit) else None
    runner.finish(context, revise(context, loaded.campaign, text))
