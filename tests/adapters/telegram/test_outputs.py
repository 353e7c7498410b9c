"""What people see of each parcel, board and menu."""

import pytest

from sd_core.ports import Board, Button, File, MenuEntry, Span, Style, Undeliverable
from tests.support.bot_api.desk import adapter_on, id_of, ref_of
from tests.support.bot_api.refusal import bad_request

SPOILER = frozenset({Style.SPOILER})


async def test_only_a_secret_is_protected_from_forwarding(desk, ann):
    ann.say(ann.dm, "Hello")
    secret = await desk.send(ann.dm, Span("You are infected"), private=True, secret=True)
    other = await desk.send(ann.dm, Span("Help"), private=True)
    assert (secret.fields, other.fields) == ({"has_protected_content": True}, {})
    assert not secret.silent


async def test_a_mention_notifies_but_never_in_relayed_talk(desk, room, ann):
    mention = Span("Ann", mention=id_of(ann))
    assert (await desk.send(room, mention)).pinged == [ann.id]
    assert (await desk.send(room, mention, relayed=True)).pinged == []


async def test_a_link_in_a_spoiler_has_no_preview(desk, room):
    link = "https://example.org/ending"
    assert (await desk.send(room, Span(link), relayed=True)).previews_links
    assert not (await desk.send(room, Span(link, SPOILER), relayed=True)).previews_links


@pytest.mark.parametrize(
    ("kind", "media_type", "sent_as"),
    [
        ("image", "image/png", "photo"),
        ("image", "image/gif", "animation"),
        ("video", "video/mp4", "video"),
    ],
)
@pytest.mark.parametrize("spoiler", [False, True])
async def test_a_picture_shows_without_a_tap_unless_it_is_covered(
    desk, room, kind, media_type, sent_as, spoiler
):
    message = await desk.send(room, file=File(kind, "map", media_type, b"bytes", spoiler=spoiler))
    assert list(message.fields) == [sent_as] + ["has_media_spoiler"] * spoiler


async def test_a_video_keeps_its_length_and_shape(desk, room):
    file = File("video", "run.mp4", "video/mp4", b"bytes", seconds=11.6, width=320, height=240)
    video = (await desk.send(room, file=file)).fields["video"]
    assert (video["duration"], video["width"], video["height"]) == (12, 320, 240)


async def test_a_picture_that_cannot_be_a_photo_is_a_document(api, desk, room):
    await desk.send(room, file=File("image", "big.png", "image/png", bytes(11 * 2**20)))
    await desk.send(room, file=File("image", "map.svg", "image/svg+xml", b"<svg/>"))
    assert not api.called("send_photo")
    room.forbidden.add("photo")
    await desk.send(room, file=File("image", "map.png", "image/png", b"bytes"))
    assert [list(message.fields) for message in room.sent] == [["document"]] * 3


@pytest.mark.filterwarnings("ignore::telegram.warnings.PTBDeprecationWarning")
async def test_a_file_that_cannot_be_covered_comes_after_one_warning(api, desk, room):
    room.forbidden.add("photo")
    file = File("image", "end.png", "image/png", b"bytes", spoiler=True)
    api.fail(502, "send_document")
    with pytest.raises(Exception, match="Fault 502"):
        await desk.send(room, file=file)
    await desk.send(room, file=file)
    warning, document = room.sent
    assert "spoiler" in warning.text
    assert document.fields["document"]["mime_type"] == "application/octet-stream"


async def test_a_long_label_is_written_in_the_text_and_keeps_its_number(desk, room):
    long = "Rex: Force it up · 67% · +1 supply, clock +1 · or a Fear check"
    buttons = (Button("Wait", "/a", "a"), Button(long, "/b", "b"), Button("Go", "/c", "c"))
    message = await desk.send(room, Span("A shutter."), buttons=buttons)
    assert message.text == f"A shutter.\n\n2. {long}"
    rows = [[key["text"] for key in row] for row in message.markup["inline_keyboard"]]
    assert rows == [["Wait"], ["2. Rex: Force it up · 67%"], ["Go"]]
    desk.buttons = lambda to, ref: buttons
    await desk.adapter.keep_buttons(id_of(room), ref_of(message), buttons[1:2])
    assert list(message.buttons) == ["2. Rex: Force it up · 67%"]
    assert len((await desk.send(room, Span("x" * 4090), buttons=buttons)).text) == 4096


async def test_a_mark_is_a_reaction_where_the_rate_limit_has_room(api, zed):
    group = api.group("Bunker", owner=zed)
    first, second = zed.say(group, "We ran."), zed.say(group, "We hid.")
    async with adapter_on(api, pace=100) as desk:
        assert desk.adapter.limits.reactions
        for message in (first, second):
            await desk.adapter.mark(id_of(group), ref_of(message))
        assert desk.adapter.delay(id_of(group), spare=False) == 0
    assert (first.reaction, second.reaction) == ("✍", "")


@pytest.mark.parametrize("fault", [400, 403, 404, 502])
async def test_a_refused_mark_is_given_up_with_its_cause(api, desk, room, zed, fault):
    api.fail(fault, "set_message_reaction")
    with pytest.raises(Undeliverable, match=str(fault)):
        await desk.adapter.mark(id_of(room), ref_of(zed.say(room, "We ran.")))


async def test_the_bot_leaves_a_group_but_not_for_the_sake_of_one_topic(desk, room):
    with pytest.raises(Undeliverable, match=id_of(room)):
        await desk.adapter.leave(id_of(room.topic("Attic")))
    assert room.bot_status == "administrator"
    await desk.adapter.leave(id_of(room))
    assert room.bot_status == "left"
    assert [closed.room for closed in await desk.received()] == [id_of(room)]


@pytest.mark.parametrize("gap", ["\n", " "])
async def test_a_board_always_fits(desk, room, gap):
    lines = tuple(Span(f"{n} {'🧟' * 45}{gap}", frozenset({Style.BOLD})) for n in range(50))
    for text in (lines[:1], lines):
        await desk.adapter.show_board(id_of(room), Board(text, ()))
    [board] = room.silent
    assert "40 🧟" in board.text
    assert board.text.endswith("for more.")


async def test_a_refused_board_is_logged_with_its_cause(api, desk, room, caplog):
    await desk.adapter.show_board(id_of(room), Board((Span("Day 1"),), ()))
    api.fail(bad_request("ENTITIES_TOO_LONG"), "edit_message_text")
    await desk.adapter.show_board(id_of(room), Board((Span("Day 2"),), ()))
    assert "entities_too_long" in caplog.text.lower()


async def test_a_menu_is_the_first_dozen_commands_with_ascii_names(api, desk, room):
    names = ["риск", *(f"c{number}" for number in range(50))]
    menu = tuple(MenuEntry(name, "Help") for name in names)
    await desk.adapter.show_board(id_of(room), Board((), menu))
    assert list(api.menus[room.id]) == names[1:13]
    topic = room.topic("Attic")
    await desk.adapter.show_board(id_of(topic), Board((), (MenuEntry("yes", "Vote"), *menu)))
    assert list(api.menus[room.id]) == ["c0", "yes", *names[2:12]]


async def test_a_chat_s_menu_follows_its_language_and_a_fault_costs_no_message(api, desk, room):
    await desk.send(room, Span("Hello"))
    assert room.id not in api.menus
    desk.languages[id_of(room)] = "de"
    api.fail(502, "set_my_commands")
    await desk.send(room, Span("Hallo"))
    await desk.send(room, Span("Hallo"))
    assert api.menus[room.id] == {"help": "Help de"}
    del desk.languages[id_of(room)]
    await desk.send(room, Span("Hello"))
    assert (api.menus[room.id], len(room.sent)) == ({"help": "Help"}, 4)


async def test_what_release_1_remembered_is_still_used(api, zed):
    group = api.group("Bunker", owner=zed)
    attic, board = group.topic("Attic"), api.bot.say(group, "Day 1")
    memory = {
        f"board:{id_of(group)}": f'{{"message":{board.id},"html":"Day 1","pinned":true}}',
        f"menus:{group.id}": f'{{"{id_of(attic)}":[{{"command":"yes","about":"Vote"}}]}}',
        f"moved-from:{group.id}": "-5",
        f"invitations:{id_of(group)}": ref_of(board),
    }
    async with adapter_on(api, memory, allowed_chats=frozenset({-5})) as desk:
        await desk.received()
        await desk.adapter.show_board(id_of(group), Board((Span("Day 2"),), ()))
        await desk.adapter.keep_buttons(id_of(group), ref_of(board), ())
        group.set_status(api.bot, "administrator")
        assert [each.place.id for each in await desk.received()] == [id_of(group), id_of(attic)]
    assert (board.text, list(board.buttons)) == ("Day 2", ["Open a private chat"])
    assert api.menus[group.id] == {"yes": "Vote"}
