"""Whatever happens at the table, the game goes on, and the director rolls for nobody."""

import pytest

from tests.plugins.director.sitting import HIT, MISS, PARTY, ROLLS, Sitting, staking

THREE = {**PARTY, "cat": "clever June"}


def test_the_spotlight_goes_to_the_player_who_has_waited_longest(sit):
    game, turns = sit(party=THREE), []
    for _ in range(6):
        turns += game.table.state["awaited"]
        game.press(next(each for each in game.offered if each.owner.endswith(turns[-1])), HIT)
    assert turns == ["ann", "bob", "cat"] * 2


def test_silence_passes_the_spotlight_on_and_a_whole_round_of_it_pauses(sit):
    game = sit()
    heard = game.wait("5m")
    assert "Rex, look" in heard.text
    assert (heard.dice, game.table.state["awaited"]) == ([], ["bob"])
    game.wait("5m")
    assert game.table.state["phase"] == "paused"
    assert game.wait("9d").sent == []
    game.take("Walk")
    assert game.table.state["phase"] == "playing"


def test_a_game_by_post_waits_two_days(sit):
    game = sit(ROLLS, "/rules on forum")
    assert "Rex, look" not in game.wait("47h").text
    assert "Rex, look" in game.wait("1h").text


def test_undo_reopens_the_scene_and_the_undone_scenes_choices_are_void(sit):
    game = sit(staking("life"))
    game.take("Climb", MISS)
    later = game.offered[0].command
    assert "A shutter is stuck" in game.say("zed", "/undo").text
    assert (game.scene, game.table.survivor("Nadia").alive) == ("test.opening", True)
    game.take("Walk")
    assert "has passed" in game.say("bob", later).text


def test_the_scene_and_its_buttons_outlast_a_restart(sit):
    game = sit()
    game.table.restart("1m")
    assert game.take("Slide", HIT).outcome == "success"


def test_a_late_player_changes_the_odds_at_once_and_gets_the_next_turn(sit):
    game = sit()
    stale = game.offered[0].command
    game.say("cat", "/join clever June")
    assert "67%" in game.labels[0]
    assert game.say("ann", stale).ok is False
    game.take("Walk")
    game.press(game.offered[-1])
    assert game.offered[-1].owner == "test:cat"


@pytest.mark.parametrize(
    ("who", "line"), [("ann", "/away"), ("ann", "/retire"), ("zed", "/kick ann")]
)
def test_the_spotlight_leaves_a_player_who_leaves(sit, who, line):
    game = sit()
    assert game.say(who, line).ok
    assert {each.owner for each in game.offered} == {"test:bob"}
    game.press(game.offered[0])


def test_with_everyone_away_it_pauses_until_someone_is_back(sit):
    game = sit(party={"ann": "fast Nadia"})
    game.say("ann", "/away")
    assert (game.table.state["phase"], game.scene) == ("paused", None)
    game.say("ann", "/back")
    game.say("ann", "/resume")
    game.press(game.offered[0])


def test_switching_it_off_and_on_in_mid_scene_leaves_a_game_that_goes_on(sit):
    game = sit()
    game.say("zed", "/rules off director")
    assert game.table.press("ann", "/take 1 1").ok is False
    assert game.wait("6m").sent == []
    game.say("zed", "/kill Nadia")
    game.say("zed", "/rules on director")
    assert {each.owner for each in game.offered} == {"test:bob"}
    game.press(game.offered[0])


def test_it_can_take_over_a_game_that_is_past_the_rescue_day(table):
    table.begin(ann="fast Nadia")
    for _ in range(8):
        table.say("zed", "/tick")
    table.say("zed", "/attack")
    game = Sitting(table)
    game.say("zed", "/rules on director")
    game.press(game.offered[0])
    assert "day 11" in game.told[-1]
    game.play_until(lambda: game.is_over)


def test_a_later_session_starts_with_the_open_scene(sit):
    game = sit()
    game.say("zed", "/end")
    assert (game.scene, game.wait("1d").sent) == (None, [])
    assert "A shutter is stuck" in game.say("zed", "/begin").text
    game.take("Walk")


def test_x_throws_the_scene_away_for_good_and_keeps_it_out_of_the_book(sit):
    game = sit()
    game.say("bob", "/x too close to home", room="dm")
    assert (game.table.state["phase"], game.scene) == ("paused", None)
    assert game.say("ann", "/take 1 1").ok is False
    game.say("ann", "/resume")
    assert game.scene not in (None, "test.opening")
    for _ in range(2):
        game.say("zed", "/undo")
        assert game.scene != "test.opening"
    book = game.say("zed", "/story").sent[-1].parcel.file.content.decode()
    assert "shutter is stuck" not in book + "".join(game.told[-5:])


@pytest.mark.parametrize("line", ["No FIRE, please", "fires", "anything burning"])
def test_lines_offers_the_tags_and_a_barred_scene_goes_at_once(sit, line):
    game = sit(ROLLS + 'tags = ["fire"]')
    assert "/lines Fire" in game.say("bob", "/lines").choices()
    game.say("bob", f"/lines {line}")
    assert game.scene not in (None, "test.opening")
