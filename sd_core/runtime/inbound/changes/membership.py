"""Follows players in and out of a campaign's rooms. A ban is a `/kick`."""

import asyncio
from collections.abc import Mapping

from sd_core.api import Phase, Step
from sd_core.ports import Adapter, Membership, Standing
from sd_core.rules.table.players import mark_gone, throw_out
from sd_core.runtime.step.runner import StepRunner
from sd_core.runtime.store import Store
from sd_core.runtime.store.rooms import platform_of
from sd_core.runtime.system.keys import new_key
from sd_core.runtime.system.logs import log_fault


def handle_membership(runner: StepRunner, said: Membership) -> None:
    for campaign, room in runner.store.presence.rooms_of(runner.store.people.home_of(said.account)):
        if said.room in (room, room.rpartition("/")[0]):
            note_standing(runner, campaign, said.account, room, said.standing, late=said.late)


def note_standing(
    runner: StepRunner,
    campaign: str,
    account: str,
    room: str,
    standing: Standing,
    *,
    late: bool = False,
) -> None:
    store = runner.store
    was_there = store.presence.at(campaign, account, room) == Standing.PRESENT
    if (was_there and standing is Standing.PRESENT) or not store.presence.note(
        campaign, account, room, standing
    ):
        return
    home, rooms = store.people.home_of(account), store.rooms.addresses_of(campaign)
    has_left = store.presence.has_left(campaign, home, rooms)

    def follow(step: Step) -> None:
        if not (player := step.campaign.player_with(home)):
            return
        # An admin of a linked room has a say only over that room's own players.
        is_in_charge = player.id in (step.campaign.zm, step.campaign.host)
        counts = has_left or room == rooms[0] or (was_there and not is_in_charge)
        is_kick = standing is Standing.BANNED and counts and step.campaign.phase is not Phase.OVER
        if is_kick and not player.kicked:
            throw_out(step, player)
        else:
            step.skip_undo()
        if player.gone != has_left:
            mark_gone(step, player, gone=has_left)
        if late and player.is_out and not player.reads_until:
            player.reads_until = _last_step_of(store, campaign, player.id)

    runner.act(campaign, follow)


def _last_step_of(store: Store, campaign: str, player: int) -> int:
    """The last time that they were surely there."""
    entries = store.history.entries(campaign, (), rolled=False)
    return next((entry.step for entry in entries if entry.actor == player), 1)


async def ask_platforms(
    store: Store, adapters: Mapping[str, Adapter], account: str
) -> list[Membership]:
    """What has changed for this person, in the rooms whose platform does not tell by itself."""
    home = store.people.home_of(account)
    questions = [
        (campaign, room, each.id)
        for campaign, room in store.presence.rooms_of(home)
        for each in store.people.accounts_of(home)
        if platform_of(room) == platform_of(each.id) in adapters and not store.rooms.is_closed(room)
    ]
    answers = await asyncio.gather(*(_ask(adapters, room, each) for _, room, each in questions))
    changes = [
        Membership(id=new_key(), room=room, account=each, standing=answer, late=True)
        for (campaign, room, each), answer in zip(questions, answers, strict=True)
        if answer and answer != store.presence.at(campaign, each, room)
    ]
    # Otherwise they could seem to have left all rooms, before the one that they are in is known.
    return sorted(changes, key=lambda change: change.standing is not Standing.PRESENT)


async def _ask(adapters: Mapping[str, Adapter], room: str, account: str) -> Standing | None:
    try:
        return await adapters[platform_of(room)].standing(room, account)
    except Exception as error:
        log_fault("An adapter failed to say who is in a room", error)
        return None
