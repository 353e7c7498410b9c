"""Whoever did not say yes to a sanctuary comes in only if the ZM admits them."""

from dataclasses import dataclass, field

from sd_core.api import (
    Choice,
    Event,
    Outcome,
    Refusal,
    Regrouped,
    ShelterSought,
    Slot,
    Step,
    hookimpl,
    joined,
    listed,
    named,
    phrase,
)


@dataclass
class Door:
    shut_out: list[int] = field(default_factory=list)
    """The survivors who were outside when the sanctuary was found, and have not been in since."""


DOOR = Slot("forum.door", Door)


@hookimpl
def react(step: Step, event: Event) -> None:
    campaign = step.campaign
    if isinstance(event, ShelterSought) and event.outcome is Outcome.SUCCESS:
        step.slot(DOOR).shut_out = [s.id for s in campaign.living() if not campaign.is_inside(s)]
    elif isinstance(event, Regrouped) and campaign.sanctuary:
        door = step.slot(DOOR)
        knocking = [campaign.survivor(each) for each in event.survivors if each in door.shut_out]
        if knocking and campaign.has_zm and not step.is_zm:
            admit = Choice(
                phrase("vote.admit", names=listed(knocking)),
                "/regroup",
                campaign.zombie_master,
                secret=step.private,
                arguments=joined(map(named, knocking), ", "),
            )
            raise Refusal("vote.shut_out", names=listed(knocking)).offering(admit)
        door.shut_out = [each for each in door.shut_out if each not in event.survivors]
