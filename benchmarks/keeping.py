"""What finished games cost: their place on disk, and other tables' wait while one is forgotten.

A game's size is that of the pages in use, less an empty store's, a month after its end. The game
that is forgotten lies among 10,000 short finished ones.
"""

import asyncio
from contextlib import closing
from itertools import cycle

from benchmarks.figures import Row, verdict, waiting
from benchmarks.games import Game, Original, PlayedStore, message, solo_steps
from benchmarks.on_telegram import reply_time
from benchmarks.processes import real_bot
from benchmarks.ticks import rooms, seat
from sd_core.ports import Account
from sd_core.runtime.store import Store
from tests.support.bot_api import BotApi

FINISHED, SOLO_GAMES, MOST_KB = 10_000, 10, 150
_A_MONTH = 31 * 86_400


def solo_game_on_disk(folder):
    played = PlayedStore(folder)
    empty = played.bytes_in_use()
    steps = sum(len(list(solo_steps(played, number))) for number in range(SOLO_GAMES))
    fresh = played.bytes_in_use()
    # The store is tidied as inputs arrive.
    played.local.wait(_A_MONTH)
    for _ in range(SOLO_GAMES):
        played.hear(message(Account("bench:passer-by", "Someone"), "/roll"))
        played.local.wait(3600)
    then, now = ((size - empty) / SOLO_GAMES / 1000 for size in (fresh, played.bytes_in_use()))
    return Row(
        f"A finished solo game of {steps // SOLO_GAMES} choices on disk, after 30 days",
        f"{now:.0f} KB",
        f"{then:.0f} KB, as it ends",
        f"{now / then:.2f}×",
        f"{MOST_KB} KB",
        verdict(now < MOST_KB),
    )


async def forgetting(folder):
    async with BotApi() as api:
        olga, zed, ann = map(api.user, ("Olga", "Zed", "Ann"))
        groups, played = seat(api, zed, 10), PlayedStore(folder / "data")
        over = Game(played)
        over.play(13)
        over.finish()
        Original(over).copy_to(f"bench:#{number}" for number in range(FINISHED))
        doomed = Game(played, accounts=["bench:host", "bench:guest"], room="bench:#doomed")
        doomed.play(300)
        doomed.finish()
        for room in rooms(groups):
            Game(played, accounts=[f"telegram:{zed.id}", f"telegram:{ann.id}"], room=room)
        size = played.bytes_in_use() / 1e6
        played.close()
        operators = f'operators = ["telegram:{olga.id}"]\n'
        async with real_bot(folder, operators, telegram=api.settings):
            turns = (reply_time(ann, group, pause=0.05) for group in cycle(groups))
            calm, busy = [await next(turns) for _ in groups], []
            answer = asyncio.ensure_future(olga.ask(olga.dm, f"/operator forget {doomed.id}"))
            with closing(Store(folder / "data")) as store:
                while not answer.done() or store.erasures.pending() or len(busy) < len(groups):
                    busy.append(await next(turns))
                assert not store.history.ids(doomed.id), answer.result().text
    what = f"A reply during `/operator forget`, among {FINISHED:,} finished games ({size:.0f} MB)"
    return [waiting(what, busy, calm, most=0.5)]


async def measure(folder):
    return [solo_game_on_disk(folder / "solo"), *await forgetting(folder / "forgetting")]
