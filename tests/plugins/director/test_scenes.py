"""One scene: what it shows, and what taking an approach does."""

import re

import pytest

from tests.plugins.director.sitting import (
    HIT,
    MISS,
    QUIET,
    ROLLS,
    THROUGH_FEAR,
    chance_in,
    staking,
)


def test_each_approach_says_who_rolls_the_chance_the_gain_and_the_stake(sit):
    game = sit()
    assert "A shutter is stuck. Nadia, look." in game.told[-1]
    assert [(each.label, each.owner) for each in game.offered] == [
        ("Nadia: Slide under · 60% · +2 supplies · or a Fear check", "test:ann"),
        ("Nadia: Climb over · 60% · a tool · or clock +2", "test:ann"),
        ("Rex: Force it up · 60% · +1 supply · or be cut off", "test:bob"),
        ("Walk on · clock +1", "test:ann"),
    ]
    assert game.scene == "test.opening"


def test_a_success_gives_the_gain_and_invites_a_telling_that_the_book_keeps(sit):
    game = sit()
    heard = game.take("Slide", HIT)
    assert (heard.outcome, len(heard.dice), game.table.campaign.supplies) == ("success", 5, 2)
    assert "ann, tell how it went" in heard.text
    game.say("ann", "I slid in like a seal.")
    game.press(game.offered[-1])
    recap = (
        game.say("zed", "/recap").text
        + game.say("zed", "/story").sent[-1].parcel.file.content.decode()
    )
    assert recap.rindex("A shutter is stuck") < recap.rindex("like a seal")


def test_through_fear_the_label_holds_and_someone_is_left_behind(sit):
    game = sit()
    told = game.take("Slide", [*THROUGH_FEAR[:5], 6]).text
    assert ("It opens." in told, "It falls." in told) == (True, False)
    assert "Rex has not forgotten" in told
    assert (game.table.campaign.supplies, game.table.survivor("Rex").fear) == (2, 2)


@pytest.mark.parametrize(
    ("stake", "shown", "cost"),
    [
        ("supplies", "or lose 2 supplies", lambda table: table.campaign.supplies == 1),
        ("clock", "or clock +2", lambda table: table.campaign.clock == 3),
        ("fear", "or a Fear check", lambda table: table.survivor("Nadia").fear == 2),
        ("cut_off", "or be cut off", lambda table: table.survivor("Nadia").group != 0),
        ("life", "or Nadia dies", lambda table: table.survivor("Nadia").status == "dead"),
        ("gear", "or lose 2 supplies", lambda table: table.campaign.supplies == 1),
        ("sanctuary", "or lose 2 supplies", lambda table: table.campaign.supplies == 1),
    ],
)
def test_a_failure_costs_what_the_scene_said(sit, stake, shown, cost):
    game = sit(staking(stake), supplies=3)
    assert game.labels[0].endswith(shown)
    assert not cost(game.table)
    game.take("Climb", [1] * 5 + [6] * 5)
    assert cost(game.table)


def test_without_infection_a_bite_is_a_wound(sit):
    game = sit(staking("bite"), "/rules off infection")
    assert game.labels[0].endswith("or a wound")
    assert "badly hurt" in game.take("Climb", MISS).text


def test_someone_cut_off_finds_the_way_back_in_a_scene_and_not_by_a_command(sit):
    game = sit(staking("cut_off"))
    game.take("Climb", MISS)
    assert game.say("ann", "/regroup").ok is False
    game.play_until(lambda: "Nadia is back" in game.told[-1])
    assert game.table.survivor("Nadia").group == 0


def test_supplies_can_be_added_by_a_tap_and_the_chance_shown_is_the_one_rolled(sit):
    game = sit(supplies=3)
    game.note(game.table.press("ann", "/scene 1 supplies 1"))
    game.note(game.table.press("ann", "/scene 1 supplies 2"))
    heard = game.say("ann", "/scene supplies 2")
    assert game.labels[0] == "Nadia: Slide under · 72% · +2 supplies, −2 supplies · or a Fear check"
    heard = game.take("Slide", MISS)
    assert (chance_in(heard.text), game.table.campaign.supplies) == ("72%", 1)


def test_add_nothing_gives_the_same_choices_back(sit):
    game = sit(supplies=3)
    before = game.labels
    nothing = game.say("ann", "/scene supplies 2").choices()[-1]
    assert game.labels != before
    game.note(game.table.press("ann", nothing))
    assert game.labels == before
    assert len(game.press(game.offered[0], HIT).dice) == 5


@pytest.fixture
def on_the_porch(sit):
    game = sit(ROLLS + QUIET, "/set diary_words 0")
    game.play_until(lambda: game.scene == "test.scenes.porch")
    return game


@pytest.mark.parametrize("dice", [HIT, MISS])
def test_shelter_is_sought_once_and_the_scenes_own_choice_still_follows(on_the_porch, dice):
    game = on_the_porch
    game.take("All seek shelter", dice)
    assert bool(game.table.campaign.sanctuary) == (dice == HIT)
    assert [label.split(" · ")[0] for label in game.labels] == ["Rest", "Look in the boots"]
    game.take("Rest")
    assert game.book().count("A dry porch") == 1


def test_the_book_has_a_scene_before_its_diary_page_unless_it_is_thrown_away(on_the_porch):
    game = on_the_porch
    game.say("ann", "/diary The rain has stopped.")
    assert game.book().index("A dry porch") < game.book().index("The rain has stopped")
    game.say("bob", "/x")
    assert "A dry porch" not in game.book() + game.book("") + game.say("ann", "/recap").text


def test_dawn_says_that_it_eats_a_supply(sit):
    game = sit(supplies=2)
    game.say("zed", "/set scenes_a_day 1")
    assert "Breakfast: −1 supply." in game.take("Walk").text
    assert game.table.campaign.supplies == 1


@pytest.mark.parametrize(("dice", "state"), [(HIT, "helped"), (MISS, "left")])
def test_a_stranger_is_in_one_state_and_comes_back_only_in_that(sit, dice, state):
    card = """
    [{key}]
    urgent = true
    text = "{text}"
    choose.nod.do = "Nod"
    choose.wave.do = "Wave"
    """
    deck = (
        card.format(key="strangers.odile", text="A beekeeper.")
        + """
    name = "Odile"
    token = "a veil"
    roll.any = { do = "Help her", helps = true, stake = "fear" }
    """
    )
    for key in ("helped", "left"):
        for copy in "ab":
            deck += card.format(key=f"scenes.{key}-{copy}", text=f"Here is {{{key}}}, {key}.")
    game = sit(ROLLS + deck)
    game.take("Walk")
    game.take("Help her", dice)
    game.play_until(lambda: game.is_over)
    assert re.findall(r"Here is Odile, (\w+)", game.book()) == [state]


def test_a_truth_can_be_added(sit):
    game = sit(ROLLS, "/set diary_words 0")
    game.say("ann", "/diary Rain.\ntruth: Nadia is thin")
    assert len(game.say("ann", "/take 1 1 truth 1", dice=HIT).dice) == 6


@pytest.mark.parametrize(
    ("who", "line", "why"),
    [
        ("bob", "/take 1 1", "for ann"),
        ("ann", "/take 1 3", "for bob"),
        ("ann", "/take 1 9", "no such approach"),
        ("ann", "/take 7 1", "has passed"),
        ("ann", "/take ² ³", "has passed"),
        ("ann", "/take 1 1 supplies 4", "has 1 supply"),
        ("ann", "/take 1 1 truth 3", "can't be added"),
        ("ann", "/take 1 1 gun", "Only supplies and truths"),
        ("ann", "/take 1 4 supplies 1", "no roll"),
        ("ann", "/shelter", "quiet scene"),
        ("ann", "/scene end", "has passed"),
        ("ann", "/scenario test", "has been chosen"),
        ("zed", "/party any", "solo"),
    ],
)
def test_a_wrong_line_changes_nothing_and_says_why(sit, who, line, why):
    game = sit(supplies=1)
    before, heard = game.table.state, game.say(who, line)
    assert (heard.ok, heard.dice, game.table.state) == (False, [], before)
    assert why in heard.text


def test_a_choice_from_a_scene_that_has_passed_does_nothing_and_says_so(sit):
    game = sit()
    game.take("Walk")
    before = game.table.state
    assert "has passed" in game.say("ann", "/take 1 1").text
    assert game.table.press("bob", "/take 1 3").ok is False
    assert game.table.state == before


def test_a_gain_and_a_cost_of_one_kind_cancel_out(sit):
    game = sit(ROLLS + 'choose.pay = { do = "Pay", gain = { clock = 1 }, cost = { supplies = 1 } }')
    assert "Pay" in game.labels


def test_new_with_the_directors_name_starts_a_game_with_no_zm(table):
    table.say("zed", "/new forum Director")
    assert (table.state["zm"], table.campaign.title, table.campaign.rules[0]) == (None, "", "forum")
    table.say("zed", "/new Director of the Dead", room="attic")
    assert (table.state["zm"], table.campaign.title) == ("zed", "Director of the Dead")


def test_gear_that_was_not_found_costs_a_supply_and_a_gun_is_loud(sit):
    assert sit(staking("fear")).say("ann", "/risk gun: shoot the lock").ok is False
    game = sit(staking("fear"), supplies=1)
    game.say("ann", "/risk gun: shoot the lock")
    assert "−1 supply, clock +1" in game.labels[0]
    assert "Cost: clock +1" in game.press(game.offered[0], MISS).text
    assert game.table.campaign.supplies == 0


@pytest.mark.parametrize("base", ["booklet", "forum"])
def test_gear_that_was_found_is_kept_and_free(sit, base):
    game = sit(ROLLS, f"/rules on {base}")
    game.take("Climb", HIT)
    assert "tool" in game.say("ann", "/sheet").text
    assert "hits on 5" in game.say("ann", "/odds tool").text
    assert game.say("ann", "/odds melee").ok is False


def test_house_rules_apply_to_an_approach(sit):
    rule = """
    [house_rules.lucky]
    triggers = [{ on = "risk", if = { outcome = "success" }, then = { supplies = 5 } }]
    """
    game = sit(ROLLS, "/rules on lucky", config=rule)
    game.take("Slide", HIT)
    assert game.table.campaign.supplies == 7


def test_a_companion_rolls_for_the_helpless_with_the_dice_for_protecting(sit):
    game = sit(party={"ann": "helpless Tot", "bob": "strong Rex"})
    assert [(each.label.split(" · ")[:2], each.owner) for each in game.offered] == [
        (["Rex: Force it up", "72%"], "test:bob"),
        (["Rex: Climb over", "72%"], "test:bob"),
        (["Walk on", "clock +1"], "test:ann"),
    ]


def test_someone_helpless_and_alone_still_has_a_choice(sit):
    game = sit(party={"ann": "helpless Tot"})
    assert game.labels == ["Walk on · clock +1", "Hide until it is over · a Fear check"]
    game.take("Hide", HIT)
    assert (game.table.survivor("Tot").fear, game.scene != "test.opening") == (2, True)


def test_hiding_promises_no_change_that_has_come_already(sit):
    emil = '[cast.emil]\nname = "Emil"\nstates = { away = "Emil is away", safe = "Emil is safe" }'
    for state, told in ("away", ""), ("safe", "Emil is safe, "):
        deck = f'{ROLLS}otherwise = {{ emil = "{state}" }}\n{emil}'
        game = sit(deck, party={"ann": "helpless Tot"})
        assert game.labels[-1] == f"Hide until it is over · {told}a Fear check"


def test_a_new_patience_applies_to_the_open_scene(sit):
    game = sit()
    game.say("zed", "/set patience 30s")
    assert "Nadia hesitates" in game.wait("30s").text


def test_undo_names_the_approach_that_it_takes_back(sit):
    game = sit()
    game.take("Slide under", HIT)
    assert "Undone: ▸ Nadia: Slide under" in game.say("zed", "/undo").text


def test_an_attack_counts_only_the_first_of_the_crowd_that_its_card_tells_of(sit):
    game = sit()
    game.play_until(lambda: game.table.state["attack"])
    assert "More are close behind." in game.told[-1].partition("Attack: ")[2]
