"""Opens the stored games for a command, and tells a sound campaign from an unsound one."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import pairwise
from pathlib import Path
from typing import Any

from sd_core.api import Campaign
from sd_core.api.model import MOST_FEAR, MOST_RANKS
from sd_core.engine.step import views
from sd_core.runtime.step.context import Loaded
from sd_core.runtime.step.options import GameOptions
from sd_core.runtime.step.runner import StepRunner
from sd_core.runtime.store import Store
from sd_core.runtime.store.campaigns import DamagedCampaign
from sd_core.runtime.system.dice import FairDice
from sd_core.runtime.system.watchdog import time_limit


@contextmanager
def stored_games(
    folder: Path, options: GameOptions, *, create: bool = False
) -> Iterator[StepRunner]:
    """A runner that can look at them. It takes no lock, so the bot may be running."""
    with closing(Store(folder, create=create)) as store:
        yield StepRunner(store, options, FairDice())


def state_of(runner: StepRunner, loaded: Loaded) -> dict[str, Any]:
    """The ZM's view. Raises `DamagedCampaign` if the rules in force cannot make sense of it."""
    try:
        with time_limit():
            views.board(runner.context(loaded), loaded.campaign)
            return views.zm_view(runner.context(loaded), loaded.campaign)
    except Exception as error:
        raise DamagedCampaign(loaded.id) from error


def flaws(campaign: Campaign) -> Iterator[str]:
    """Values that have the right type, but that no game could have produced."""
    if [player.id for player in campaign.players] != list(range(1, len(campaign.players) + 1)):
        yield "the ids of the players are not 1, 2, 3 and so on"
    if any(one >= other for one, other in pairwise([0, *(s.id for s in campaign.survivors)])):
        yield "the ids of the survivors are not in rising order"
    if len({player.account for player in campaign.players}) < len(campaign.players):
        yield "two players have the same account"
    if len({truth.number for truth in campaign.truths}) < len(campaign.truths):
        yield "two truths have the same number"
    if len({each.name.strip() for each in campaign.survivors} - {""}) < len(campaign.survivors):
        yield "a survivor has no name of its own"
    if not campaign.rules:
        yield "it has no rules"
    for what, value, least, most in _numbers(campaign):
        if value is not None and not least <= value <= most:
            yield f"{what} is {value}, and must be from {least} to {most}"


def _numbers(campaign: Campaign) -> Iterator[tuple[str, int | None, int, int]]:
    """Each number with its range. The range of an id is that of the rows it may refer to."""
    players, survivors = len(campaign.players), campaign.next_survivor_id() - 1
    yield "the zm", campaign.zm or campaign.host, 1, players
    for name in ("clock", "supplies", "security"):
        yield f"the {name}", getattr(campaign.tally, name), 0, MOST_RANKS
    for player in campaign.players:
        yield f"the active survivor of player {player.id}", player.active, 1, survivors
    for survivor in campaign.survivors:
        yield f"the player of survivor {survivor.id}", survivor.player, 1, players
        yield f"the fear of survivor {survivor.id}", survivor.fear, 1, MOST_FEAR
    for truth in campaign.truths:
        yield "the number of a truth", truth.number, 1, campaign.truths_written
        yield f"the author of truth {truth.number}", truth.author, 1, survivors
    sanctuary, attack = campaign.sanctuary, campaign.attack
    for what, ids in {
        "deaths": campaign.deaths,
        "the sanctuary": sanctuary.fallen if sanctuary else (),
        "the attack": attack.caught if attack else (),
    }.items():
        yield from ((f"a survivor in {what}", each, 1, survivors) for each in ids)
