"""What is stored of a step so that `/undo` and `/amend` can go back to it."""

from copy import copy

import msgspec
from msgspec import Struct, structs

from sd_core.api import Audience, Call, Campaign, Entry, RiskTaken, Words
from sd_core.api.model import Countdown, Person


class Replay(Struct):
    """A secret step's command and dice, so that it can be run again on a corrected game."""

    number: int
    call: Call
    sender: Person
    mentions: dict[str, Person]
    private: bool
    named: dict[str, int]
    faces: list[int]
    headline: Words
    draws: list[float] = []


class Amendment(Struct):
    """How an amended risk relates to the risk as it was first taken."""

    of: int
    """The number of the step that it replaced."""
    basis: bytes
    """The game before the risk itself."""
    carried: list[Replay]
    """The secret steps since the risk itself."""


class UndoPoint(Struct, kw_only=True):
    """One step, with the game as it was before it."""

    number: int
    before: bytes
    seen: list[tuple[Audience, Words]]
    """Who saw it, and the first line of what they saw."""
    secret: Replay | None = None
    is_step: bool = True
    """False for a risk with no roll, which is kept only so that it can be amended."""
    risk: RiskTaken | None = None
    amendment: Amendment | None = None
    spoilers: tuple[str, ...] = ()
    """The passages of the risk's description that were covered."""
    narrators: tuple[int, ...] = ()
    """The players whom it named to narrate."""
    revised: Entry | None = None
    """An earlier risk that it read again, as that was before."""


class Corrections(Struct):
    """What `/undo` and `/amend` do to earlier steps, which are given by number."""

    voided: list[int] = []
    restored: list[int] = []
    forgotten: list[int] = []
    rewritten: list[UndoPoint] = []
    amendment: Amendment | None = None


def snapshot(campaign: Campaign) -> bytes:
    """All that `/undo` restores: everything but the countdown, and what lasts."""
    undoable = structs.replace(
        campaign,
        countdown=Countdown(),
        last_survivor=0,
        slots={name: slot for name, slot in campaign.slots.items() if not slot.lasting},
        timers={name: timer for name, timer in campaign.timers.items() if not timer.lasting},
    )
    return msgspec.json.encode(undoable)


def restore(saved: bytes, current: Campaign) -> Campaign:
    """The campaign of a snapshot. What snapshots leave out is taken from the current one."""
    campaign = msgspec.json.decode(saved, type=Campaign)
    campaign.countdown = copy(current.countdown)
    campaign.slots |= {name: slot for name, slot in current.slots.items() if slot.lasting}
    campaign.timers |= {name: copy(each) for name, each in current.timers.items() if each.lasting}
    campaign.last_survivor = current.last_survivor
    if campaign.next_survivor_id() < current.next_survivor_id():
        campaign.last_survivor = current.next_survivor_id() - 1
    # Whoever has joined stays a player, so that nobody else gets their id, and so their words.
    newcomers = current.players[len(campaign.players) :]
    campaign.players += [structs.replace(each, active=None, kicked=False) for each in newcomers]
    for then, now in zip(campaign.players, current.players, strict=False):
        then.name, then.handle, then.earlier_names = now.name, now.handle, now.earlier_names
        then.away = now.gone or (then.away and not then.gone)
        then.gone, then.reads_until = now.gone, then.reads_until or now.reads_until
    return campaign
