"""Kinds of input that other bots' users have reported, and that real sheets have."""

import re

import pytest

from sd_core.api import Gear, Variant
from sd_core.testing import Table
from tests.support.lines import answered, play, refused


@pytest.mark.parametrize("dice", ["2d6", "D20", "1d6 + 1d4 - 1", "２ｄ６!", "1d20+3 dodge"])
def test_dice_after_risk_are_refused_with_the_line_that_rolls_them(party, dice):
    for name in ("/r", "/risk"):
        assert f"/roll {dice}" in refused(party, f"ann: {name} {dice}")
    assert "/roll" in party.say("dan", f"/r {dice}", room="attic").to("#attic")


@pytest.mark.parametrize("text", [": 2d6", " 3d print a key", " d20 in hand, I charge", " 2 steps"])
def test_a_description_that_only_looks_like_dice_is_a_risk(party, text):
    assert play(party, f"ann: /risk{text}").outcome == "failure"


@pytest.mark.parametrize(
    ("typed", "faces", "said"),
    [
        ("1d6+1d4-1", [5, 3], "rolls 7 on 1d6+1d4-1.\n5 +3 -1"),
        ("2d6 - d4", [1, 2, 4], "rolls -1 on 2d6-1d4.\n1 2 -4"),
        ("3 + d6", [2], "rolls 5 on 3+1d6"),
        ("d%", [42], "rolls 42 on 1d100"),
        ("2W6", [1, 2], "rolls 3 on 2d6"),
        ("1d20+3 Dodge the truck", [14], "rolls 17 on 1d20+3. “Dodge the truck”"),
        ("d6: wounds", [2], "rolls 2 on 1d6. “wounds”"),
        ("d6 - how many", [2], "rolls 2 on 1d6. “how many”"),
        ("2d6+1 damage", [1, 1], "rolls 3 on 2d6+1. “damage”"),
        ("d6 3 doors", [2], "rolls 2 on 1d6. “3 doors”"),
    ],
)
def test_plain_dice_add_up_and_take_a_label(table, typed, faces, said):
    heard = table.say("ann", f"/roll {typed}", dice=faces)
    assert heard.dice == faces
    assert said in heard.text


@pytest.mark.parametrize("typed", ["2d6*2", "2d6 x2", "2d6 2d4", "4d6kh3", "d6 +", "d6+1.5", "20"])
def test_sums_that_cannot_be_read_are_not_taken_for_a_label(table, typed):
    heard = table.say("ann", f"/roll {typed}")
    assert (heard.ok, heard.dice) == (False, [])


def test_the_limit_on_dice_is_for_the_whole_sum(party):
    assert "100 dice" in refused(party, "ann: /roll 60d6+60d6")


@pytest.mark.parametrize(
    "message",
    [
        "/npc helpless Tom\n/npc helpless Mae",
        "/status\r\n\r\n  !npc fast Mae",
        "/kill Rex: eaten\n! npc fast Mae",
        "/join fast Tom\n/npc fast Mae",
        "/join\nName: Tom\nArchetype: fast\n/npc fast Mae",
        "/join\nName: Tom\nArchetype: fast\nBio: Old.\n/npc fast Mae",
        "/narrate\n/npc fast Mae",
    ],
)
def test_a_message_with_a_second_command_is_refused_whole(party, message):
    assert "second command, /npc" in refused(party, f"zed: {message}")


@pytest.mark.parametrize(
    "line",
    [
        "ann: /say I typed\n/status twice",
        "zed: /narrate The screen reads\n/status twice",
        "ann: /diary The screen read\n/status twice",
        "dan: /join Name: Tom\nArchetype: fast\nJournal: I typed\n/status twice",
        "ann: /risk run\n! what a night",
        "ann: /risk run and/or\nhide /status",
    ],
)
def test_a_line_of_prose_may_look_like_a_command(party, line):
    play(party, line)


def test_a_space_after_the_prefix_is_forgiven_only_before_an_exact_name(party):
    for line in ("! roll 2d6", "! ROLL 2d6", "!\u00a0roll 2d6"):
        assert len(party.say("ann", line).dice) == 2
    for line in ("! rolll 2d6", "! what a night", "! no way", "!\nroll"):
        heard, in_private = party.say("ann", line), party.say("ann", line, room="dm")
        assert (heard.ok, heard.sent, in_private.ok) == (None, [], None)
        assert ("Did you mean /roll?" if line == "!\nroll" else "reached nobody") in in_private.to(
            "ann"
        )


@pytest.mark.parametrize(
    "sheet",
    [
        "Character Name: Dot\nAge: 41\nArchetype: Clever\nBio: Drove the\nnight bus.",
        "[B]Name:[/B] [b]Dot[/b]\n[b]Age[/b]: 41\nType: clever\nBio:\nDrove the\n[i]night bus.[/i]",
        "Age: 41\nName: Dot\nArchetype: Clever\nFear: 1\nNotes: Drove the\nnight bus.",
        "Name: Dot, Age: 41, Archetype: Clever\nJournal: Drove the\nnight bus.",
    ],
)
def test_a_sheets_other_fields_are_kept_as_background(party, sheet):
    play(party, f"dan: /join {sheet}")
    shown = answered(party, "dan: /sheet")
    assert shown.startswith("Name: Dot\nArchetype: Clever\n")
    assert "Age: 41" in shown
    assert "Drove the\nnight bus." in shown


def test_a_printed_sheet_joins_with_the_same_background(party):
    play(party, "dan: /join Name: Dot\nAge: 41\nArchetype: Clever\nJournal: Awake.")
    printed = answered(party, "dan: /sheet").rpartition("\n")[0]
    play(party, f"eve: /join {printed.replace('Dot', 'Kim')}")
    assert answered(party, "eve: /sheet").startswith(
        printed.replace("Dot", "Kim").replace("dan", "eve")
    )


def test_a_sheet_starts_with_one_fear_whatever_it_says(party):
    heard = play(party, "dan: /join Name: Dot\nArchetype: Clever\nFear: 3")
    assert "Fear starts at 1" in heard.text
    assert party.campaign.survivors[-1].fear == 1
    assert "Fear starts" not in play(party, "eve: /join Name: Kim\nType: fast\nFear: 1").text


@pytest.mark.parametrize("typed", ["sneeky Dot Reyes", "Dot Reyes, Sneeky", "snaeky Dot Reyes"])
def test_a_misspelt_type_is_guessed_and_offered(party, typed):
    assert "Did you mean /join sneaky Dot Reyes?" in refused(party, f"dan: /join {typed}")
    assert party.press("dan", "/join sneaky Dot Reyes").ok


def test_a_misspelt_type_on_a_sheet_is_guessed(party):
    assert "Did you mean Sneaky?" in refused(party, "dan: /join Name: Dot\nArchetype: sneeky")


def test_gear_that_may_be_a_verb_counts_and_gets_an_offer(party):
    heard = party.say("ann", "/risk gun the engine", dice=[1, 4, 1, 1, 1, 1])
    assert heard.outcome == "success"
    assert party.press("zed", "/amend Nadia Voss plain").outcome == "failure"


@pytest.mark.parametrize("ending", ["alone", "with Rex", "supplies 1", "gun"])
def test_a_modifier_after_the_description_does_not_count_and_gets_an_offer(party, ending):
    heard = play(party, f"ann: /risk climb the fence {ending}.")
    assert (len(heard.dice), party.campaign.supplies) == (6, 3)
    offered = [each for each in heard.choices() if each.startswith("/amend")]
    assert offered == [f"/amend Nadia Voss {ending}"]


def test_a_misspelt_helper_is_offered(party):
    assert "/amend Nadia Voss with June" in play(party, "ann: /risk with Jnue: run").choices()


@pytest.mark.parametrize(
    ("text", "spent"),
    [
        ("two supplies", 2),
        ("Two supplies climb the fence", 2),
        ("spend three supplies: run", 3),
        ("supplies two, run", 2),
        ("one supply, run", 1),
        ("one supply crate falls on me", 0),
        ("supplies one by one go in the bag", 0),
        ("two steps and I jump", 0),
    ],
)
def test_a_count_may_be_spelt_out(party, text, spent):
    assert len(play(party, f"ann: /risk {text}").dice) == 6 + spent
    assert party.campaign.supplies == 3 - spent


@pytest.mark.parametrize("text", ["gun: the big one", "gun, the big one", "gun fire", "run anyway"])
def test_a_clear_risk_gets_no_offer(party, text):
    assert "/amend" not in str(play(party, f"ann: /risk {text}").choices())


@pytest.mark.parametrize(
    ("text", "hits_on"),
    [
        ("shotgun: both barrels", 4),
        ("alone, Pistol, cover me", 4),
        ("axe:", 5),
        ("rifle through the bag", 6),
        ("shoot, then run", 6),
    ],
)
def test_a_weapons_name_is_gear_before_a_comma_or_a_colon(party, text, hits_on):
    assert f"hits on {hits_on}" in play(party, f"ann: /risk {text}").text


def test_a_house_rule_keeps_a_weapons_name(tmp_path):
    rule = Variant(name="boom", about="", gear=[Gear("shotgun", hits_on=3)])
    table = Table(tmp_path, rules=[rule])
    table.begin(ann="fast Nadia")
    assert "hits on 3" in play(table, "zed: /rules on boom", "ann: /risk shotgun: fire").text
    table.close()


def test_an_inflected_name_after_with_is_read(table):
    table.begin("forum", ann="fast Надя", bob="strong Rex")
    play(table, "zed: /language ru")
    named = play(table, "bob: /риск с Надей: держу дверь").text
    assert ("держу дверь" in named, "Надей" in named) == (True, False)
    assert "с надеждой бегу" in play(table, "bob: /риск с надеждой бегу").text
    assert re.search(r"по \d+,\d на", answered(table, "bob: /stats"))
