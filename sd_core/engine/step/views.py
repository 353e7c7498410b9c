"""Looks at a campaign without taking a step."""

from typing import Any

from sd_core.api import Campaign, Words, lines
from sd_core.engine.step.context import StepContext
from sd_core.engine.step.draft import Draft


def board(context: StepContext, campaign: Campaign) -> Words:
    """How the game stands, as anyone may see it."""
    draft = Draft(context, campaign)
    return draft.checked(lines(*draft.rules.hook.status_lines(step=draft)))


def zm_view(context: StepContext, campaign: Campaign) -> dict[str, Any]:
    """The `state` of `play --json`, secrets included."""
    draft = Draft(context, campaign)
    survivors = {}
    for survivor in campaign.survivors:
        fields = survivors[survivor.name] = {
            "player": campaign.owner(survivor).name if survivor.player else None,
            "type": survivor.type,
            "status": survivor.status,
            "fear": survivor.fear,
            "inside": campaign.is_inside(survivor),
            "entries": survivor.entries,
        }
        for more in draft.rules.hook.survivor_state(step=draft, survivor=survivor):
            fields.update(more)
    state = {
        "phase": campaign.phase,
        "rules": draft.rules.names,
        "zm": campaign.zombie_master.name if campaign.has_zm else None,
        "session": campaign.session,
        "day": campaign.day,
        "clock": campaign.clock,
        "supplies": campaign.supplies,
        "security": campaign.tally.security,
        "attack": campaign.attack.zombies if campaign.attack else None,
        "truths": [truth.text for truth in campaign.truths],
        "survivors": survivors,
    }
    for more in draft.rules.hook.campaign_state(step=draft):
        state = {**more, **state}
    return state
