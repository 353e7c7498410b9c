"""`/power`: each type of survivor has one power as a Zombie."""

from collections.abc import Callable

from sd_core.api import (
    HELPLESS,
    TABLE,
    Refusal,
    Report,
    Step,
    Survivor,
    When,
    Words,
    command,
    phrase,
    privately,
    spend_rank,
    term,
    within_ranks,
)
from sd_survivor_zombies.horde import HORDE, active_zombie, waiting_power


@command("power", when=When.SESSION)
def power(step: Step, text: str) -> None:
    zombie = active_zombie(step)
    if zombie.type not in POWERS:
        raise Refusal("power.none", name=zombie, type=term("type", zombie.type, capital=True))
    living = step.campaign.living()
    at_will = sum(survivor.fear for survivor in living) > len(living)
    if not at_will:
        spend_rank(step)
    result = POWERS[zombie.type](step, zombie)
    step.announce(Report(result, phrase("power.free" if at_will else "power.paid")), to=TABLE)


def _prepare(step: Step, zombie: Survivor) -> Words:
    if waiting_power(step, zombie):
        raise Refusal("power.waiting", name=zombie)
    step.slot(HORDE).waiting.append(zombie.id)
    return phrase(f"power.{zombie.type}", name=zombie)


def _slip_in(step: Step, zombie: Survivor) -> Words:
    if not (sanctuary := step.campaign.sanctuary):
        raise Refusal("power.no_sanctuary")
    if step.campaign.is_inside(zombie):
        raise Refusal("power.already_in", name=zombie)
    sanctuary.fallen.append(zombie.id)
    inside = phrase("power.sneaky", name=zombie)
    if not step.private:
        return inside
    step.announce(inside, to=privately(step.campaign.owner(zombie)))
    return phrase("power.unseen")


def _sabotage(step: Step, zombie: Survivor) -> Words:
    [face] = step.roll(1)
    step.campaign.supplies = within_ranks(step.campaign.supplies - face)
    return phrase("power.clever", name=zombie, face=face)


POWERS: dict[str, Callable[[Step, Survivor], Words]] = {
    "strong": _prepare,
    "dangerous": _prepare,
    HELPLESS: _prepare,
    "sneaky": _slip_in,
    "clever": _sabotage,
}
