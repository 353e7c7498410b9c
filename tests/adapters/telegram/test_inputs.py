"""What the adapter tells the core about each message."""

import pytest

from sd_core.ports import Attachment, Edit, Opened, Span, Style, plain
from sd_telegram import platform
from sd_telegram.settings import Settings
from tests.support.bot_api.desk import adapter_on, id_of

SPOILER = frozenset({Style.SPOILER})


async def test_an_account_has_its_client_s_language(desk, ann):
    ann.language = "pt-br"
    ann.say(ann.dm, "/help")
    [said] = await desk.received()
    assert said.sender.language == "pt-br"


@pytest.mark.parametrize(
    ("privacy", "status", "hears"),
    [(True, "member", False), (True, "administrator", True), (False, "member", True)],
)
async def test_a_room_says_whether_talk_is_heard(api, zed, privacy, status, hears):
    api.privacy = privacy
    async with adapter_on(api) as desk:
        zed.say(api.group("Bunker", owner=zed, bot=status), "/new@referee_bot")
        opened, said = await desk.received()
    assert (opened.place.hears_talk, said.room.hears_talk) == (hears, hears)


async def test_a_promotion_quietly_opens_the_group_and_each_topic(api, desk, zed):
    group = api.group("Bunker", owner=zed, bot="member")
    attic = group.topic("Attic")
    zed.say(attic, "/new@referee_bot")
    await desk.received()
    group.set_status(api.bot, "administrator")
    inputs = await desk.received()
    assert all(isinstance(each, Opened) and each.quiet and each.place.hears_talk for each in inputs)
    assert [each.place.name for each in inputs] == ["Bunker", "Bunker / Attic"]
    assert len({each.id for each in inputs}) == 2


async def test_a_topic_keeps_its_name_in_a_reply(desk, room, ann):
    attic = room.topic("Attic")
    ann.say(attic, "Yes", reply_to=ann.say(attic, "Anyone?"))
    assert [said.room.name for said in await desk.received()] == ["Bunker / Attic"] * 2


async def test_a_command_comes_with_the_text_that_it_replies_to(desk, room, ann):
    told = ann.say(room, "I was <tg-spoiler>bitten</tg-spoiler>", html=True)
    ann.say(room, "/keep", reply_to=told)
    _, keep = await desk.received()
    assert keep.replied_text == (Span("I was "), Span("bitten", SPOILER))


async def test_a_quoted_part_keeps_its_spoiler(desk, room, ann, bob):
    entities = [{"type": "spoiler", "offset": 4, "length": 6}]
    quote = {"text": "was bitten", "entities": entities, "position": 2, "is_manual": True}
    bob.say(room, "What?", reply_to=ann.say(room, "I was bitten"), quote=quote)
    _, reply = await desk.received()
    assert reply.quotation == (Span("was "), Span("bitten", SPOILER))


async def test_a_forward_names_its_author(desk, room, ann, bob):
    channel = {"id": -1007, "type": "channel", "title": "Radio"}
    for origin in [
        {"type": "user", "sender_user": bob.json()},
        {"type": "hidden_user", "sender_user_name": "Cal"},
        {"type": "chat", "sender_chat": room.json()},
        {"type": "channel", "chat": channel, "message_id": 1},
    ]:
        ann.say(room, "Run", forward_origin=origin | {"date": 1})
    authors = [said.forwarded_from for said in await desk.received() if said.inert]
    assert authors == ["Bob", "Cal", "Bunker", "Radio"]


async def test_a_file_comes_with_its_sizes_and_its_cover(desk, room, ann):
    ann.send_file(room, "photo", b"jpeg", spoiler=True)
    ann.send_file(room, "video", b"mp4", duration=12)
    ann.send_file(room, "voice", b"ogg", duration=7)
    files = [said.attachment for said in await desk.received()]
    assert [(f.spoiler, f.seconds, f.width, f.height, f.size) for f in files] == [
        (True, None, 800, 600, 4),
        (False, 12, 800, 600, 3),
        (False, 7, None, None, 3),
    ]


async def test_a_still_sticker_is_a_picture_and_a_moving_one_is_named(desk, room, ann):
    ann.send_file(room, "sticker", b"webp", emoji="🧟")
    ann.send_file(room, "sticker", b"tgs", emoji="🧟", is_animated=True)
    still, moving = [said.attachment for said in await desk.received()]
    assert (still.kind, still.name, still.media_type) == ("image", "sticker.webp", "image/webp")
    assert await desk.adapter.download(still, 100) == b"webp"
    assert moving == Attachment("sticker", "🧟")


async def test_a_poll_and_a_die_are_written_out_and_never_act(desk, room, ann):
    options = [{"text": t, "voter_count": 0, "persistent_id": t} for t in ("Mall", "Farm")]
    flags = ("is_closed", "is_anonymous", "allows_multiple_answers", "allows_revoting")
    poll = {"id": "1", "question": "Where?", "options": options, "total_voter_count": 0}
    poll |= {"type": "regular", "members_only": False} | dict.fromkeys(flags, False)
    ann.say(room, poll=poll)
    ann.say(room, dice={"emoji": "🎲", "value": 4})
    assert [(plain(said.text), said.inert) for said in await desk.received()] == [
        ("📊 Where?\n• Mall\n• Farm", True),
        ("🎲 4", True),
    ]


async def test_an_edit_in_private_is_passed_on(desk, ann):
    ann.edit(ann.say(ann.dm, "/diary I am fine"), "/diary I was bitten")
    said, edit = await desk.received()
    assert (edit.ref, edit.room, plain(edit.text)) == (said.ref, None, "/diary I was bitten")


async def test_a_reaction_is_no_edit_even_after_a_restart(api, zed, ann):
    memory, group = {}, api.group("Bunker", owner=zed)
    async with adapter_on(api, memory) as desk:
        said = ann.say(group, "The door is <b>shut</b>", html=True)
        await desk.received()
    async with adapter_on(api, memory) as desk:
        zed.react(said)
        ann.edit(said, "The door is shut")
        zed.react(said)
        [edit] = await desk.received()
    assert isinstance(edit, Edit)
    assert (edit.room.id, edit.text) == (id_of(group), (Span("The door is shut"),))


async def test_a_command_in_another_script_is_a_command(desk, room, zed):
    zed.say(room, "/риск бегу")
    zed.say(room, "/риск@referee_bot бегу")
    assert [(plain(said.text), said.admin, said.inert) for said in await desk.received()] == [
        ("/риск бегу", True, False)
    ] * 2


async def test_new_settings_change_which_groups_are_heard(api, desk, room, zed):
    other = api.group("Mall", owner=zed)
    await desk.received()
    assert platform().reloadable == ("allowed_chats",)
    desk.adapter.reconfigure(Settings(**api.settings, allowed_chats=frozenset({other.id})))
    zed.say(room, "/roll")
    zed.say(other, "/roll")
    assert [said.room.id for said in await desk.received()] == [id_of(other)]
    assert list(desk.notices) == [id_of(room)]
