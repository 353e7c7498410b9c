"""Rich messages, and messages of kinds that are newer than the library."""

import pytest

from sd_core.ports import LONGEST_MESSAGE, Attachment, Span, Style, plain
from tests.support.bot_api.people import file_fields


def node(kind, text, **more):
    return {"type": kind, "text": text, **more}


def paragraph(*runs):
    return node("paragraph", list(runs))


def rich(*blocks):
    return {"rich_message": {"blocks": list(blocks)}}


async def test_every_block_s_words_are_read_in_order(desk, room, ann):
    items = [
        {"label": f"{n}.", "blocks": [paragraph(text)]} for n, text in ((1, "Run"), (2, "Hide"))
    ]
    cells = [[{"text": "Gun"}, {"text": "2"}], [{"text": "Rope"}, {}]]
    emoji = {"type": "custom_emoji", "custom_emoji_id": "1", "alternative_text": "🧟"}
    ann.say(
        room,
        **rich(
            node("heading", "Day 3", size=1),
            paragraph("They came ", emoji),
            {"type": "list", "items": items},
            {"type": "table", "cells": cells, "caption": "Gear"},
            {"type": "details", "summary": "More", "blocks": [paragraph("Later")]},
            {"type": "blockquote", "blocks": [paragraph("Stay in")], "credit": "Radio"},
            {"type": "mathematical_expression", "expression": "2d6"},
            node("hologram", node("glowing", "Newer still")),
        ),
    )
    [said] = await desk.received()
    assert plain(said.text).splitlines() == [
        *("Day 3", "They came 🧟", "1. Run", "2. Hide", "Gun | 2", "Rope | ", "Gear"),
        *("More", "Later", "Stay in", "Radio", "2d6", "Newer still"),
    ]
    assert (said.attachment, said.inert) == (None, False)


async def test_styles_links_and_mentions_are_kept(desk, room, ann, bob):
    link, mention = node("url", "map", url="https://example.org"), node("text_mention", "Bob")
    covered = node("spoiler", ["is ", node("underline", "bitten")])
    ann.say(room, **rich(paragraph(mention | {"user": bob.json()}, covered, link)))
    [said] = await desk.received()
    assert said.text == (
        Span("Bob", mention=f"telegram:{bob.id}"),
        Span("is ", frozenset({Style.SPOILER})),
        Span("bitten", frozenset({Style.SPOILER, Style.UNDERLINE})),
        Span("map", link="https://example.org"),
    )


async def test_a_rich_command_runs_unless_it_is_quoted(group, zed):
    zed.say(group, **rich({"type": "blockquote", "blocks": [paragraph("/roll 2d1")]}))
    command = node("bot_command", "/roll@referee_bot", bot_command="/roll")
    await zed.ask(group, "", **rich(paragraph(command, " 3d1")))
    assert ("rolls 2" in group.transcript, "rolls 3" in group.transcript) == (False, True)


async def test_rich_talk_crosses_with_its_first_file_and_its_edit_follows(api, game, linked, ann):
    photo = file_fields(api, "photo", b"jpeg") | {"type": "photo", "has_spoiler": True}
    said = ann.say(game, **rich(paragraph("Look"), photo | {"caption": {"text": "A map"}}))
    copy = await linked.next_message("Look\nA map")
    assert (copy.content, copy.fields["has_media_spoiler"]) == (b"jpeg", True)
    said.fields |= rich(paragraph("Never mind"))
    ann.edit(said, "")
    await api.until(lambda: "Never mind" in linked.transcript)


async def test_each_file_of_a_rich_message_crosses(api, game, linked, ann):
    photos = [file_fields(api, "photo", data) | {"type": "photo"} for data in (b"one", b"two")]
    ann.say(game, **rich(paragraph("Look"), *photos))
    await api.until(lambda: [each.content for each in linked.sent if each.content][1:])
    assert [each.content for each in linked.sent if each.content] == [b"one", b"two"]


async def test_many_blocks_are_read_and_a_vast_or_deep_message_is_cut(desk, room, ann):
    deep = "Buried"
    for _ in range(200):
        deep = node("bold", deep)
    ann.say(room, **rich(*[paragraph("A line")] * 500))
    ann.say(room, **rich(*[paragraph("x" * 1000)] * 100))
    ann.say(room, **rich(paragraph("Top", deep)))
    lines, vast, top = [plain(said.text) for said in await desk.received()]
    assert (len(lines.splitlines()), len(vast), top) == (500, LONGEST_MESSAGE + 1, "Top")


@pytest.mark.parametrize(
    ("fields", "name"),
    [
        ({"smoke_signal": {"puffs": 3}}, "smoke signal"),
        ({"smoke": {}, "caption": "Hi"}, "smoke"),
        ({}, ""),
    ],
)
async def test_a_kind_that_is_not_known_is_named(desk, room, ann, fields, name):
    ann.say(room, **fields, sender_tag="Scout", newer_flag=True)
    [said] = await desk.received()
    assert said.attachment == Attachment("message", name)


async def test_the_other_room_hears_of_it_but_not_of_a_service_message(game, linked, ann):
    before = len(linked.sent)
    game.announce("new_chat_title", "Cellar")
    game.announce("video_chat_started", {})
    game.announce("delete_chat_photo", True)
    game.announce("community_chat_added", {})
    game.announce("pinned_message", game.sent[-1].json())
    ann.say(game, smoke_signal={"puffs": 3})
    await linked.next_message("message “smoke signal”, which can't cross")
    assert "".join(each.text for each in linked.sent[before:]).count("can't cross") == 1
