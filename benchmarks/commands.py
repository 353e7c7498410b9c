"""Every command of the chat and of the CLI, on a new campaign and on one of 10,000 steps.

That is ten times a usual campaign. Each round plays on a fresh copy of both. A chat command is
timed until all that it causes is delivered, also a book or an erasure, which no table waits for.
"""

import asyncio
import re
import shutil
import subprocess
from collections import defaultdict
from pathlib import Path
from statistics import median
from time import perf_counter

from msgspec.structs import replace

from benchmarks.by_post import POST
from benchmarks.figures import Row, show, timed
from benchmarks.games import message
from sd_console.script import MAIN_ROOM, Line, ScriptedTable, account_of, read_lines, room_of
from sd_core.ports import Span, plain
from sd_core.runtime.app.config import make_config
from sd_core.runtime.app.local import LocalReferee
from tests.support.bot_api import BotApi
from tests.support.process import COMMAND, environment, section

STEPS, ROUNDS, SHOWN = 10_000, 3, 8
EVENING = list(read_lines(Path(__file__).with_name("evening.txt").read_text().splitlines()))
_PARTY = {"ann": "fast Nadia", "bob": "strong Rex", "cy": "clever June"}
_PARTY |= {"dee": "sneaky Mo", "eve": "dangerous Vic"}
_OPENING = [
    "zed: /new",
    *(f"{player}: /join {survivor}" for player, survivor in _PARTY.items()),
    "zed: /set diary_words 3",
    "zed: /set keep all",
    "zed: /begin",
]
_DAY = [
    *(f"{player}: {line}" for player in _PARTY for line in ("/risk climb the fence", POST[:300])),
    "zed: /say as Radio: Is anyone there?",
    "ann: /diary The fog has not lifted since the bridge.",
    "bob (dm): /whisper I saw a light.",
    "zed: /tick",
    "zed: /fix clock 0",
]


def table_in(folder):
    game = LocalReferee(make_config({}, None), folder / "data", ["console"])
    game.seed(0)
    return ScriptedTable(game)


def play(table, line):
    played = table.play(line)
    assert played.accepted is not False, f"{line.text}: {played.sent}"
    assert not table.game.errors, line.text
    return played


def make_campaign(folder, steps):
    (folder / "data").mkdir(parents=True)
    table = table_in(folder)
    for text in _OPENING + _DAY * (steps // len(_DAY)):
        play(table, Line(0, text))
    table.game.close()
    return table.game.concerned


def keep_a_message(table):
    """A script cannot reply."""
    ann = account_of("ann")
    reply = {"reply_to": "old", "reply_to_sender": ann, "replied_text": (Span(POST),)}
    assert table.game.receive(replace(message(ann, "/keep", room_of(MAIN_ROOM)), **reply)).accepted


def in_the_chat(folder):
    table, code = table_in(folder), ""
    yield Line(0, "ann: /keep"), timed(lambda: keep_a_message(table))
    for line in EVENING:
        start = perf_counter()
        played = play(table, Line(line.number, line.text.replace("CODE", code)))
        if not line.text.startswith("@"):
            yield line, perf_counter() - start
        if line.text.endswith("/link"):
            code = re.search(r"/link (\S+)", plain(played.sent[0].parcel.text))[1]
    table.game.close()


def on_the_command_line(folder, campaign):
    """`run` and `status` are in `start_up`, and `init` and `simulate` read no campaign."""
    (folder / "status.txt").write_text("ann: /status")
    for words in (
        "--version",
        "check",
        "translate de",
        "campaigns",
        "play status.txt --data data",
        "story ID",
        "export ID game.json",
        "backup copy.sqlite3",
        "forget ID --yes",
        "import game.json",
        "restore copy.sqlite3",
    ):
        start = perf_counter()
        command = [COMMAND, *words.replace("ID", campaign).split()]
        subprocess.run(
            command, cwd=folder, env=environment(folder), capture_output=True, check=True
        )
        yield Line(0, f"shotgun-diaries {words}"), perf_counter() - start


def slowest(seconds):
    """The rows of the commands that take longest in the large campaign."""
    new, large = ({line: median(each) for line, each in size.items()} for size in seconds)
    for line in sorted(large, key=large.get, reverse=True)[:SHOWN]:
        figures = show(large[line]), f"{show(new[line])}, in a new campaign"
        yield Row(f"`{line.text}`", *figures, f"{large[line] / new[line]:.1f}×")


def rounds(folder, config):
    made = [(folder / str(size), make_campaign(folder / str(size), size)) for size in (0, STEPS)]
    chat, cli = ([defaultdict(list), defaultdict(list)] for _ in range(2))
    for _ in range(ROUNDS):
        for size, (original, campaign) in enumerate(made):
            copy = shutil.copytree(original, folder / "copy")
            (copy / "config.toml").write_text(config)
            for line, seconds in on_the_command_line(copy, campaign):
                cli[size][line].append(seconds)
            for line, seconds in in_the_chat(copy):
                chat[size][line].append(seconds)
            shutil.rmtree(copy)
    new, large = (median(map(median, size.values())) for size in chat)
    usual = Row("The median chat command", show(large), f"{show(new)}, in a new campaign")
    usual.comparison = f"{large / new:.1f}×"
    return [usual, *slowest(chat), *slowest(cli)]


async def measure(folder):
    async with BotApi() as api:
        config = 'data_dir = "data"\n' + section("telegram", api.settings)
        return await asyncio.to_thread(rounds, folder, config)
