"""A rule's text is stored once, outside the campaign, and goes when it should."""

import sqlite3
from contextlib import closing

import pytest
from click.testing import CliRunner

from sd_core.cli import cli
from sd_core.testing import Table
from tests.core.own_rules.texts import SHELLS, STARVING


@pytest.fixture
def data(tmp_path):
    (folder := tmp_path / "kept").mkdir()
    return folder


@pytest.fixture
def table(data):
    with closing(Table(data)) as table:
        yield table


def stored(data):
    return b"".join(path.read_bytes() for path in data.iterdir() if path.is_file())


def one(data, query):
    [path] = (
        each for each in data.iterdir() if each.is_file() and each.read_bytes()[:6] == b"SQLite"
    )
    with closing(sqlite3.connect(path)) as database:
        return database.execute(query).fetchone()[0]


def admin(*arguments):
    result = CliRunner().invoke(cli, list(map(str, arguments)))
    assert result.exit_code == 0, result.output
    return result.output


def test_a_large_rule_makes_no_step_or_undo_point_large(game, send, data):
    trigger = f'[[big.triggers]]\non = "death"\nsay = "{"word " * 190}"\n'
    assert send(trigger * 100).ok
    game.say("zed", "/tick")
    assert one(data, "SELECT max(length(point)) FROM undo_points") < 5000
    assert one(data, "SELECT length(document) FROM campaigns") < 5000


@pytest.mark.long
def test_a_replaced_text_goes_once_no_undo_can_bring_it_back(game, data):
    for version in range(70):
        game.say("zed", f"/rules add {STARVING.replace('nerves', str(version))}")
    points = one(data, "SELECT count(*) FROM undo_points")
    assert one(data, "SELECT count(*) FROM own_rules") == points + 1 < 70


def test_it_is_exported_and_forgotten_with_its_campaign(game, data, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    game.say("zed", f"/rules add {SHELLS}")
    campaign = game.campaign.id
    game.close()
    admin("export", campaign, "out.json", "--data", data)
    assert b"zugzwang" in stored(data)
    admin("forget", campaign, "--yes", "--data", data)
    assert b"zugzwang" not in stored(data)
    told = admin("import", "out.json", "--data", data)
    with closing(Table(data)) as table:
        table.admins.add("zed")
        table.say("zed", "/link " + told.split("/link ")[-1].split()[0])
        assert "racks the quillon" in table.say("ann", "/reload").text


def test_it_goes_with_its_author_also_from_a_later_campaign(game, data):
    game.say("zed", f"/rules add {SHELLS}")
    assert "quillon" in game.say("ann", "/reload").text
    game.say("zed", "/finish")
    game.say("ann", "/new")
    game.say("ann", "/rules on shells")
    game.say("ann", f"/rules add {STARVING}")
    game.press("zed", game.say("zed", "/forgetme", room="dm").choices("zed")[0], room="dm")
    game.say("ann", "/status")
    assert list(game.campaign.own_rules) == ["starving"]
    assert "shells" not in game.campaign.rules
    game.close()
    assert b"zugzwang" not in stored(data)
    assert b"quillon" not in stored(data)
