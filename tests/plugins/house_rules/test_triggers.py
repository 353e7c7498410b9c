import pytest

from sd_core.api import Died, Report, Variant, command, privately
from tests.support.plugins import files_in

MISS, HIT = [1] * 20, [6] * 20


def test_the_manuals_rule_plays_as_the_manual_shows(make_table):
    files = files_in("house-rules.md")
    table = make_table(files["config.toml"])
    table.begin("loud-guns", supplies=2, ann="hunter Nadia")
    heard = table.say("ann", "/risk shotgun clear the porch", dice=[2, 1, 3, 5, 2])
    assert heard.text == files["reply"].strip()
    assert (table.campaign.clock, table.campaign.supplies) == (2, 1)
    assert "diary_words 20" in table.say("ann", "/set").text


def test_a_rule_is_listed_and_is_off_until_a_room_turns_it_on(make_table):
    table = make_table(files_in("house-rules.md")["config.toml"])
    table.begin("loud-guns", ann="hunter Nadia")
    table.say("yan", "/new", room="attic")
    assert "○ loud-guns: Shotguns hit" in table.say("yan", "/rules", room="attic").to("#attic")
    assert table.say("cy", "/join hunter June", room="attic").ok is False


@pytest.mark.parametrize(
    ("on", "who", "line", "names"),
    [
        ("risk", "ann", "/risk anyway run", "Nadia"),
        ("tick", "zed", "/tick", "Nadia, Rex"),
        ("attack", "zed", "/fix clock 9", "Nadia, Rex"),
        ("breach", "zed", "/fix clock 9", "Nadia, Rex"),
        ("death", "zed", "/kill Rex", "Rex"),
        ("fear", "zed", "/fear Rex", "Rex"),
        ("diary", "ann", "/diary Rain.", "Nadia"),
        ("join", "cy", "/join clever June", "June"),
        ("end", "zed", "/end", "Nadia, Rex"),
    ],
)
def test_each_occasion_names_the_rule_and_those_concerned(with_rule, on, who, line, names):
    table = with_rule(f'on = "{on}", say = "Oh, {{name}}."')
    table.shelter(security=5)
    assert table.say(who, line).text.count(f"ours: Oh, {names}.") == 1


def test_a_search_for_shelter_can_be_told_by_its_outcome(with_rule):
    table = with_rule('on = "shelter", if = { outcome = "failure" }, then = { fear = 1 }')
    table.say("ann", "/shelter", dice=MISS)
    table.say("ann", "/shelter", dice=HIT)
    assert [survivor.fear for survivor in table.campaign.survivors] == [2, 2]


def test_every_part_of_a_condition_must_hold(with_rule):
    condition = 'if = { gear = "Firearm", outcome = "failure", type = "fast" }'
    table = with_rule(f'on = "risk", {condition}, then = {{ clock = 1 }}')
    table.say("ann", "/risk melee swing", dice=MISS)
    table.say("ann", "/risk gun fire", dice=HIT)
    table.say("bob", "/risk gun fire", dice=MISS)
    assert table.campaign.clock == 1
    table.say("ann", "/risk gun fire", dice=MISS)
    assert table.campaign.clock == 2


def test_a_risk_with_no_roll_and_a_look_at_the_odds_set_nothing_off(with_rule):
    table = with_rule('on = "risk", then = { clock = 1 }')
    table.shelter(security=5)
    assert table.say("ann", "/risk gun clean it").outcome == "no-roll"
    table.say("ann", "/odds anyway gun")
    assert table.campaign.clock == 1


def test_nothing_in_say_is_evaluated_or_read_as_markup(with_rule):
    say = "{name.__class__} {0} {{7*7}} **x** `/kill` %s {rule} {what}"
    table = with_rule(f'on = "diary", say = "{say}"')
    assert f"ours: {say}" in table.say("ann", "/diary Rain.").text


@pytest.mark.parametrize(("shift", "ranks", "fear"), [(999, 999, 6), (-999, 0, 1)])
def test_effects_stay_within_the_games_ranges(with_rule, shift, ranks, fear):
    effects = ", ".join(f"{what} = {shift}" for what in ("clock", "supplies", "security", "fear"))
    table = with_rule(f'on = "diary", then = {{ {effects} }}')
    table.shelter(security=5)
    table.say("ann", "/diary Rain.")
    campaign = table.campaign
    assert (campaign.clock, campaign.supplies, campaign.sanctuary.security) == (ranks,) * 3
    assert [survivor.fear for survivor in campaign.survivors] == [fear, 1]
    assert "ours" not in table.say("ann", "/diary More rain.").text


def test_an_effect_can_breach_and_set_off_others_and_one_undo_takes_all_back(with_rule):
    table = with_rule(
        'on = "diary", then = { security = -5 }', 'on = "breach", then = { supplies = -2 }'
    )
    table.shelter(security=5)
    before = table.state
    heard = table.say("ann", "/diary Rain.").text
    assert heard.index("Security −5") < heard.index("Breach!") < heard.index("Supplies −2")
    assert (table.campaign.sanctuary, table.campaign.supplies) == (None, 1)
    table.say("zed", "/undo")
    assert table.state == before


def test_a_tick_that_a_rule_turns_into_a_breach_breaches_once(with_rule):
    table = with_rule('on = "tick", then = { clock = 5 }', 'on = "attack", then = { clock = 1 }')
    table.shelter(security=5)
    assert table.wait("10m").text.count("Breach!") == 1
    assert table.campaign.clock == 8


def test_amending_a_risk_sets_its_triggers_off_as_it_now_reads(table):
    table.begin("gunfire", ann="fast Nadia")
    table.say("ann", "/risk fire", dice=MISS)
    clocks = [
        table.say("zed", f"/amend {how}").ok and table.campaign.clock for how in ("gun", "plain")
    ]
    assert clocks == [2, 1]


def test_a_secret_event_sets_nothing_off(with_rule):
    @command("dream")
    def dream(step, text):
        step.emit(Died(1, "in a dream"), Report("You die."), to=privately(step.player))

    dreams = Variant(name="dreams", about="", commands=[dream])
    table = with_rule('on = "death", then = { clock = 1 }', rules=[dreams])
    assert (table.say("ann", "/dream", room="dm").text, table.campaign.clock) == ("", 1)


def test_gear_adds_dice_and_is_refused_when_it_cannot_be_paid_for(with_rule):
    table = with_rule(more="gear.Flare_Gun = { dice = 2, hits_on = 2, supplies = 2 }")
    heard = table.say("ann", "/risk flare-gun fire", dice=[1, 2, *MISS])
    assert (heard.outcome, len(heard.dice), table.campaign.supplies) == ("success", 7, 1)
    assert table.say("ann", "/risk flare-gun again").ok is False


def test_barricades_lets_fives_find_a_sanctuary(table):
    table.begin("barricades", ann="fast Nadia")
    assert table.say("ann", "/shelter", dice=[5, 5, 4, 1]).outcome == "success"


def test_last_stand_makes_a_death_cost_a_rank_and_a_supply(table):
    table.begin("last-stand", supplies=2, ann="fast Nadia")
    table.say("zed", "/kill Nadia")
    assert (table.campaign.clock, table.campaign.supplies) == (2, 1)


def test_one_shot_has_five_minute_days_and_rescue_after_one_session(table):
    table.begin("one-shot", ann="fast Nadia")
    table.wait("5m")
    table.say("zed", "/end")
    assert (table.campaign.day, table.survivor("Nadia").status) == (2, "rescued")


def test_a_bite_in_a_duel_concerns_the_bitten_alone(make_table):
    table = make_table('house_rules.ours.triggers = [{ on = "bite", then = { fear = 2 } }]')
    table.begin("ours", ann="fast Nadia", bob="strong Rex", cat="clever June")
    table.say("zed", "/kill Rex")
    table.say("bob", "/rise")
    heard = table.say("ann", "/risk vs Rex", dice=[1] * 20)
    assert (heard.outcome, "ours: " in heard.text) == ("tie", True)
    assert [table.survivor(name).fear for name in ("Nadia", "June")] == [3, 1]
