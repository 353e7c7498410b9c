"""The director's step beside a plain risk, and the simulator beside the bare engine."""

import os
from itertools import count
from time import perf_counter, process_time

from benchmarks.figures import Row, in_turn, ratio, show, timed, verdict
from benchmarks.games import Game
from sd_core.api.model import Person
from sd_core.runtime.app.config import make_config
from sd_core.runtime.system.dice import LoadedDice
from sd_core.simulation.games import Plan, play
from sd_core.simulation.running import run
from sd_core.simulation.table import BareTable
from sd_director.deck.shelf import Shelf
from sd_director.state import STORY

PLAN = Plan(("booklet", "infection", "survivor-zombies"), "careful", 4)
_WARMING_UP = 500
_GAMES_A_CORE = 150


class Directed(Game):
    """It takes each scene's first approach, and starts a new game when one is over."""

    def __init__(self, data_dir):
        super().__init__(data_dir, "on director")
        self.say(self.players[0], "/scenario high-water")

    def take(self):
        campaign = self.store.campaigns.load(self.id).campaign
        if not (scene := STORY.read(campaign).scene):
            self._start_again(campaign)
            return self.take()
        owner = campaign.owner(campaign.survivor(scene.options[0].actor))
        sender = next(each for each in self.players if each.id == owner.account)
        return self.risk(f"/take {scene.number} 1", sender)

    def _start_again(self, campaign):
        if campaign.in_session:
            self.say(self.zm, "/scene end")
        self.begin("on director")
        self.say(self.players[0], "/scenario high-water")


def _cpu(action):
    start = process_time()
    action()
    return process_time() - start


def _beside_the_engine():
    """A game as the simulator plays it, and its lines again with no player to choose them."""
    registry, simulated, bare = make_config({}, None).games.registry, [], []
    for seed in range(61):
        start = process_time()
        script = play(registry, PLAN, seed, keep_script=True).script
        simulated.append(process_time() - start)
        bare.append(_cpu(lambda seed=seed, script=script: _replay(registry, seed, script)))
    return ratio("A simulated game", simulated[1:], bare[1:], "its steps alone", most=2)


def _replay(registry, seed, script):
    dice = LoadedDice()
    dice.seed(seed)
    table = BareTable(registry, PLAN.rules, dice)
    for name, _, line in (each.partition(": ") for each in script):
        table.say(Person(f"console:{name}", name), line)


def _on_every_core():
    cores = os.cpu_count()
    games = _GAMES_A_CORE * cores
    one, every = (timed(lambda n=n: list(run(None, [PLAN], games, 1, n))) for n in (1, cores))
    least = 0.8 * cores
    return Row(
        f"{games} games on {cores} cores",
        show(every),
        f"{show(one)}, on one",
        f"{one / every:.2f}× as fast",
        f"{least:.1f}×",
        verdict(one / every >= least),
    )


def _decks(folder):
    """The shelf is the only reader of decks, and keeps what it has read in `decks`."""
    game = Game(folder, "on ideas")
    game.risk()
    shelf = game.registry.installed["director"].find_phrase.__self__
    unread = "decks" not in vars(shelf)
    return Row(
        "Decks read by a game with a ZM",
        "none" if unread else "all",
        f"{show(timed(lambda: Shelf().cards))} to read them",
        target="none",
        met=verdict(unread),
    )


async def measure(folder):
    plain, directed = Game(folder / "plain"), Directed(folder / "directed")
    rounds = in_turn(_WARMING_UP + 1000, directed.take, plain.risk)
    steps, risks = (samples[_WARMING_UP:] for samples in rounds)
    return [
        ratio("A director's step", steps, risks, "a plain risk", most=1.5),
        _beside_the_engine(),
        _on_every_core(),
        _decks(folder / "unused"),
    ]
