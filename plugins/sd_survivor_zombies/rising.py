"""`/rise`: a dead survivor comes back as a Zombie."""

from collections.abc import Iterator

from sd_core.api import (
    TABLE,
    Choice,
    Died,
    Event,
    Refusal,
    Report,
    Status,
    Step,
    Survivor,
    Use,
    command,
    hookimpl,
    lines,
    make_room_in_play,
    mention,
    phrase,
)
from sd_survivor_zombies.horde import HORDE
from sd_survivor_zombies.powers import POWERS


@command("rise", "[NAME]", examples=["/rise"])
def rise(step: Step, text: str) -> None:
    campaign = step.campaign
    dead = _named_or_latest(step, text)
    if not step.owns(dead):
        raise Refusal("who.not_yours", name=dead)
    if dead.status is Status.ZOMBIE:
        step.answer(phrase("zombies.already", name=dead))
        return
    if not _can_rise(step, dead):
        key = "zombies.destroyed" if dead.status is Status.DEAD else "zombies.not_dead"
        raise Refusal(key, name=dead, status=phrase(f"status.{dead.status}"))
    make_room_in_play(campaign)
    step.slot(HORDE).risen.append(dead.id)
    dead.status = Status.ZOMBIE
    owner = campaign.owner(dead)
    owner.active = dead.id
    inside = campaign.is_inside(dead)
    report = Report(
        phrase("zombies.rose_inside" if inside else "zombies.rose", name=dead),
        next=lines(
            phrase(f"power.about.{dead.type}") if dead.type in POWERS else "",
            phrase("zombies.rose_next", player=mention(owner)),
        ),
    )
    step.announce(report, to=TABLE, choices=_moves(step, dead))


@hookimpl
def offers(step: Step, event: Event) -> Iterator[Choice]:
    if isinstance(event, Died):
        dead = step.campaign.survivor(event.survivor)
        yield Choice(
            phrase("zombies.rise", name=dead),
            "/rise",
            step.campaign.owner(dead),
            Use.EACH,
            topic="rise",
            arguments=dead,
        )


@hookimpl
def panel(step: Step) -> Iterator[Choice]:
    if not (player := step.player) or not player.active or not step.campaign.in_session:
        return
    if (active := step.active()).status is Status.ZOMBIE:
        yield from _moves(step, active)
    elif _can_rise(step, active):
        yield Choice(phrase("zombies.rise", name=active), "/rise", player, Use.EACH)


def _moves(step: Step, zombie: Survivor) -> list[Choice]:
    names = ["bite", "power"] if zombie.type in POWERS else ["bite"]
    owner = step.campaign.owner(zombie)
    return [Choice(phrase(f"zombies.{name}"), f"/{name}", owner, Use.EACH) for name in names]


def _can_rise(step: Step, survivor: Survivor) -> bool:
    return survivor.status is Status.DEAD and survivor.id not in step.slot(HORDE).risen


def _named_or_latest(step: Step, text: str) -> Survivor:
    if step.survivors(text)[0]:
        return step.survivor(text, "/rise", ())[0]
    own = [s for s in map(step.campaign.survivor, step.campaign.deaths) if step.owns(s)]
    if not own:
        raise Refusal("zombies.nobody_dead")
    return next((each for each in reversed(own) if _can_rise(step, each)), own[-1])
