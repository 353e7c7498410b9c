"""What a ZM prepares, whispers and keeps."""

import shutil
from contextlib import closing
from pathlib import Path

import pytest

from sd_core.testing import Table
from tests.support.privacy import dm
from tests.support.story import edit, story, write


def test_each_note_has_a_choice_that_tells_that_note(road):
    for text in "The mayor did it.", "Fog lies on the river.", "A bell rings.":
        dm(road, "zed", f"/note {text}")
    first, second, _ = dm(road, "zed", "/note").choices("zed")
    assert "Fog lies on the river." in road.press("zed", second, room="dm").text
    dm(road, "zed", "/note remove 1")
    assert road.press("zed", first, room="dm").text == ""
    assert "A bell rings." in dm(road, "zed", "/note tell 2").text
    assert "Fog lies" in story(road)


def test_the_last_of_many_notes_has_a_choice_too(road):
    for number in range(1, 21):
        dm(road, "zed", f"/note scene {number}.")
    later = dm(road, "zed", "/note").choices("zed")[-1]
    last = road.press("zed", later, room="dm").choices("zed")[-1]
    assert "scene 20." in road.press("zed", last, room="dm").text


def test_a_players_notes_are_not_for_telling(road):
    dm(road, "ann", "/note tell Rex nothing")
    assert dm(road, "ann", "/note").choices("ann") == []
    assert dm(road, "ann", "/note tell 1").ok is False


@pytest.mark.parametrize("to", ["Rex, June", "June and Rex", "the pharmacy", "Pharmacy"])
def test_a_whisper_reaches_a_split_group(road, to):
    road.say("zed", "/split Rex, June: the pharmacy")
    said, heard = write(road, "zed", f"/whisper {to}: you both here it", room="dm")
    assert all("you both here it" in heard.to(who) for who in ("bob", "cat"))
    assert heard.to("ann") == heard.text == ""
    edit(road, said, f"/whisper {to}: you both hear it")
    road.say("zed", "/finish")
    assert story(road, "md").count(":** you both hear it") == 1


@pytest.mark.parametrize("line", ["Rex, June is lying", "all is lost", "Rex, Jnue: run"])
def test_a_whisper_that_is_unclear_about_its_readers_reaches_nobody(road, line):
    heard = dm(road, "zed", f"/whisper {line}")
    assert heard.to("ann") == heard.to("bob") == heard.to("cat") == ""


def test_a_new_campaign_keeps_the_zms_talk_in_a_session_and_says_so(table):
    assert "the ZM's talk" in table.say("zed", "/new booklet").text
    for who, line in [
        ("zed", "Before the session."),
        ("ann", "/join fast Nadia"),
        ("zed", "/begin"),
        ("zed", "Rain for nine days."),
        ("zed", "(( pizza is here"),
        ("ann", "Idle chat."),
    ]:
        table.say(who, line)
    book = story(table)
    assert [w for w in ("Before the s", "nine days", "pizza", "Idle") if w in book] == ["nine days"]


def test_a_stored_campaign_keeps_no_more_than_its_table_was_told(data):
    shutil.copytree(Path(__file__).parents[2] / "formats" / "format-2" / "data", data)
    with closing(Table(data)) as table:
        assert "the ZM's talk" not in table.say("zed", "/set keep narration").text
        table.wait("11m")
        table.say("zed", "Who wants quokka?")
        assert table.campaign.in_session
        assert "quokka" not in story(table)
