"""What the bot says when nothing else answers."""

import pytest

from sd_core.ports import Attachment
from tests.support.lines import answered, play, refused
from tests.support.story import message


@pytest.mark.parametrize("who", ["ann", "zed", "stranger"])
@pytest.mark.parametrize("text", ["help", "how do I play?", "7", "👍", "((brb))"])
def test_in_private_any_message_shows_what_can_be_done(party, who, text):
    heard = party.say(who, text, room="dm")
    assert ("I referee" if who == "stranger" else "What you can do now") in heard.to(who)
    assert not heard.text


@pytest.mark.parametrize(
    ("kind", "words"), [("voice", "can't hear"), ("file", "not kept that file")]
)
def test_in_private_a_stray_attachment_is_answered(party, kind, words):
    said = message("ann", "", room="dm", attachment=Attachment(kind, "a"))
    assert words in party.receive(said).to("ann")


def test_a_solo_game_answers_talk_too(table):
    play(table, "ann: /new", "ann: /join fast Nadia", "ann: /begin", room="dm")
    assert "What you can do now" in table.say("ann", "what now?", room="dm").to("ann")


def test_talk_in_a_solo_game_leaves_the_scenes_numbers_as_they_are(table):
    play(table, "ann: /new", "ann: /join fast Nadia", "ann: /begin", room="dm")
    assert table.say("ann", "hmm", room="dm").choices("ann") == []
    assert table.say("ann", "1", room="dm").ok


def test_in_private_a_command_without_its_slash_is_offered_and_in_a_room_it_is_talk(party):
    heard = party.say("ann", "risk I climb the fence", room="dm")
    assert (heard.dice, heard.choices("ann")[0]) == ([], "/risk I climb the fence")
    assert party.say("ann", "risk I climb the fence").sent == []


@pytest.mark.parametrize(
    ("code", "line", "meant"),
    [
        ("en", "/rsik gun: I shoot", "/risk gun: I shoot"),
        ("de", "/risko über den Zaun", "/risk über den Zaun"),
        ("en", "/кшыл over the fence", "/risk over the fence"),
        ("ru", "/hbcr бегу", "/risk бегу"),
        ("ru", "/hbcr ,tue", "/risk бегу"),
        ("ru", "/e,t;bot ферма", "/shelter ферма"),
        ("en", "/me lights the lamp", "/say lights the lamp"),
        ("en", "/me", "/sheet"),
        ("en", "/bio", "/sheet"),
        ("en", "/inventory", "/status"),
        ("ru", "/войти", "/join"),
        ("en", "/shoot the lock", "/risk shoot the lock"),
        ("en", "/attack the horde", "/risk attack the horde"),
        ("en", "/roll to climb", "/risk to climb"),
        ("en", "/r 2d6", "/roll 2d6"),
        ("es", "/yo abro la puerta", "/say abro la puerta"),
        ("pt-BR", "/perfil", "/sheet"),
        ("en", "/quit", "/away"),
    ],
)
def test_a_command_that_is_nearly_ours_is_one_tap_from_running(party, code, line, meant):
    play(party, f"zed: /language {code}")
    refused(party, f"ann: {line}")
    assert not party.press("bob", meant).ok
    assert party.press("ann", meant).ok


def test_only_its_sender_can_take_a_newcomers_mended_line(party):
    refused(party, "dan: /jion sneaky Dot")
    assert not party.press("eve", "/join sneaky Dot").ok
    assert party.press("dan", "/join sneaky Dot").ok


def test_a_bystanders_command_may_be_for_another_bot(party):
    assert party.say("dan", "/inventory").sent == []


def test_a_bare_roll_offers_a_player_the_risk(party):
    assert play(party, "ann: /roll").choices() == ["/risk"]
    for line in ("ann: /roll 2d6", "zed: /roll", "dan: /roll"):
        assert play(party, line).choices() == []


def test_help_explains_a_rule_whether_it_is_on_or_off(party):
    assert "✓ infection" in answered(party, "ann: /help infection")
    assert "✓ survivor-zombies" in answered(party, "ann: /help survivor zombies")
    heard = party.say("zed", "/help forum")
    assert "/yes" in heard.text
    assert heard.choices() == ["/rules on forum"]


def test_a_footer_never_follows_a_refusal(forum):
    assert "Clock 1" in play(forum, "ann: /roll").text
    assert "Clock 1" not in refused(forum, "ann: /kill Rex")
    assert "Clock 1" not in forum.press("bob", "/risk").text
