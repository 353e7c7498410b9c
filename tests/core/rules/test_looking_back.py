from tests.support.lines import answered, play


def test_a_recap_is_one_message_of_what_happened_since_the_asker_last_acted(party):
    play(party, "zed: /narrate Before.", "ann: /say Mine.", "zed: /narrate After.")
    play(party, "bob: /risk lift the gate")
    heard = party.say("ann", "/recap")
    assert len(heard.sent) == 1
    told = [words in heard.text for words in ("Before.", "Mine.", "After.", "lift the gate")]
    assert told == [False, False, True, True]


def test_with_nothing_missed_a_recap_is_the_last_day(party):
    play(party, "zed: /narrate Yesterday.", "zed: /tick", "zed: /narrate Today.", "ann: /say Hm.")
    recap = answered(party, "ann: /recap")
    assert ("Yesterday." in recap, "Today." in recap) == (False, True)


def test_a_recap_leaves_out_what_was_undone(party):
    play(party, "zed: /kill Rex: by mistake", "zed: /undo")
    assert "by mistake" not in answered(party, "ann: /recap")


def test_stats_count_the_faces_and_each_survivors_record(party):
    party.say("ann", "/risk alone", dice=[2, 6, 3, 4])
    party.say("ann", "/risk alone", dice=[6, 5, 5, 5])
    party.say("ann", "/roll 5d6")
    stats = answered(party, "dan: /stats")
    assert "1s: 12 · 2s: 1 · 3s: 1 · 4s: 1 · 5s: 3 · 6s: 2" in stats
    assert "Nadia Voss, 2 risks: 1 made, 1 made through Fear" in stats


def test_an_undone_roll_stays_among_the_faces_but_not_in_the_record(party):
    party.say("ann", "/risk alone", dice=[6, 6, 6, 6])
    play(party, "zed: /undo")
    stats = answered(party, "ann: /stats")
    assert ("6s: 4" in stats, "Nadia" in stats) == (True, False)


def test_stats_tell_fair_dice_from_loaded_ones(party):
    for _ in range(12):
        party.say("ann", "/risk with Rex", dice=[2, 3, 4, 5, 6])
    assert "look fair" in answered(party, "ann: /stats")
    play(party, *["ann: /risk run"] * 6)
    assert "unusually uneven" in answered(party, "ann: /stats")


def test_the_status_shows_the_tally_the_groups_and_the_fallen(party):
    party.shelter(security=4)
    play(party, "ann: /split", "zed: /kill Rex")
    status = answered(party, "dan: /s")
    assert "Day 1 · Clock 1 · Supplies 3 · Security 4" in status
    assert "A group apart\n• Nadia Voss (ann) · Fast · Fear 1\nRex is dead" in status


def test_a_recap_has_no_heading_for_an_empty_day(party):
    play(party, "ann: /say Hm.", "zed: /tick", "zed: /tick", "zed: /narrate Rain.", "zed: /tick")
    assert answered(party, "ann: /recap").splitlines()[1:] == [
        "Day 3",
        "• ZM: Rain.",
        "It is now day 4.",
    ]
