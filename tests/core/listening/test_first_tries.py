"""Lines that someone who has not read the manual tries first."""

import pytest

from tests.support.lines import play, refused


@pytest.mark.parametrize(
    ("line", "name"),
    [("/join Tom", "Tom"), ("/join medic Doc Lee", "Doc Lee"), ("/join old tom", "old tom")],
)
def test_a_type_that_is_picked_afterwards_keeps_the_name(party, line, name):
    assert f"Which type is “{name}”?" in refused(party, f"dan: {line}")
    assert not party.press("eve", f"/join sneaky {name}").ok
    assert party.press("dan", f"/join sneaky {name}").ok
    assert party.survivor(name).type == "sneaky"


def test_an_npcs_name_is_kept_too(party):
    refused(party, "zed: /npc Okafor")
    assert "Okafor joins: Strong" in party.press("zed", "/npc strong Okafor").text


def test_joining_again_as_the_same_type_offers_the_new_name(party):
    play(party, "dan: /join clever")
    refused(party, "dan: /join clever Dr. Patel")
    assert "Dr. Patel (was dan)" in party.press("dan", "/fix name dan: Dr. Patel").text
    assert party.say("dan", "/join fast Tom").choices() == []


def test_a_player_with_one_survivor_need_not_name_them_in_a_fix(party):
    play(party, "ann: /fix name Dr. Patel", "ann: /fix type sneaky")
    assert party.survivor("Dr. Patel").type == "sneaky"
    refused(party, "ann: /fix name Rex Tom")
    refused(party, "zed: /fix name Tom")


@pytest.mark.parametrize(
    "field", ["Archetype: The Clever One", "Type: Clever (an engineer)", "Class: clever"]
)
def test_a_sheet_that_names_one_type_is_read(party, field):
    play(party, f"dan: /join\nName: Mara\n{field}")
    assert party.survivor("Mara").type == "clever"


def test_a_sheet_that_names_two_types_is_refused(party):
    assert "line 2" in refused(party, "dan: /join\nName: Mara\nType: clever or sneaky")


@pytest.mark.parametrize("line", ["/kill Rex eaten by the door", "/call the pharmacy: hide"])
def test_an_ordinary_word_is_not_taken_for_a_misspelt_name(party, line):
    play(party, "dan: /join clever Dr. Patel")
    heard = party.say("zed", line)
    assert not heard.ok
    assert "Patel" not in heard.text + "".join(heard.choices())


@pytest.mark.parametrize("who", ["all", "everyone", "the pharmacy"])
def test_regroup_takes_everyone_or_a_groups_name(party, who):
    play(party, "zed: /split Rex, June: the pharmacy", f"zed: /regroup {who}")
    assert len({each.group for each in party.campaign.survivors}) == 1


@pytest.mark.parametrize(
    ("code", "typed", "place"),
    [
        ("en", "in the library", "the library"),
        ("en", "Inside Out Café", "Inside Out Café"),
        ("es", "en la biblioteca", "la biblioteca"),
        ("de", "im Keller", "Keller"),
        ("de", "in der Mühle", "in der Mühle"),
    ],
)
def test_a_sanctuarys_name_does_not_start_with_a_preposition(party, code, typed, place):
    play(party, f"zed: /language {code}")
    party.say("ann", f"/shelter {typed}", dice=[6] * 12)
    assert party.campaign.sanctuary.name == place


def test_nor_does_that_of_one_that_is_proposed(forum):
    assert "shelter in the mill." in play(forum, "ann: /shelter at the mill").text


@pytest.mark.parametrize(
    ("code", "word", "command"),
    [("en", "Help", "/help"), ("en", "status?", "/status"), ("de", "Lage", "/status")],
)
def test_in_a_solo_game_a_commands_name_alone_is_no_deed(table, code, word, command):
    play(table, "ann: /new", f"ann: /language {code}", "ann: /join fast Nadia", room="dm")
    play(table, "ann: /begin", "ann: /scenario high-water", room="dm")
    expected = table.say("ann", command, room="dm").to("ann")
    assert table.say("ann", word, room="dm").to("ann") == expected


def test_a_solo_game_can_be_set_up_in_the_words_of_its_choices(table):
    table.say("ann", "hi", room="dm")
    play(table, "ann: Solo", room="dm")
    assert not table.say("ann", "strong and", room="dm").ok
    assert "Session 1 begins" in play(table, "ann: the book club!", room="dm").to("ann")


def test_words_that_follow_a_whisper_are_one_tap_from_answering_it(party):
    play(party, "zed: /whisper Rex: you feel a scratch", room="dm")
    party.say("bob", "/panel", room="dm")
    assert "/whisper hello" not in party.say("cat", "hello", room="dm").choices("cat")
    assert not party.say("bob", "can I hide it?", room="dm").to("zed")
    assert "hide it?" in party.press("bob", "/whisper can I hide it?", room="dm").to("zed")
    party.say("zed", "hm", room="dm")
    assert not party.say("zed", "June saw it", room="dm").to("bob")
    heard = party.say("zed", "1", room="dm")
    assert ("June saw it" in heard.to("bob"), heard.to("cat")) == (True, "")
    party.wait("2d")
    assert "What you can do now" in party.say("bob", "hello", room="dm").to("bob")


def test_an_aside_leaves_no_space_before_a_full_stop(forum):
    forum.say("ann", "She runs ((sorry, late)). Rex follows.")
    assert "She runs. Rex follows." in play(forum, "bob: /recap").text


THIRST = """/rules add [[thirst.triggers]]
on = "tick"
then = { fear = 1 }
say = "{name} is thirsty\""""


@pytest.mark.parametrize("words", ["thirst", "edit thirst", "delete thirst", "thirst off"])
def test_rules_with_another_verb_offers_what_can_be_done_with_that_rule(party, words):
    play(party, f"zed: {THIRST}")
    offered = party.say("zed", f"/rules {words}").choices()
    assert {f"/rules {way} thirst" for way in ("off", "show", "remove")} <= set(offered)


def test_what_a_rule_says_does_not_run_into_what_it_changes(party):
    assert "is thirsty · " in play(party, f"zed: {THIRST}", "zed: /tick").text


def test_before_play_a_types_name_answers_the_list_just_above(table):
    play(table, "zed: /new", "ann: Fast!", "bob: /join", "bob: strong")
    table.say("cat", "who else is in")
    table.say("cat", "clever")
    assert [each.type for each in table.campaign.survivors] == ["fast", "strong"]


@pytest.mark.parametrize(
    ("code", "line", "meant"),
    [
        ("en", "zed: /clock 3", "/fix clock 3"),
        ("en", "zed: /supplies +2", "/fix supplies +2"),
        ("de", "zed: /vorräte 5", "/fix supplies 5"),
        ("en", "ann: /supplies 2", "/status"),
        ("en", "ann: /name Nadia Lee", "/fix name Nadia Lee"),
        ("en", "ann: /rename Dot", "/fix name Dot"),
        ("es", "ann: /renombrar Dot", "/fix name Dot"),
        ("en", "zed: /set nudges 3 days", "/set nudge_after 3 days"),
        ("en", "zed: /set clock 1 day", "/set clock_every 1 day"),
        ("en", "zed: /set words=20", "/set diary_words 20"),
    ],
)
def test_a_change_in_other_words_is_one_tap_from_being_made(party, code, line, meant):
    play(party, f"zed: /language {code}")
    refused(party, line)
    assert party.press(line.partition(":")[0], meant).ok


@pytest.mark.parametrize(("typed", "rule"), [("zombies", "survivor-z"), ("explode", "exploding-s")])
def test_part_of_a_rules_name_is_enough_for_a_guess(party, typed, rule):
    assert rule in refused(party, f"zed: /rules on {typed}")


def test_a_fix_with_the_name_first_is_shown_mended_and_not_the_whole_list(party):
    assert refused(party, "zed: /fix rex fear 3").splitlines()[1:] == ["/fix fear Rex 3"]


def test_with_no_zm_help_starts_with_the_scene_and_leaves_shelter_to_it(table):
    play(table, "ann: /new", "ann: /join fast Nadia", "ann: /begin", room="dm")
    shown = table.say("ann", "/help", room="dm").to("ann")
    assert shown.splitlines()[1].startswith("/scene")
    assert "/shelter" not in shown
    assert "/split" not in shown


def test_a_rules_occasion_in_another_word_gets_the_list(party):
    assert "tick" in refused(party, f"zed: {THIRST.replace('tick', 'day')}")


def test_the_first_solo_screen_is_two_lines_and_a_few_choices(table):
    first = table.say("ann", "/new", room="dm")
    assert len(first.to("ann").splitlines()) == 2
    assert [each.split()[0] for each in first.choices("ann")] == ["/party"] * 4 + ["/join"]
    assert "story keeps" not in play(table, "ann: /set patience 1h", room="dm").to("ann")
    assert "story keeps all" in play(table, "ann: /set keep all", room="dm").to("ann")


def test_help_in_a_solo_game_leaves_the_numbers_to_the_scene(table):
    play(table, "ann: /new", "ann: 1", "ann: 1", "ann: help", room="dm")
    assert "▸" in play(table, "ann: 1", room="dm").to("ann")


def test_a_roll_in_the_post_of_someone_with_no_survivor_is_answered(party):
    reply = party.say("dan", "I run for it.\n/risk run")
    assert "no survivor yet" in reply.text
    assert reply.choices() == ["/join"]


@pytest.mark.parametrize("who", ["dan", "ann"])
def test_a_sheet_with_no_command_is_one_tap_from_joining(party, who):
    play(party, "zed: /set survivors_each 2")
    assert "sheet" in party.say(who, "Name: Lily\nType: Helpless\nJournal: She is six.").text
    assert not party.say("eve", "1").ok
    assert "Lily joins" in party.say(who, "1").text
    assert "She is six." in play(party, f"{who}: /sheet Lily").text


@pytest.mark.parametrize(
    ("who", "talk"),
    [
        ("zed", "Name: Lily\nType: Helpless"),
        ("bob", "Name: Rex\nType: Strong"),
        ("dan", "Name: Dan"),
        ("dan", "Name: Widget\nType: string"),
        ("dan", "Is it like this?\nName: Lily\nType: Helpless"),
        ("dan", "My name is Dan and I type fast"),
    ],
)
def test_talk_that_only_resembles_a_new_sheet_stays_talk(party, who, talk):
    assert not party.say(who, talk).text


@pytest.mark.parametrize("faces", [(1, 1, 1, 1, 1, 1), (6, 1, 1, 1, 1, 1)])
@pytest.mark.parametrize("switch", ["on", "off"])
def test_what_the_zm_may_do_about_a_secret_risk_is_shown_to_them_alone(party, switch, faces):
    party.say("zed", f"/rules {switch} infection")
    reply = party.say("ann", "/risk steal the keys", room="dm", dice=faces)
    shown = {who: {each.split()[0] for each in reply.choices(who)} for who in ("ann", "zed")}
    assert "/fear" in shown["zed"]
    assert shown["ann"] >= {"/reveal", "/amend"}
    assert shown["ann"].isdisjoint({"/fear", "/kill", "/infect"})


def test_a_stranger_is_told_for_whom_a_time_zone_can_be_set_in_a_room(party):
    assert "is for players" in refused(party, "dan: /timezone Lisbon")
    play(party, "dan: /timezone Lisbon", room="dm")
    assert "Lisbon" in play(party, "dan: /timezone", room="dm").to("dan")


def test_the_cause_of_a_fright_reads_as_a_sentence_without_its_checks(party):
    play(party, "zed: /fear all: a scream")
    assert "A fright: a scream" in play(party, "zed: /story read").text


@pytest.mark.parametrize(
    ("heading", "then"),
    [
        ("[dry.triggers]", "{ fear = 1, supplies = -1 }"),
        ("[[dry.triggers]]", "{ fear = 1,\n  supplies = -1 }"),
        ("[[dry.triggers]]", "{\n  fear = 1,\n  supplies = -1,\n}"),
    ],
)
def test_a_rule_with_one_bracket_or_a_wrapped_table_is_read(party, heading, then):
    rule = f'{heading}\n# dry,\non = "tick"\nthen = {then}\nsay = """Dry,\nso = dry"""'
    assert "Fear +1, Supplies −1" in play(party, f"zed: /rules add {rule}").text
    assert "Dry,\nso = dry" in play(party, "zed: /tick").text


@pytest.mark.parametrize(
    ("rule", "way_on"),
    [
        ("[[dry.triggers]]\nthen = { fear = 1\nsupplies = -1 }", "on the same line"),
        ('[dry.triggers]\non = "tick"\n[dry.triggers]\non = "risk"', "[[two brackets]]"),
    ],
)
def test_a_rule_that_cannot_be_read_so_is_shown_the_way_on(party, rule, way_on):
    assert way_on in refused(party, f"zed: /rules add {rule}")
