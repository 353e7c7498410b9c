"""Writes the sample of the present format: `python tests/formats/make_sample.py`.

Run it once when a new format is about to be released. A released format's sample is never
written again, since it stands for the data that people have.
"""

import shutil
import tempfile
from contextlib import closing
from pathlib import Path

from sd_core.ports import Account, Limits, Message, Room, Span
from sd_core.runtime.admin.exports import write_export
from sd_core.runtime.admin.transfer import take_out
from sd_core.runtime.app.config import load_config
from sd_core.runtime.inbound.pipeline import Referee
from sd_core.runtime.outbound.results import Results
from sd_core.runtime.step.runner import StepRunner
from sd_core.runtime.store import Store
from sd_core.runtime.store.database import FILE_NAME, FORMAT
from sd_core.runtime.system.clock import StillClock
from sd_core.runtime.system.dice import LoadedDice

TIME = 1_790_000_000.0
GAME = [
    ("zed", "table", "/new forum Le Long Hiver à Zoë"),
    ("zed", "table", "/rules on infection"),
    ("zed", "table", "/rules on survivor-zombies"),
    ("zed", "table", "/rules on gunfire"),
    ("zed", "table", "/set erosion 2"),
    ("zed", "table", "/link"),
    ("zed", "attic", "/link {code}"),
    ("ann", "table", "/join fast Nadia Voss"),
    ("bob", "table", "/join strong Rex"),
    ("cat", "attic", "/join clever Zoë"),
    ("zed", "table", "/begin", 6, 6, 6, 1, 6, 1, 1, 1, 6, 1, 1, 1),
    ("ann", "table", "/risk gun cover the door", 1, 6, 2, 3),
    ("bob", "table", "/risk lift the grate", 1, 2, 3, 4),
    ("zed", "table", "/undo"),
    ("zed", "table", "/rules on booklet"),
    ("zed", "table", "/set diary_words 0"),
    ("zed", "table", "/end"),
    ("zed", "table", "/begin"),
    ("ann", "table", "/diary We made it.\ntruth: June can set a bone"),
    ("cat", "dm", "/diary I hid the scratch."),
    ("zed", "dm", "/note The mayor has the key."),
    ("zed", "dm", "/whisper Nadia: You know that face."),
    ("bob", "dm", "/lines spiders"),
    ("zed", "table", "/rules on forum"),
    ("ann", "table", "The rain had stopped by dawn."),
    ("zed", "table", "/kill Rex: the stairs"),
    ("bob", "table", "/rise"),
    ("bob", "table", "/power"),
    ("bob", "table", "/bite Nadia"),
    ("ann", "table", "/shelter the depot"),
    ("zed", "table", "/fix supplies 7"),
    ("zed", "dm", "/infect Zoë"),
    ("eva", "dm", "/language es"),
    ("eva", "dm", "/new Sola"),
    ("eva", "dm", "/party night-shift"),
    ("eva", "dm", "/scenario high water"),
    ("eva", "dm", "/take 1 1", *[6] * 12),
]


def play(store):
    """As the people and rooms of the test table. Cat's last letter is left waiting."""
    config, dice = load_config(None), LoadedDice()
    referee = Referee(store, StepRunner(store, config.games, dice))
    results = Results(store, config.registry)
    dice.seed(1)
    for number, (who, place, line, *faces) in enumerate(GAME):
        dice.load(faces)
        said = Message(
            id=f"sample-{number}",
            ref=f"sample-{number}",
            sender=Account(f"test:{who}", who, f"@{who}"),
            room=None if place == "dm" else Room(f"test:#{place}", place),
            text=(Span(line.format(code=store.sql.one("SELECT code FROM codes"))),),
        )
        assert referee.receive(said).receipt.accepted is not False, line
        for address in set(store.outbox.addresses()) - {"test:cat"}:
            while waiting := results.first(address):
                delivery = results.seal(address, waiting.item.rank, Limits(), None)
                results.delivered(delivery, f"sent-{number}-{waiting.id}")


def make(sample):
    shutil.rmtree(sample, ignore_errors=True)
    (sample / "data").mkdir(parents=True)
    with tempfile.TemporaryDirectory() as folder:
        with closing(Store(Path(folder), create=True, clock=StillClock(TIME))) as store:
            play(store)
            store.sql("VACUUM")
            campaign = store.rooms.campaign_at("test:#table")
            write_export(take_out(store, campaign), sample / "export.json")
        shutil.copyfile(Path(folder, FILE_NAME), sample / "data" / FILE_NAME)


if __name__ == "__main__":
    make(Path(__file__).with_name(f"format-{FORMAT}"))
