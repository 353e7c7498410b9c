"""What players type and see in a room."""

import pytest

pytestmark = pytest.mark.long


def pill(user, name):
    return f'<a href="https://matrix.to/#/{user.id}">{name}</a>'


async def test_a_thread_is_answered_in_that_thread(referee, zed):
    room = await zed.create_room(referee.user)
    root = await zed.say(room, "Side scene")
    offer = await zed.ask(room, "!new", "new campaign", thread=root)
    await zed.react(room, offer.id, referee.keycap(offer, "Fast"))
    for reply in offer, await zed.hear(room, "joins"):
        assert (reply.relation["rel_type"], reply.relation["event_id"]) == ("m.thread", root)
    assert "rel_type" not in (await zed.ask(room, "!roll", "rolls")).relation


async def test_a_pill_names_a_survivor_and_an_underline_marks_a_truth(referee, zed, ann):
    room = await zed.create_room(ann, referee.user)
    await referee.begin(room, zed, ann)
    await zed.ask(room, "!fear Somebody", "Nadia", html=f"!fear {pill(ann, 'Somebody')}")
    await zed.ask(room, "!set diary_words 0", "diary_words")
    entry = "!diary Rain.<br>\nI learned that <u>June can swim</u>."
    await ann.ask(room, "!diary Rain.", "Truth 1: June can swim", html=entry)
    await zed.say(room, "!zm", reply_to=await ann.say(room, "Me!"))
    await zed.hear(room, "Ann is the Zombie Master")


@pytest.mark.parametrize("encrypted", [True, False])
async def test_edits_notices_and_quoted_commands_never_act(referee, zed, encrypted):
    room = await zed.create_room(referee.user, encrypted=encrypted)
    talk = await zed.say(room, "hello")
    await zed.edit(room, talk, "!roll d11")
    await zed.send(room, {"msgtype": "m.notice", "body": "!roll d12"})
    await zed.say(room, "> !roll d13", html="<blockquote>\n<p>!roll d13</p>\n</blockquote>")
    await zed.say(room, "`!roll d14`", html="<code>!roll d14</code>")
    await zed.send(room, {"msgtype": "m.emote", "body": "!roll d15"})
    await zed.send(room, {"msgtype": "m.text", "body": "!roll d16", "formatted_body": [7]})
    await zed.say(room, f"> <{zed.id}> !roll d17\n\n!roll d18", reply_to=talk)
    assert await referee.rolls(zed, room) == [18]
    assert {heard.encrypted for heard in zed.messages(room)} == {encrypted}


async def test_only_an_unknown_command_that_names_the_bot_is_answered(referee, zed):
    room = await zed.create_room(referee.user)
    await zed.say(room, "!weather")
    await zed.ask(room, "Bot: !xyzzy", "xyzzy", html=f"{pill(referee.user, 'Bot')}: !xyzzy")
    assert not any("weather" in heard.body for heard in zed.messages(room))


async def test_room_pings_and_html_in_a_players_text_stay_text(referee, zed):
    room = await zed.create_room(referee.user)
    told = await zed.ask(room, "!roll d6 @room <h1>run</h1> & hide \ud83d", "hide")
    assert "@room <h1>run</h1> & hide" in told.body
    assert "@room &lt;h1&gt;run&lt;/h1&gt; &amp; hide" in told.html
    assert told.content["m.mentions"] == {}


async def test_a_long_reply_is_split_and_loses_nothing(referee, zed):
    room = await zed.create_room(referee.user)
    await zed.ask(room, f"!roll d6 {'語&' * 3000} the end", "the end")
    assert sum(heard.body.count("語&") for heard in zed.messages(room)) >= 2999


async def test_a_moderator_bot_pins_one_board_and_edits_it(referee, zed):
    room = await zed.create_room(referee.user)
    await zed.hear(room, "Make me a moderator")
    rules = await zed.say(room, "House rules")
    await zed.client.room_put_state(room, "m.room.pinned_events", {"pinned": [rules]})
    await zed.set_power(room, referee.user, 50)
    await zed.ask(room, "!new", "new campaign")
    pins = await zed.notice(room, lambda heard: heard.type == "m.room.pinned_events")
    kept, board = pins.content["pinned"]
    assert kept == rules

    await referee.restart()
    await zed.ask(room, "!fix supplies 7", "Supplies")
    edit = await zed.notice(room, lambda heard: heard.relation.get("event_id") == board)
    assert "Supplies 7" in edit.content["m.new_content"]["body"]


async def test_a_game_is_played_under_the_default_rate_limit(make_referee, zed, ann):
    referee = await make_referee(limited=True)
    room = await zed.create_room(ann, referee.user)
    await referee.begin(room, zed, ann)
    for sides in range(2, 8):
        await zed.ask(room, f"!roll d{sides}", f"1d{sides}")
    card = await ann.ask(room, "!risk", "52%")
    referee.dice(1, 6, 1, 1)
    await ann.react(room, card.id, "1️⃣")
    await ann.hear(room, "Nadia makes it")
    assert not any(
        heard.relation.get("event_id") == card.id
        for heard in zed.events[room]
        if heard.sender == referee.user.id and heard.type == "m.reaction"
    )
