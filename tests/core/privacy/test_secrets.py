"""Secret risks, pages with no ZM, and the anonymous `/x`."""

from random import Random

import pytest
from msgspec.structs import replace

from sd_core.ports import Account, Unreachable, plain
from sd_core.testing import Table
from tests.support.bot import eventually
from tests.support.lines import play
from tests.support.privacy import dm, everything
from tests.support.story import message, story

FEAR, FAILURE, SUCCESS = [6, 1, 1, 1, 1, 1], [1] * 6, [1, 6, 1, 1, 1, 1]


@pytest.mark.parametrize("dice", [FEAR, FAILURE, SUCCESS])
@pytest.mark.parametrize("rule", ["booklet", "forum", "gunfire"])
def test_the_table_hears_nothing_of_a_secret_risk(road, rule, dice):
    play(road, f"zed: /rules on {rule}", "zed: /fix supplies 3", "bob: /risk run")
    waiting = road.state["awaited"]
    heard = dm(road, "ann", "/risk gun: I pocket the insulin", dice=dice)
    assert {sent.parcel.to for sent in heard.sent} == {"test:ann", "test:zed"}
    assert "insulin" in heard.to("zed")
    assert road.state["awaited"] == waiting
    assert "insulin" not in road.say("bob", "/recap").text + story(road)
    assert "Nadia" not in road.say("bob", "/stats").text


def test_what_a_secret_risk_spends_is_missed_by_all_and_stays_spent(road):
    play(road, "zed: /fix supplies 3", "zed: /fix clock 2")
    dm(road, "ann", "/risk supplies 2: I pocket the insulin")
    assert "Supplies 1" in road.board()
    assert "insulin" not in play(road, "zed: /undo").text
    assert (road.campaign.clock, road.campaign.supplies) == (1, 1)


def test_a_house_rule_follows_a_secret_risk_in_secret(road):
    play(road, "zed: /rules on gunfire")
    heard = dm(road, "ann", "/risk gun: one shot")
    assert (road.campaign.clock, "gunfire" in heard.to("zed"), heard.text) == (2, True, "")


@pytest.mark.parametrize("who", ["ann", "zed"])
def test_one_tap_tells_the_table_of_that_risk_alone(road, who):
    dm(road, "ann", "/risk I hide the map")
    dm(road, "ann", "/risk I pocket the insulin")
    assert not dm(road, "bob", "/reveal").ok
    assert "insulin" in road.press(who, "/reveal Nadia", room="dm").text
    assert ("insulin" in story(road), "the map" in story(road)) == (True, False)


@pytest.mark.parametrize("line", ["zed: /amend gun", "zed: /amend Nadia gun", "ann: /stand"])
def test_a_secret_risk_is_read_again_in_secret(road, line):
    play(road, "ann: /risk run")
    dm(road, "ann", "/risk I pocket the insulin", dice=FEAR)
    heard = play(road, line, room="dm")
    assert (heard.text, bool(heard.to("zed")), bool(heard.to("ann"))) == ("", True, True)


def test_the_zms_own_private_risk_goes_to_the_table(road):
    assert "Rex" in dm(road, "zed", "/risk as Rex: lift the gate").text


def test_with_no_zm_a_private_risk_asks_first(road):
    play(road, "zed: /rules on director", "zed: /scenario high water")
    asked = dm(road, "ann", "/risk I pocket the insulin")
    assert (asked.text, asked.dice) == ("", [])
    assert dm(road, "ann", "1").text == ""
    assert "insulin" in dm(road, "ann", "1").text


@pytest.mark.parametrize("takes_the_chair", ["/rules off director", "/undo 2"])
def test_a_page_sealed_with_no_zm_is_its_writers_alone(table, takes_the_chair):
    play(
        table,
        "zed: /new",
        "ann: /join fast Nadia",
        "zed: /rules on director",
        "zed: /join fast Rex",
    )
    dm(table, "ann", "/diary I mean to leave Rex.")
    play(table, f"zed: {takes_the_chair}")
    assert "leave Rex" not in everything(dm(table, "zed", "/diary Nadia"))
    play(table, "zed: /undo")
    assert "zed took the Zombie Master's chair" in story(table, "md")


def test_an_x_always_reaches_the_zm_in_private(road):
    assert "/x" in dm(road, "ann", "/x").to("zed")
    assert "/x" in road.say("bob", "/x").to("zed")


@pytest.mark.long
@pytest.mark.parametrize("line", ["/x", "/x too dark", "/lines spiders"])
@pytest.mark.parametrize(
    ("seed", "rules"), [(1, ["booklet"]), (2, ["forum"]), (3, ["booklet", "director"])]
)
def test_all_that_others_see_of_it_is_the_same_whoever_sent_it(tmp_path, line, seed, rules):
    def seen(sender):
        table, rng = Table(tmp_path / sender), Random(seed)
        table.seed(seed)
        table.begin(rules[0], ann="fast Nadia", bob="strong Rex", cat="clever June")
        table.say("zed", f"/rules on {rules[-1]}")
        table.say("zed", "/scenario high water")
        for _ in range(8):
            who, act = (
                rng.choice(["ann", "bob", "cat"]),
                rng.choice(["/risk run", "Hm.", "/away", "/back"]),
            )
            table.say(who, act)
        renamed = Account(f"test:{sender}", "A new name", "@new", language="ru")
        heard = table.receive(replace(message(sender, line, room="dm"), sender=renamed))
        others = [
            (p.to, plain(p.text), [button.label for button in p.buttons])
            for p in (sent.parcel for sent in heard.sent)
            if p.to != renamed.id
        ]
        view = (
            others,
            table.board(),
            table.state,
            table.say("zed", "/recap").text,
        )
        table.close()
        return view

    first = seen("ann")
    assert first[0]
    assert first == seen("bob")


async def test_a_whisper_that_expires_is_reported_and_its_reader_can_still_get_it(
    bridged, red, blue
):
    blue.faults["send", "bob"] = Unreachable()
    long = "The key is under the mat. " + "Tell nobody. " * 20 + "Burn this."
    await red.ask("zed", f"/whisper Rex: {long}", "dm")
    await eventually(lambda: bridged.store.rooms.is_closed("blue:bob"))
    await blue.ask("bob", "/say Onward.")
    await bridged.restart("15d")
    await eventually(lambda: any("never reached" in text for text in red.texts("zed")))
    del blue.faults["send", "bob"]
    await blue.say("bob", "/recap", "dm")
    await eventually(lambda: "Burn this." in "".join(blue.texts("bob")))
