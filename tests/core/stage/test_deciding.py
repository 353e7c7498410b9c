"""What the ZM settles with no roll, and what a player tells of their past."""

import pytest

from tests.support.lines import play, refused
from tests.support.story import story, write


@pytest.mark.parametrize("typed", ["4 the mall", "4: the mall", "the mall 4", "the mall, 4"])
def test_the_zm_grants_a_sanctuary(road, typed):
    road.say("zed", f"/fix sanctuary {typed}")
    sanctuary = road.campaign.sanctuary
    assert (sanctuary.name, sanctuary.security, road.campaign.supplies) == ("the mall", 4, 0)
    assert road.say("ann", "/risk look around").outcome == "no-roll"


def test_a_sanctuary_is_renamed_and_a_new_one_needs_its_security(road):
    assert "security?" in road.say("zed", "/fix sanctuary the mall").text
    play(road, "zed: /fix sanctuary 4", "zed: /fix sanctuary the ark")
    assert (road.campaign.sanctuary.name, road.campaign.sanctuary.security) == ("the ark", 4)


def test_a_campaign_starts_on_day_92(table):
    play(table, "zed: /new", "ann: /join fast Nadia", "zed: /begin", "zed: /fix day 92")
    play(table, "zed: /tick")
    assert table.campaign.day == 93
    book = story(table, "md")
    assert all(each in book for each in ("2 days so far", "Saw 2 days", "--:|\n| 92 |"))
    refused(table, "zed: /fix day 0")
    refused(table, "ann: /fix day 3")


def test_finish_rescue_rescues_the_living_and_a_typo_ends_nothing(road):
    play(road, "zed: /kill Rex")
    assert "/finish rescue" in road.say("zed", "/finish resque").choices()
    assert road.state["phase"] == "playing"
    play(road, "zed: /finish Rescue!")
    assert [each.status for each in road.campaign.survivors] == ["rescued", "dead", "rescued"]


def test_a_sheet_has_the_latest_background_and_its_survivors_truths(road):
    play(road, "zed: /set diary_words 0", "ann: /diary truth: I can pick a lock")
    play(road, "ann: /fix background A courier.")
    said, _ = write(road, "ann", "/fix background A thief.")
    sheet = road.say("bob", "/sheet Nadia").text
    assert "A thief.\nTruth 1: I can pick a lock" in sheet
    assert "pick a lock" not in road.say("bob", "/sheet").text
    write(road, "ann", "/strike", to=said)
    assert "A courier." in road.say("ann", "/sheet").text
