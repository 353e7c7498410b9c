"""A Zombie's dice: on its own, and against a survivor's."""

from sd_core.api import (
    HELPLESS,
    TABLE,
    Ask,
    Bitten,
    Choice,
    Contest,
    Event,
    Hits,
    Outcome,
    Pool,
    Refusal,
    Report,
    Risk,
    RiskTaken,
    Status,
    Step,
    Survivor,
    Ticked,
    Use,
    When,
    Words,
    command,
    hookimpl,
    joined,
    listed,
    mention,
    phrase,
    require_present,
)
from sd_survivor_zombies.horde import HORDE, active_zombie, waiting_power

_ZOMBIE_DICE = 4
_STRONG_DICE = 4
_PITY_DICE = 2


def judge_duel(hits: Hits) -> Outcome:
    if hits.ordinary > hits.opponent:
        return Outcome.SUCCESS
    if hits.ordinary + hits.fear == hits.opponent:
        return Outcome.TIE
    return Outcome.FEAR if hits.ordinary + hits.fear > hits.opponent else Outcome.FAILURE


@command("bite", "NAME", when=When.SESSION, examples=["/bite Nadia"])
def bite(step: Step, text: str) -> None:
    zombie, campaign = active_zombie(step), step.campaign
    victim, _ = step.survivor(text, "/bite", campaign.present())
    require_present(campaign, victim)
    if not _in_reach(step, zombie, victim):
        raise Refusal("duel.out_of_reach", name=victim, zombie=zombie)
    horde = step.slot(HORDE)
    horde.bites = {each: biter for each, biter in horde.bites.items() if biter != zombie.id}
    horde.bites[victim.id] = zombie.id
    owner = campaign.owner(victim)
    report = Report(
        phrase("duel.bite", zombie=zombie, name=victim),
        next=phrase("duel.bite_next", player=mention(owner), name=victim),
    )
    fight = Choice(phrase("duel.fight"), "/odds as", owner, Use.EACH, arguments=victim)
    step.announce(report, to=TABLE, choices=[fight])


@hookimpl
def before_risk(step: Step, risk: Risk) -> None:
    """Naming a Zombie may be an attack on it, or only a flight from it."""
    if step.by_rule or not risk.survivor.alive or risk.has("no-duel") or _opponent(step, risk):
        return
    if not any(each.status is Status.ZOMBIE for each in step.campaign.survivors):
        return
    if zombies := [
        s for s in step.names.anywhere_in(risk.description) if s.status is Status.ZOMBIE
    ]:
        # A risk that would be refused anyway is refused now.
        step.pool(risk)
        duels = [_reading(step, risk, phrase("duel.with", name=s), ("vs", s)) for s in zombies]
        other = _reading(step, risk, phrase("duel.none"), ("no-duel", None))
        raise Ask(phrase("duel.is_it", names=listed(zombies)), [*duels, other])


def _reading(step: Step, risk: Risk, label: Words, more: tuple[str, Survivor | None]) -> Choice:
    meant = Risk(risk.survivor, (*risk.said, more))
    arguments = joined([meant.arguments, risk.description], ": ")
    return Choice(label, "/risk", step.player, arguments=arguments)


@hookimpl
def make_pool(step: Step, risk: Risk) -> Pool | None:
    zombie = risk.survivor
    if zombie.status is not Status.ZOMBIE:
        return None
    if step.campaign.is_away(zombie):
        raise Refusal("who.away", name=zombie)
    pool = Pool()
    pool.add(_ZOMBIE_DICE, phrase("zombies.dice", dice=_ZOMBIE_DICE))
    pool.add(_dice_of(step, zombie) - _ZOMBIE_DICE, phrase("power.strength", dice=_STRONG_DICE))
    return pool


@hookimpl
def modify_pool(step: Step, risk: Risk, pool: Pool) -> None:
    if not (zombie := _opponent(step, risk)):
        return
    pool.needless = False
    pool.contest = Contest("duel", judge_duel, zombie, _dice_of(step, zombie))
    power = waiting_power(step, zombie)
    if power == HELPLESS:
        pool.add(-_PITY_DICE, phrase("power.pity", dice=_PITY_DICE))
    elif power == "dangerous":
        pool.gear = [gear for gear in pool.gear if gear.word not in ("melee", "gun")]
        pool.notes.append(phrase("power.disarmed"))


@hookimpl
def react(step: Step, event: Event) -> None:
    if isinstance(event, Ticked) and not step.campaign.has_zm:
        # No ZM is there to say that the prey has got away, so it does after a whole day.
        horde = step.slot(HORDE)
        horde.bites = {each: by for each, by in horde.bites.items() if each not in horde.stalked}
        horde.stalked = list(horde.bites)
    if not isinstance(event, RiskTaken):
        return
    horde, roller = step.slot(HORDE), step.campaign.survivor(event.survivor)
    horde.bites.pop(roller.id, None)
    spent = (
        roller.id if roller.status is Status.ZOMBIE and roller.type == "strong" else event.opponent
    )
    horde.waiting = [zombie for zombie in horde.waiting if zombie != spent]
    if event.outcome is Outcome.TIE:
        step.emit(Bitten(roller.id), None, to=TABLE)


def _opponent(step: Step, risk: Risk) -> Survivor | None:
    match risk.named("vs"):
        case [zombie] if zombie.status is Status.ZOMBIE:
            return zombie
        case [other]:
            raise Refusal("duel.not_a_zombie", name=other)
        case [first, *_]:
            raise Refusal("names.one_at_a_time", line=f"/risk vs {first.name}")
    if not (biter := step.slot(HORDE).bites.get(risk.survivor.id)):
        return None
    zombie = step.campaign.survivor(biter)
    still_there = zombie.status is Status.ZOMBIE and _in_reach(step, zombie, risk.survivor)
    return zombie if still_there else None


def _in_reach(step: Step, zombie: Survivor, victim: Survivor) -> bool:
    return step.campaign.is_inside(zombie) or not step.campaign.is_inside(victim)


def _dice_of(step: Step, zombie: Survivor) -> int:
    return _ZOMBIE_DICE + (_STRONG_DICE if waiting_power(step, zombie) == "strong" else 0)
