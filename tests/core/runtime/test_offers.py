"""A press comes from a client, so its token proves nothing until it is checked."""

import pytest

from sd_core.ports import Account, Press, Room


@pytest.fixture
def token(party):
    """That of the ZM's choice to let a day pass."""
    [sent] = party.say("zed", "/panel").sent
    return next(button.token for button in sent.parcel.buttons if button.command == "/tick")


def press(table, token, room="table"):
    zed, place = Account("test:zed", "zed"), Room(f"test:#{room}", room)
    return table.receive(Press(id=f"{token} {room}", ref="", sender=zed, room=place, token=token))


def test_a_token_cannot_be_guessed_from_its_number(party, token):
    number, secret, index = token.split(".")
    assert not press(party, f"{number}.{'0' * len(secret)}.{index}").ok
    assert press(party, token).ok


def test_a_choice_does_nothing_in_another_campaign(party, token):
    for line in ("/new", "/npc fast Dot", "/begin"):
        assert party.say("zed", line, room="attic").ok
    assert not press(party, token, "attic").ok
    assert press(party, token).ok


@pytest.mark.parametrize(("after", "stands"), [("9m", True), ("11m", False)])
def test_a_confirmation_stands_for_ten_minutes(party, after, stands):
    party.say("zed", "/end")
    party.say("zed", "/panel")
    party.press("zed", "/finish")
    party.wait(after)
    assert party.press("zed", "/finish").ok is stands
