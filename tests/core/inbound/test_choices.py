"""Buttons, numbers and answers, on any platform."""

import pytest
from msgspec.structs import replace

from sd_core.ports import Account, Message, Room, Span
from tests.support.bot import eventually
from tests.support.lines import play
from tests.support.story import story

HIT = [1, 6, 1, 1, 1]


@pytest.fixture
def game(table):
    table.begin(ann="fast Nadia", bob="strong Rex")
    return table


@pytest.fixture
async def costly(two_chats):
    """Red is a platform like Matrix, and blue one like Telegram."""
    chats = two_chats
    chats.red.limits = replace(chats.red.limits, choices=5, costly_buttons=True, board_every=60)
    await chats.restart()
    await chats.begin()
    return chats


def commands(post):
    return [button.command for button in post.parcel.buttons]


def test_an_input_that_comes_twice_runs_once(game):
    sender, room = Account("test:zed", "zed"), Room("test:#table", "table")
    said = Message(id="1", ref="1", sender=sender, room=room, text=(Span("/fix supplies +1"),))
    assert [game.receive(said).ok, game.restart().ok, game.receive(said).ok] == [True, True, None]
    assert "Supplies 1" in game.say("zed", "/status").text


def test_a_button_is_its_owners_and_works_once(game):
    game.say("ann", "/risk")
    assert "someone else" in game.press("bob", "/risk plain", dice=HIT).text
    assert game.press("ann", "/risk plain", dice=HIT).outcome == "success"
    assert game.press("ann", "/risk plain", dice=HIT).dice == []


def test_a_bare_number_takes_a_card_after_talk_and_a_restart(game):
    game.say("ann", "/risk")
    game.say("bob", "hurry")
    game.restart()
    assert game.say("ann", "1", dice=HIT).outcome == "success"


@pytest.mark.parametrize(
    ("between", "answers"),
    [
        (lambda table: table.say("ann", "(( one moment ))"), True),
        (lambda table: table.say("bob", "come on"), True),
        (lambda table: table.restart("4m"), True),
        (lambda table: table.wait("6m"), False),
        (lambda table: table.say("ann", "/status"), False),
    ],
    ids=["out of character", "someone else", "restart", "too late", "a command"],
)
def test_the_next_message_answers_a_question(game, between, answers):
    game.say("ann", "/risk")
    game.press("ann", "/risk plain:")
    between(game)
    assert (game.say("ann", "I vault the counter", dice=HIT).outcome == "success") is answers


async def test_where_buttons_are_costly_routine_choices_end_with_the_first_roll(costly):
    status = await costly.red.ask("ann", "/status")
    assert "/risk" in commands(status)
    assert all(button.optional for button in status.parcel.buttons)
    costly.dice(*HIT)
    assert commands(await costly.red.ask("ann", "/risk run")) == []
    await costly.delivered()
    assert commands(costly.blue.posts["#table"][-1]) == ["/risk", "/panel"]


async def test_where_buttons_are_costly_the_card_lists_whole_rolls(costly):
    card = await costly.red.ask("ann", "/risk")
    assert commands(card)[:3] == ["/risk plain", "/risk tool", "/risk melee"]
    assert [button.label for button in card.parcel.buttons][:2] == ["Roll · 60%", "tool · 87%"]


async def test_a_long_list_of_choices_comes_a_page_at_a_time(costly):
    red = costly.red
    everything = commands(await costly.blue.ask("bob", "/panel"))
    page, seen = await red.ask("ann", "/panel"), []
    while page.parcel.buttons[-1].label == "More choices":
        assert len(page.parcel.buttons) == 5
        seen += commands(page)[:-1]
        await red.press("ann", page, "/panel")
        await costly.delivered()
        page = red.posts["#table"][-1]
    assert seen
    assert seen + commands(page) == everything


async def test_the_board_waits_its_interval_but_not_for_a_death(costly, monkeypatch):
    monkeypatch.setattr("sd_core.runtime.outbound.sender.QUIET", 0)
    shown = {"red": [], "blue": []}
    for chat in (costly.red, costly.blue):

        async def show_board(to, board, name=chat.name):
            shown[name].append("".join(span.text for span in board.text))

        chat.show_board = show_board
    await costly.red.ask("zed", "/kill Nadia")
    await eventually(lambda: shown["red"] and "Nadia is dead" in shown["red"][-1])
    await costly.red.ask("zed", "/fix supplies 77")
    await eventually(lambda: shown["blue"] and "77" in shown["blue"][-1])
    assert "77" not in shown["red"][-1]
    await costly.red.ask("zed", "/kill Rex")
    await eventually(lambda: "Rex is dead" in shown["red"][-1])


def test_in_a_solo_game_a_number_takes_an_open_choice_after_other_replies(table):
    table.seed(1)
    play(table, "ann: /new", "ann: /join fast Otto", "ann: /begin", room="dm")
    play(table, "ann: /scenario salt-line", "ann: /fix name Otto Ole", room="dm")
    assert table.say("ann", "1", room="dm", dice=[6] * 20).outcome == "success"
    assert "not a choice" in table.say("ann", "19", room="dm").to("ann")
    assert "Ole:**" not in story(table, "md", who="ann", room="dm")
