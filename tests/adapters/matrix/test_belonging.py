"""Who belongs to a campaign, and what is left of someone who asks to be forgotten."""

import pytest

from tests.support.synapse import until

pytestmark = pytest.mark.long
KICKED = "You were kicked"
AWAY = "You have left this campaign's rooms"


@pytest.fixture
async def room(referee, zed, ann):
    room = await zed.create_room(ann, referee.user)
    await referee.begin(room, zed, ann)
    return room


@pytest.fixture
async def chat(referee, ann, room):
    """Ann's direct chat."""
    chat = await ann.create_room(referee.user, direct=True)
    await ann.ask(chat, "!sheet", "Nadia")
    return chat


def has_heard(player, room, words):
    return any(words in heard.body for heard in player.messages(room))


async def keep(player, room, command):
    """Words for the story are answered by a reaction."""
    said = await player.say(room, command)
    await player.notice(room, lambda heard: heard.relation.get("event_id") == said)


async def test_a_ban_is_a_kick_that_outlasts_it(zed, ann, room, chat):
    await zed.client.room_ban(room, ann.id)
    await zed.hear(room, "Ann is out of")
    await ann.ask(chat, "!say Let me in", KICKED)
    await zed.client.room_unban(room, ann.id)
    await zed.invite(room, ann)
    await ann.ask(chat, "!say Let me in", KICKED)
    await zed.ask(room, "!roll d2", "1d2")
    assert not has_heard(zed, room, "Let me in")


@pytest.mark.parametrize("missed_by", ["downtime", "release 2", "a rejected token"])
async def test_a_ban_that_the_bot_did_not_see_is_a_kick_too(
    referee, proxy, zed, ann, room, chat, missed_by
):
    await referee.stop()
    await zed.client.room_ban(room, ann.id)
    if missed_by != "downtime":
        referee.as_release_2_left_it()
        # The sync shows the room as it is now, and no event that changed it.
        proxy.rewrite["/sync"] = as_state
    if missed_by == "a rejected token":
        proxy.fail("/sync", 400, errcode="M_UNKNOWN")
        proxy.ignored.add("full_state")
    await referee.start(homeserver=proxy.url)
    proxy.rewrite.clear()
    await zed.hear(room, "is out of")
    await ann.ask(chat, "!say Let me in", KICKED)


def as_state(batch):
    for news in batch.get("rooms", {}).get("join", {}).values():
        news["state"]["events"] += [e for e in news["timeline"]["events"] if "state_key" in e]
        news["timeline"] = {"events": []}


async def test_words_sent_after_a_ban_in_downtime_do_not_reach_the_table(
    referee, zed, ann, room, chat
):
    await referee.stop()
    await zed.client.room_ban(room, ann.id)
    await ann.say(chat, "!say Let me in")
    await referee.start()
    await ann.hear(chat, KICKED)
    await zed.ask(room, "!roll d2", "1d2")
    assert not has_heard(zed, room, "Let me in")


@pytest.mark.parametrize("how", ["leaves", "is removed"])
async def test_someone_who_left_neither_speaks_nor_reads_until_back(zed, ann, room, chat, how):
    await (ann.client.room_leave(room) if how == "leaves" else zed.client.room_kick(room, ann.id))
    await zed.hear(room, "has left the room")
    await keep(zed, room, "!narrate The cellar floods.")
    await ann.ask(chat, "!say From afar", AWAY)
    await ann.ask(chat, "!recap")
    assert not has_heard(ann, chat, "cellar")

    await zed.invite(room, ann)
    await ann.ask(chat, "!recap", "cellar")
    await ann.say(chat, "!say I am back")
    await zed.hear(room, "I am back")
    assert not has_heard(zed, room, "From afar")


async def test_after_forgetme_no_file_holds_an_id_name_or_word_of_theirs(
    referee, zed, matrix_player
):
    def found():
        files = [*referee.folder.parent.glob("games.sqlite3*"), referee.folder / "keys.db"]
        stored = b"".join(path.read_bytes() for path in files).lower()
        return [each for each in (b"quillon", b"marmalade") if each in stored]

    leaver = await matrix_player("Quillon")
    room = await zed.create_room(leaver, referee.user)
    await zed.set_power(room, referee.user, 50)
    await referee.begin(room, zed, leaver)
    await zed.notice(room, lambda heard: heard.type == "m.room.pinned_events")
    await keep(leaver, room, "!say Pass the marmalade")
    chat = await leaver.create_room(referee.user, direct=True)
    await leaver.ask(chat, "!diary I hid the marmalade")
    assert len(found()) == 2

    await leaver.ask(chat, "!forgetme", "Erase all")
    await leaver.ask(chat, "1", "You are forgotten")
    await until(lambda: not found(), found)

    # They are still in the room, so the bot goes on encrypting for them.
    await referee.restart()
    await zed.say(room, "!tick")
    await leaver.hear(room, "Day 2 dawns")
    await leaver.client.room_leave(room)
    await zed.ask(room, "!roll d2", "1d2")
    await referee.stop()
    assert not found()
