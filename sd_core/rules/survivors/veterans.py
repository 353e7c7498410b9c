"""Rescued survivors may come back in the room's next campaign."""

from collections.abc import Iterator, Sequence

from msgspec import Struct, convert, to_builtins

from sd_core.api import (
    Campaign,
    CampaignEnded,
    CampaignStarted,
    Choice,
    Event,
    Phase,
    Player,
    Slot,
    Status,
    Step,
    Use,
    hookimpl,
    phrase,
)
from sd_core.api.reading.reader import name_key
from sd_core.rules.survivors.sheets import background


class Veteran(Struct):
    account: str
    name: str
    type: str
    background: str


class Veterans(Struct):
    rescued: list[Veteran] = []


_VETERANS = Slot("table.veterans", Veterans, inherited=True)


def background_of(step: Step, player: Player, name: str) -> str:
    """The background of the player's rescued survivor with this name, if there is one."""
    for veteran in step.slot(_VETERANS).rescued:
        if veteran.account == player.account and name_key(veteran.name) == name_key(name):
            return veteran.background
    return ""


def rescued_from(campaign: Campaign) -> list[Veteran]:
    """Until it ends, its slot holds those of the campaign before."""
    return _stored(campaign).rescued if campaign.phase is Phase.OVER else []


def drop_veterans(campaign: Campaign, account: str, names: Sequence[str] | None) -> bool:
    """Whether any were there. A finished campaign's own go only with their player."""
    if names is not None and campaign.phase is Phase.OVER:
        return False
    before = _stored(campaign).rescued
    left = [v for v in before if v.account != account or (names and v.name not in names)]
    if left != before:
        campaign.slots[_VETERANS.name].data = to_builtins(Veterans(left))
    return left != before


def _stored(campaign: Campaign) -> Veterans:
    slot = campaign.slots.get(_VETERANS.name)
    return convert(slot.data, Veterans) if slot else Veterans()


@hookimpl
def react(step: Step, event: Event) -> None:
    if not isinstance(event, CampaignEnded):
        return
    campaign = step.campaign
    step.slot(_VETERANS).rescued = [
        Veteran(campaign.owner(each).account, each.name, each.type, background(step, each.id)[0])
        for each in campaign.survivors
        if each.player and each.status is Status.RESCUED
    ]


@hookimpl
def offers(step: Step, event: Event) -> Iterator[Choice]:
    for veteran in step.slot(_VETERANS).rescued if isinstance(event, CampaignStarted) else ():
        if veteran.type in step.rules.types:
            yield Choice(
                phrase("veterans.again", name=veteran.name),
                "/join",
                # They have not joined this campaign yet, so only their account is known.
                Player(id=0, account=veteran.account, name=""),
                Use.EACH,
                topic=f"veterans.{veteran.account}",
                arguments=f"{veteran.name}, {veteran.type}",
            )
