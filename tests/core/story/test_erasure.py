"""Struck words are in none of the data folder's files once the bot has stopped."""

import asyncio

import pytest

from sd_core.ports import Account, Span, Style
from tests.support.bot import eventually

WORD = "xylophone"
LONG = f"{WORD} " * 900
"""More than one page of the database, and more than one message."""


def files_with_the_word(bot):
    files = [path for path in bot.config_path.parent.rglob("*") if path.is_file()]
    assert any(path.stat().st_size > 10_000 for path in files)
    return [path.name for path in files if WORD.encode() in path.read_bytes()]


@pytest.mark.parametrize("other_room", ["reads it", "is waiting", "is being sent to"])
@pytest.mark.parametrize(
    ("line", "place"),
    [
        (WORD, "#table"),
        (LONG, "#table"),
        (f"/say {WORD}", "#table"),
        (f"/diary {LONG}\ntruth: the pier is rotten", "#table"),
        ((Span("/diary So "), Span(WORD, frozenset({Style.SPOILER}))), "#table"),
        (f"/diary {WORD}", "dm"),
    ],
    ids=["talk", "long talk", "speech", "long page", "spoiler", "sealed page"],
)
async def test_struck_words_leave_no_trace(bridged, red, blue, line, place, other_room):
    await red.ask("zed", "/set keep all")
    await bridged.delivered()
    if other_room == "is waiting":
        blue.held.add("#table")
    elif other_room == "is being sent to":
        blue.faults["send"] = asyncio.Event()
    await red.say("ann", line, place)
    assert files_with_the_word(bridged)
    if other_room == "is being sent to":
        await eventually(lambda: blue.attempts)
    await red.ask("zed", "/tick")
    await red.ask("ann", "/recap", "dm")
    answer = await red.ask("ann", "/strike", place)
    if place == "dm":
        answer = await red.ask("ann", answer.parcel.buttons[0].command, place)
    assert "erased" in answer.text
    await red.ask("zed", "/undo")
    await bridged.stop()
    assert files_with_the_word(bridged) == []
    await bridged.start()


async def test_a_strike_loses_no_other_message_while_the_words_are_being_sent(bridged, red, blue):
    await red.ask("zed", "/set keep all")
    await bridged.delivered()
    blue.faults["send"] = answer = asyncio.Event()
    blue.attempts.clear()
    await red.say("ann", WORD)
    await eventually(lambda: blue.attempts)
    red.held.add("#table")
    await red.say("ann", "/strike")
    answer.set()
    await eventually(lambda: WORD in blue.texts()[-1])
    red.held.clear()
    await eventually(lambda: "erased" in red.texts()[-1])


async def test_nor_does_a_page_that_a_flood_held_back(bridged, red):
    red.held.add("#table")
    for _ in range(70):
        await red.say("ann", "/status")
    await red.say("ann", f"/diary {WORD}")
    await red.say("ann", "/strike")
    assert bridged.store.sql.one("SELECT count(*) FROM held") >= 2
    red.held.clear()
    while not any("erased" in text for text in red.texts()):
        await bridged.wait("1m")
        await bridged.delivered()
    await bridged.stop()
    assert files_with_the_word(bridged) == []
    await bridged.start()


async def test_nor_does_a_page_that_answered_a_button(bridged, red):
    await red.press("ann", await red.ask("ann", "/diary"), "/diary")
    await bridged.delivered()
    ref = await red.say("ann", WORD)
    await eventually(lambda: any("writes in the diary" in text for text in red.texts()))
    ann = Account("red:ann", "Ann")
    assert "erased" in (await red.ask("ann", "/strike", reply_to=ref, reply_to_sender=ann)).text
    await bridged.stop()
    assert files_with_the_word(bridged) == []
    await bridged.start()


@pytest.mark.parametrize("how", ["edit", "delete", "strike a copy"])
async def test_nor_do_words_that_go_another_way(bridged, red, blue, how):
    await red.ask("zed", "/set keep all")
    ref = await blue.say("bob", WORD)
    await bridged.delivered()
    if how == "edit":
        await blue.change("bob", ref, "glockenspiel")
    elif how == "delete":
        await blue.remove(ref)
    else:
        await red.ask("zed", "/strike", reply_to=red.posts["#table"][-1].ref)
    await bridged.delivered()
    await bridged.stop()
    assert files_with_the_word(bridged) == []
    await bridged.start()


async def test_nor_do_words_that_were_edited_while_another_room_waited(bridged, red, blue):
    await red.ask("zed", "/set keep all")
    blue.held.add("#table")
    ref = await red.say("ann", f"a {WORD}")
    await red.change("ann", ref, f"the {WORD}")
    ann = Account("red:ann", "Ann")
    await red.ask("zed", "/strike", reply_to=ref, reply_to_sender=ann)
    await bridged.stop()
    assert files_with_the_word(bridged) == []
    await bridged.start()
