"""The director's step beside a plain risk, and the simulator beside the bare engine."""

import os
from itertools import count
from time import process_time

from benchmarks.figures import Row, in_turn, ratio, show, timed, verdict
from benchmarks.games import Game
from sd_core.api.model import Person
from sd_core.ports import Account, Message, Room, Span
from sd_core.runtime.app.config import make_config
from sd_core.runtime.inbound.pipeline import Referee
from sd_core.runtime.step.runner import StepRunner
from sd_core.runtime.store import Store
from sd_core.runtime.system.dice import LoadedDice
from sd_core.runtime.system.keys import new_key
from sd_core.simulation.games import Plan, play
from sd_core.simulation.running import run
from sd_core.simulation.table import BareTable
from sd_director.deck.reading import read_deck
from sd_director.deck.shelf import SHIPPED, Shelf

PLAN = Plan(("booklet", "infection", "survivor-zombies"), "careful", 4)
_WARMING_UP = 1100
"""Rounds that are not counted, as in `step`."""
_GAMES_A_CORE = 200


def lines_of(record):
    """Who said what in a simulated game, from its `/new` on."""
    lines = (line.split(": ", 1) for line in record.script[1:])
    return [(name, line) for name, line in lines if line.split()[-1] not in PLAN.rules[1:]]


def directed_steps(folder):
    """Plays simulated games again on a real store. It yields the seconds that each `/take` took."""
    folder.mkdir()
    store, dice, games = Store(folder, create=True), LoadedDice(), make_config({}, None).games
    referee = Referee(store, StepRunner(store, games, dice))
    for seed in count():
        room = Room(f"bench:#{seed}", "A table")
        dice.seed(seed)
        for name, line in lines_of(play(games.registry, PLAN, seed, keep_script=True)):
            ref, sender = new_key(), Account(f"bench:{name}", name)
            said = Message(id=ref, ref=ref, sender=sender, room=room, text=(Span(line),))
            seconds = timed(lambda said=said: accept(referee, said))
            with store.transaction(durable=False):
                store.sql("DELETE FROM outbox")
            if line.startswith("/take"):
                yield seconds


def accept(referee, said):
    assert referee.receive(said).receipt.accepted, f"{said.text} was refused"


def beside_the_engine():
    """In CPU time: a game as the simulator plays it, and its lines again with nobody to choose."""
    registry, simulated, bare = make_config({}, None).games.registry, [], []
    for seed in range(61):
        start = process_time()
        record = play(registry, PLAN, seed, keep_script=True)
        played, dice = process_time(), LoadedDice()
        dice.seed(seed)
        table = BareTable(registry, PLAN.rules, dice)
        for name, line in lines_of(record):
            assert table.say(Person(f"console:{name}", name), line).accepted
        simulated.append(played - start)
        bare.append(process_time() - played)
    # The first game reads the decks.
    return ratio("A simulated game", simulated[1:], bare[1:], "its steps alone", most=2)


def on_every_core():
    cores = os.cpu_count()
    games, least = _GAMES_A_CORE * cores, 0.8 * cores
    one, every = (timed(lambda n=n: list(run(None, [PLAN], games, 1, n))) for n in (1, cores))
    return Row(
        f"{games} simulated games on {cores} cores",
        show(every),
        f"{show(one)}, on one",
        f"{one / every:.2f}× as fast",
        f"{least:.1f}×",
        verdict(one / every >= least),
    )


def decks_read(game):
    runner = game.referee.runner
    shelf = runner.context(runner.load(game.id)).registry.installed["director"].find_phrase.__self__
    read = len(vars(shelf).get("decks", ()))
    tags = Shelf().tags
    seconds = timed(lambda: [read_deck(path, tags) for path in SHIPPED.glob("*.toml")])
    cost = f"{show(seconds)} to read them all"
    return Row("Decks read for a game with a ZM", str(read), cost, "", "0", verdict(not read))


async def measure(folder):
    plain, directed = Game(folder / "plain"), directed_steps(folder / "directed")
    rounds = in_turn(_WARMING_UP + 1000, lambda: next(directed), plain.risk)
    steps, risks = (samples[_WARMING_UP:] for samples in rounds)
    return [
        ratio("A director's step", steps, risks, "a plain risk", most=1.5),
        decks_read(plain),
        beside_the_engine(),
        on_every_core(),
    ]
