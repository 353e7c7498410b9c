"""The messages into which an app cuts a long post are one post."""

import asyncio

import pytest

from sd_core.ports import LONGEST_MESSAGE, Backoff, Edit, Style, plain
from sd_telegram.inbound import pieces
from tests.support.bot import eventually
from tests.support.bot_api.desk import adapter_on, id_of, ref_of
from tests.support.telegram import restart


def words(size, word="fence"):
    return " ".join(f"{word}{n}" for n in range(size))[:size].rstrip()


async def heard(desk, count):
    await eventually(lambda: len(desk.inputs) >= count)
    return await desk.received()


def texts(inputs):
    return [plain(said.text) for said in inputs]


async def test_the_pieces_are_one_message_with_the_first_one_s_ref(desk, room, ann):
    first, *_ = ann.post(room, text := f"/narrate {words(9000)}")
    [said] = await desk.received()
    assert (plain(said.text), said.ref) == (text, ref_of(first))


@pytest.mark.parametrize(
    ("first", "second", "seam"),
    [
        ("a" * 4096, "bc", ""),
        ("a" * 4096, "The end", " "),
        ("🧟" * 2000, "ends", " "),
        (f"{words(2500)}.", words(2000), "\n"),
    ],
    ids=["in a word", "before a name", "wide characters", "at a paragraph"],
)
async def test_each_app_s_cut_is_mended(desk, room, ann, first, second, seam):
    ann.say(room, first), ann.say(room, second)
    assert texts(await desk.received()) == [first + seam + second]


async def test_a_spoiler_runs_across_the_cut(desk, room, ann):
    ann.say(room, f"{words(4000)} <tg-spoiler>Rex is</tg-spoiler>", html=True)
    ann.say(room, "<tg-spoiler>bitten</tg-spoiler> now", html=True)
    [said] = await desk.received()
    assert [span.text for span in said.text if Style.SPOILER in span.styles] == ["Rex is bitten"]


async def test_others_pass_a_post_that_waits_and_it_comes_alone_in_the_end(
    api, desk, room, ann, bob, monkeypatch
):
    monkeypatch.setattr(pieces, "WINDOW", 1)
    ann.say(room, long := words(4000))
    bob.say(room, "/roll"), ann.say(ann.dm, "Elsewhere")
    assert texts(await heard(desk, 3)) == ["/roll", "Elsewhere", long]


async def test_what_is_no_piece_comes_after_the_post(desk, room, ann, bob, monkeypatch):
    attic, asked, long = room.topic("Attic"), bob.say(room, "Well?"), words(4000)
    await desk.received()
    for first, follow in [
        (long, lambda: ann.say(room, "/status")),
        (long, lambda: ann.say(attic, "Upstairs")),
        (long, lambda: ann.say(room, "Yes", reply_to=asked)),
        (long, lambda: ann.forward(room, "News")),
        (long, lambda: ann.send_file(room, "photo", b"jpeg", "Look")),
        (long, lambda: bob.say(room, "/keep", reply_to=list(room.messages.values())[-1])),
        (words(2500), lambda: ann.say(room, "This would have fitted")),
    ]:
        ann.say(room, first)
        second = follow()
        assert texts(await desk.received()) == [first, second.text]


async def test_after_downtime_the_dates_decide(api, zed, ann, monkeypatch):
    room, long = api.group("Bunker", owner=zed), words(4000)
    for date, who, text in [
        (1000, ann, long),
        (1002, ann, "a piece"),
        (1010, ann, long),
        (1013, zed, "/roll"),
        (1013, ann, "no piece"),
        (1020, ann, long),
    ]:
        monkeypatch.setattr("tests.support.bot_api.chats.now", lambda date=date: date)
        who.say(room, text)
    async with adapter_on(api) as desk:
        assert texts(desk.inputs[1:]) == [f"{long} a piece", long, "/roll", "no piece", long]


async def test_a_post_behind_a_flood_is_still_one(desk, room, ann, bob):
    for number in range(199):
        bob.say(room, f"line {number}")
    ann.post(room, text := words(5000))
    assert texts(await heard(desk, 200))[199:] == [text]


async def test_talk_past_the_limit_goes_on_as_a_second_post(desk, room, ann):
    ann.post(room, text := words(LONGEST_MESSAGE + 1000))
    posts = texts(await desk.received())
    assert " ".join(posts) == text
    assert [len(post) <= LONGEST_MESSAGE for post in posts] == [True, True]


async def test_a_command_past_the_limit_is_refused_whole(game, zed):
    zed.post(game, f"/narrate {words(LONGEST_MESSAGE + 200)}")
    await game.next_message("20,000")


async def test_a_stop_between_the_pieces_loses_nothing(api, zed, ann):
    room, memory = api.group("Bunker", owner=zed), {}
    async with adapter_on(api, memory) as desk:
        await desk.received()
        ann.say(room, long := words(4000))
        assert await desk.received() == []
    ann.say(room, "the rest")
    async with adapter_on(api, memory) as desk:
        assert texts(await desk.received()) == [f"{long} the rest"]
    assert "fence" not in str(memory)


@pytest.mark.parametrize("confirmed", [0, 1, 2])
async def test_pieces_that_telegram_delivers_again_are_not_heard_anew(api, zed, ann, confirmed):
    """As after a kill between handling them and the next poll."""
    room, memory = api.group("Bunker", owner=zed), {}
    async with adapter_on(api, memory) as desk:
        await desk.received()
        ann.post(room, words(9000))
        updates = list(api.updates.pending)
        [post] = await desk.received()
    api.updates.pending = updates[confirmed:]
    async with adapter_on(api, memory) as desk:
        assert await desk.received() == ([] if confirmed else [post])


async def test_a_held_piece_that_is_delivered_again_counts_once(api, zed, ann):
    room, memory = api.group("Bunker", owner=zed), {}
    async with adapter_on(api, memory) as desk:
        await desk.received()
        ann.say(room, long := words(4000))
        updates = list(api.updates.pending)
        await desk.received()
    api.updates.pending = updates
    ann.say(room, "the rest")
    async with adapter_on(api, memory) as desk:
        assert texts(await desk.received()) == [f"{long} the rest"]


async def test_an_outage_between_the_pieces_does_not_part_them(api, desk, room, ann, monkeypatch):
    monkeypatch.setattr(pieces, "WINDOW", 0.3)
    monkeypatch.setattr(Backoff, "next", lambda self: 0.4)
    monkeypatch.setattr("tests.support.bot_api.chats.now", lambda: 2**31)
    await api.until(lambda: api.updates.is_waiting)
    api.fail(502, "get_updates", times=2)
    ann.say(room, long := words(4000))
    await api.until(lambda: desk.outage)
    await asyncio.sleep(2 * pieces.WINDOW)
    ann.say(room, "the rest")
    assert texts(await desk.received()) == [f"{long} the rest"]


@pytest.mark.parametrize("private", [False, True])
async def test_an_edit_of_any_piece_is_an_edit_of_the_post(desk, room, ann, bob, private):
    place = ann.dm if private else room
    first, second = ann.say(place, words(4000)), ann.say(place, "the rest")
    ann.react(second)
    ann.edit(second, "the end")
    ann.edit(first, "Only")
    _, *edits = await desk.received()
    assert [(type(each), each.ref) for each in edits] == [(Edit, ref_of(first))] * 2
    assert texts(edits) == [f"{words(4000)} the end", "Only the end"]


async def test_after_a_restart_no_piece_of_mere_talk_stands_for_the_whole(api, zed, ann):
    room, memory = api.group("Bunker", owner=zed), {}
    async with adapter_on(api, memory) as desk:
        first, second = ann.post(room, words(5000))
        await desk.received()
    assert "fence" not in str(memory)
    async with adapter_on(api, memory) as desk:
        zed.react(first)
        zed.say(room, "Yes", reply_to=second), zed.say(room, "/keep", reply_to=second)
        reply, keep = await desk.received()
        assert (reply.reply_to, keep.reply_to) == (ref_of(first), ref_of(second))
        ann.edit(second, "the end")
        [mended] = await desk.received()
        assert (plain(mended.text), mended.reply_to, mended.inert) == (
            "the end",
            ref_of(first),
            True,
        )


async def test_a_post_that_privacy_mode_may_have_cut_is_owned_up_to(api, desk, zed, monkeypatch):
    monkeypatch.setattr(pieces, "WINDOW", 0.05)
    hidden, heard_whole = (api.group("Mall", owner=zed, bot=s) for s in ("member", "administrator"))
    await desk.received()
    for group in heard_whole, hidden:
        zed.say(group, f"/narrate@referee_bot {words(4000)}")
    await eventually(lambda: desk.notices)
    assert list(desk.notices) == [id_of(hidden)]
    assert "may have cut it" in plain(desk.notices[id_of(hidden)])


async def test_a_command_that_replies_to_a_piece_has_the_whole_text(desk, room, ann, zed):
    _, second = ann.post(room, text := words(5000))
    zed.say(room, "/keep", reply_to=second)
    assert plain((await desk.received())[1].replied_text) == text


def stored(bot, *tables):
    tables = tables or ("history", "typed", "campaigns", "adapter_state")
    return str([bot.store.sql(f"SELECT * FROM {table}").fetchall() for table in tables])


async def test_a_narration_is_edited_after_each_restart_and_struck_by_any_piece(bot, game, zed):
    first, second = zed.post(game, f"/narrate Marmalade {words(4500)} Quince")
    await eventually(lambda: "Quince" in stored(bot, "typed"))
    for piece, text in (second, "and Damson"), (first, "/narrate Rhubarb"):
        await restart(bot)
        zed.edit(piece, text)
        await eventually(lambda text=text: text[-6:] in stored(bot, "typed"))
    assert "Rhubarb and Damson" in stored(bot, "history")
    assert [word for word in ("Marmalade", "Quince") if word in stored(bot)] == []
    await zed.ask(game, "/strike", reply_to=second)
    assert [word for word in ("Rhubarb", "Damson") if word in stored(bot)] == []


async def test_talk_is_stored_only_once_the_story_keeps_it(api, bot, game, zed, ann):
    _, second = ann.post(game, f"Marmalade {words(4500)} Quince")
    await zed.ask(game, "/roll")
    assert "Marmalade" not in stored(bot)
    zed.say(game, "/keep", reply_to=second)
    await eventually(lambda: "Marmalade" in stored(bot, "typed"))
    await restart(bot)
    ann.edit(second, "and Damson")
    await eventually(lambda: "Damson" in stored(bot, "history"))
    assert "Marmalade" in stored(bot, "history")


async def test_after_a_restart_each_piece_of_talk_can_be_kept(api, bot, game, zed, ann):
    both = ann.post(game, f"Marmalade {words(4500)} Quince")
    await zed.ask(game, "/roll")
    await restart(bot)
    for piece in both:
        zed.say(game, "/keep", reply_to=piece)
    await eventually(lambda: "Quince" in stored(bot, "history"))
    assert "Marmalade" in stored(bot, "history")
    ann.edit(both[1], "and Damson")
    await game.next_message("cannot follow that edit")


async def test_a_page_s_truth_may_be_in_its_last_piece(api, bot, game, zed, ann):
    await zed.ask(game, "/end")
    ann.say(game, f"/diary {words(4080)}")
    ann.say(game, "and <u>they fear bells</u>", html=True)
    await eventually(lambda: "they fear bells" in str(bot.state(id_of(game))))


async def test_a_long_post_crosses_the_bridge_whole_under_one_name(game, linked, ann):
    before = linked.transcript.count("Ann")
    ann.post(game, f"{words(5000)} Quince")
    await linked.next_message("Quince")
    assert linked.transcript.count("Ann") == before + 1
