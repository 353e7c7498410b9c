"""The sums behind `/stats` are always those of the history, however it was changed."""

import shutil
from collections import Counter, defaultdict
from contextlib import closing
from pathlib import Path
from random import Random

import pytest

from sd_core.runtime.store import Store
from sd_core.testing import Table
from tests.support.random_games import next_move, start

SAMPLES = Path(__file__).parents[2] / "formats"
CORRECTIONS = [
    ("zed", "/undo", "table"),
    ("zed", "/amend plain off-type", "table"),
    ("ann", "/risk climb the wall", "table"),
    ("ann", "/strike", "table"),
    ("ann", "/risk pick the lock", "dm"),
    ("ann", "/reveal", "dm"),
    ("zed", "/roll 3d6", "dm"),
]


def recounted(store, campaign):
    faces, outcomes = Counter(), defaultdict(Counter)
    for entry in store.history.everything(campaign):
        if entry.audience.public:
            faces.update(entry.dice)
            if entry.kind == "RiskTaken" and not entry.void and entry.fields["faces"]:
                outcomes[entry.fields["survivor"]][entry.fields["outcome"]] += 1
    return faces, outcomes


def kept(store, campaign):
    counts = store.history.roll_counts(campaign)
    return counts.faces, counts.outcomes


@pytest.mark.long
@pytest.mark.parametrize("base", ["booklet", "forum"])
def test_they_follow_every_move_and_correction(tmp_path, base):
    rng = Random(base)
    with closing(Table(tmp_path)) as table, closing(Store(tmp_path)) as store:
        start(table, [base, "infection"], 0)
        campaign = table.campaign.id
        for _ in range(80):
            table.say("zed", "/status")
            next_move(rng, table).make(table)
            who, line, room = rng.choice(CORRECTIONS)
            table.say(who, line, room=room, dice=rng.choices(range(1, 7), k=50))
            assert kept(store, campaign) == recounted(store, campaign)
        assert all(kept(store, campaign))


@pytest.mark.parametrize("sample", ["format-1", "format-2"])
def test_older_data_is_counted_as_it_is_migrated(tmp_path, sample):
    data = shutil.copytree(SAMPLES / sample / "data", tmp_path / "data")
    with closing(Store(data, migrate=True)) as store:
        campaigns = [campaign for campaign, *_ in store.campaigns.listing()]
        assert all(kept(store, each) == recounted(store, each) for each in campaigns)
        assert any(all(kept(store, each)) for each in campaigns)


def test_a_damaged_entry_stops_nothing_and_a_deleted_game_leaves_no_sums(tmp_path):
    with closing(Table(tmp_path)) as table, closing(Store(tmp_path)) as store:
        table.begin(ann="fast Nadia")
        table.say("ann", "/risk run")
        store.sql("UPDATE history SET entry = x'7bff' WHERE kind = 'RiskTaken'")
        assert table.say("zed", "/undo").ok
        assert kept(store, table.campaign.id) == recounted(store, table.campaign.id)
        store.sql("DELETE FROM campaigns")
        store.sql("DELETE FROM history")
        assert not store.sql.one("SELECT count(*) FROM roll_counts")
