from tests.support.lines import answered, play


def test_a_later_session_opens_with_five_public_lines_and_what_is_still_open(party):
    play(party, "zed: /kill June: lost in the culvert", *["ann: /risk run"] * 7, "zed: /attack")
    play(party, "zed: /end")
    play(party, "zed: /whisper Rex: the mayor", "zed: /infect Rex", room="dm")
    text = play(party, "zed: /begin", room="dm").text
    assert (text.startswith("Previously\n• June is dead"), text.count("•")) == (True, 5)
    assert "Under attack" in text
    assert ("mayor" in text, "infect" in text) == (False, False)


def test_end_names_only_those_whose_page_would_still_earn(party):
    play(party, "zed: /set diary_words 0", "ann: /diary Done.", "zed: /npc fast Tom")
    assert "page from Rex and June." in play(party, "zed: /end").text


def test_the_last_session_is_announced_and_the_zm_is_reminded_of_secrets(party):
    play(party, "zed: /set rescue_after 3", "zed: /infect June", "zed: /end")
    play(party, "zed: /infect Rex", room="dm")
    heard = play(party, "zed: /begin")
    assert ("last" in heard.text, heard.to("zed")) == (False, "")
    heard = play(party, "zed: /end", "zed: /begin")
    assert "last session" in heard.text
    assert "infected: Rex." in heard.to("zed")
    assert "last session" in answered(party, "ann: /status")


def test_the_next_campaign_offers_each_player_their_rescued_survivor(table):
    play(table, "zed: /new", "ann: /join Name: Nadia\nArchetype: Fast\nJournal: A nurse.")
    play(table, "bob: /join strong Rex", "zed: /set rescue_after 1", "zed: /begin")
    play(table, "zed: /kill Rex", "zed: /end")
    offered = play(table, "bob: /new").choices()
    assert [each for each in offered if "," in each] == ["/join Nadia, fast"]
    assert not table.press("zed", "/join Nadia, fast").ok
    assert table.press("ann", "/join Nadia, fast").ok
    assert "A nurse." in answered(table, "ann: /sheet")


def test_the_pause_after_silent_ticks_offers_to_take_them_all_back(forum):
    play(forum, "zed: /set consent_window 10d", "ann: /shelter")
    assert "/undo 7" in forum.wait("42d", dice=[1] * 9).choices()
    assert forum.press("zed", "/undo 7").ok
    assert (forum.campaign.day, forum.campaign.supplies, forum.campaign.phase) == (1, 3, "playing")


def test_that_offer_ends_with_the_next_step(party):
    party.wait("1h")
    play(party, "ann: /risk run")
    assert not party.press("zed", "/undo 6").ok


def test_an_attack_names_who_is_outside_and_offers_to_clear_it(party):
    party.shelter(security=4)
    heard = play(party, "bob: /split", "zed: /attack")
    assert ("outside: Rex." in heard.text, "/clear" in heard.choices()) == (True, True)
