"""A diary page that is mended: made longer, or given its truth."""

import pytest

from tests.support.lines import play
from tests.support.story import chapters, edit, story, write

DRAFT, PAGE = "/diary Cold nigth.", "/diary Cold night, and no fire.\ntruth: they hate cold"


@pytest.fixture
def party(party):
    play(party, "zed: /set diary_words 6", "zed: /fix fear Nadia 3")
    return party


def book(table):
    play(table, "zed: /kill Nadia")
    return story(table, "md")


@pytest.mark.parametrize("room", ["table", "dm"])
@pytest.mark.parametrize("by_edit", [True, False])
def test_a_longer_page_earns_and_takes_the_drafts_place(party, room, by_edit):
    said, _ = write(party, "ann", DRAFT, room=room)
    heard = edit(party, said, PAGE) if by_edit else party.say("ann", PAGE, room=room)
    assert "takes the place" in heard.to("ann" if room == "dm" else "#table")
    assert room == "table" or "no fire" not in heard.text
    play(party, "ann: /status")
    nadia = party.survivor("Nadia")
    assert (nadia.fear, nadia.entries, len(party.campaign.truths)) == (2, 2, 1)
    text = book(party)
    assert chapters(text).count("no fire") == 1
    assert "nigth" not in text


@pytest.mark.parametrize(("first", "second"), [("table", "dm"), ("dm", "table")])
def test_a_draft_stays_if_the_new_page_is_not_as_secret(party, first, second):
    play(party, f"ann: {DRAFT}", room=first)
    play(party, f"ann: {PAGE}", room=second)
    assert party.survivor("Nadia").fear == 2
    assert "nigth" in book(party)


@pytest.mark.parametrize("lines", [["bob: /say Hm.", f"ann: {PAGE}"], ["ann: /diary Dawn."]])
def test_a_draft_stays_if_something_came_between_or_the_next_is_short_too(party, lines):
    play(party, f"ann: {DRAFT}", *lines)
    assert "nigth" in book(party)


def test_editing_a_page_that_earned_earns_nothing_more(party):
    said, _ = write(party, "ann", PAGE)
    assert edit(party, said, PAGE + " water").sent == []
    play(party, "ann: /status")
    assert party.survivor("Nadia").fear == 2


def test_the_prompt_says_how_long_a_page_must_be(party):
    play(party, "ann: /diary")
    assert "Words needed: 6" in party.press("ann", "/diary").text
    play(party, "zed: /rules on ideas", "ann: /idea diary")
    assert "Words needed: 6" in party.press("ann", "/diary").text


def test_a_page_that_is_only_a_truth_is_the_truth_that_is_owed(party):
    play(party, "ann: /diary Cold night, and no fire at all.", "ann: /diary Truth: they hate cold")
    assert [each.text for each in party.campaign.truths] == ["they hate cold"]
    assert party.survivor("Nadia").entries == 1
