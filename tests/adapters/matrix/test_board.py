"""The pinned board, and who can read it."""

import pytest
from msgspec import structs

from sd_matrix.adapter import MatrixAdapter

pytestmark = pytest.mark.long


@pytest.fixture(autouse=True)
def no_wait_between_boards(monkeypatch):
    monkeypatch.setattr(
        MatrixAdapter, "limits", structs.replace(MatrixAdapter.limits, board_every=0)
    )


def is_pin(heard):
    return heard.type == "m.room.pinned_events"


async def pin_board(referee, zed, room):
    """The bot is promoted in mid-game, and pins a board with no further move."""
    await zed.ask(room, "!new Dead Mall", "Dead Mall")
    await zed.set_power(room, referee.user, 50)
    (board,) = (await zed.notice(room, is_pin)).content["pinned"]
    return board


async def test_a_newcomer_and_a_new_device_get_a_board_that_they_can_read(
    referee, zed, ann, matrix_player
):
    async def next_board(reader):
        (board,) = (await zed.notice(room, is_pin)).content["pinned"]
        assert "Dead Mall" in await reader.reads_later(room, board)
        return board

    room = await zed.create_room(referee.user)
    first = await pin_board(referee, zed, room)
    await zed.invite(room, ann)
    second = await next_board(ann)
    third = await next_board(await matrix_player(ann.user))
    assert len({first, second, third}) == 3


@pytest.mark.parametrize(("history", "boards"), [("shared", 1), ("joined", 2)])
async def test_in_a_clear_room_the_board_is_posted_again_only_if_history_is_hidden(
    referee, zed, ann, history, boards
):
    room = await zed.create_room(referee.user, encrypted=False)
    visibility = {"history_visibility": history}
    await zed.client.room_put_state(room, "m.room.history_visibility", visibility)
    await pin_board(referee, zed, room)
    await zed.invite(room, ann)
    await zed.ask(room, "!fix supplies 7", "Supplies")
    await zed.notice(room, lambda heard: "Dead Mall" in heard.body and "Supplies 7" in heard.body)
    assert (
        sum(heard.says("Day 1") and heard.says("Dead Mall") for heard in zed.events[room]) == boards
    )
