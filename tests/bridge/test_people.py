"""People from the other side look like people, and their gestures cross."""

import re

import pytest

from tests.support.privacy import found_in
from tests.support.telegram import welcomed

pytestmark = pytest.mark.long

PROFILE, POLL = "com.beeper.per_message_profile", "org.matrix.msc3381.poll.start"
TEXT = "org.matrix.msc1767.text"


@pytest.fixture
async def linked(api, account, bot, matrix_player):
    zed, bob = api.user("Zed", "zed"), await matrix_player("Bob")
    group = await welcomed(api.group("Bunker", owner=zed))
    room = await bob.create_room(account)
    await bob.hear(room)
    await zed.ask(group, "/new forum")
    code = re.search(r"/link (\S+)", (await zed.ask(group, "/link")).text)[1]
    await bob.ask(room, f"!link {code}", "is linked")
    await bob.ask(room, "!join strong Rex", "Rex joins")
    await group.next_message("Rex joins")
    await zed.ask(group, "/begin")
    return zed, group, bob, room


def colour(heard):
    return re.match(r'(<p>)?<span data-mx-color="(#\w+)">', heard.html)[2]


async def test_people_and_voices_have_a_colour_and_a_profile(api, linked):
    zed, group, bob, room = linked
    ann = api.user('<b>Ann</b> & "co"')
    ann.say(group, "hello")
    first = await bob.hear(room, "hello")
    assert first.body == f"{first.content[PROFILE]['displayname']}: hello" == f"{ann.name}: hello"
    assert "<strong data-mx-profile-fallback>&lt;b&gt;Ann&lt;/b&gt; &amp;" in first.html

    await ann.ask(group, "/join fast Nadia")
    ann.say(group, "again")
    second = await bob.hear(room, "(Nadia): again")
    assert (colour(second), second.content[PROFILE]["id"]) == (
        colour(first),
        first.content[PROFILE]["id"],
    )
    assert PROFILE not in (await bob.hear(room, "Nadia joins")).content

    zed.say(group, "/say as Radio: Anyone there?")
    voice = await bob.hear(room, "Radio: Anyone there?")
    assert (voice.content[PROFILE]["displayname"], voice.msgtype) == ("Radio", "m.text")

    await zed.press(await zed.ask(group, "/finish"), "Yes")
    await bob.ask(room, "!new", "Still linked")
    assert "encrypted" in (await group.next_message("Still linked")).text


async def test_reactions_cross_both_ways_and_can_be_taken_back(api, bot, linked):
    zed, group, bob, room = linked
    line = zed.say(group, "run")
    copy = await bob.hear(room, "Zed: run")
    thumb = await bob.react(room, copy.id, "👍🏽")
    await api.until(lambda: line.reaction == "👍")
    for key in ("🧟", "visit example.org", "❤\ufe0f"):
        heart = await bob.react(room, copy.id, key)
    await api.until(lambda: line.reaction == "❤")
    await bob.redact(room, heart)
    await api.until(lambda: line.reaction == "👍")
    await bob.redact(room, thumb)
    await api.until(lambda: not line.reaction)

    said = await bob.say(room, "never")
    relayed, eve = await group.next_message("never"), api.user("Eve")
    for _ in range(2):
        eve.react_with(relayed, "❤")
        shown = await bob.notice(room, lambda heard: heard.relation.get("event_id") == said)
        assert shown.relation["key"] == "❤\ufe0f"
        eve.react_with(relayed)
        await bob.notice(room, lambda heard: heard.type == "m.room.redaction")

    eve.react_with(relayed, "👀")
    await bob.notice(room, lambda heard: heard.relation.get("key") == "👀")
    assert found_in(bot.data_dir, f"by {eve.id}")
    await eve.press(await eve.ask(eve.dm, "/forgetme"), "")
    await api.until(lambda: not found_in(bot.data_dir, f"by {eve.id}"))


async def test_a_poll_and_an_action_cross_and_are_kept_and_a_reply_stays_in_its_thread(api, linked):
    zed, group, bob, room = linked
    answers = [{"id": each, TEXT: each} for each in ("North", "South")]
    await bob.send(room, {POLL: {"question": {TEXT: "Which way?"}, "answers": answers}}, POLL)
    poll = await group.next_message("Which way?")
    assert poll.text == "Bob (Rex): 📊 Which way?\n• North\n• South"
    for action in ("bars the door", "!finish"):
        await bob.send(room, {"msgtype": "m.emote", "body": action})
        await group.next_message(f"Bob (Rex) {action}")

    root = await bob.say(room, "a word")
    await bob.say(room, "about the roof", thread=root)
    zed.say(group, "go on", reply_to=await group.next_message("about the roof"))
    answer = await bob.hear(room, "go on")
    assert (answer.relation["rel_type"], answer.relation["event_id"]) == ("m.thread", root)

    zed.say(group, "/story md")
    await api.until(lambda: group.sent[-1].content)
    book = group.sent[-1].content.decode()
    assert re.search(r"Which way\?.*North", book, re.DOTALL)
    assert "Rex bars the door" in book
