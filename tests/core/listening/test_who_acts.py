"""Which of a player's survivors acts."""

import pytest

from sd_core.api import TABLE, Variant, command, joined, named
from tests.support.lines import answered, play, refused
from tests.support.story import edit, message


@command("shout", "TEXT")
def shout(step, text):
    step.announce(joined([named(step.active()), text], " shouts "), to=TABLE)


@command("hug", "WHOM")
def hug(step, text):
    step.announce(joined(["hugged", named(step.survivor(text, "/hug", ())[0])], " "), to=TABLE)


@pytest.fixture
def pair(make_table):
    """Ann plays Norton, and Lily, who joined last. Bob plays Rex."""
    table = make_table(rules=[Variant(name="noisy", about="Noise", commands=[shout, hug])])
    table.begin("forum", "noisy", ann="fast Norton Hale", bob="strong Rex")
    play(table, "ann: /join helpless Lily", "zed: /set keep all")
    return table


def story(table):
    return table.say("zed", "/recap").text


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("/risk over the wall", "Norton Hale fails. “over the wall”"),
        ("/risk Lily: over the wall", "Lily has no dice to roll. “over the wall”"),
        ("/risk as Lily over the wall", "Lily has no dice to roll. “over the wall”"),
        ("/risk Lily: with Rex: climb", "Lily fails. “climb”"),
        ("/risk Lily with Rex: climb", "Lily fails. “climb”"),
        ("/risk with Rex: Lily climbs", "Lily fails. “Lily climbs”"),
        ("/risk lily climbs", "Lily has no dice to roll. “lily climbs”"),
        ("/risk Lily, stay down!", "Norton Hale fails. “Lily, stay down!”"),
        ("/risk Lily! Stay down!", "Norton Hale fails"),
        ("/risk Lily's bag is stuck", "Norton Hale fails"),
        ("/risk with Lily: Lily holds the door", "Norton Hale fails"),
        ("/risk Rex lifts me over", "Norton Hale fails"),
        ("/odds Lily", "Lily: 0%"),
        ("/say Lily: Wait.", "Lily: Wait."),
        ("/say as Lily Wait.", "Lily: Wait."),
        ("/say as lily wait for me", "Lily: wait for me"),
        ("/say As Lily said, we wait.", "Norton Hale: As Lily said, we wait."),
        ("/say Rex: come here", "Norton Hale: Rex: come here"),
        ("/say Lily is asleep.", "Norton Hale: Lily is asleep."),
        ("/diary Lily: We are nearly there.", "Lily writes"),
        ("/split as Lily", "Lily"),
        ("/sheet as Lily", "Name: Lily"),
        ("/shout Lily: run", "Lily shouts run"),
        ("/shout as Lily run", "Lily shouts run"),
        ("/hug Lily: tightly", "hugged Lily"),
        ("/hug as Lily Rex", "hugged Rex"),
        ("/lines Lily: no harm to her", "Lily: no harm to her"),
    ],
)
def test_a_label_or_a_subject_says_who_acts_this_once(pair, line, told):
    assert told in play(pair, f"ann: {line}").text
    assert "Name: Norton" in answered(pair, "ann: /sheet")


def test_nobody_acts_as_anothers_survivor(pair):
    assert "not your survivor" in refused(pair, "ann: /say as Rex: I give up.")
    assert "Who takes this risk?" in refused(pair, "ann: /risk Rex: lift the gate")


def test_what_may_be_a_label_or_prose_is_asked_about(pair):
    as_lily, as_words = pair.say("ann", "/say as Lily slept, I kept watch").choices()
    assert as_lily == "/say as Lily: slept, I kept watch"
    assert "Norton Hale: as Lily slept, I kept watch" in pair.press("ann", as_words).text


def test_the_zm_is_asked_before_rolling_for_a_players_survivor(pair):
    play(pair, "zed: /npc clever Tom")
    heard = pair.say("zed", "/risk Rex lifts the gate")
    assert not heard.dice
    assert "Rex fails" in pair.press("zed", heard.choices()[0], dice=[1] * 4).text


def test_the_answer_to_a_question_is_for_the_survivor_who_was_named(pair):
    asked = pair.say("ann", "/say as Lily")
    assert "Lily: Hush." in pair.say("ann", "Hush.", reply_to=asked).text


def test_a_card_is_for_the_survivor_who_was_named(pair):
    assert "/risk as Lily" in pair.say("ann", "/risk Lily:").choices()


@pytest.mark.parametrize(
    ("who", "talk", "kept"),
    [
        ("ann", "Lily: Are we there?", "Lily: Are we there?"),
        ("ann", "as Lily Are we there?", "Lily: Are we there?"),
        ("ann", "Lily hides.", "Lily: Lily hides."),
        ("ann", "Lily, hide!", "Norton Hale: Lily, hide!"),
        ("ann", "as Lily slept I kept watch", "Norton Hale: as Lily slept I kept watch"),
        ("bob", "Lily: come here", "Rex: Lily: come here"),
    ],
)
def test_kept_talk_is_in_the_voice_that_it_names(pair, who, talk, kept):
    assert not pair.say(who, talk).text
    assert f"• {kept}" in story(pair).splitlines()


def test_the_helpless_are_active_only_by_choice_or_when_alone(pair):
    play(pair, "ann: /as Lily")
    assert "Lily has no dice" in play(pair, "ann: /risk run").text
    play(pair, "zed: /set survivors_each 3", "ann: /join clever Ida", "zed: /kill Ida")
    assert "Name: Norton" in answered(pair, "ann: /sheet")
    play(pair, "zed: /kill Norton")
    assert "Name: Lily" in answered(pair, "ann: /sheet")


def test_a_change_of_type_does_not_leave_the_helpless_active(pair):
    play(pair, "zed: /fix type Lily clever", "zed: /fix type Norton helpless")
    assert "Name: Lily" in answered(pair, "ann: /sheet")


def test_a_whisper_has_a_label_too(pair):
    heard = play(pair, "ann: /whisper Lily: I hide the key", room="dm")
    assert "Lily" in heard.to("zed")
    assert "Norton" not in heard.to("zed")


@pytest.mark.parametrize(("line", "writer"), [("/diary", "Norton Hale"), ("/diary Lily:", "Lily")])
def test_the_prompt_for_a_page_and_its_reply_name_the_writer(pair, line, writer):
    asked = pair.press("ann", pair.say("ann", line).choices()[0])
    assert f"{writer}: " in asked.text
    assert f"{writer} writes" in pair.say("ann", "We walked all day.", reply_to=asked).text


def test_a_player_with_one_survivor_gets_the_plain_prompt(pair):
    assert "Rex" not in pair.press("bob", pair.say("bob", "/diary").choices()[0]).text


@pytest.mark.parametrize("start", ["", "/say "])
def test_an_edit_keeps_the_label_out_of_the_words(pair, start):
    said = message("ann", f"{start}Lily: Are we their?")
    pair.receive(said)
    edit(pair, said, f"{start}Lily: Are we there?")
    assert "• Lily: Are we there?" in story(pair).splitlines()


@pytest.mark.parametrize("line", ["Norton: over the wall", "Norton runs", "as Norton run"])
def test_it_is_the_same_where_the_bot_runs_the_game(table, line):
    table.seed(0)
    play(table, "ann: /new forum director", "ann: /join fast Norton", "ann: /join strong Ida")
    play(table, "ann: /begin")
    assert "Norton fails" in play(table, f"ann: /risk {line}").text
