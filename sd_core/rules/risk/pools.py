"""The pool that every ruleset starts from. Who counts as a companion is each ruleset's own."""

from sd_core.api import (
    Campaign,
    Pool,
    Price,
    Refusal,
    Risk,
    Situation,
    Step,
    Survivor,
    Words,
    hookimpl,
    joined,
    phrase,
    require_present,
    term,
)
from sd_core.api.moves.shelter import show_hits_on
from sd_core.api.numbers import Number
from sd_core.api.reading.gender import type_of
from sd_core.api.settings import OFF_TYPE_BONUS

_DICE_IN_TYPE = 4


@hookimpl
def make_pool(step: Step, risk: Risk) -> Pool:
    campaign, survivor = step.campaign, risk.survivor
    require_present(campaign, survivor)
    _check_companions(campaign, risk)
    pool = Pool(
        fear=survivor.fear,
        gear=[step.rules.gear[word] for word, _ in risk.said if word in step.rules.gear],
        cost=sum(risk.numbers("supplies")),
        needless=_is_safe(step, survivor) and not risk.has("anyway"),
    )
    if not risk.has("off-type"):
        kind = step.rules.types.get(survivor.type)
        dice = kind.dice if kind else _DICE_IN_TYPE
        pool.add(dice, phrase("pool.type", dice=dice, type=type_of(survivor, labelled=True)))
    elif not step.setting(OFF_TYPE_BONUS):
        pool.barred = phrase("pool.off_type_barred")
    pool.add(pool.cost, phrase("pool.supplies", dice=pool.cost))
    for number in risk.numbers("truth"):
        if not any(truth.number == number for truth in campaign.truths):
            raise Refusal("risk.no_truth", number=number)
        pool.add(1, phrase("pool.truth", number=number))
    step.rules.hook.modify_pool(step=step, risk=risk, pool=pool)
    for price in () if pool.needless else prices_of(pool):
        price.require(Situation(step, [survivor]))
        pool.notes.append(price.describe())
    _check_cost(campaign, risk, pool)
    return pool


def prices_of(pool: Pool) -> list[Price]:
    """What its gear costs besides supplies."""
    total: dict[Number, int] = {}
    for number, amount in (cost for gear in pool.counted_gear for cost in gear.costs):
        total[number] = total.get(number, 0) + amount
    return [Price(*each) for each in total.items()]


def _is_safe(step: Step, survivor: Survivor) -> bool:
    campaign = step.campaign
    if campaign.complication or not campaign.is_inside(survivor):
        return False
    return not step.rules.hook.threats(step=step)


def spell_out(risk: Risk, pool: Pool) -> Words:
    """`4 Fast + 2 companions · gun · hits on 4+`, so that a misreading shows."""
    gear, size = pool.best_gear, pool.size
    parts = [reason for dice, reason in pool.parts if dice > 0]
    losses = [reason for dice, reason in pool.parts if dice < 0]
    for each in pool.counted_gear:
        if each.dice:
            extra = phrase("pool.gear_dice", dice=abs(each.dice), gear=term("gear", each.word))
            (parts if each.dice > 0 else losses).append(extra)
    return joined(
        [
            phrase("pool.off_type") if risk.has("off-type") and risk.survivor.alive else "",
            pool.barred or joined([joined(parts, " + ") or phrase("pool.none"), *losses], " − "),
            term("gear", gear.word) if gear and size and not gear.dice else "",
            *(pool.notes if size else ()),
            show_hits_on(pool.hits_on) if size else "",
        ]
    )


def _check_companions(campaign: Campaign, risk: Risk) -> None:
    if risk.has("alone") and risk.has("with"):
        raise Refusal("risk.alone_and_with")
    for helper in risk.named("with"):
        if helper is risk.survivor:
            raise Refusal("risk.own_companion", name=helper)
        require_present(campaign, helper)
        if helper.group != risk.survivor.group:
            raise Refusal("risk.other_group", helper=helper, name=risk.survivor)


def _check_cost(campaign: Campaign, risk: Risk, pool: Pool) -> None:
    short = pool.total_cost - campaign.supplies
    if short <= 0:
        return
    asked = sum(risk.numbers("supplies"))
    if short > asked or (asked <= campaign.supplies and pool.best_gear):
        dearest = max(pool.counted_gear, key=lambda gear: gear.supplies, default=None)
        gear = term("gear", dearest.word) if dearest else ""
        raise Refusal("risk.gear_too_dear", gear=gear, needs=pool.total_cost, has=campaign.supplies)
    fewer = [each for each in risk.said if each[0] != "supplies"]
    fewer += [("supplies", asked - short)] if asked > short else []
    line = Risk(risk.survivor, tuple(fewer)).modifiers or "plain"
    raise Refusal("risk.too_few_supplies", has=campaign.supplies, asked=asked, line=line)
