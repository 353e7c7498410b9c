import pytest

from tests.support.lines import answered, play, pool, refused


@pytest.fixture
def truths(party):
    play(party, "zed: /set diary_words 0", "ann: /diary truth: one", "bob: /diary truth: two")
    return party


@pytest.mark.parametrize(
    ("fear", "faces", "outcome", "narrator"),
    [
        (1, [1, 6, 1, 1], "success", "ann narrates"),
        (1, [6, 1, 1, 6], "success", "ann narrates"),
        (2, [6, 6, 5, 1], "fear", "must hide, run"),
        (6, [1, 1, 1, 6], "fear", "must hide, run"),
        (1, [5, 5, 5, 5], "failure", "zed narrates"),
    ],
)
def test_the_first_dice_are_fear_dice_and_count_only_if_no_other_hits(
    party, fear, faces, outcome, narrator
):
    play(party, f"zed: /fix fear Nadia {fear}")
    heard = party.say("ann", "/risk alone run", dice=faces)
    assert (heard.outcome, heard.dice) == (outcome, faces)
    assert narrator in heard.text


def test_the_bot_never_kills(party):
    play(party, "ann: /risk run")
    assert party.survivor("Nadia").alive


def test_gear_lowers_the_face_that_hits_and_the_best_named_counts(party):
    lowest = dict.fromkeys(["tool", "+1", "melee", "weapon", "tool melee"], 5)
    lowest |= dict.fromkeys(["gun", "firearm", "+2", "melee, gun, tool"], 4)
    for words, face in lowest.items():
        line = f"/risk alone {words}"
        assert party.say("ann", line, dice=[1, 1, 1, face]).outcome == "success", words
        assert party.say("ann", line, dice=[1, 1, 1, face - 1]).outcome == "failure", words


def test_modifiers_come_first_in_any_order_and_a_colon_ends_them(truths):
    sizes = {
        "plain": 6,
        "truth 1 alone": 5,
        "alone, truth 1": 5,
        "run alone": 6,
        ": alone in the dark": 6,
        "truth 1: alone in the dark": 7,
        "off-type": 2,
        "offtype with Rex truth 2": 2,
    }
    assert {words: pool(truths, f"ann: /risk {words}") for words in sizes} == sizes


def test_a_modifier_word_without_its_name_or_number_is_description(party):
    for words in ("with luck", "as if", "vs gravity", "protect us", "truth is", "supplies run"):
        heard = play(party, f"ann: /risk {words} alone")
        assert len(heard.dice) == 6
        assert f"{words} alone" in heard.text


def test_the_reply_spells_out_the_pool(party):
    text = play(party, "ann: /risk gun, supplies 1: run").text
    assert "4 Fast + 1 supply + 2 companions · gun · hits on 4+" in text


def test_each_supply_spent_is_a_die(party):
    assert pool(party, "ann: /risk alone supplies 2") == 6
    assert "1 supply, not 2" in refused(party, "ann: /risk 2 supplies")
    assert pool(party, "ann: /risk alone 1 supply") == 5
    assert party.campaign.supplies == 0


def test_different_truths_stack_and_an_unknown_one_is_refused(truths):
    assert pool(truths, "cat: /risk alone truth 1 truth 2 truth 1") == 6
    assert "truth 3" in refused(truths, "cat: /risk truth 3")


def test_only_present_members_of_the_group_can_be_named_as_companions(party):
    play(party, "zed: /npc fast Tom", "zed: /kill Tom", "cat: /split")
    for words in ("with June", "with Tom", "with Nadia", "alone with Rex"):
        refused(party, f"ann: /risk {words}")


def test_as_names_another_of_the_players_survivors_this_once(party):
    play(party, "zed: /set survivors_each 2", "ann: /join sneaky Jude")
    assert "Nadia Voss fails" in play(party, "ann: /risk as Nadia").text
    assert "Jude fails" in play(party, "ann: /risk plain").text


def test_only_the_zm_may_roll_as_anyone(party):
    refused(party, "ann: /risk as Rex")
    assert "Rex fails" in play(party, "zed: /risk as Rex").text


def test_an_empty_pool_is_no_dice(party):
    heard = play(party, "ann: /risk off-type alone gun")
    assert (heard.outcome, heard.dice) == ("no-dice", [])
    assert "zed narrates" in heard.text


def test_with_off_type_bonus_off_an_off_type_risk_has_no_dice_and_spends_nothing(party):
    play(party, "zed: /set off_type_bonus off")
    assert play(party, "ann: /risk off-type supplies 2").outcome == "no-dice"
    assert party.campaign.supplies == 3


def test_inside_there_is_no_roll_and_nothing_is_spent_unless_anyway(party):
    party.shelter(security=4)
    assert "no roll" in answered(party, "ann: /risk supplies 2 cook")
    assert pool(party, "ann: /risk anyway cook") == 6


def test_refusals_come_first_then_no_roll_then_no_dice(party):
    party.shelter(security=4)
    refused(party, "ann: /risk supplies 9")
    assert play(party, "ann: /risk off-type alone").outcome == "no-roll"
    assert play(party, "ann: /risk off-type alone anyway").outcome == "no-dice"


def test_a_bare_risk_shows_the_odds_and_its_first_choice_rolls(party):
    card = party.say("ann", "/risk")
    assert ("67%" in card.text, card.dice) == (True, [])
    assert len(party.press("ann", card.choices()[0]).dice) == 6


def test_gear_that_the_description_names_is_offered_to_the_zm_as_an_amendment(party):
    heard = party.say("ann", "/risk alone I fire the shotgun", dice=[1, 4, 1, 1])
    assert "/amend Nadia Voss alone, gun" in heard.choices()
    assert not party.press("bob", "/amend Nadia Voss alone, gun").ok
    assert party.press("zed", "/amend Nadia Voss alone, gun").outcome == "success"


def test_every_supply_can_be_spent_at_once(party):
    play(party, "zed: /fix supplies 999")
    assert pool(party, "ann: /risk supplies 999") == 1005
