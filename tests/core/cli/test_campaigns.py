import json
import sqlite3
from contextlib import closing
from pathlib import Path


def test_json_has_the_title_as_typed_the_rooms_and_the_state(admin, played, campaign):
    assert json.loads(admin.ok("campaigns", "--json")) == [
        {
            "id": campaign,
            "title": "The <Long> Wïnter",
            "rooms": ["test:#table"],
            "state": played.state,
        }
    ]


def test_the_list_has_a_line_for_each_campaign(admin, played, campaign):
    played.say("ann", "/new", room="at\x1b[2Jtic")
    first, second = admin.ok("campaigns", "--data", "data").splitlines()
    assert first == f"{campaign}  playing  The <Long> Wïnter  in table (test:#table)"
    assert "setup" in second
    assert "\x1b" not in second


def test_a_bot_that_has_never_run_has_none_and_gets_no_data_folder(admin):
    Path("config.toml").touch()
    assert admin.ok("campaigns", "--json") == "[]\n"
    assert not Path("data").exists()


def test_a_mistyped_folder_is_named(admin):
    assert "no games in dtaa" in admin.fails("campaigns", "--data", "dtaa")


def test_it_needs_no_token_since_that_may_be_in_the_bots_environment_only(admin, campaign):
    Path("config.toml").write_text("[telegram]\nallowed_chats = []\n")
    assert campaign in admin.ok("campaigns")


def test_a_campaign_that_cannot_be_read_is_named_and_hides_no_other(admin, played, campaign):
    played.say("ann", "/new", room="attic")
    with closing(sqlite3.connect("data/games.sqlite3", isolation_level=None)) as sql:
        sql.execute("UPDATE campaigns SET document = '{' WHERE id = ?", [campaign])
    ran = admin.run("campaigns", "--json")
    assert [each["state"] and each["state"]["zm"] for each in json.loads(ran.out)] == [None, "ann"]
    assert f"forget {campaign}" in ran.err
