"""Tells the admin which rules cannot be used, and which campaigns play on without them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import combinations

from sd_core.api import Phase
from sd_core.engine.installed.registry import Registry
from sd_core.engine.installed.rulebook import Clash, find_clash
from sd_core.runtime.store import Store


def with_the_game(registry: Registry) -> dict[str, list[str]]:
    """A line about each rule that no campaign can have, with its name."""
    return {
        _describe(name, clash, registry): [name]
        for name, variant in registry.installed.items()
        if (clash := find_clash(variant, registry.always))
    }


def affected_campaigns(
    registry: Registry, skipped: Mapping[str, Sequence[str]], store: Store
) -> list[str]:
    """A line for each fault that costs an unfinished campaign one of its rules."""
    if not skipped and not _can_clash(registry):
        return []
    affected = defaultdict(list)
    unfinished = (each for each, _, phase in store.campaigns.listing() if phase != Phase.OVER)
    for campaign in (stored.campaign for stored in store.campaigns.readable(unfinished)):
        clashes = registry.rulebook(campaign.rules).clashes
        faults = [_describe(name, clash, registry) for name, clash in clashes.items()]
        faults += (fault for fault, rules in skipped.items() if set(rules) & set(campaign.rules))
        for fault in dict.fromkeys(faults):
            affected[fault].append(campaign.id)
    return [
        f"{fault} These campaigns play on without it: {', '.join(campaigns)}."
        for fault, campaigns in affected.items()
    ]


def _describe(name: str, clash: Clash, registry: Registry) -> str:
    other = "the rule" if clash.other in registry.installed else "the bot's own"
    return f'The rule "{name}" claims the {clash.what}, which {other} "{clash.other}" has.'


def _can_clash(registry: Registry) -> bool:
    pairs = combinations(registry.installed.values(), 2)
    return any(find_clash(one, [other]) for one, other in pairs if not (one.base and other.base))
