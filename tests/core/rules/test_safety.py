import pytest

from tests.support.lines import answered, play, refused


@pytest.fixture
def directed(party):
    play(party, "zed: /rules on director", "ann: /scenario salt-line")
    return party


def test_x_stops_the_clock_and_only_the_zm_gets_the_note(party):
    heard = party.say("bob", "/xcard no drowning", room="dm")
    assert "move on" in heard.text
    assert ("drowning" in heard.text, "drowning" in heard.to("zed")) == (False, True)
    assert party.wait("1h").sent == []
    assert party.press("ann", "/resume").ok


def test_undo_passes_over_x_and_leaves_the_clock_stopped(party):
    play(party, "zed: /tick", "ann: /x", "zed: /undo")
    assert (party.campaign.day, party.campaign.phase) == (1, "paused")
    play(party, "ann: /resume", "zed: /tick")
    assert party.campaign.phase == "playing"


def test_one_persons_limit_does_not_stop_anothers_x(party):
    play(party, *["bob: /x"] * 3, "zed: /resume")
    assert "10m" in refused(party, "bob: /x")
    play(party, "ann: /x")
    party.wait("10m")
    play(party, "bob: /x")


def test_a_long_note_does_not_delay_the_stop(party):
    heard = party.say("bob", "/x " + "no " * 900, room="dm")
    assert (party.campaign.phase, "first 1" in heard.to("bob")) == ("paused", True)


@pytest.mark.parametrize("line", ["/x", "/lines spiders", "/lines"])
def test_neither_is_for_spectators_or_kicked_players(party, line):
    play(party, "zed: /kick @bob")
    refused(party, f"sam: {line}")
    assert party.say("bob", line).ok is None


def test_lines_outlast_undo_and_the_first_begin_shows_them(table):
    play(table, "zed: /new", "ann: /join fast Nadia", "bob: /join fast Rex")
    play(table, "ann: /lines spiders", "ann: /lines remove the eyes", room="dm")
    play(table, "zed: /undo")
    assert "1. spiders\n2. remove the eyes" in play(table, "zed: /begin").text


def test_only_the_zm_removes_a_line_and_the_others_keep_their_numbers(party):
    play(party, "ann: /lines spiders", "bob: /lines needles")
    assert "already" in answered(party, "bob: /lines Spiders")
    refused(party, "ann: /lines remove 1")
    play(party, "zed: /lines Remove #1")
    refused(party, "zed: /lines remove 1")
    assert "game:\n2. needles" in answered(party, "ann: /lines")


def test_lines_have_limits(party):
    assert "200" in refused(party, "ann: /lines " + "a" * 201)
    for who in ("ann", "bob", "cat", "zed"):
        play(party, *(f"{who}: /lines {who} {number}" for number in range(10)), room="dm")
        if who == "ann":
            assert "often" in refused(party, "ann: /lines more")
    party.wait("11m")
    assert "40" in refused(party, "ann: /lines more")


def test_x_stops_the_director_and_its_scene_never_returns(directed):
    scene = directed.state["scene"]
    heard = directed.say("bob", "/x no drowning", room="dm")
    assert "nobody gets your note" in heard.to("bob")
    assert "drowning" not in heard.to("zed")
    assert (directed.wait("30d").sent, directed.state["scene"]) == ([], None)
    play(directed, "ann: /resume")
    assert directed.state["scene"] not in (None, scene)


def test_a_solo_game_has_x_lines_and_notes_but_nobody_to_whisper_to(table):
    play(
        table,
        "ann: /new",
        "ann: /join fast Nadia",
        "ann: /begin",
        "ann: /scenario salt-line",
        room="dm",
    )
    play(table, "ann: /lines spiders", "ann: /note the key", "ann: /x", room="dm")
    assert (table.campaign.phase, table.state["scene"]) == ("paused", None)
    assert "the key" in answered(table, "ann: /note", room="dm")
    refused(table, "ann: /whisper hello", room="dm")
    play(table, "ann: /lines remove 1", "ann: /resume", room="dm")
    assert table.state["scene"]
