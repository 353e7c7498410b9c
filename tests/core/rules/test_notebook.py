import pytest

from tests.support.lines import answered, play, refused


@pytest.mark.parametrize("line", ["/note the boat key", "/whisper Rex: the boat key"])
def test_in_a_room_it_is_refused_without_its_text(party, line):
    assert "boat" not in refused(party, f"zed: {line}")


def test_a_note_is_its_writers_alone_even_at_the_end(party):
    play(party, "ann: /note the boat key", "zed: /note remove the mayor", room="dm")
    play(party, "zed: /zm @bob", "bob: /finish")
    assert "boat" in answered(party, "ann: /note", room="dm")
    assert "1. remove the mayor" in answered(party, "zed: /note", room="dm")
    assert "no notes" in answered(party, "bob: /note", room="dm")
    [book] = [sent.parcel.file for sent in play(party, "bob: /story md").sent if sent.parcel.file]
    assert b"boat" not in book.content


def test_notes_can_be_erased_and_have_limits(party):
    assert "000" in refused(party, "ann: /note " + "a" * 1001, room="dm")
    play(party, *(f"ann: /note thought {number}" for number in range(50)), room="dm")
    assert "50" in refused(party, "ann: /note more", room="dm")
    refused(party, "ann: /note remove 51", room="dm")
    play(party, "ann: /note remove 1", "ann: /note more", room="dm")
    assert "notes\n1. thought 1\n" in answered(party, "ann: /note", room="dm")


def test_undoing_a_join_does_not_give_a_players_secrets_to_the_next_who_joins(party):
    play(party, "dan: /join fast Dot")
    play(party, "dan: /note the boat key", "zed: /whisper Dot: the mayor", room="dm")
    play(party, "zed: /undo", "eve: /join fast Eva")
    read = "".join(answered(party, f"eve: {line}", room="dm") for line in ("/note", "/recap"))
    assert ("boat" in read, "mayor" in read) == (False, False)
    assert "boat" in answered(party, "dan: /note", room="dm")


def test_the_zm_whispers_to_one_player_who_can_answer_with_a_button(party):
    heard = party.say("zed", "/whisper Rex: you know that face", room="dm")
    assert {sent.parcel.to for sent in heard.sent} == {"test:zed", "test:bob"}
    assert "book" in heard.to("zed")
    party.press("bob", "/whisper", room="dm")
    assert "Rex whispers to the ZM: I do" in party.say("bob", "I do", room="dm").to("zed")
    party.press("zed", "/whisper Rex", room="dm")
    assert "to Rex: Good" in party.say("zed", "Good", room="dm").to("bob")


def test_a_whisper_that_cannot_reach_all_whom_it_names_is_refused(party):
    play(party, "zed: /npc fast Tom", "zed: /kick @cat")
    for text in ("Tom: hi", "June: hi", "Rex and Tom: hi", "Bert: hi", "Rex: " + "a" * 2001):
        refused(party, f"zed: /whisper {text}", room="dm")


def test_none_of_it_is_a_step_or_stands_in_the_way_of_amend(party):
    party.say("ann", "/risk run", dice=[1, 5, 1, 1, 1, 1])
    play(party, "zed: /note a", "zed: /whisper Rex: b", "ann: /lines c", room="dm")
    assert "stands" not in play(party, "zed: /amend gun").text
    assert "Nadia Voss fails" in play(party, "zed: /undo 2", room="dm").text
    assert "1. a" in answered(party, "zed: /note", room="dm")


def test_a_group_keeps_its_name_until_it_is_empty(party):
    assert "the pharmacy" in play(party, "zed: /split Rex, June: the pharmacy").text
    play(party, "zed: /split Rex and June: the roof")
    assert "Apart: the roof" in party.board()
    assert "the roof" in play(party, "bob: /regroup").text
    play(party, "ann: /split", "bob: /split")
    assert "roof" not in party.board()


def test_an_admins_handover_is_told_to_the_old_zm_and_outlasts_undo(party):
    assert play(party, "zed: /zm @ann", "ann: /zm @zed").to("ann") == ""
    party.admins.add("bob")
    assert "from zed to bob" in play(party, "bob: /zm @bob").to("zed")
    play(party, "bob: /undo")
    assert "from zed to bob" in answered(party, "cat: /recap")


def test_only_the_private_panel_offers_what_is_private(party):
    assert party.say("ann", "/panel", room="dm").choices("ann")[:3] == ["/x", "/whisper", "/note"]
    assert {"/x", "/whisper", "/note", "/lines"}.isdisjoint(party.say("ann", "/panel").choices())
