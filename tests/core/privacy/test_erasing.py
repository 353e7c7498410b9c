"""Whatever a person wrote they can strike, and it leaves the file."""

import pytest

from sd_core.ports import Deletion
from tests.support.lines import play, refused
from tests.support.privacy import begin, dm, found_in
from tests.support.story import chapters, story, write

WORDS = "the quokka ate my maps"


@pytest.fixture
def road(road):
    play(road, "zed: /set diary_words 0", "zed: /end", "zed: /begin")
    return road


@pytest.mark.long
@pytest.mark.parametrize("room", ["table", "dm"])
@pytest.mark.parametrize("way", ["bare", "reply", "deletion"])
@pytest.mark.parametrize(
    "line",
    [
        f"ann: /risk gun: {WORDS}",
        f"ann: /diary Rain.\ntruth: {WORDS}",
        f"zed: /kill Rex: {WORDS}",
        f"zed: /twist {WORDS}",
        f"zed: /fear all: {WORDS}",
        f"bob: /split Rex: {WORDS}",
    ],
)
def test_struck_words_leave_the_story_and_the_file(road, data, line, way, room):
    who, text = line.split(": ", 1)
    said, _ = write(road, who, text, room=room)
    road.say("zed", "/amend tool")
    road.say("zed", "/tick")
    assert found_in(data, WORDS)
    if way == "deletion":
        road.receive(Deletion(id="gone", ref=said.ref, room=said.room or said.sender))
    elif way == "reply":
        assert write(road, who, "/strike", room=room, to=said)[1].ok
    elif road.say(who, "/strike", room=room).choices(who):
        assert dm(road, who, "1").ok
    assert not found_in(data, WORDS)
    assert play(road, "zed: /undo", "zed: /finish")
    assert WORDS not in story(road)


def test_a_risk_keeps_its_dice_when_its_description_is_struck(road):
    road.say("ann", f"/risk {WORDS}", dice=[1, 6, 1, 1, 1])
    play(road, "ann: /strike")
    assert "• Nadia makes it.\n" in road.say("bob", "/recap").text + "\n"
    assert "1 risk" in road.say("bob", "/stats").text


@pytest.mark.parametrize(
    "line", ["ann: /strike truth 1", "zed: /strike truth 1", "zed: /fix truth 1 none"]
)
def test_a_removed_truth_leaves_the_file_and_its_die_goes_with_it(road, data, line):
    play(road, f"ann: /diary Rain all day.\ntruth: {WORDS}", "zed: /tick", "zed: /fix truth")
    assert "not yours" in refused(road, "bob: /strike truth 1")
    play(road, line, "zed: /undo")
    assert not found_in(data, WORDS)
    assert "no truth 1" in refused(road, "ann: /risk truth 1")
    assert "Rain all day." in story(road)


def test_a_truth_that_was_added_later_is_struck_alone(road):
    play(road, "ann: /diary Rain all day.", f"ann: /truth {WORDS}", "ann: /strike")
    assert (road.campaign.truths, "Rain all day." in story(road)) == ([], True)


def test_the_same_words_by_someone_else_stay(road):
    play(road, f"bob: /risk {WORDS}", f"bob: /say {WORDS}", f"ann: /risk {WORDS}", "ann: /strike")
    assert chapters(story(road, "md")).count(WORDS) == 2


def test_an_undone_page_can_be_struck(road, data):
    play(road, f"ann: /diary {WORDS}", "zed: /undo", "ann: /strike")
    assert not found_in(data, WORDS)


@pytest.mark.parametrize("as_reply", [False, True])
def test_words_in_the_rooms_earlier_campaign_can_be_struck(road, data, as_reply):
    said, _ = write(road, "ann", f"/say {WORDS}")
    play(road, "zed: /finish")
    begin(road, "table", "The Next", bob="fast Mo")
    assert write(road, "ann", "/strike", to=said if as_reply else None)[1].ok
    assert not found_in(data, WORDS)


def test_words_in_a_group_can_be_struck_from_the_solo_chat(road, data):
    play(road, f"ann: /say {WORDS}")
    play(road, "ann: /new", "ann: /join strong Otto", room="dm")
    assert WORDS in dm(road, "ann", "/strike").to("ann")
    dm(road, "ann", "1")
    assert not found_in(data, WORDS)


def test_no_id_is_used_twice(road):
    play(road, "cat: /join clever June", "cat: /say Hello.")
    june, cat = road.survivor("June").id, road.survivor("June").player
    play(road, "zed: /undo", "dan: /join clever June")
    road.restart()
    play(road, "dan: /sheet")
    assert road.survivor("June").id != june
    assert road.survivor("June").player != cat
    assert "no words of yours" in refused(road, "dan: /strike")
