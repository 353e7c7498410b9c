"""A spoiler stays covered where text has no styles: in buttons, notices and names."""

from uuid import uuid4

import pytest

from sd_core.api import Choice, Variant, command
from sd_core.ports import Account, Message, Press, Room, Span, Style
from sd_core.testing import Table

ROOM = Room("test:#table", "table")


@pytest.fixture
def game(table):
    table.begin(ann="fast Nadia", bob="strong Rex")
    return table


def say(table, who, line):
    """What is between two `||` is a spoiler."""
    text = tuple(
        Span(piece, frozenset({Style.SPOILER} if index % 2 else ()))
        for index, piece in enumerate(line.split("||"))
    )
    key, sender = uuid4().hex, Account(f"test:{who}", who)
    said = Message(id=key, ref=key, sender=sender, room=ROOM, text=text)
    return table.receive(said, dice=[6] * 20)


def press(table, who, heard, label):
    [sent] = heard.sent
    [token] = (button.token for button in sent.parcel.buttons if button.label == label)
    sender = Account(f"test:{who}", who)
    return table.receive(Press(id=uuid4().hex, ref=sent.ref, sender=sender, room=ROOM, token=token))


def uncovered(*heard):
    parcels = [sent.parcel for each in heard for sent in each.sent]
    shown = [s.text for parcel in parcels for s in parcel.text if Style.SPOILER not in s.styles]
    buttons = [f"{each.label} {each.command}" for parcel in parcels for each in parcel.buttons]
    return " ".join([*shown, *buttons])


def test_a_card_s_buttons_hide_a_spoiler_and_its_roll_keeps_it_covered(game):
    card = say(game, "ann", "/odds shoot ||the mayor|| twice")
    roll, again = press(game, "ann", card, "Roll"), press(game, "ann", card, "Roll")
    assert "shoot the mayor twice" in roll.text
    assert again.ok is False
    assert "mayor" not in uncovered(card, roll, again, game.say("dan", "/recap"))


def test_a_plugin_s_choice_hides_a_spoiler_in_its_label_and_its_line(tmp_path):
    @command("dare")
    def dare(step, text):
        step.answer("Well?", [Choice(f"Yes, {text}", f"/risk {text}")])

    rule = Variant(name="dare", about="", commands=[dare], wording={"commands.dare": "Dare"})
    table = Table(tmp_path, rules=[rule])
    table.begin("dare", ann="fast Nadia")
    offer = say(table, "ann", "/dare shoot ||the mayor||")
    roll = press(table, "ann", offer, "Yes, shoot ▒▒▒")
    table.close()
    assert "shoot the mayor" in roll.text
    assert "mayor" not in uncovered(offer, roll)


@pytest.mark.parametrize(
    ("who", "line"),
    [
        ("cy", "/join fast ||the mayor||"),
        ("zed", "/npc fast Tom, ||the  mayor||"),
        ("zed", "/fix name Rex: ||the mayor||"),
        ("ann", "/shelter the house of ||the mayor||"),
    ],
)
def test_a_name_cannot_be_a_spoiler(game, who, line):
    heard = say(game, who, line)
    assert (heard.ok, "can't be a spoiler" in heard.text) == (False, True)
    assert "mayor" not in uncovered(heard) + game.board()


def test_a_title_cannot_be_a_spoiler(table):
    assert "can't be a spoiler" in say(table, "zed", "/new ||The mayor|| did it").text


def test_a_spoiler_may_speak_of_a_new_survivor(game):
    assert say(game, "cy", "/join\nName: June\nType: fast\nNotes: ||June shot the mayor||").ok


def test_a_covered_truth_stays_covered_on_the_card_and_in_the_diary(game):
    game.say("zed", "/set diary_words 1")
    page = say(game, "ann", "/diary We ran.\ntruth: ||the mayor|| lives")
    later = [game.say("ann", line) for line in ("/odds", "/diary", "/risk truth 1: run", "/recap")]
    assert "the mayor lives" in later[1].text
    assert "mayor" not in uncovered(page, *later) + game.board()
