"""What a language costs: a step in Russian beside one in English, and the memory that each adds."""

import subprocess
import sys

from benchmarks.figures import Row, in_turn, ratio, verdict
from benchmarks.games import Game
from sd_core.runtime.app.config import make_config

_WARMING_UP = 1100
_MOST_MIB = 3
# It plays in English first, with the decks, so that only the language is left to load.
_IN_USE = """
import os, sys
from pathlib import Path
from sd_core.api import phrase
from sd_core.runtime.app.config import make_config

def resident():
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")

def use(code):
    decks = registry.installed["director"].translatable(code)
    for key in (*registry.phrases.english, *(deck.prefix + min(deck.texts) for deck in decks)):
        registry.languages[code].present(phrase(key))

registry = make_config({}, None).registry
use("en")
before = resident()
use(sys.argv[1])
print((resident() - before) / 2**20)
"""


def _mebibytes(code):
    return float(subprocess.check_output([sys.executable, "-c", _IN_USE, code]))


async def measure(folder):
    english = Game(folder / "en")
    russian = Game(folder / "ru", config='[games]\nlanguage = "ru"')
    line = russian.referee.registry.languages["ru"].lines.line("/risk alone: через забор")
    rounds = in_turn(
        _WARMING_UP + 2000,
        lambda: russian.risk(line),
        lambda: english.risk("/risk alone: over the fence"),
    )
    samples = (each[_WARMING_UP:] for each in rounds)
    rows = [ratio("A stored step in Russian", *samples, "in English", most=1.2)]
    for code in list(make_config({}, None).registry.languages.headers)[1:]:
        added = _mebibytes(code)
        met = verdict(added <= _MOST_MIB)
        figure, target = f"+{added:.1f} MiB", f"{_MOST_MIB} MiB"
        rows.append(
            Row(f"Memory for {code}, with its decks", figure, "English alone", "", target, met)
        )
    return rows
