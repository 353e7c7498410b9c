import pytest

from tests.support.lines import answered, play, pool, refused


@pytest.fixture
def secret(party):
    play(party, "zed: /infect Rex", room="dm")
    return party


def infected(table):
    return [name for name, each in table.state["survivors"].items() if each["infected"]]


def test_an_infection_in_a_room_is_public_and_the_survivor_plays_on(party):
    assert "Rex is infected" in play(party, "zed: /infect Rex").text
    assert "infected" in answered(party, "ann: /sheet Rex")
    assert pool(party, "bob: /risk run") == 6


def test_only_the_zm_infects_and_only_the_living(party):
    refused(party, "ann: /infect Rex")
    play(party, "zed: /kill Rex")
    refused(party, "zed: /infect Rex")


def test_by_direct_message_only_the_zm_and_that_player_hear(party):
    heard = play(party, "zed: /infect Rex", room="dm")
    assert sorted(sent.parcel.to for sent in heard.sent) == ["test:bob", "test:zed"]


def test_only_their_private_sheets_say_infected(secret):
    for who, room in [("bob", "dm"), ("zed", "dm")]:
        assert "infected" in answered(secret, f"{who}: /sheet Rex", room=room)
    for who, room in [("ann", "dm"), ("bob", "table"), ("zed", "table")]:
        for line in ("/sheet Rex", "/status", "/recap"):
            assert "infected" not in answered(secret, f"{who}: {line}", room=room).lower()


def test_a_secret_infection_can_be_made_public(secret):
    play(secret, "zed: /infect Rex")
    assert "Infected: Rex" in answered(secret, "ann: /status")


@pytest.mark.parametrize("room", ["table", "dm"])
def test_a_cure_ends_a_secret_infection_in_secret(secret, room):
    heard = play(secret, "zed: /cure Rex", room=room)
    assert (infected(secret), "cured" in heard.text, "cured" in heard.to("bob")) == (
        [],
        False,
        True,
    )


def test_the_cure_of_an_open_infection_is_public(party):
    play(party, "zed: /infect Rex")
    assert "cured" in play(party, "zed: /cure Rex", room="dm").text


def test_turning_is_a_complication_at_its_cost_and_leaves_the_survivor_dead(secret):
    secret.shelter(security=4)
    assert "Rex turns" in play(secret, "zed: /turn Rex", room="dm").text
    assert (secret.survivor("Rex").status, secret.campaign.clock) == ("dead", 0)
    assert pool(secret, "ann: /risk run") == 5
    play(secret, "bob: /rise")
    assert secret.state["survivors"]["Rex"]["inside"]


def test_only_the_infected_turn_and_not_at_clock_0(secret):
    refused(secret, "zed: /turn June")
    play(secret, "zed: /fix clock 0")
    assert refused(secret, "zed: /turn Rex") == refused(secret, "zed: /turn June")


@pytest.mark.parametrize("line", ["zed: /turn Rex", "zed: /finish"])
def test_the_secret_is_out_once_the_survivor_turns_or_the_campaign_is_over(secret, line):
    assert "secretly infected" in play(secret, line, "ann: /recap").text


def test_infections_rest_and_are_kept_while_the_rule_is_off(secret):
    play(secret, "zed: /rules off infection")
    assert "/rules on infection" in refused(secret, "zed: /turn Rex")
    secret.restart()
    play(secret, "zed: /rules on infection")
    assert infected(secret) == ["Rex"]


def test_after_a_failure_the_zm_is_offered_kill_infect_and_fear_out_of_the_tables_sight(party):
    heard = play(party, "bob: /risk run")
    assert sorted(heard.choices("zed")) == ["/fear Rex", "/infect Rex", "/kill Rex"]
    assert not set(heard.choices("zed")) & set(heard.choices())
    assert not party.press("zed", "/infect Rex", room="dm").text
    assert infected(party) == ["Rex"]


def test_without_the_rule_infection_is_not_offered(party):
    heard = play(party, "zed: /rules off infection", "bob: /risk run")
    assert {choice for choice in heard.choices() if "Rex" in choice} == {
        "/amend Rex off-type",
        "/fear Rex",
        "/kill Rex",
    }
