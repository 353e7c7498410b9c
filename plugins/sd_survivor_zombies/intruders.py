"""A Zombie inside the sanctuary makes it unsafe, until the ZM drives it out."""

from sd_core.api import TABLE, Status, Step, Survivor, Words, hookimpl, phrase


@hookimpl
def threats(step: Step) -> Words | None:
    return phrase("overview.intruder") if _intruders(step) else None


@hookimpl
def clear_threats(step: Step) -> None:
    if (sanctuary := step.campaign.sanctuary) and (intruders := _intruders(step)):
        for zombie in intruders:
            sanctuary.fallen.remove(zombie.id)
        step.announce(phrase("clock.driven_out"), to=TABLE)


def _intruders(step: Step) -> list[Survivor]:
    campaign = step.campaign
    return [s for s in campaign.survivors if s.status is Status.ZOMBIE and campaign.is_inside(s)]
