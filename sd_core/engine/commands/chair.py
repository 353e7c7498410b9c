"""The ZM's chair, which a rule may take in their place."""

from sd_core.api import TABLE, Report, Step, Words, phrase
from sd_core.api.events import Notice
from sd_core.api.model import new_stand_in
from sd_core.api.moves.survival import latest_living
from sd_core.engine.installed.rulebook import Rulebook
from sd_core.engine.step.draft import Draft


def replaces_zm(rules: Rulebook) -> bool:
    return any(variant.replaces_zm for variant in rules.variants)


def seat_the_zm(step: Draft) -> Words:
    """Makes the ZM the host, or the host the ZM, if the rules now in force call for that."""
    campaign = step.campaign
    if campaign.has_zm and replaces_zm(step.rules):
        host = campaign.zombie_master
        campaign.zm, campaign.host, campaign.stand_in = 0, host.id, new_stand_in()
        if host.active and not campaign.survivor(host.active).player:
            host.active = latest_living(campaign, host)
        return phrase("rules.zm_leaves", host=host)
    if not campaign.has_zm and not replaces_zm(step.rules):
        campaign.zm, campaign.host, campaign.stand_in = campaign.host, 0, None
        record_the_chair(step)
        return phrase("rules.zm_returns", zm=campaign.zombie_master)
    return ""


def record_the_chair(step: Step) -> None:
    """The chair gives the game's secrets, so `/undo` must not hide that it was taken."""
    step.keep(
        Notice(), Report(phrase("rules.chair_taken", zm=step.campaign.zombie_master)), to=TABLE
    )
