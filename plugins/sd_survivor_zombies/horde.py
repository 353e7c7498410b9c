"""What is remembered of the Zombies. Survivors are given by their id."""

from dataclasses import dataclass, field

from sd_core.api import Refusal, Slot, Status, Step, Survivor


@dataclass
class Horde:
    risen: list[int] = field(default_factory=list)
    """Nobody rises twice."""
    waiting: list[int] = field(default_factory=list)
    """The Zombies whose power is bought and not yet used."""
    bites: dict[int, int] = field(default_factory=dict)
    """For each victim, the Zombie that has set upon them."""
    stalked: list[int] = field(default_factory=list)
    """Those of the victims who were so at the last tick already."""


HORDE = Slot("survivor-zombies", Horde)


def active_zombie(step: Step) -> Survivor:
    zombie = step.active()
    if zombie.status is not Status.ZOMBIE:
        raise Refusal("zombies.not_a_zombie", name=zombie)
    if step.campaign.is_away(zombie):
        raise Refusal("who.away", name=zombie)
    return zombie


def waiting_power(step: Step, zombie: Survivor) -> str | None:
    """A power is named by the type that has it."""
    return zombie.type if zombie.id in step.slot(HORDE).waiting else None
