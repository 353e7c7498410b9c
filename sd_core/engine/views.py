"""Looks at a campaign without taking a step."""

from typing import Any

from sd_core.api import Campaign, lines
from sd_core.engine.draft import Draft
from sd_core.engine.scene import Scene
from sd_core.text import Text


def board(scene: Scene, campaign: Campaign) -> Text:
    """How the game stands, as anyone may see it."""
    draft = Draft(scene, campaign)
    return scene.library.present(lines(*draft.rules.hook.status_lines(step=draft)))


def zm_view(scene: Scene, campaign: Campaign) -> dict[str, Any]:
    """The `state` of `play --json`, secrets and all."""
    draft = Draft(scene, campaign)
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
    return {
        "phase": campaign.phase,
        "rules": draft.rules.names,
        "zm": campaign.zombie_master.name,
        "session": campaign.session,
        "day": campaign.day,
        "clock": campaign.clock,
        "supplies": campaign.supplies,
        "security": campaign.tally.security,
        "attack": campaign.attack.zombies if campaign.attack else None,
        "truths": [truth.text for truth in campaign.truths],
        "survivors": survivors,
    }
