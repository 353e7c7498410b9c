"""`/forgetme` reaches what a person's own decks and rules have said, wherever they were played."""

import re

import pytest

from sd_director.deck.shelf import SHIPPED
from tests.support.lines import play
from tests.support.privacy import dm, found_in
from tests.support.story import story


def rule(name, says):
    return f'/rules add [{name}]\n[[{name}.triggers]]\non = "tick"\nsay = "{says}"'


def forget_me(table, who):
    dm(table, who, "/forgetme")
    dm(table, who, "1")


def play_scenes(table, host, story):
    play(table, f"{host}: /begin", f"{host}: /scenario {story}")
    for _ in range(3):
        assert table.press("ann", table.say("ann", "/scene").choices()[0], dice=[6] * 12).ok


@pytest.fixture
def added(table, tmp_path):
    """Zed has added a shipped story, with a word of his own at the start of its texts."""
    text = (SHIPPED / "salt-line.toml").read_text("utf-8")
    text = re.sub(r'(?m)^((?:[\w.]+\.)?(?:title|text|intro|do)) = "(?!")', r'\1 = "Quokka ', text)
    (path := tmp_path / "fog.toml").write_text(text, "utf-8")
    play(table, "zed: /new director", "ann: /join fast Nadia")
    assert table.say("zed", "/rules add", file=path).ok
    return table


@pytest.mark.long
@pytest.mark.parametrize("then", ["/status", "/rules off fog", "/rules remove fog"])
def test_the_scenes_of_their_deck_go(added, data, then):
    play_scenes(added, "zed", "fog")
    play(added, "ann: /say Ann's own words.", f"zed: {then}")
    assert "Quokka" in story(added, "md", who="ann")
    forget_me(added, "zed")
    assert not found_in(data, "Quokka")
    assert added.say("ann", "/scene").ok
    assert "Ann's own words." in story(added, "md", who="ann")


def test_they_go_from_a_later_campaign_that_the_person_was_never_in(added, data):
    play(added, "zed: /finish", "ann: /new director", "ann: /rules on fog", "ann: /join fast Mo")
    play_scenes(added, "ann", "fog")
    forget_me(added, "zed")
    assert not found_in(data, "Quokka")


def test_the_scenes_of_a_shipped_story_stay(added):
    play_scenes(added, "zed", "salt-line")
    forget_me(added, "zed")
    assert "The evacuation train has died" in story(added, "md", who="ann")


def test_what_their_removed_rule_said_goes_and_what_another_rule_said_stays(road, data):
    road.admins.add("ann")
    assert road.say("zed", rule("bell", "A quokka rings.")).ok
    assert road.say("ann", rule("horn", "A quillon sounds.")).ok
    play(road, "zed: /tick", "zed: /rules remove bell")
    forget_me(road, "zed")
    assert not found_in(data, "quokka")
    assert "A quillon sounds." in story(road, "md", who="ann")
