"""What the adapter hands to the core and does for it, on a real Synapse with a recording desk."""

import asyncio
import re
from contextlib import suppress

import pytest
from msgspec import structs

import sd_matrix
from sd_core.ports import (
    LONGEST_MESSAGE,
    Button,
    Deletion,
    Edit,
    Membership,
    Message,
    Opened,
    Parcel,
    Receipt,
    Room,
    Span,
    Standing,
    Style,
    Undeliverable,
    Unreachable,
    plain,
)
from sd_matrix.client import health
from sd_matrix.inbound import sync
from sd_matrix.settings import Settings
from tests.support.synapse import until
from tests.support.synapse.player import GROUP_NAME
from tests.support.synapse.proxy import HANG

pytestmark = pytest.mark.long


class Desk:
    def __init__(self, folder):
        self.folder = folder
        self.inputs, self.stored, self.outage, self.is_listening = [], {}, "", False

    async def receive(self, said, remember=None):
        self.inputs.append(said)
        await self.remember(remember or {})
        return Receipt()

    async def remember(self, values):
        self.stored |= values

    def recall(self, key):
        return self.stored.get(key)

    def recall_all(self, prefix):
        return {k: value for k, value in self.stored.items() if k.startswith(prefix) and value}

    def listening(self):
        self.is_listening = True

    def connected(self):
        self.outage = ""

    def disconnected(self, cause):
        self.outage = cause

    def is_command(self, text):
        return plain(text).startswith("!")

    def words_for(self, address, key, /, **values):
        return (Span(f"{key} for {address}"),)

    def plays(self, account, said=()):
        return False

    def conceal(self, secret):
        pass

    async def gets(self, kind, **fields):
        def fits(said):
            return isinstance(said, kind) and all(getattr(said, k) == v for k, v in fields.items())

        return await until(lambda: next(filter(fits, self.inputs), None), lambda: self.inputs)


@pytest.fixture
def desk(tmp_path):
    return Desk(tmp_path)


@pytest.fixture
def bot(synapse, request):
    return synapse.register("Bot", limited=getattr(request, "param", "") == "limited")


@pytest.fixture
def settings(bot, proxy):
    return Settings(**bot.settings | {"homeserver": proxy.url, "avatar": ""})


@pytest.fixture
async def adapter(settings, desk):
    adapter = sd_matrix.platform().connect(settings, desk)
    listening = asyncio.create_task(adapter.listen())
    await until(lambda: desk.is_listening or listening.done())
    yield adapter
    listening.cancel()
    with suppress(asyncio.CancelledError):
        await listening


@pytest.fixture
async def room(adapter, desk, bot, zed):
    room = await zed.create_room(bot)
    await desk.gets(Opened)
    return room


def parcel(room, words, **fields):
    return Parcel(id=re.sub(r"\W", "", words), to=f"matrix:{room}", text=(Span(words),), **fields)


async def test_a_command_brings_the_latest_text_that_it_replies_to(desk, zed, room, proxy):
    said = await zed.say(room, "I run", html="I <b>run</b>")
    talk = await desk.gets(Message, id=await zed.say(room, "Really?", reply_to=said))
    assert not talk.replied_text
    assert not any("/event/" in path for path in proxy.requests)

    keep = await desk.gets(Message, id=await zed.say(room, "!keep", reply_to=said))
    assert keep.replied_text == (Span("I "), Span("run", frozenset({Style.BOLD})))
    assert keep.reply_to_sender.name == "Zed"
    await zed.edit(room, said, "I hide")
    keep = await desk.gets(Message, id=await zed.say(room, "!keep", reply_to=said))
    assert plain(keep.replied_text) == "I hide"


async def test_edits_and_deletions_come_from_a_direct_chat_too(adapter, desk, bot, zed):
    chat = await zed.create_room(bot, direct=True)
    page = await desk.gets(Message, id=(said := await zed.say(chat, "!diary Rain.")))
    await zed.edit(chat, said, "!diary Snow.")
    assert plain((await desk.gets(Edit, ref=page.ref, room=None)).text) == "!diary Snow."
    await zed.redact(chat, said)
    await desk.gets(Deletion, ref=page.ref, room=page.sender)


async def test_long_text_and_names_are_cut_before_the_core_sees_them(desk, zed, room):
    await zed.client.room_put_state(room, "m.room.name", {"name": "n" * 30_000})
    said = await desk.gets(Message, id=await zed.say(room, "x" * 40_000))
    assert (len(plain(said.text)), len(said.room.name)) == (LONGEST_MESSAGE + 1, 255)


async def test_an_id_that_is_too_long_for_an_event_is_ignored(desk, zed, room):
    said = await desk.gets(Message, id=await zed.say(room, "!keep", reply_to="$" + "x" * 9000))
    assert not said.reply_to


async def test_a_room_with_a_backlog_does_not_delay_a_quiet_one(desk, bot, zed, room, proxy):
    quiet = await zed.create_room(bot)
    await desk.gets(Opened, place=Room(f"matrix:{quiet}", GROUP_NAME, encrypted=True))
    for busy, calm in (room, quiet), (quiet, room):
        outage = proxy.fail("/sync", 502, times=1000)
        await zed.say(busy, "This ends the sync that was waiting.")
        await until(lambda: desk.outage)
        backlog = [await zed.say(busy, f"!roll d{sides}") for sides in range(2, 23)]
        single = await zed.say(calm, "!roll d6")
        outage.times = 0
        await desk.gets(Message, id=backlog[-1])
        assert [said.id for said in desk.inputs if said.id in (single, *backlog)] == [
            single,
            *backlog,
        ]


async def test_turning_on_encryption_is_reported_without_a_hello(adapter, desk, bot, zed):
    room = await zed.create_room(bot, encrypted=False)
    await zed.client.room_put_state(
        room, "m.room.encryption", {"algorithm": "m.megolm.v1.aes-sha2"}
    )
    assert (await desk.gets(Opened, quiet=True)).place.encrypted


@pytest.mark.parametrize("bot", ["limited"], indirect=True)
async def test_a_kept_message_gets_one_reaction_while_the_rate_limit_has_room(adapter, zed, room):
    first, second = await zed.say(room, "I run"), await zed.say(room, "I hide")
    await adapter.mark(f"matrix:{room}", f"{room} {first}")
    for number in range(7):
        await adapter.send(parcel(room, f"Line {number}"))
    await adapter.mark(f"matrix:{room}", f"{room} {second}")
    await adapter.send(parcel(room, "The end"))
    await zed.hear(room, "The end")
    assert [e.relation["event_id"] for e in zed.events[room] if e.type == "m.reaction"] == [first]


async def test_how_to_choose_is_explained_once_in_each_session(adapter, zed, room):
    async def is_explained(words, session, optional=False):
        buttons = tuple(
            Button(word, f"/{word}", word, optional=optional) for word in ("go", "stay")
        )
        await adapter.send(parcel(room, words, buttons=buttons, session=session))
        return f"matrix.how_to_choose for matrix:{room}" in (await zed.hear(room, words)).body

    offers = [("Routine", "1", True), ("First", "1"), ("Second", "1"), ("Third", "2")]
    assert [await is_explained(*offer) for offer in offers] == [False, True, False, True]


@pytest.mark.parametrize("bot", ["limited"], indirect=True)
async def test_a_list_that_gets_no_reactions_always_asks_for_a_number(adapter, zed, room):
    buttons = tuple(Button(word, f"/{word}", word) for word in "abcdefgh")
    for words in "First", "Second":
        await adapter.send(parcel(room, words, buttons=buttons, session="1"))
        assert (await zed.hear(room, words)).body.endswith(f"matrix.how_to_type for matrix:{room}")


async def test_only_choices_that_the_game_waits_for_get_a_reaction(adapter, zed, room):
    buttons = (
        Button("More", "/panel", "a", optional=True, translated="/painel"),
        Button("Corra", "/run", "b", translated="/correr"),
    )
    await adapter.send(parcel(room, "Choose", buttons=buttons))
    await adapter.send(parcel(room, "Later", buttons=buttons[:1]))
    reaction = await zed.notice(room, lambda heard: heard.type == "m.reaction")
    offer = await zed.hear(room, "Choose")
    assert (reaction.relation["event_id"], reaction.relation["key"][0]) == (offer.id, "2")
    assert offer.body.endswith("1. More · !painel\n2. Corra")


async def test_a_refused_message_is_dropped_and_a_muted_bot_waits(adapter, bot, zed, room, proxy):
    proxy.fail("/send/", 403, errcode="M_FORBIDDEN")
    with pytest.raises(Undeliverable, match="M_FORBIDDEN"):
        await adapter.send(parcel(room, "Spam"))
    await zed.set_power(room, bot, -1)
    with pytest.raises(Unreachable):
        await adapter.send(parcel(room, "Hello"))


async def test_the_bot_leaves_a_room_when_asked(adapter, bot, zed, room):
    await adapter.leave(f"matrix:{room}")
    await until(lambda: bot.id not in zed.members(room))
    with pytest.raises(Undeliverable):
        await adapter.leave("matrix:!unknown:localhost")


async def test_a_reload_changes_who_may_invite_and_the_name(adapter, settings, bot, zed, ann, room):
    adapter.reconfigure(structs.replace(settings, invites_from=[ann.id], display_name="Undead"))
    await zed.notice(room, lambda heard: heard.content.get("displayname") == "Undead")
    await ann.create_room(bot)
    refused = await zed.create_room(bot, wait=False)
    left = await zed.notice(refused, lambda heard: heard.content.get("membership") == "leave")
    assert left.content["reason"] == f"matrix.declined for matrix:{zed.id}"


@pytest.mark.parametrize("status", [502, HANG])
async def test_an_outage_and_its_end_are_reported(desk, zed, room, proxy, monkeypatch, status):
    monkeypatch.setattr(sync, "LONG_POLL", 0.2)
    for module in sync, health:
        monkeypatch.setattr(module, "GRACE", 1)
    outage = proxy.fail("/", status, times=1000)
    said = await zed.say(room, "Hello?")
    assert re.fullmatch("HTTP 502|no answer in 1 seconds?", await until(lambda: desk.outage))
    outage.times = 0
    await until(lambda: not desk.outage)
    await desk.gets(Message, id=said)


def test_an_outage_and_its_end_show_within_twenty_seconds():
    assert health.LONG_POLL + health.GRACE < 20
    assert health.LONGEST_PAUSE + health.GRACE < 20


async def test_whoever_comes_or_goes_is_handed_in_and_can_be_asked_about(
    adapter, desk, zed, ann, room
):
    place, account = f"matrix:{room}", f"matrix:{ann.id}"
    assert await adapter.standing(place, account) is Standing.LEFT
    moves = [
        (lambda: zed.invite(room, ann), Standing.PRESENT),
        (lambda: ann.client.room_leave(room), Standing.LEFT),
        (lambda: zed.invite(room, ann), Standing.PRESENT),
        (lambda: zed.client.room_kick(room, ann.id), Standing.LEFT),
        (lambda: zed.client.room_ban(room, ann.id), Standing.BANNED),
        (lambda: zed.client.room_unban(room, ann.id), Standing.LEFT),
    ]
    for move, standing in moves:
        desk.inputs.clear()
        await move()
        await desk.gets(Membership, room=place, account=account, standing=standing)
        assert await adapter.standing(place, account) is standing
    assert await adapter.standing("matrix:!other:localhost", account) is None
    assert await adapter.standing(place, "telegram:1") is None


async def test_a_forgotten_person_is_in_nothing_that_is_stored_even_with_no_login(
    adapter, settings, desk, bot, zed, room
):
    chat = await zed.create_room(bot, direct=True)
    await desk.gets(Message, id=await zed.say(chat, "!help"))
    await adapter.send(parcel(zed.id, "Hello", private=True))
    async with zed.keys_withheld(room):
        await zed.say(room, "!roll")
        await until(lambda: zed.id in (desk.recall("late") or ""))

        for each in sd_matrix.platform().connect(settings, desk), adapter:
            await each.forget(f"matrix:{zed.id}")
            assert zed.id not in str(desk.recall_all(""))
            assert zed.id.encode() not in (desk.folder / "keys.db").read_bytes()

    assert (await desk.gets(Message, id=await zed.say(chat, "!start"))).room is None
    await adapter.send(parcel(zed.id, "Welcome back", private=True))
    await zed.hear(chat, "Welcome back")
