"""`/link` and `/unlink`."""

from collections.abc import Sequence

from sd_core.api import (
    TABLE,
    Ask,
    Choice,
    Phase,
    Reader,
    Refusal,
    When,
    Who,
    command,
    lines,
    listed,
    phrase,
)
from sd_core.api.reading import name_key
from sd_core.engine.commanding import check_who, require_unfinished
from sd_core.engine.draft import Draft
from sd_core.ports import Room
from sd_core.runtime.keys import new_key
from sd_core.runtime.store.outbox import Letter
from sd_core.runtime.visit import Visit


@command("link", "[CODE]", who=Who.ANYONE, when=When.ALWAYS, examples=["/link"])
def link(step: Draft[Visit], text: str) -> None:
    if Reader(text):
        _join(step, text)
        return
    require_unfinished(step)
    check_who(step, Who.ZM_OR_ADMIN, "link")
    line = f"/link {step.scene.store.codes.issue('link', step.campaign.id, step.now)}"
    step.answer(phrase("link.code", line=line), [Choice(phrase("link.choice"), line)])


def _join(step: Draft[Visit], code: str) -> None:
    visit, store = step.scene, step.scene.store
    assert visit.said
    assert step.sender
    if not (room := visit.said.room):
        raise Refusal("where.room", command="link")
    if step.campaign.id and step.campaign.phase is not Phase.OVER:
        raise Refusal("link.has_campaign")
    subject = visit.guesses.redeem(store.codes, "link", code, step.sender.account, step.now)
    stored = store.campaigns.load(subject)
    if not stored or stored.campaign.phase is Phase.OVER:
        raise Refusal("code.wrong", command="link")
    campaign = stored.campaign
    if not visit.said.admin and campaign.zombie_master.account != step.sender.account:
        raise Refusal("link.not_admin")
    store.codes.void("link", code)
    store.rooms.attach(room, campaign.id)
    step.turn_to(campaign)
    rooms = store.rooms.of(campaign.id)
    secure = [each.name for each in rooms if each.encrypted]
    leaks = secure and len(rooms) > 1
    step.answer(
        lines(
            phrase("link.linked", room=room.name, rooms=listed(each.name for each in rooms)),
            phrase("link.leaves_encryption", rooms=listed(secure)) if leaks else "",
        ),
        to=TABLE,
    )


@command("unlink", "[ROOM]", who=Who.ANYONE, when=When.CAMPAIGN, examples=["/unlink"])
def unlink(step: Draft[Visit], text: str) -> None:
    visit, store = step.scene, step.scene.store
    assert visit.said
    rooms, here = store.rooms.of(step.campaign.id), visit.said.room
    if not (step.is_zm or visit.said.admin):
        raise Refusal("link.unlink_not_yours")
    if len(rooms) < 2:
        raise Refusal("link.last_room")
    room = _named(step, rooms, text) if Reader(text) or not here else here
    if not step.is_zm and not (here and room.id == here.id):
        raise Refusal("link.unlink_not_yours")
    step.confirm(phrase("link.unlink_question", room=room.name), phrase("link.unlink_yes"))
    store.rooms.detach(room.id, step.campaign.rules)
    words = phrase("link.unlinked", room=room.name)
    step.answer(words, to=TABLE)
    if room.id != visit.address:
        visit.letters.append((room.id, Letter(key=new_key(), text=visit.library.present(words))))


def _named(step: Draft[Visit], rooms: Sequence[Room], text: str) -> Room:
    """By name or, since two rooms may share one, by its place in the list."""
    key = name_key(text[:200])
    fitting = [room for room in rooms if name_key(room.name) == key]
    fitting = fitting or [room for number, room in enumerate(rooms, 1) if key == (str(number),)]
    if len(fitting) == 1:
        return fitting[0]
    choices = [Choice(room.name, f"/unlink {n}", step.player) for n, room in enumerate(rooms, 1)]
    if not key:
        raise Ask(phrase("link.which"), choices)
    names = listed(room.name for room in rooms)
    raise Refusal("link.no_such_room", typed=text[:60], rooms=names).offering(*choices)
