"""A year by post: the memory that it takes to move or print, and other rooms during its book."""

import asyncio
import subprocess
import sys
from time import perf_counter

from msgspec.structs import replace

from benchmarks.figures import Row, show, verdict, waiting
from benchmarks.games import RISK, Game, Original, PlayedStore
from benchmarks.on_telegram import reply_time
from benchmarks.processes import real_bot
from benchmarks.ticks import rooms, seat
from tests.support.bot_api import BotApi
from tests.support.process import environment

ENTRIES, MOST_MB = 20_000, 150
POST = "We keep to the towpath, where the fog is thickest, and nobody says “hush”. " * 17
_WITH_ITS_PEAK = """
import atexit, sys
from pathlib import Path
from sd_core.cli import main
atexit.register(lambda: print(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]))
main()
"""


def lengthen(game, entries):
    """One day's play, repeated: a roll and four posts for each player, and a tick."""
    store = game.store
    game.say(game.zm, "/set keep all")
    game.say(game.zm, "/narrate It starts to rain. 🌧")
    start = len(list(store.history.everything(game.id)))
    for player in game.players:
        for line in (RISK, POST, POST, POST, POST):
            game.say(player, line)
    game.say(game.zm, "/tick")
    day = list(store.history.everything(game.id))[start:]
    stored = store.campaigns.load(game.id)
    with store.transaction():
        for number in range(entries):
            entry = day[number % len(day)]
            entry = replace(entry, tally=replace(entry.tally, day=2 + number // len(day)))
            stored.steps += 1
            store.history.add(game.id, stored.steps, [entry])
        stored.campaign.day = entry.tally.day
        store.campaigns.save(stored, due=stored.due, now=store.clock.now())


def peaks(folder, campaign):
    """Megabytes, for each command as a process."""

    def peak(*words):
        command = [sys.executable, "-c", _WITH_ITS_PEAK, *words]
        printed = subprocess.check_output(command, cwd=folder, env=environment(folder))
        return int(printed.split()[-1]) * 1024 / 1e6

    return {
        "export": peak("export", campaign, "year.json", "--data", "data"),
        "import": peak("import", "year.json", "--data", "imported"),
        "story": peak("story", campaign, "--output", "year.html", "--data", "data"),
    }


def memory(folder, campaign):
    short = Game(PlayedStore(folder / "tenth" / "data"))
    lengthen(short, ENTRIES // 10)
    year, tenth = peaks(folder, campaign), peaks(folder / "tenth", short.id)
    assert (folder / "year.html").read_text().count(POST.strip()) > ENTRIES / 2
    size = (folder / "year.json").stat().st_size / 1e6
    return [
        Row(
            f"Peak memory of `{name}`, {ENTRIES:,} entries, {size:.0f} MB exported",
            f"{peak:.0f} MB",
            f"{tenth[name]:.0f} MB, a tenth of them",
            f"{peak / tenth[name]:.2f}×",
            f"{MOST_MB} MB",
            verdict(peak < MOST_MB),
        )
        for name, peak in year.items()
    ]


async def measure(folder):
    async with BotApi() as api:
        zed, ann = api.user("Zed"), api.user("Ann")
        (long, *others), played = seat(api, zed, 11), PlayedStore(folder / "data")
        accounts = [f"telegram:{zed.id}", f"telegram:{ann.id}"]
        Original(Game(played, accounts=accounts)).copy_to(rooms(others))
        lengthen(year := Game(played, accounts=accounts, room=rooms([long])[0]), ENTRIES)
        played.close()
        rows = await asyncio.to_thread(memory, folder, year.id)
        async with real_bot(folder, telegram=api.settings):
            calm = [await reply_time(ann, group, pause=0.1) for group in others]
            start, busy = perf_counter(), []
            zed.say(long, "/story")
            async with asyncio.timeout(120):
                while not api.called("send_document"):
                    busy.append(await reply_time(ann, others[len(busy) % len(others)], pause=0.1))
            took = perf_counter() - start
    return [
        *rows,
        Row("Its `/story`, until the book is sent", show(took)),
        waiting("Another room's reply meanwhile", busy, calm, most=0.5),
    ]
