"""A kept line beside a stored step, and a long book made in a thread while another room plays."""

import asyncio
from statistics import median
from time import perf_counter

from msgspec.structs import replace

from benchmarks.figures import Row, in_turn, ratio, show, spread, timed, verdict
from benchmarks.games import RISK, Game
from sd_core.ports import Message, Room, Span
from sd_core.runtime.outbound.documents import make_file
from sd_core.runtime.store.campaigns import StoredCampaign
from sd_core.runtime.system.keys import new_key

EVENTS, WORDS = 10_000, 200_000
POST = "We keep to the towpath, where the fog is thickest, and nobody says a word. " * 3
_WARMING_UP = 600


def post(game, sender):
    """The seconds from a line of talk to the end of its durable commit."""
    ref, room = new_key(), Room("bench:#table", "The table")
    said = Message(id=ref, ref=ref, sender=sender, room=room, text=(Span(POST),))
    seconds = timed(lambda: game.referee.receive(said))
    game.forget_replies()
    return seconds


def keeping_all(folder):
    game = Game(folder)
    game.say(game.zm, "/set keep all")
    return game


def kept_line(folder):
    talking, rolling = keeping_all(folder / "talking"), Game(folder / "rolling")
    rounds = in_turn(_WARMING_UP + 1000, lambda: post(talking, talking.players[0]), rolling.risk)
    lines, steps = (samples[_WARMING_UP:] for samples in rounds)
    assert len(list(talking.store.history.entries(talking.id, ["Narrated"], rolled=False))) > 1000
    return ratio("A kept line", lines, steps, "a stored step", most=1)


def long_game(folder):
    """One day's play, repeated: a roll and its narration for each player, a page, and a tick."""
    game = keeping_all(folder)
    store = game.store
    start = len(list(store.history.everything(game.id)))
    for player in game.players:
        game.say(player, RISK)
        post(game, player)
    game.say(game.players[0], f"/diary {POST}")
    game.say(game.zm, "/tick")
    day = [entry for _, entry in store.history.everything(game.id)][start:]
    stored = store.campaigns.load(game.id)
    with store.transaction():
        for number in range(EVENTS):
            entry = day[number % len(day)]
            entry = replace(entry, tally=replace(entry.tally, day=2 + number // len(day)))
            store.history.add(game.id, stored.steps + 1 + number, [entry])
        stored.campaign.day = entry.tally.day
        longer = StoredCampaign(stored.campaign, stored.steps + EVENTS)
        store.campaigns.save(longer, due=stored.due, now=store.clock.now())
    return game


async def measure(folder):
    long, other = long_game(folder / "long"), Game(folder / "other")

    def book():
        return make_file(folder / "long", long.referee.registry, long.id, "story")

    async def step():
        """With the time that the event loop is late in getting to it."""
        due = perf_counter() + 0.05
        await asyncio.sleep(0.05)
        return perf_counter() - due + other.risk()

    books, during, alone = [], [], []
    for _ in range(3):
        made = asyncio.ensure_future(asyncio.to_thread(timed, book))
        while not made.done():
            during.append(await step())
        books.append(await made)
        alone += [await step() for _ in range(10)]
    assert book().content.decode().count(POST.strip()) * len(POST.split()) >= WORDS
    took = f"{show(median(books))} (longest {show(max(books))})"
    what = f"The book of {EVENTS:,} events and {WORDS:,} words"
    return [
        kept_line(folder),
        Row(what, took, target="2 s", met=verdict(median(books) < 2)),
        Row(
            "Another room's step meanwhile",
            spread(during),
            f"{spread(alone)}, with no story",
            f"longest {show(max(during))}",
            "no stall: 0.5 s",
            verdict(max(during) < 0.5),
        ),
    ]
