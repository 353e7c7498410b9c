from tests.support.lines import answered, play, pool, refused

FOOTER = "Clock 1 · Supplies 3 · Security none"


def survive_a_breach(table):
    table.say("ann", "/shelter")
    table.say("zed", "/shelter now", dice=[6] * 4)
    play(table, "zed: /regroup Rex", "zed: /fix security 0")


def test_the_forum_brings_no_add_ons_and_has_its_own_settings(table):
    play(table, "zed: /new forum")
    settings = answered(table, "ann: /set")
    assert table.state["rules"] == ["forum"]
    for row in ("clock_every 7d", "erosion 1", "survivors_each 2", "diary_words 0"):
        assert row in settings
    for row in ("reset_after_attack on", "gear_lasts on", "consent_window 2d"):
        assert row in settings


def test_the_helpless_roll_for_the_first_supplies(table):
    play(table, "zed: /new forum", "ann: /join fast Nadia", "ann: /join helpless Theo")
    assert pool(table, "zed: /begin") == 8


def test_only_named_helpers_count_and_protecting_gives_nothing(forum):
    sizes = [pool(forum, f"ann: /risk {words}") for words in ("run", "protect Theo with Theo")]
    assert sizes == [4, 5]


def test_the_helpless_roll_helper_supply_and_truth_dice(forum):
    play(forum, "zed: /rules on booklet", "zed: /end", "zed: /begin", "zed: /rules on forum")
    play(forum, "cat: /journal truth: I fit through vents")
    assert play(forum, "cat: /risk hide").outcome == "no-dice"
    assert pool(forum, "cat: /risk with Rex, supplies 1, truth 1") == 3


def test_a_truth_is_its_authors_own(forum):
    survive_a_breach(forum)
    play(forum, "zed: /clear", "ann: /journal truth: I swim")
    assert pool(forum, "ann: /risk truth 1") == 5
    assert "Nadia Voss's own" in refused(forum, "bob: /risk truth 1")


def test_a_credit_goes_to_those_inside_for_a_breach_and_alive_at_its_end(forum):
    survive_a_breach(forum)
    play(forum, "cat: /regroup", "zed: /kill Rex")
    assert [each.credits for each in forum.campaign.survivors] == [0, 0, 0]
    play(forum, "zed: /clear")
    assert [each.credits for each in forum.campaign.survivors] == [1, 0, 0]


def test_credits_add_up_and_survive_a_switch_of_ruleset(forum):
    for _ in range(2):
        play(forum, "zed: /fix clock 1")
        survive_a_breach(forum)
        play(forum, "zed: /clear")
    play(forum, "zed: /rules on booklet", "zed: /end", "zed: /begin")
    assert forum.survivor("Nadia").credits == 2


def test_an_attack_in_the_open_earns_nothing_and_resets_the_clock(forum):
    play(forum, "zed: /attack", "zed: /clear")
    assert (forum.survivor("Nadia").credits, forum.campaign.clock) == (0, 0)


def test_every_public_reply_ends_with_the_clock_the_supplies_and_the_security(forum):
    for line in ("/narrate Rain.", "/status", "/sheet Rex", "/help", "/roll"):
        assert forum.say("zed", line).text.endswith(FOOTER), line
    assert forum.say("zed", "/narrate Rain.", room="dm").text.endswith(FOOTER)
