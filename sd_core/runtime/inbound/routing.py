"""Passes each kind of input to its handler. The caller holds the transaction."""

import logging

from sd_core.engine.step.dispatch import Result
from sd_core.ports import (
    Closed,
    Deletion,
    Edit,
    Input,
    Membership,
    Message,
    Moved,
    Opened,
    Press,
    Reaction,
    Room,
    Standing,
)
from sd_core.runtime.inbound.changes.edits import handle_edit, handle_reaction
from sd_core.runtime.inbound.changes.membership import handle_membership, note_standing
from sd_core.runtime.inbound.changes.welcome import warn_of_new_encryption, welcome
from sd_core.runtime.inbound.reading.messages import handle_message
from sd_core.runtime.inbound.reading.presses import take_choice
from sd_core.runtime.outbound.render import Renderer
from sd_core.runtime.step.runner import StepRunner
from sd_core.runtime.store import deadlines
from sd_core.runtime.store.messages import address_of
from sd_core.text.spans import masked

log = logging.getLogger(__name__)


def handle_change(runner: StepRunner, said: Input) -> None:
    """For a change to a message or a room."""
    registry = runner.registry
    match said:
        case Edit() | Deletion():
            handle_edit(runner, said)
        case Reaction():
            handle_reaction(runner, said)
        case Opened():
            _opened(runner, said)
        case Membership():
            handle_membership(runner, said)
        case Closed():
            log.info("Left %s.", said.room)
            deadlines.close_address(runner.store, registry, said.room, alone=said.alone)
        case Moved() if said.old != said.new:
            runner.store.rooms.move(said.old, said.new)
            deadlines.open_address(runner.store, registry, said.new)


def handle_person(runner: StepRunner, said: Message | Press) -> tuple[Result, str]:
    """The result, and the notice for whoever pressed a button."""
    store, registry, address = runner.store, runner.registry, address_of(said)
    # Whatever comes from an address shows that the bot can be reached there again.
    if store.rooms.is_closed(address):
        deadlines.open_address(store, registry, address)
    if said.room:
        warn_of_new_encryption(store, registry, said.room)
        if campaign := store.rooms.campaign_at(address):
            note_standing(runner, campaign, said.sender.id, address, Standing.PRESENT)
    notice = ""
    if isinstance(said, Message):
        result = handle_message(runner, said)
    else:
        taken = take_choice(runner, said, said.token)
        result = taken.result
        notice = masked(Renderer(store, registry, address, result.campaign).text(taken.notice))
    if result.accepted and result.entries:
        # They may have sent it again, and it must not run twice.
        store.waiting.forget_refused(address, said.sender.id)
    return result, notice


def _opened(runner: StepRunner, opened: Opened) -> None:
    registry, place = runner.registry, opened.place
    deadlines.open_address(runner.store, registry, place.id)
    if isinstance(place, Room):
        warn_of_new_encryption(runner.store, registry, place)
        runner.store.outbox.refresh_board(place.id, urgent=True)
    if opened.quiet:
        return
    if isinstance(place, Room):
        log.info("Joined %s.", place.id)
    welcome(runner, opened)
