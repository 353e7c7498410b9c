"""Merging what had to wait, and splitting what is long."""

import math
from contextlib import asynccontextmanager

import pytest

from sd_core.ports import Span, Style, Undeliverable, utf16_length
from tests.support.bot import eventually

pytestmark = pytest.mark.usefixtures("bridged")


@pytest.fixture
def blue_waits(bridged, blue):
    @asynccontextmanager
    async def waiting():
        blue.held.add("#table")
        yield
        blue.held.clear()
        await bridged.delivered()

    return waiting


async def test_waiting_talk_is_merged_and_game_replies_go_before_it(red, blue, blue_waits):
    async with blue_waits():
        await red.say("ann", "one")
        await red.say("zed", "two")
        reply = await red.ask("zed", "/tick")
    assert blue.texts() == [reply.text, "Ann (Nadia): one\nZed: two"]


async def test_a_backlog_is_merged_up_to_the_limits_in_order(red, blue, blue_waits):
    async with blue_waits():
        for number in range(150):
            await red.say("zed", f"line {number}")
    assert "\n".join(blue.texts()).splitlines() == [f"Zed: line {n}" for n in range(150)]
    assert len(blue.texts()) == math.ceil(150 / blue.limits.marks)


async def test_choices_are_numbered_across_merged_replies(bridged, red, blue, blue_waits):
    await blue.ask("zee", (await red.ask("zed", "/iam", "dm")).parcel.buttons[0].command, "dm")
    await red.ask("zed", "/rules off infection")
    await bridged.delivered()
    blue.posts.clear()
    bridged.dice(*[1] * 20)
    async with blue_waits():
        await red.ask("ann", "/risk run")
        await blue.say("bob", "/risk run")
    [post] = blue.posts["#table"]
    commands = [button.command for button in post.parcel.buttons]
    assert len(commands) == len(set(commands))
    bridged.dice(6)
    await blue.say("zee", str(commands.index("/fear Rex") + 1), reply_to=post.ref)
    assert bridged.state("red:#table")["survivors"]["Rex"]["fear"] == 2


async def test_replies_are_not_merged_past_the_limit_on_choices(bridged, red, blue, blue_waits):
    bridged.dice(*[1] * 50)
    async with blue_waits():
        for _ in range(6):
            await red.ask("ann", "/risk run")
    assert "".join(blue.texts()).count("Nadia fails") == 6
    assert max(len(post.parcel.buttons) for post in blue.posts["#table"]) <= blue.limits.buttons


async def test_a_reply_within_merged_talk_says_whom_it_answers(bridged, red, blue, blue_waits):
    question = await blue.say("bob", "Who has the map?")
    await bridged.delivered()
    async with blue_waits():
        for who in ("ann", "zed"):
            await red.say(who, "Not me", reply_to=red.posts["#table"][0].ref)
    [post] = blue.posts["#table"]
    assert (post.text, post.parcel.reply_to) == (
        "Ann (Nadia): Not me\nZed to Bob: Not me",
        question,
    )


@pytest.fixture
async def merged(red, blue_waits):
    """The refs of three lines that blue got as one message."""
    async with blue_waits():
        return [await red.say("zed", line) for line in ("north", "now", "quick")]


async def test_a_merged_line_is_edited_and_deleted_in_place(bridged, red, blue, merged):
    await red.change("zed", merged[0], "south")
    await red.remove(merged[1])
    await bridged.delivered()
    assert blue.texts() == ["Zed: south\nZed: quick"]
    for ref in merged[::2]:
        await red.remove(ref)
    await bridged.delivered()
    assert blue.texts() == []


async def test_after_a_restart_a_merged_line_is_corrected_and_still_deleted(
    bridged, red, blue, merged
):
    await bridged.restart()
    await red.change("zed", merged[0], "south")
    await bridged.delivered()
    first, correction = blue.posts["#table"]
    assert (correction.text, correction.parcel.reply_to) == (
        "Zed corrects a line: south",
        first.ref,
    )
    await red.remove(merged[0])
    await bridged.delivered()
    [notice] = blue.texts()
    assert notice.startswith("These lines are gone, because one of them was deleted in red table.")


async def test_a_file_is_never_merged_and_keeps_its_place(red, blue, blue_waits):
    async with blue_waits():
        await red.say("zed", "before")
        await red.share("zed", "map.png", b"map", "map")
        await red.say("zed", "after")
    await eventually(lambda: "Zed: after" in blue.texts())
    assert blue.texts() == ["Zed: before", "Zed: map", "Zed: after"]


@pytest.mark.parametrize("text", ["🧟" * 900, "x" * 2000, "A sentence. " * 200, "a\n\n" * 700])
async def test_long_text_is_split_and_never_cut(bridged, red, blue, text):
    await red.say("zed", text)
    await bridged.delivered()
    assert "".join(blue.texts()).strip() == f"Zed: {text}".strip()
    assert max(map(utf16_length, blue.texts())) <= blue.limits.size


async def test_heavy_formatting_is_split_and_none_is_lost(bridged, red, blue):
    await red.say("zed", (Span("b", frozenset({Style.ITALIC})), Span(" ")) * 50)
    await bridged.delivered()
    marks = [[s.text for s in post.parcel.text if s.styles] for post in blue.posts["#table"]]
    assert sum(each.count("b") for each in marks) == 50
    assert max(map(len, marks)) <= blue.limits.marks


async def test_a_card_that_cannot_be_edited_is_sent_anew(bridged, red):
    red.faults["edit"] = Undeliverable("it was deleted")
    card = await red.ask("ann", "/risk")
    await red.press("ann", card, card.parcel.buttons[1].command)
    await bridged.delivered()
    assert len(red.texts()) == 2
    assert red.texts()[1] != card.text


async def test_merged_replies_leave_room_to_list_their_choices(bridged, red, blue, blue_waits):
    for size in range(60, 160, 5):
        async with blue_waits():
            for _ in range(2):
                bridged.dice(*[6] * 5)
                await red.ask("ann", f"/risk {'x' * size}")
    for post in blue.posts["#table"]:
        labels = "".join(f"\n1. {button.label}" for button in post.parcel.buttons)
        assert len(post.text + labels) <= blue.limits.size
