"""Long histories and long diaries, each in one message."""

import re

import pytest

from sd_core.ports import utf16_length
from tests.support.lines import play, refused
from tests.support.story import write


def one_message(heard):
    assert len(heard.sent) == 1
    assert utf16_length(heard.text) <= 4096
    return heard.text


@pytest.fixture
def game(table):
    table.begin(ann="fast Nadia", bob="strong Rex", cat="clever June")
    play(table, "zed: /set keep all", "zed: /set diary_words 0", "cat: /say Back in a month.")
    return table


def test_a_recap_drops_rolls_and_talk_but_no_death_breach_arrival_or_truth(game):
    play(game, "bob: /diary Rain. truth: the pier is rotten", "zed: /kill Rex")
    play(game, "dan: /join sneaky Mo")
    for _ in range(30):
        play(game, "ann: /risk run")
        game.say("zed", "The dead come on. " * 100)
    text = one_message(game.say("cat", "/recap"))
    for words in ("the pier is rotten", "Rex is dead", "Mo joins", "Left out: 30 rolls and"):
        assert words in text


@pytest.mark.parametrize(("limit", "most"), [("_MOST_READ", 5), ("_MOST_TEXT_READ", 30)])
def test_a_recap_of_a_long_absence_skips_old_talk_but_none_of_its_deaths(
    game, monkeypatch, limit, most
):
    monkeypatch.setattr(f"sd_core.rules.writing.recap.{limit}", most)
    play(game, "zed: /kill Nadia", "cat: /say Poor thing.", "zed: /kill Rex")
    play(game, *["zed: /narrate Rain."] * 6)
    text = one_message(game.say("cat", "/recap"))
    assert "Rex is dead" in text
    assert not re.search("Nadia|joins", text)
    assert text.endswith("Much is left out. /story has everything.")


def test_a_recap_keeps_a_breach(table):
    table.begin(ann="fast Nadia", bob="strong Rex")
    table.shelter(security=1)
    play(table, "zed: /tick", *["bob: /risk run"] * 30)
    assert "Breach" in one_message(table.say("ann", "/recap"))


def test_a_recap_of_very_many_deaths_still_names_them_all(game):
    names = [f"Extra{number}x" for number in range(30)]
    for name in names:
        play(game, f"zed: /npc fast {name}", f"zed: /kill {name}")
    died = one_message(game.say("cat", "/recap")).partition("Died:")[2]
    assert all(name in died for name in names)


@pytest.mark.long
def test_two_hundred_truths_are_the_most_and_are_listed_one_message_at_a_time(table):
    table.begin(**{f"p{number}": "fast" for number in range(20)})
    play(table, "zed: /set diary_words 0")
    for _ in range(10):
        play(table, *(f"p{n}: /diary truth: {'long ' * 80}" for n in range(20)))
        play(table, "zed: /end", "zed: /begin")
    assert "200. long" in one_message(table.say("p0", "/diary"))
    assert "188. long" in one_message(table.press("p0", "/diary truths 2"))
    assert "200" in refused(table, "p0: /diary truth: one more")
    play(table, "zed: /fix truth 7 none", "p0: /diary truth: one more")
    assert table.campaign.truths[-1].number == 201


def test_a_long_diary_is_read_one_message_at_a_time(game):
    play(game, *[f"ann: /diary {'long ' * 1000}end"] * 2)
    parts = [one_message(game.say("bob", "/diary nadia"))]
    parts += [one_message(game.press("bob", f"/diary Nadia, {n}")) for n in (2, 3, 4)]
    assert ("".join(parts).count("long"), "Part 4 of 4" in parts[-1]) == (2000, True)
    assert game.survivor("Rex").entries == 0


@pytest.mark.parametrize(
    ("page", "truth"),
    [
        ("<u>under</u> <b>bold</b>. Truth: label", "label"),
        ("<b>Truth:</b>\n\nnext line\nmore", "next line"),
        ("The truth: is out there, <b>bold</b> <u>under</u>", "under"),
        ("<b>Day three</b>\nIt rains, and <b>bold</b> too.", "bold"),
        ("It rains.\n<b>last line</b>", "last line"),
        ("<b>Day three</b>\nIt rains.", None),
    ],
)
def test_the_truth_is_found_where_people_write_it(game, page, truth):
    write(game, "ann", f"/diary {page}")
    assert [each.text for each in game.campaign.truths] == [truth] * bool(truth)
