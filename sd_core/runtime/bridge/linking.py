"""`/link` and `/unlink`, and the links that outlast a campaign."""

from collections.abc import Sequence
from functools import partial

from sd_core.api import (
    TABLE,
    Ask,
    Campaign,
    CampaignStarted,
    Choice,
    Event,
    Phase,
    Reader,
    Refusal,
    When,
    Who,
    Words,
    command,
    hookimpl,
    lines,
    listed,
    phrase,
)
from sd_core.api.reading.reader import name_key
from sd_core.api.settings import RELAY
from sd_core.engine.step.calls import check_when, check_who
from sd_core.engine.step.draft import Draft
from sd_core.ports import Room
from sd_core.rules.table.players import mark_gone
from sd_core.runtime.step.context import RequestContext, RequestStep, write_later
from sd_core.runtime.store import Store
from sd_core.runtime.store.codes import new_code
from sd_core.text.spelling import isolated

MOST_ROOMS = 10


@command("link", "[CODE]", who=Who.ANYONE, when=When.ALWAYS, examples=["/link"])
def link(step: RequestStep, text: str) -> None:
    if Reader(text):
        _join(step, text)
        return
    check_when(step, When.UNFINISHED)
    check_who(step, Who.ZM_OR_ADMIN, "link")
    _require_room_for_one_more(step.context.store.rooms.of(step.campaign.id))
    code, campaign = new_code(), step.campaign.id
    write_later(step, lambda store: store.codes.add("link", code, campaign, step.now))
    line = f"/link {code}"
    step.answer(phrase("link.code", line=line), [Choice(phrase("link.choice"), line)])


def _join(step: RequestStep, code: str) -> None:
    context, store = step.context, step.context.store
    assert context.said
    assert step.sender
    if not (room := context.said.room):
        raise Refusal("where.room", command="link")
    if step.campaign.id and step.campaign.phase is not Phase.OVER:
        raise Refusal("link.has_campaign")
    subject = context.redeem("link", code, step.sender.account)
    campaign = stored.campaign if (stored := store.campaigns.load(subject)) else None
    if not campaign or campaign.phase is Phase.OVER:
        raise Refusal("code.wrong", command="link")
    in_charge = campaign.player(campaign.zm or campaign.host)
    if not context.said.admin and in_charge.account != step.sender.account:
        raise Refusal("link.not_admin")
    _require_room_for_one_more(store.rooms.of(subject))
    write_later(step, lambda store: store.codes.void("link", code))
    write_later(step, lambda store: store.rooms.attach(room, subject))
    step.turn_to(campaign)
    rooms = [*store.rooms.of(subject), room]
    linked = phrase("link.linked", room=isolated(room.name), rooms=_names(rooms))
    step.answer(lines(linked, _encryption_warning(rooms)), to=TABLE)


def _encryption_warning(rooms: Sequence[Room]) -> Words:
    secure = [each for each in rooms if each.encrypted]
    return phrase("link.leaves_encryption", rooms=_names(secure)) if secure and rooms[1:] else ""


@hookimpl
def react(step: Draft, event: Event) -> None:
    """A new campaign takes over the rooms of the last, in their order."""
    context = step.context
    if not (isinstance(event, CampaignStarted) and isinstance(context, RequestContext)):
        return
    store = context.store
    last = store.campaigns.load(store.rooms.campaign_at(context.address) or "")
    if not last or (old := last.campaign).solo:
        return
    rooms = [each for each in store.rooms.of(old.id) if not store.rooms.is_closed(each.id)]
    if len(rooms) < 2:
        return
    relays = context.registry.rulebook(old.rules).value(RELAY, old)
    if not _may_keep_links(context, old, rooms[0], relays=relays):
        step.answer(phrase("link.not_kept"), to=TABLE)
        return
    if not relays:
        step.campaign.settings[RELAY.key] = False
    for room in rooms:
        step.effects.writes.append(partial(_attach, room=room, campaign=step.campaign.id))
    kept = phrase("link.kept", rooms=_names(rooms))
    step.answer(lines(kept, _encryption_warning(rooms)), to=TABLE)


def _may_keep_links(context: RequestContext, old: Campaign, first: Room, *, relays: bool) -> bool:
    """The new ZM can open the relay and link more rooms, so not just anyone gets the others."""
    assert context.said
    assert context.sender
    player = old.player_with(context.sender.account)
    plays = player is not None and not player.is_out
    if player and plays and player.id in (old.zm, old.host):
        return True
    if context.said.admin and context.address == first.id:
        return True
    return relays and (plays or context.said.admin)


def _attach(store: Store, room: Room, campaign: str) -> None:
    store.rooms.attach(room, campaign)


def _require_room_for_one_more(rooms: Sequence[Room]) -> None:
    if len(rooms) >= MOST_ROOMS:
        raise Refusal("link.too_many", most=MOST_ROOMS)


@command("unlink", "[ROOM]", who=Who.ANYONE, when=When.CAMPAIGN, examples=["/unlink"])
def unlink(step: RequestStep, text: str) -> None:
    context, store = step.context, step.context.store
    assert context.said
    rooms, here = store.rooms.of(step.campaign.id), context.said.room
    in_charge = step.is_zm or step.is_host
    if not (in_charge or context.said.admin):
        raise Refusal("link.unlink_not_yours")
    if len(rooms) < 2:
        raise Refusal("link.last_room")
    room = _named(step, rooms, text) if Reader(text) or not here else here
    if not in_charge and not (here and room.id == here.id):
        raise Refusal("link.unlink_not_yours")
    step.confirm(
        phrase("link.unlink_question", room=isolated(room.name)), phrase("link.unlink_yes")
    )
    write_later(step, lambda store: store.rooms.detach(room.id, step.campaign.rules))
    words = phrase("link.unlinked", room=isolated(room.name))
    step.answer(words, to=TABLE)
    step.skip_undo()
    left = [each.id for each in rooms if each.id != room.id]
    for player in step.campaign.players:
        if not player.gone and store.presence.has_left(step.campaign.id, player.account, left):
            mark_gone(step, player, gone=True)
    if room.id != context.address:
        step.effects.notices.append((room.id, words))


def _named(step: RequestStep, rooms: Sequence[Room], text: str) -> Room:
    """By name or, since two rooms may share one, by its place in the list."""
    key = name_key(text[:200])
    fitting = [room for room in rooms if name_key(room.name) == key]
    fitting = fitting or [room for number, room in enumerate(rooms, 1) if key == (str(number),)]
    if len(fitting) == 1:
        return fitting[0]
    choices = [Choice(room.name, f"/unlink {n}", step.player) for n, room in enumerate(rooms, 1)]
    if not key:
        raise Ask(phrase("link.which"), choices)
    raise Refusal("link.no_such_room", typed=text[:60], rooms=_names(rooms)).offering(*choices)


def _names(rooms: Sequence[Room]) -> Words:
    return listed(isolated(room.name) for room in rooms)
