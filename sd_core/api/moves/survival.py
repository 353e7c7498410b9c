"""What the horde does to the sanctuary and the clock, and what becomes of survivors."""

from collections.abc import Sequence

from msgspec.structs import replace

from sd_core.api.events import (
    TABLE,
    AttackBegan,
    AttackEnded,
    Breached,
    Died,
    NarratorNamed,
    RiskRevised,
    RiskTaken,
)
from sd_core.api.history import Entry
from sd_core.api.model import (
    HELPLESS,
    MAIN_GROUP,
    MOST_RANKS,
    Attack,
    Campaign,
    Player,
    Status,
    Survivor,
)
from sd_core.api.settings import RESET_AFTER_ATTACK
from sd_core.api.step import Step
from sd_core.api.telling import Choice, Refusal, Report, Use
from sd_core.api.words import Words, joined, phrase, show_faces

MOST_IN_PLAY = 50


def within_ranks(value: int) -> int:
    """The nearest value that the clock, the supplies or the security can have."""
    return max(0, min(value, MOST_RANKS))


def gather_supplies(step: Step, survivors: Sequence[Survivor]) -> None:
    """Four dice each, and every 6 is a supply."""
    rolls = [(survivor, step.roll(4)) for survivor in survivors]
    found = sum(faces.count(6) for _, faces in rolls)
    step.campaign.supplies = within_ranks(step.campaign.supplies + found)
    step.announce(Report(phrase("begin.supplies", count=found), show_rolls(rolls, 6)), to=TABLE)


def show_rolls(rolls: Sequence[tuple[Survivor, list[int]]], hits_on: int) -> Words:
    shown = (
        phrase("dice.of", name=survivor, faces=show_faces(faces, hits_on=hits_on))
        for survivor, faces in rolls
    )
    return joined(shown, "\n")


def spend_rank(step: Step) -> None:
    """Pays one rank of the clock, or refuses."""
    if not step.campaign.clock:
        raise Refusal("clock.no_rank")
    step.campaign.clock -= 1


def try_the_walls(step: Step) -> bool:
    """Breaches the sanctuary if the clock is above its security, and says whether it did."""
    campaign = step.campaign
    sanctuary = campaign.sanctuary
    if not sanctuary or campaign.clock <= sanctuary.security:
        return False
    caught = tuple(survivor.id for survivor in campaign.living(MAIN_GROUP))
    campaign.sanctuary = None
    campaign.attack = Attack(campaign.clock, list(caught))
    words = phrase(
        "clock.breach",
        place=sanctuary.name or phrase("shelter.unnamed"),
        clock=campaign.clock,
        security=sanctuary.security,
    )
    step.emit(Breached(caught), Report(words), to=TABLE)
    announce_attack(step, campaign.attack)
    return True


def announce_attack(step: Step, attack: Attack) -> None:
    campaign = step.campaign
    report = Report(
        phrase("clock.attack", zombies=attack.zombies),
        next=step.for_zm("clock.attack_next"),
        struck=[each for each in campaign.living() if not campaign.is_inside(each)],
    )
    step.emit(AttackBegan(attack.zombies), report, to=TABLE)


def end_attack(step: Step) -> None:
    campaign = step.campaign
    if attack := campaign.attack:
        campaign.attack = None
        if reset := step.setting(RESET_AFTER_ATTACK):
            campaign.clock = 0
        words = phrase("clock.attack_over_reset" if reset else "clock.attack_over")
        step.emit(AttackEnded(tuple(attack.caught)), Report(words), to=TABLE)


def die(
    step: Step, survivor: Survivor, report: Report, how: str = "", *, turned: bool = False
) -> None:
    """Kills a living survivor, and tells the table with this report."""
    campaign = step.campaign
    if campaign.sanctuary and campaign.is_inside(survivor):
        campaign.sanctuary.fallen.append(survivor.id)
    campaign.deaths.append(survivor.id)
    leave_play(campaign, survivor, Status.DEAD)
    step.emit(Died(survivor.id, how, turned), replace(report, struck=[survivor]), to=TABLE)


def begin_choice(campaign: Campaign, use: Use = Use.ONCE) -> Choice:
    return Choice(
        phrase("panel.begin" if campaign.has_zm else "panel.start"), "/begin", use=use, main=True
    )


def name_narrator(step: Step, player: Player) -> None:
    """Lets the rules know that it is this player's turn to narrate."""
    if player.account:
        step.emit(NarratorNamed(player.id), None, to=TABLE)


def revise_risk(step: Step, entry: Entry, taken: RiskTaken, report: Report) -> None:
    """Gives a risk in the history another reading. `/undo` brings the old one back."""
    step.rewrite(entry, taken, report)
    step.emit(RiskRevised(taken.survivor, taken.outcome, taken.used), None, to=TABLE)


def make_room_in_play(campaign: Campaign) -> None:
    """Refuses if there is no room for one more survivor or Zombie."""
    if sum(survivor.in_play for survivor in campaign.survivors) >= MOST_IN_PLAY:
        raise Refusal("limit.survivors", most=MOST_IN_PLAY)


def leave_play(campaign: Campaign, survivor: Survivor, status: Status) -> None:
    survivor.status = status
    owner = campaign.owner(survivor)
    if owner.active == survivor.id:
        owner.active = latest_living(campaign, owner) or survivor.id


def latest_living(campaign: Campaign, player: Player) -> int | None:
    """Whom the player plays when they have not said. The Helpless come last."""
    living = [survivor for survivor in campaign.survivors_of(player) if survivor.alive]
    able = [survivor for survivor in living if survivor.type != HELPLESS]
    return (able or living)[-1].id if living else None


def require_alive(survivor: Survivor) -> None:
    """Refuses unless the survivor is alive."""
    if not survivor.alive:
        raise Refusal("who.not_alive", name=survivor, status=phrase(f"status.{survivor.status}"))


def require_present(campaign: Campaign, survivor: Survivor) -> None:
    """Refuses unless the survivor is alive and their player is here."""
    require_alive(survivor)
    if campaign.is_away(survivor):
        raise Refusal("who.away", name=survivor)
