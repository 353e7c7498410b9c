import pytest

from sd_director.deck.shelf import Shelf


@pytest.fixture(autouse=True)
def game(table):
    table.begin("ideas", ann="fast Nadia", bob="strong Rex")
    table.seed(1)


@pytest.mark.parametrize("kind", ["scene", "twist", "stranger", "diary"])
def test_the_zm_gets_three_in_private_and_one_tap_tells_the_table(table, kind):
    before, heard = table.state, table.say("zed", f"/idea {kind}", room="dm")
    *uses, more = heard.choices("zed")
    assert (len(set(uses)), more, heard.text, table.state) == (3, f"/idea {kind}", "", before)
    assert "{" not in heard.to("zed")
    idea = heard.to("zed").splitlines()[1].removeprefix("2. ")
    assert idea in table.press("zed", uses[1], room="dm").text
    assert table.campaign.clock == (0 if kind == "twist" else 1)


def test_asked_in_the_room_the_ideas_still_come_in_private(table):
    heard = table.say("zed", "/idea Twists")
    assert heard.choices() == []
    assert heard.choices("zed")[0].startswith("/twist ")


def test_ideas_fit_how_the_game_stands(table):
    table.say("zed", "/shelter the mill", dice=[6] * 8)
    assert table.say("zed", "/idea twist", room="dm").to("zed").count("the mill") >= 3
    table.say("zed", "/abandon")
    table.say("zed", "/attack")
    attacks = [c.body.text for c in Shelf().cards.values() if c.kind == "attack"]
    for row in table.say("zed", "/idea scene", room="dm").to("zed").splitlines()[:3]:
        assert any(all(part.partition("{")[0] in row for part in t.split("}")) for t in attacks)


def test_a_player_gets_a_diary_prompt_and_none_of_the_zms_ideas(table):
    assert table.say("ann", "/idea").choices() == ["/diary", "/idea diary"]
    assert table.say("ann", "/idea twist", room="dm").ok is False
    assert "/idea diary" in table.say("ann", "/panel").choices()


def test_the_zms_panel_offers_the_rule_and_then_its_command(table):
    assert "/idea" in table.say("zed", "/panel").choices()
    table.say("zed", "/rules off ideas")
    assert "/rules on ideas" in table.say("zed", "/panel").choices()


def test_after_scenario_the_ideas_come_from_that_story(table):
    assert table.say("ann", "/scenario salt-line").ok is False
    assert "/scenario salt-line" in table.say("zed", "/scenario", room="dm").choices("zed")
    heard = table.say("zed", "/scenario salt-line", room="dm")
    deck = Shelf().decks["salt-line"].source
    assert heard.text == ""
    assert deck.scenario.intro in table.press("zed", heard.choices("zed")[0], room="dm").text
    scenes = [scene.text for scene in deck.scenes.values()]
    for row in table.say("zed", "/idea scene", room="dm").to("zed").splitlines()[:3]:
        assert any(all(part.partition("{")[0] in row for part in t.split("}")) for t in scenes)


def test_ideas_and_the_director_may_both_be_on(table):
    table.say("zed", "/rules on director")
    assert {"ideas", "director"} <= set(table.campaign.rules)
    assert table.say("ann", "/scenario salt-line").ok
