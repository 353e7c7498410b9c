"""What a risk's words imply, and who may act on that."""

import pytest

from sd_core.api import Gear, Variant
from tests.support.lines import MISSES, answered, play, pool, refused


@pytest.fixture
def trio(table):
    table.begin("forum", supplies=5, ann="fast June", bob="strong Milo", cat="clever Rex")
    return table


@pytest.fixture
def haunted(table):
    table.begin(ann="fast June", bob="strong Milo", cat="clever Rex Hale")
    play(table, "zed: /kill Rex", "cat: /rise")
    return table


def amendments(heard):
    return [each for each in heard.choices() if each.startswith("/amend")]


@pytest.mark.parametrize("words", ["I shoot Rex", "smash Rex's jaw", "run from rex", "hit Hale"])
@pytest.mark.parametrize(("tap", "dice"), [(0, 9), (1, 5)])
def test_naming_a_zombie_asks_whether_it_is_a_duel(haunted, words, tap, dice):
    assert "duel with Rex Hale?" in answered(haunted, f"ann: /risk gun: {words}")
    heard = haunted.press("ann", haunted.say("ann", f"/risk gun: {words}").choices()[tap])
    assert len(heard.dice) == dice
    assert words in heard.text
    assert "gun" in heard.text


def test_it_does_not_ask_the_zombie_or_where_the_duel_is_settled(haunted):
    assert pool(haunted, "cat: /risk Rex claws at the door") == 4
    assert pool(haunted, "ann: /risk vs Rex: I shoot Rex") == 9
    assert pool(haunted, "ann: /risk no duel: I hide from Rex") == 5
    play(haunted, "cat: /bite June")
    assert pool(haunted, "ann: /risk I kick Rex off") == 9


@pytest.mark.parametrize(
    ("language", "words", "offered"),
    [
        ("en", "run at them with two axes", ["melee"]),
        ("en", "run while Milo holds the door", ["with Milo"]),
        ("en", "I lift the gate", ["off-type"]),
        ("en", "I sprint over and lift the gate", []),
        ("de", "ich hebe das Tor an", ["off-type"]),
        ("es", "levanto la reja", ["off-type"]),
        ("es", "me lanzo al río", []),
        ("pt-BR", "abro com o pé de cabra", ["tool"]),
        ("ru", "поднимает ворота", ["off-type"]),
    ],
)
@pytest.mark.parametrize("who", ["ann", "zed"])
def test_what_the_words_imply_is_offered_to_player_and_zm(trio, language, words, offered, who):
    first = play(trio, f"zed: /language {language}", f"ann: /risk {words}")
    taken = amendments(first)
    assert len(taken) == len(offered)
    if language == "en":
        assert taken == [f"/amend June {each}" for each in offered]
    if taken:
        heard = trio.press(who, taken[0], dice=MISSES)
        assert heard.ok
        assert words in heard.text
        assert len(heard.dice) == ("Milo" in words)


def test_a_players_amendment_adds_to_the_risk_and_the_table_sees_it(trio):
    trio.say("ann", "/risk with Milo: I swing my axe while Rex shoves", dice=[1, 5, 1, 1, 1])
    heard = trio.say("ann", "/amend melee")
    assert (heard.outcome, heard.dice) == ("success", [])
    assert "Amended" in heard.text
    assert "2 helpers" in play(trio, "ann: /amend with Rex").text


@pytest.mark.parametrize("wish", ["gun", "supplies 1", "with Rex", "plain", "", "melee, truth 1"])
def test_a_player_who_has_seen_the_dice_amends_in_no_other_way(trio, wish):
    play(trio, "ann: /risk with Milo: I swing my axe")
    assert "seen the dice" in refused(trio, f"ann: /amend {wish}")


@pytest.mark.parametrize(
    "then",
    ["bob: /risk push", "zed: /narrate It holds.", "zed: /fear June", "zed: /amend with Milo"],
)
def test_a_player_may_amend_only_until_the_next_roll_or_the_zms_word(trio, then):
    play(trio, "ann: /risk I swing my axe", then)
    assert "only their own" in refused(trio, "ann: /amend June melee")
    play(trio, "zed: /amend June melee")


def test_a_players_own_speech_leaves_the_risk_open_to_them_alone(trio):
    play(trio, "ann: /risk I swing my axe", "ann: /say Come on!")
    assert "only their own" in refused(trio, "bob: /amend June melee")
    play(trio, "ann: /amend melee")


def test_a_secret_risk_is_amended_in_secret(trio):
    play(trio, "ann: /risk I swing my axe", room="dm")
    heard = play(trio, "ann: /amend melee", room="dm")
    assert "melee" in heard.to("zed")
    assert not heard.text


def test_a_choice_belongs_to_its_roll(trio):
    [junes] = amendments(trio.say("ann", "/risk run with my axe", dice=[1, 5, 1, 1]))
    play(trio, "bob: /risk push")
    assert "June makes it" in trio.press("zed", junes).text


@pytest.mark.parametrize("then", ["ann: /risk run", "zed: /undo"])
def test_a_choice_whose_roll_is_past_gives_no_advice_that_would_amend_another(trio, then):
    [junes] = amendments(play(trio, "ann: /risk run", "ann: /risk run with my axe"))
    play(trio, then)
    heard = trio.press("zed", junes)
    assert not heard.ok
    assert "/amend" not in heard.text


def test_gear_that_only_adds_dice_counts_beside_the_best(make_table):
    truck = Variant(name="trucks", about="Trucks", gear=[Gear("truck", dice=2, supplies=1)])
    table = make_table(rules=[truck])
    table.begin("trucks", supplies=1, ann="fast June")
    heard = play(table, "ann: /risk truck, tool, gun: go")
    assert "4 Fast + 2 for the truck · gun · hits on 4+" in heard.text
    assert (len(heard.dice), table.campaign.supplies) == (6, 0)


def test_gear_of_several_words_is_read_and_offered(make_table):
    tools = Variant(name="tools", about="Tools", gear=[Gear("nail-driver", hits_on=3)])
    table = make_table(rules=[tools])
    table.begin("tools", ann="fast June")
    for words in ("run with my nail driver up", "run with two Nail-Drivers"):
        assert amendments(play(table, f"ann: /risk {words}")) == ["/amend June nail-driver"]
    assert "hits on 3+" in play(table, "ann: /amend nail driver").text
    assert "hits on 3+" in play(table, "ann: /risk nail driver: run").text
    assert not amendments(play(table, "ann: /risk run on a nail"))


def test_a_bare_risk_shows_eight_choices_and_the_last_shows_the_rest(table):
    table.begin("forum", supplies=3, **{f"p{n}": f"fast Runner{n}" for n in range(12)})
    choices = table.say("p0", "/risk").choices()
    assert len(choices) == 8
    assert "/odds with Runner11" in table.say("p0", choices[-1]).choices()


def test_with_no_zm_the_refusal_says_why_and_what_the_host_can_do(table):
    play(table, "ann: /new director", "ann: /join fast June")
    assert "host can /undo" in refused(table, "ann: /amend melee")
