"""Gear belongs to whoever found it. Any other costs a supply for each use."""

from sd_core.api import Pool, Refusal, Risk, Step, Survivor, Words, hookimpl, listed, phrase, term
from sd_director.game.state import STORY

BEST_FIRST = ("gun", "melee", "tool")
LOUD = "gun"
_SET_GEAR = "fix gear"
"""The command of a ruleset that keeps its own record of gear, and charges for it."""


def carried(step: Step, survivor: Survivor) -> list[str]:
    """The best first."""
    is_ours = _SET_GEAR not in step.rules.commands
    kinds = step.slot(STORY).gear.get(survivor.id, []) if is_ours else step.traits(survivor)
    return [kind for kind in BEST_FIRST if kind in kinds]


def carry(step: Step, survivor: Survivor, kinds: list[str]) -> None:
    kinds = sorted(set(kinds))
    if _SET_GEAR in step.rules.commands:
        step.perform(_SET_GEAR, ", ".join(kinds) or "none", on=[survivor])
    else:
        step.slot(STORY).gear[survivor.id] = kinds


@hookimpl(trylast=True)
def modify_pool(step: Step, risk: Risk, pool: Pool) -> None:
    if not pool.gear or _SET_GEAR in step.rules.commands:
        return
    own = carried(step, risk.survivor)
    pool.gear.sort(key=lambda gear: gear.word not in own)
    if (best := pool.best_gear) and best.word not in own and not best.supplies:
        if best.costs and best.word not in BEST_FIRST:
            return
        if step.slot(STORY).finale:
            raise Refusal("director.no.gear_now", name=risk.survivor)
        pool.cost += 1
        pool.notes.append(phrase("director.gear.bought"))


@hookimpl
def sheet_notes(step: Step, survivor: Survivor) -> Words | None:
    if _SET_GEAR in step.rules.commands or not (kinds := carried(step, survivor)):
        return None
    return phrase("director.gear.carried", gear=listed(term("gear", kind) for kind in kinds))
