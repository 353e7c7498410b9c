"""Talk and files, between two linked groups."""

import pytest

BYTES = bytes(range(256)) * 40


async def test_talk_keeps_its_formatting_and_nothing_in_it_is_live(game, linked, ann, bob):
    ann.say(game, f"🧟 <i>run</i>, {bob.mention}, tell @zed to /finish", html=True)
    copy = await linked.next_message("🧟 run, Bob, tell @zed to /finish")
    assert copy.marked("italic") == ["run"]
    assert copy.marked("bot_command", "mention", "text_mention") == []


async def test_a_long_message_is_split_with_its_markup_intact(api, game, linked, ann):
    words = "run & hide " * 372
    ann.say(game, f"<u>{words.replace('&', '&amp;')}end</u>", html=True)
    await api.until(lambda: linked.transcript.endswith("end"))
    first, second = linked.sent[-2:]
    assert "".join(first.marked("underline") + second.marked("underline")) == f"{words}end"


async def test_replies_and_edits_find_their_copies(api, game, linked, ann, bob):
    said = ann.say(game, "The door is shut")
    copy = await linked.next_message("The door is shut")
    bob.say(linked, "Is it locked?", reply_to=copy)
    assert (await game.next_message("Is it locked?")).reply_to is said
    ann.edit(said, "The door is open")
    await api.until(lambda: "The door is open" in copy.text)


@pytest.mark.parametrize(
    ("kind", "details", "sent_as"),
    [
        ("photo", {}, "photo"),
        ("document", {"mime_type": "image/png"}, "document"),
        ("voice", {"mime_type": "audio/ogg"}, "voice"),
        ("audio", {"mime_type": "audio/mpeg"}, "audio"),
        ("audio", {"mime_type": "audio/flac"}, "document"),
        ("video", {"mime_type": "video/mp4"}, "video"),
    ],
)
async def test_a_file_crosses_with_its_bytes_unchanged(game, linked, ann, kind, details, sent_as):
    ann.send_file(game, kind, BYTES, "Look", **details)
    copy = await linked.next_message("Look")
    assert (copy.content, list(copy.fields)) == (BYTES, [sent_as])


async def test_a_caption_s_edit_crosses(api, game, linked, ann):
    said = ann.send_file(game, "document", BYTES, "A map", file_name="map.pdf")
    await linked.next_message("A map")
    ann.edit(said, "An old map")
    await api.until(lambda: "An old map" in linked.transcript)


async def test_a_download_that_fails_is_made_again(api, game, linked, ann):
    api.fail(502, "download")
    ann.send_file(game, "document", BYTES, "A map")
    assert (await linked.next_message("A map")).content == BYTES


async def test_what_cannot_cross_is_named(api, game, linked, ann):
    ann.send_file(game, "document", bytes(21 * 2**20), file_name="huge.zip", file_size=None)
    assert (await linked.next_message("huge.zip")).content is None
    ann.say(game, location={"latitude": 0, "longitude": 0})
    await linked.next_message("location")
    assert not api.called("download")


async def test_a_reaction_corrects_no_line(game, linked, ann, bob):
    said = ann.say(game, "run & hide " * 372)
    bob.react(said)
    ann.say(game, "The end")
    await linked.next_message("The end")
    assert "corrects" not in linked.transcript


async def test_names_commands_and_code_stay_inside_a_relayed_spoiler(game, linked, ann):
    ann.say(game, "So <tg-spoiler>@zed will /kill Rex</tg-spoiler>", html=True)
    copy = await linked.next_message("So ")
    assert [text.replace("\u2060", "") for text in copy.marked("spoiler")] == [
        "@zed will /kill Rex"
    ]
    assert copy.marked("bot_command", "mention", "code") == []


async def test_a_covered_photo_arrives_covered(game, linked, ann):
    ann.send_file(game, "photo", BYTES, "Look", spoiler=True)
    assert (await linked.next_message("Look")).fields["has_media_spoiler"]


async def test_a_still_sticker_arrives_as_a_picture(api, game, linked, ann):
    ann.send_file(game, "sticker", BYTES, emoji="🧟")
    await api.until(lambda: "photo" in linked.sent[-1].fields)


async def test_a_forward_names_its_author(game, linked, ann):
    ann.forward(game, "Stay indoors")
    assert "Someone" in (await linked.next_message("Stay indoors")).text


async def test_a_quotation_crosses_with_its_spoiler_covered(api, game, linked, ann, bob):
    said = ann.say(game, "I was <tg-spoiler>bitten</tg-spoiler> there", html=True)
    await linked.next_message("there")
    entities = [{"type": "spoiler", "offset": 4, "length": 6}]
    answer = bob.say(
        game,
        "What?",
        reply_to=said,
        quote={"text": "was bitten", "entities": entities, "position": 2},
    )
    copy = await linked.next_message("What?")
    assert (copy.marked("blockquote"), copy.marked("spoiler")) == (["was bitten"], ["bitten"])
    bob.edit(answer, "When?")
    await api.until(lambda: "When?" in copy.text)
    assert (copy.marked("blockquote"), copy.marked("spoiler")) == (["was bitten"], ["bitten"])


@pytest.mark.parametrize("command", ["say", "narrate"])
async def test_a_spoiler_in_a_command_stays_covered_in_both_rooms(game, linked, zed, ann, command):
    speaker = ann if command == "say" else zed
    speaker.say(game, f"/{command} Rex is <tg-spoiler>bitten</tg-spoiler>.", html=True)
    copy = await linked.next_message("bitten")
    await zed.ask(game, "/recap")
    for message in (copy, *game.sent, *game.silent):
        assert message.text.count("bitten") == message.marked("spoiler").count("bitten")


async def test_a_right_to_left_name_is_isolated(api, game, linked):
    api.user("שרה").say(game, "3 of them!")
    assert "\u2068שרה\u2069" in (await linked.next_message("3 of them!")).text


async def test_a_die_s_number_crosses(game, linked, ann):
    ann.say(game, dice={"emoji": "🎲", "value": 4})
    await linked.next_message("🎲 4")
