import pytest

from tests.support.lines import answered, play, pool, refused


def active(table, who):
    return answered(table, f"{who}: /sheet").splitlines()[0].removeprefix("Name: ")


@pytest.fixture
def pair(party):
    play(party, "zed: /set survivors_each 2", "ann: /join sneaky Jude")
    return party


def test_the_active_survivor_is_the_last_joined_picked_or_risen(pair):
    assert active(pair, "ann") == "Jude"
    play(pair, "ann: /as Nadia")
    assert active(pair, "ann") == "Nadia Voss"
    play(pair, "zed: /kill Jude", "ann: /rise")
    assert active(pair, "ann") == "Jude"


@pytest.mark.parametrize("fate", ["zed: /kill Jude", "ann: /retire"])
def test_the_latest_living_survivor_takes_over(pair, fate):
    play(pair, fate)
    assert active(pair, "ann") == "Nadia Voss"


def test_with_none_left_the_dead_survivor_stays_active_and_may_still_write(party):
    play(party, "zed: /kill Rex", "bob: /diary It is dark.", "bob: /say Run.")
    assert party.survivor("Rex").entries == 1
    assert "dead" in refused(party, "bob: /risk run")


def test_only_the_owner_picks_a_survivor(party):
    refused(party, "ann: /as Rex")
    refused(party, "zed: /as Rex")


def test_a_new_npc_does_not_displace_the_zms_own_survivor(party):
    play(party, "zed: /join fast Dot", "zed: /npc strong Tom")
    assert active(party, "zed") == "Dot"


def test_the_owner_or_the_zm_retires_a_survivor_or_zombie(party):
    refused(party, "ann: /retire Rex")
    play(party, "zed: /retire June", "zed: /kill Rex", "bob: /rise", "bob: /retire")
    assert party.survivor("June").status == party.survivor("Rex").status == "retired"


def test_only_the_zm_kills_and_the_manner_is_told(party):
    refused(party, "ann: /kill Rex")
    assert "under a van" in play(party, "zed: /kill Rex: under a van").text
    assert party.survivor("Rex").status == "dead"


def test_away_survivors_roll_nothing_and_are_nobodys_companions(party):
    play(party, "bob: /away")
    for line in ("bob: /risk run", "bob: /shelter", "zed: /fear Rex", "ann: /risk with Rex"):
        assert "away" in refused(party, line)
    assert (pool(party, "ann: /risk run"), pool(party, "zed: /fear all")) == (5, 2)
    play(party, "bob: /back")
    assert pool(party, "ann: /risk run") == 6


def test_away_survivors_go_where_their_group_goes(party):
    play(party, "ann: /split Nadia, Rex", "bob: /away")
    assert party.say("ann", "/shelter", dice=[6, 6, 1, 1]).outcome == "success"
    assert [each["inside"] for each in party.state["survivors"].values()] == [True, True, False]


def test_only_the_zm_sends_another_away(party):
    refused(party, "ann: /away @bob")
    play(party, "zed: /away @bob")
    assert pool(party, "ann: /risk run") == 5


def test_npcs_are_never_away(party):
    play(party, "zed: /npc fast Tom", "zed: /away")
    assert pool(party, "ann: /risk run") == 7


@pytest.mark.parametrize("command", ["away", "back", "unkick"])
def test_naming_an_onlooker_does_not_make_them_a_player(party, command):
    play(party, "dan: /status")
    assert "not joined" in refused(party, f"zed: /{command} @dan")


def test_the_campaign_is_handed_over_with_its_npcs(party):
    play(party, "zed: /npc fast Tom", "zed: /zm @ann", "ann: /as Tom")
    assert party.state["zm"] == "ann"
    refused(party, "zed: /tick")
    refused(party, "zed: /risk as Tom")


def test_a_kicked_player_is_retired_and_ignored_until_unkicked(party):
    play(party, "zed: /kick @bob")
    assert party.survivor("Rex").status == "retired"
    heard = party.say("bob", "/join fast Dot")
    assert (heard.ok, heard.sent) == (None, [])
    play(party, "zed: /unkick @bob", "bob: /join fast Dot")


@pytest.mark.parametrize(
    "line", ["/zm @ann", "/kick @bob", "/finish", "/rules on barricades", "/set erosion 1"]
)
def test_a_room_admin_may_run_the_table_and_a_player_may_not(party, line):
    refused(party, f"cat: {line}")
    party.admins.add("dan")
    play(party, f"dan: {line}")


def test_a_room_admin_is_not_the_zm(party):
    party.admins.add("dan")
    for line in ("/kill Rex", "/undo", "/tick", "/fix clock 3", "/end", "/narrate Rain."):
        refused(party, f"dan: {line}")


def test_say_and_narrate_post_as_the_survivor_and_the_zm(party):
    assert answered(party, "ann: /say Wait.") == "Nadia Voss: Wait."
    assert party.say("zed", "/narrate Rain.", room="dm").text == "ZM: Rain."


def test_a_player_who_wants_to_leave_is_told_how(party):
    for line in ("ann: /leave", "ann: /quit"):
        assert "/retire" in refused(party, line)
    assert party.say("guest", "/leave").sent == []


def test_with_no_zm_only_the_player_marks_themselves_away(party):
    play(party, "zed: /rules on director")
    assert "Only ann" in refused(party, "bob: /away ann")
