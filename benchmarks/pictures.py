"""A book with as many pictures as a campaign may have, each as large as one may be.

Each is noise that only just fits. The real bot sends the book to a group, and then to an encrypted
room, while twenty other groups play.
"""

import asyncio
import re
from itertools import cycle
from time import perf_counter

from msgspec.structs import replace

from benchmarks.figures import Row, show, verdict, waiting
from benchmarks.games import Game, Original, PlayedStore, message
from benchmarks.on_telegram import reply_time
from benchmarks.processes import real_bot
from benchmarks.ticks import rooms, seat
from sd_core.ports import attachment_at
from sd_core.runtime.store.pictures import MOST_PICTURES
from tests.support.bot_api import BotApi
from tests.support.pictures import drawing, pictures_in
from tests.support.synapse import Player, Synapse

MOST_MB = 50
"""What Telegram takes from a bot, and Synapse by default."""
NOISE = (480, 376)
"""Noise of this size only just fits a picture's limit."""


def illustrate(game, path):
    for number in range(MOST_PICTURES):
        path.write_bytes(drawing(number, NOISE))
        said = message(game.zm, f"/narrate Handout {number}.", game.room)
        assert game.played.local.receive(replace(said, attachment=attachment_at(path))).accepted


async def meanwhile(work, user, groups):
    """What came of the work, how long it took, and the groups' reply times until then."""

    async def timed():
        start = perf_counter()
        return await work, perf_counter() - start

    task, busy = asyncio.create_task(timed()), []
    for group in cycle(groups):
        busy.append(await reply_time(user, group, pause=0.05))
        if task.done() and len(busy) > 1:
            break
    return *await task, busy


async def measure(folder):
    with Synapse(folder / "synapse") as synapse:
        async with BotApi() as api, Player(synapse.register("Bob")) as bob:
            zed, ann, account = api.user("Zed"), api.user("Ann"), synapse.register("Bot")
            (table, *others), played = seat(api, zed, 21), PlayedStore(folder / "data")
            accounts = [f"telegram:{zed.id}", f"telegram:{ann.id}"]
            Original(Game(played, accounts=accounts)).copy_to(rooms(others))
            illustrate(Game(played, accounts=accounts, room=rooms([table])[0]), folder / "a.png")
            played.close()
            async with real_bot(folder, telegram=api.settings, matrix=account.settings):
                room = await bob.create_room(account)
                code = re.search(r"/link (\S+)", (await zed.ask(table, "/link")).text)[1]
                await bob.ask(room, f"!link {code}", "is linked")
                calm = [await reply_time(ann, group, pause=0.1) for group in others]

                zed.say(table, "/story")
                sent = api.until(lambda: next((each for each in table.sent if each.content), None))
                file, on_telegram, busy = await meanwhile(sent, ann, others)

                await bob.say(room, "!story")
                sent = bob.hear(room, msgtype="m.file")
                event, on_matrix, busy_too = await meanwhile(sent, ann, others)
                assert await bob.download(event) == file.content
    assert len(set(pictures_in(file.content))) == MOST_PICTURES
    size, name = len(file.content) / 1e6, f"A book with {MOST_PICTURES} pictures"
    return [
        Row(name, f"{size:.1f} MB", target=f"{MOST_MB} MB", met=verdict(size < MOST_MB)),
        *(
            Row(f"Its `/story`, until {where} has it", show(took), "", "", "5 s", verdict(took < 5))
            for where, took in (("a group", on_telegram), ("an encrypted room", on_matrix))
        ),
        waiting("Another room's reply meanwhile", busy + busy_too, calm, most=0.5),
    ]
