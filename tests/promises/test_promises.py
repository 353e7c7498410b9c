"""Today's bot keeps the promises of every release that has a record here."""

import pytest

from sd_core.testing import Table
from tests.promises.compare import breaks
from tests.promises.releases import records
from tests.promises.surface import configuration, describe
from tests.promises.surface.command_line import GAME, play
from tests.promises.surface.wording import as_toml

RECORDS = records()
releases = pytest.mark.parametrize("record", RECORDS.values(), ids=RECORDS)


def test_release_1_has_a_record():
    assert RECORDS["release-1"]["commit"] == "f89a21f39f0511ad4071e399f9e1e591343ff3dc"


@releases
def test_nothing_that_was_promised_is_renamed_removed_or_changed(record):
    found = breaks(record["promises"], describe(record["configuration"]))
    assert not found, "\n".join(["These promises are broken:", *found])


@releases
def test_the_example_configuration_is_accepted(record):
    configuration.load(record["configuration"])


@releases
def test_a_wording_file_may_name_every_phrase_with_all_its_values(record, tmp_path):
    phrases = {
        name.removeprefix("phrase "): " ".join(["Mine", *(f"{{{v}}}" for v in facts["values"])])
        for name, facts in record["promises"].items()
        if name.startswith("phrase ")
    }
    (tmp_path / "mine.toml").write_text(as_toml(phrases), encoding="utf-8")
    answers = play(GAME, tmp_path, 'wording = "mine.toml"')
    texts = [message["text"] for answer in answers for message in answer["messages"]]
    assert "Mine" in texts[0]
    assert [text for text in texts if "{" in text] == []


def test_pytest_has_the_two_fixtures(table, make_table):
    assert isinstance(table, Table)
    assert make_table('games.default_rules = ["forum"]', rules=[]).say("zed", "/new").ok
