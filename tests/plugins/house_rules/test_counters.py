"""Counters, conditions, effects, actions and modifiers, as a table meets them."""

import tomllib

import pytest

from sd_core.runtime.app.config import make_config
from tests.support.languages import SHIPPED
from tests.support.plugins import files_in

MISS, HIT = [2] * 20, [5, 6] * 10
MANUAL = files_in("house-rules.md")
SIX = ("ammo", "hunger", "noise", "wounds", "vehicle", "exploding-sixes")


def counters(table, name=None):
    return (table.state["survivors"][name] if name else table.state)["counters"]


@pytest.fixture
def shells(make_table):
    table = make_table(MANUAL["shells"])
    table.begin("shells", supplies=3, ann="fast Nadia", bob="strong Rex")
    return table


def test_the_manuals_first_rule_has_five_lines_and_is_shown_as_it_says(make_table):
    table = make_table(MANUAL["first"])
    table.begin("starving", supplies=1, ann="fast Nadia")
    table.say("zed", "/tick")
    assert (len(MANUAL["first"].splitlines()), table.survivor("Nadia").fear) == (5, 2)
    assert MANUAL["first shown"].strip() in table.say("ann", "/rules show starving").text


def test_what_cannot_be_paid_is_refused_before_any_die_and_amending_gives_it_back(shells):
    assert "Nadia: Shells 1 (−1)" in shells.say("ann", "/risk firearm fire", dice=MISS).text
    shells.say("zed", "/amend plain")
    assert counters(shells, "Nadia") == {"shells": 2}
    shells.say("zed", "/fix shells Nadia -2")
    heard = shells.say("ann", "/risk gun fire")
    assert (heard.ok, list(heard.dice)) == (False, [])
    assert "costs Shells 1, and Nadia has 0" in heard.text


def test_amending_an_older_risk_settles_its_cost(shells):
    shells.say("ann", "/risk fire", dice=MISS)
    shells.say("bob", "/risk run", dice=MISS)
    assert shells.say("zed", "/amend Nadia gun").ok
    assert counters(shells, "Nadia") == {"shells": 1}


def test_what_is_a_survivors_own_is_tested_for_each_and_one_die_decides(shells):
    shells.say("zed", "/fix supplies 0")
    shells.say("zed", "/fix shells Rex 1")
    assert "The die shows 4" in shells.say("zed", "/tick", dice=[4]).text
    assert not shells.campaign.attack
    shells.say("zed", "/tick", dice=[5])
    assert [each.fear for each in shells.campaign.survivors] == [1, 2]
    assert shells.campaign.attack


def test_an_action_is_offered_while_it_can_be_taken_and_is_ones_own(shells):
    def is_offered():
        return "/reload" in str(shells.say("ann", "/panel").choices())

    assert is_offered()
    assert shells.say("ann", "/reload Rex").ok is False
    assert shells.say("zed", "/reload Rex").ok
    shells.say("zed", "/fix shells Nadia 6")
    assert not is_offered()
    shells.say("zed", "/fix shells Nadia 0")
    shells.say("zed", "/fix supplies 0")
    assert (is_offered(), shells.say("ann", "/reload").ok) == (False, False)


def test_only_the_zm_fixes_a_counter_and_within_its_bounds(shells):
    tried = [("ann", "Nadia 4"), ("zed", "Nadia 7"), ("zed", "nadia: +2")]
    assert [shells.say(who, f"/fix Shells {how}").ok for who, how in tried] == [False, False, True]
    assert "Shells 4" in shells.board()
    shells.say("zed", "/rules off shells")
    assert (counters(shells, "Nadia"), "Shells" in shells.board()) == ({}, False)


def test_an_action_for_others_is_paid_by_its_sender(with_rule):
    table = with_rule(
        more="counters.kits = { each = true, start = 1 }\n"
        "actions.calm-down = { others = true, costs.kits = 1, if.fear = '2+', then.fear = '=1' }"
    )
    assert "only if the survivor's Fear is 2 or more" in table.say("ann", "/calm_down Rex").text
    table.say("zed", "/fix fear Rex 4")
    table.say("ann", "/calm-down Rex")
    assert (counters(table, "Nadia"), counters(table, "Rex")) == ({"kits": 0}, {"kits": 1})
    assert table.survivor("Rex").fear == 1


@pytest.mark.parametrize(
    ("modifier", "gear", "terms"),
    [
        ("hits_on = 5", "", "hits on 5+"),
        ("hits_on = 5", "gun", "hits on 4+"),
        ("hits_on = 6", "gun", "hits on 6"),
        ("hits_on = 5, if.gear = 'firearm'", "gun", "hits on 5+"),
        ("dice = 2, if = { type = 'fast', inside = false, attack = false }", "", "+ 2 ours"),
        ("dice = -2, if.companions = 1", "", "− 2 ours"),
    ],
)
def test_a_modifier_counts_in_the_odds(with_rule, modifier, gear, terms):
    table = with_rule(more=f"modifiers = [{{ {modifier} }}]")
    assert terms in table.say("ann", f"/odds {gear}").text


def test_two_rules_change_one_piece_of_gear(make_table):
    rules = "a.gear.firearm = { dice = 1, hits_on = 2 }\nb.gear.gun = { hits_on = 3, supplies = 1 }"
    table = make_table(f"[house_rules]\n{rules}")
    table.begin("a", "b", "ammo", supplies=2, ann="fast Nadia")
    heard = table.say("ann", "/risk gun fire", dice=MISS)
    assert (len(heard.dice), heard.outcome, table.campaign.supplies) == (5, "failure", 1)
    assert counters(table, "Nadia") == {"ammo": 1}


def test_a_session_begins_with_its_supplies_rolled(make_table):
    table = make_table("house_rules.ours.triggers = [{ on = 'begin', then.supplies = '=1d2' }]")
    for who, line in [("zed", "/new booklet"), ("zed", "/rules on ours"), ("ann", "/join fast Jo")]:
        table.say(who, line)
    table.say("zed", "/begin", dice=[6, 6, 6, 6, 2])
    assert table.campaign.supplies == 2


def test_a_rule_uses_the_counters_of_one_that_it_requires(make_table):
    table = make_table("house_rules.hush = { requires = ['noise'], actions.hush.then.noise = -1 }")
    table.begin(ann="fast Nadia")
    lines = ["/rules on hush", "/rules on noise", "/rules on hush", "/fix noise 2", "/hush Nadia"]
    assert [table.say("zed", line).ok for line in lines] == [False, True, True, True, True]
    assert counters(table) == {"noise": 1}


def test_an_infection_stays_secret_and_a_cure_tells_the_room_nothing(make_table):
    table = make_table("[house_rules.ours.actions]\ndrink.do = 'infect'\ndose.do = 'cure'")
    table.begin("infection", "ours", ann="fast Nadia", bob="strong Rex")
    healthy = table.say("ann", "/dose").to("#table")
    assert "infect" not in table.say("ann", "/drink").to("#table")
    assert table.state["survivors"]["Nadia"]["infected"]
    assert table.say("ann", "/dose").to("#table") == healthy
    assert not table.state["survivors"]["Nadia"]["infected"]


def test_what_a_secret_risk_sets_off_is_secret(table):
    table.begin("noise", "ammo", ann="fast Nadia")
    heard = table.say("ann", "/risk gun fire", room="dm", dice=[1] * 9)
    assert (heard.to("#table"), table.campaign.clock) == ("", 2)


def test_a_rule_that_feeds_itself_stops_five_deep(with_rule):
    table = with_rule("on = 'counter', if.echo = '1+', then.echo = 1", more="counters.echo = {}")
    table.say("zed", "/fix echo 1")
    assert counters(table) == {"echo": 6}


@pytest.mark.parametrize(
    "trigger", ["on = 'tick', do = 'tick'", "on = 'tick', say = '" + "{name}" * 160 + "'"]
)
def test_a_step_that_sets_off_too_much_is_refused_and_changes_nothing(with_rule, trigger):
    table = with_rule(*[trigger] * 100)
    before = table.state
    heard = table.say("zed", "/tick")
    assert (heard.ok, table.state) == (False, before)
    assert "/rules off ours" in heard.text


def test_a_rules_words_ping_nobody_and_have_no_markup(with_rule):
    words = "@room @ann **x** <b>y</b> `/kill`"
    table = with_rule(
        more=f"about = '{words}'\nactions.go = {{ about = '{words}', say = '{words}' }}"
    )
    for line in ("/go", "/rules show ours", "/help go"):
        heard = table.say("ann", line)
        spans = [span for sent in heard.sent for span in sent.parcel.text]
        assert any(words in span.text for span in spans), line
        assert not any(span.mention for span in spans)


def test_only_check_objects_to_braces_in_a_rule_with_no_counters():
    rule = {"triggers": [{"on": "tick", "say": "{nmae}"}]}
    registry = make_config({"house_rules": {"ours": rule}}, None).registry
    [fault] = registry.installed["ours"].inspect()
    assert 'say: unknown value "nmae". Did you mean "name"?' in fault


def test_an_admins_rule_with_a_shipped_name_or_word_keeps_working(make_table):
    table = make_table(
        "[house_rules]\nammo.gear.drive = { hits_on = 3, supplies = 1 }\n"
        "noise.triggers = [{ on = 'risk', then.clock = 1 }]"
    )
    table.begin("ammo", "noise", supplies=1, ann="fast Nadia")
    assert table.say("ann", "/risk drive off", dice=[1, 3, 1, 1]).outcome == "success"
    assert (table.campaign.clock, table.campaign.supplies, counters(table)) == (2, 0, {})


def test_actions_of_two_words_share_the_first_which_alone_lists_them(table):
    table.begin("ammo", "vehicle", supplies=2, ann="fast Nadia")
    assert table.say("zed", '/rules add [a.actions."Unpack Tea"]\nsay = "Warm."').ok
    assert table.say("ann", "/unpack").choices() == ["/unpack ammo", "/unpack fuel", "/unpack tea"]
    assert "Warm." in table.press("ann", "/unpack tea").text
    assert "/rules on wounds" in table.say("ann", "/unpack bandage").choices()
    table.say("zed", "/language de")
    assert table.say("ann", "/auspacken Sprit").ok
    assert counters(table) == {"fuel": 4}


def test_the_shipped_rules_play_together(table):
    table.begin(*SIX, supplies=2, ann="fast Nadia")
    table.say("ann", "/risk gun fire", dice=[1, 1, 2, 2])
    assert (table.campaign.clock, counters(table)) == (2, {"noise": 0, "fuel": 3})
    assert len(table.say("ann", "/risk drive off", dice=[2, 6, 2, 2, 2, 6, 2]).dice) == 7
    for line in ("/unpack bandage", "/unpack ammo"):
        table.say("ann", line)
    table.say("zed", "/tick")
    assert counters(table, "Nadia") == {"ammo": 4, "hunger": 1, "wounds": 0}
    assert counters(table) == {"noise": 0, "fuel": 2}


def test_a_rule_is_shown_as_a_file_that_reads_as_the_same_rule(shells):
    heard = shells.say("bob", "/rules show shells")
    [file] = (sent.parcel.file for sent in heard.sent if sent.parcel.file)
    assert tomllib.loads(file.content.decode()) == tomllib.loads(MANUAL["shells"])
    assert heard.text.splitlines()[1:6] == [
        "Each survivor keeps a count of Shells, from 0 to 6. It starts at 2.",
        "In a risk with gun: Shells −1.",
        "In each risk, if the survivor's Shells is 0: 1 die fewer.",
        "When a survivor uses /reload: at a cost of Supplies 1, Shells +3, "
        "the table hears “{name} reloads, and has {shells}.”.",
        "At each new day, if the value of Supplies is 0 and the survivor's Shells is 0 to 1: "
        "a die is rolled, and if it shows 5 or more, Fear +1, the zombies attack.",
    ]


@pytest.mark.parametrize("code", SHIPPED)
def test_every_shipped_rule_is_said_in_each_language_and_fixed_by_its_own_word(make_table, code):
    table = make_table(f'[games]\nlanguage = "{code}"')
    registry = make_config({}, None).registry
    present = registry.languages[code].present
    for rule in registry.installed.values():
        assert all(present(each) != registry.present(each) for each in rule.sentences())
    table.begin("vehicle", ann="fast Nadia")
    [word] = present(registry.installed["vehicle"].counters[0].label)
    assert table.say("zed", f"/fix {word.text} 5").ok
    assert f"{word.text} 5" in table.board()
