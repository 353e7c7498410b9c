"""Which talk the story keeps, and how its writers change it or take it out."""

import gc
import shutil
import sys
from contextlib import closing
from pathlib import Path

import pytest

from sd_core.ports import Deletion
from sd_core.testing import Table
from tests.formats.make_sample import TIME
from tests.support.lines import play, refused
from tests.support.story import edit, story, write

HIT = [1, 6, 1, 1, 1]


@pytest.fixture
def live(table):
    table.begin(ann="fast Nadia", bob="strong Rex")
    return table


@pytest.fixture
def keeping_all(table):
    table.begin(ann="fast Nadia", bob="strong Rex")
    play(table, "zed: /set keep all", "zed: /set diary_words 0")
    return table


def book(table):
    return story(table, "md")


@pytest.mark.parametrize(("wait", "is_kept"), [("9m", True), ("11m", False)])
def test_a_narrator_has_ten_minutes(live, wait, is_kept):
    live.say("ann", "/risk run", dice=HIT)
    live.wait(wait)
    heard = live.say("ann", "nettles")
    assert (heard.ok, heard.text, "nettles" in book(live)) == (None, "", is_kept)


def test_the_next_roll_ends_a_narrators_turn(live):
    live.say("ann", "/risk run", dice=HIT)
    live.say("bob", "/risk lift", dice=HIT)
    live.say("ann", "nettles")
    live.say("bob", "splinters")
    assert ("nettles" in book(live), "splinters" in book(live)) == (False, True)


@pytest.mark.parametrize("line", ["((pizza", " // pizza", "OOC pizza", "Ooc: pizza"])
def test_what_is_out_of_character_is_never_kept(keeping_all, line):
    said, _ = write(keeping_all, "ann", line)
    assert not write(keeping_all, "ann", "/keep", to=said)[1].ok
    keeping_all.say("ann", "Oochre dust.")
    assert ("pizza" in book(keeping_all), "Oochre" in book(keeping_all)) == (False, True)


def test_nothing_is_kept_from_outsiders_in_private_or_between_sessions(keeping_all):
    play(keeping_all, "zed: /kick @bob")
    keeping_all.say("bob", "pizza")
    keeping_all.say("eve", "pizza")
    keeping_all.say("ann", "pizza", room="dm")
    play(keeping_all, "zed: /end")
    keeping_all.say("ann", "pizza")
    assert "pizza" not in book(keeping_all)


def test_the_table_is_told_what_is_kept_at_the_start_and_at_each_change(table):
    assert "whoever narrates" in table.say("zed", "/new").text
    assert "no other talk" in table.say("zed", "/set keep replies").text
    assert "whoever narrates" in table.say("zed", "/undo").text
    assert "all that players write" in table.say("zed", "/rules on forum").text
    assert "keeps" not in table.say("zed", "/set erosion 2").text


def test_a_forum_game_from_release_1_keeps_no_talk_until_someone_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr("time.time", lambda: TIME + 3600)
    shutil.copytree(Path(__file__).parents[2] / "formats/format-1/data", tmp_path / "data")
    with closing(Table(tmp_path / "data")) as table:
        table.say("ann", "pizza")
        assert "all that players write" in table.say("zed", "/set keep all").text
        table.say("ann", "nettles")
        assert ("pizza" in book(table), "nettles" in book(table)) == (False, True)


def test_only_the_writer_or_the_zm_keeps_or_strikes_a_message(live):
    said, _ = write(live, "ann", "nettles")
    assert "Only ann or the ZM" in write(live, "bob", "/keep", to=said)[1].text
    assert "nettles" not in book(live)
    assert write(live, "zed", "/keep", to=said)[1].ok
    assert "already" in write(live, "ann", "/keep", to=said)[1].text
    assert "not yours" in write(live, "bob", "/strike", to=said)[1].text
    assert book(live).count("**Nadia:** nettles") == 1
    assert write(live, "zed", "/strike", to=said)[1].ok
    assert "nettles" not in book(live)


def test_not_even_the_zm_keeps_a_spectators_message(live):
    said, _ = write(live, "eve", "pizza")
    assert "eve is not playing" in write(live, "zed", "/keep", to=said)[1].text


def test_a_bare_strike_takes_the_latest_words_first_and_undo_brings_none_back(keeping_all):
    keeping_all.say("ann", "first")
    play(keeping_all, "ann: /say second", "ann: /diary third", "bob: /say fourth")
    for gone, stays in [("third", "second"), ("second", "first"), ("first", "fourth")]:
        play(keeping_all, "ann: /strike")
        assert (gone in book(keeping_all), stays in book(keeping_all)) == (False, True)
    assert "no words of yours" in refused(keeping_all, "ann: /strike")
    assert "third" not in play(keeping_all, "zed: /undo").text + book(keeping_all)


def test_a_struck_page_takes_its_truth_along_and_leaves_the_fear_eased(live):
    play(live, "zed: /set diary_words 1", "zed: /fix fear Nadia 3")
    play(live, "ann: /diary Nettles. truth: the pier is rotten", "ann: /strike")
    assert (live.survivor("Nadia").fear, len(live.campaign.truths)) == (2, 0)
    assert ("Nettles" in book(live), book(live).count("the pier is rotten")) == (False, 0)


def test_a_kicked_player_can_take_their_words_out_but_not_change_them(keeping_all):
    said, _ = write(keeping_all, "bob", "nettles")
    play(keeping_all, "zed: /kick @bob")
    edit(keeping_all, said, "pizza")
    assert "nettles" in book(keeping_all)
    assert keeping_all.say("bob", "/strike").ok
    assert "nettles" not in book(keeping_all)


def test_an_edit_changes_the_book_and_nothing_in_the_game(keeping_all):
    talk, _ = write(keeping_all, "ann", "nettles")
    page, _ = write(keeping_all, "ann", "/diary Rain. truth: the pier is rotten")
    before = keeping_all.campaign
    assert edit(keeping_all, talk, "<b>thistles</b>").text == ""
    edit(keeping_all, page, "/diary Snow. truth: we have a tank")
    keeping_all.say("ann", "/status")
    assert keeping_all.campaign == before
    for words, is_there in {"nettles": 0, "Rain": 0, "**thistles**": 1, "Snow": 1}.items():
        assert book(keeping_all).partition("Where they are")[0].count(words) == is_there
    assert "(Nadia): the pier is rotten" in book(keeping_all)


def test_words_that_are_deleted_or_edited_out_of_character_are_struck(keeping_all):
    one, other = (write(keeping_all, "ann", "nettles")[0] for _ in range(2))
    edit(keeping_all, one, "(( nettles")
    keeping_all.receive(Deletion(id="gone", ref=other.ref, room=other.room))
    assert "nettles" not in book(keeping_all)


def test_talk_edits_keep_and_strike_are_no_steps(live):
    live.say("ann", "/risk run", dice=HIT)
    narration, _ = write(live, "ann", "nettles")
    edit(live, narration, "thistles")
    talk, _ = write(live, "bob", "splinters")
    write(live, "bob", "/keep", to=talk)
    play(live, "bob: /say oops", "bob: /strike", "zed: /amend gun", "zed: /undo", "zed: /undo")
    assert "makes it" not in book(live)
    assert ("thistles" in book(live), "splinters" in book(live)) == (True, True)


def test_a_page_and_its_late_truth_are_a_step_each(keeping_all):
    assert "/truth TEXT" in play(keeping_all, "ann: /diary Rain.").text
    play(keeping_all, "ann: /truth the pier is rotten")
    assert "owed no truth" in refused(keeping_all, "ann: /truth we have a tank")
    play(keeping_all, "zed: /undo")
    assert ("Rain" in book(keeping_all), "rotten" in book(keeping_all)) == (True, False)
    play(keeping_all, "zed: /undo")
    assert "Rain" not in book(keeping_all)


def test_a_link_is_kept_as_text(keeping_all):
    keeping_all.say("ann", "![map](http://127.0.0.1/map.png) <img src=http://127.0.0.1/x>")
    assert "&lt;img src=http://127.0.0.1/x&gt;" in story(keeping_all)
    assert r"!\[map\](http://127.0.0.1/map.png) \<img" in book(keeping_all)


def test_a_bare_strike_in_private_asks_first_and_erases_only_what_it_quoted(keeping_all):
    table = keeping_all
    table.say("ann", "I run for the boathouse")
    [yes] = (asked := table.say("ann", "/strike", room="dm")).choices("ann")
    assert "I run for the boathouse" in asked.to("ann")
    table.say("ann", "I row away")
    assert "boathouse" in story(table)
    assert not table.say("bob", yes).ok
    table.press("ann", yes, room="dm")
    assert ("boathouse" in story(table), "row away" in story(table)) == (False, True)


@pytest.mark.parametrize("words", ["the boathouse", "#00000000"])
def test_a_strike_with_other_words_erases_nothing(keeping_all, words):
    keeping_all.say("ann", "I run for the boathouse")
    assert not keeping_all.say("ann", f"/strike {words}").ok
    assert "boathouse" in story(keeping_all)


def test_making_a_story_leaves_the_interpreters_settings_as_they_were(live):
    before = sys.getswitchinterval(), gc.get_threshold()
    story(live)
    assert (sys.getswitchinterval(), gc.get_threshold()) == before


def test_a_bare_strike_in_a_room_does_not_quote_a_sealed_page(live):
    play(live, "ann: /diary Peaches.", room="dm")
    asked = live.say("ann", "/strike").text
    assert ("sealed page" in asked, "Peaches" in asked) == (True, False)


def test_a_command_on_a_later_line_is_not_kept_nor_run_again_by_an_edit(keeping_all):
    said, heard = write(keeping_all, "ann", "I dash across.\n/risk run for the gate\n/shrug")
    assert heard.dice
    assert not edit(keeping_all, said, "I dash over.\n/risk run for the gate\n/shrug").dice
    book = story(keeping_all)
    assert ("I dash over." in book, "shrug" in book, "/risk" in book) == (True, True, False)


def test_a_narration_is_credited_to_the_survivor_who_rolled(live):
    play(live, "zed: /set survivors_each 2", "ann: /join fast Dot")
    live.say("ann", "/risk as Nadia: run", dice=[6] * 9)
    live.say("ann", "Over the fence.")
    assert "**Nadia:** Over the fence." in story(live, "md")
