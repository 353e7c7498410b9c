"""Splitting the party, and bringing it together."""

from sd_core.api import TABLE, Refusal, Step, Survivor, command, listed, phrase
from sd_core.api.model import MAIN_GROUP
from sd_core.api.moves import require_alive


@command("split", "[NAMES]", examples=["/split", "/split Nadia and Rex"])
def split(step: Step, text: str) -> None:
    campaign = step.campaign
    leaving = _living(step, text)
    if not leaving:
        own = step.player and step.player.active
        leaving = [step.active() if own else step.survivor("", "/split", campaign.living())[0]]
        require_alive(leaving[0])
    if not (step.is_zm or any(step.owns(survivor) for survivor in leaving)):
        raise Refusal("groups.split_not_yours")
    names, group = listed(leaving), leaving[0].group
    if group != MAIN_GROUP and {s.id for s in campaign.living(group)} == {s.id for s in leaving}:
        step.answer(phrase("groups.already_split", names=names))
        return
    were_inside = any(campaign.is_inside(survivor) for survivor in leaving)
    group = campaign.new_group()
    for survivor in leaving:
        survivor.group = group
    step.announce(phrase("groups.left" if were_inside else "groups.split", names=names), to=TABLE)


@command("regroup", "[NAMES]", examples=["/regroup", "/regroup Rex"])
def regroup(step: Step, text: str) -> None:
    campaign = step.campaign
    named = _living(step, text)
    if step.is_zm:
        named = named or campaign.living()
    else:
        if not named:
            require_alive(step.active())
            named = campaign.living(step.active().group)
        own_groups = {survivor.group for survivor in campaign.living() if step.owns(survivor)}
        for survivor in named:
            if survivor.group not in (*own_groups, MAIN_GROUP):
                raise Refusal("groups.regroup_not_yours", name=survivor)
    returning = [survivor for survivor in named if survivor.group != MAIN_GROUP]
    if not returning:
        step.answer(phrase("groups.already_together"))
        return
    for survivor in returning:
        survivor.group = MAIN_GROUP
    key = "groups.back_inside" if campaign.sanctuary else "groups.back"
    step.announce(phrase(key, names=listed(returning)), to=TABLE)


def _living(step: Step, text: str) -> list[Survivor]:
    named, _ = step.survivors(text)
    for survivor in named:
        require_alive(survivor)
    return named
