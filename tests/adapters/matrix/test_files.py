"""Talk and files between two linked rooms, one encrypted and one not."""

import re

import pytest

from tests.support.synapse.player import ENCRYPTION

pytestmark = pytest.mark.long


BYTES = bytes(range(256)) * 300


@pytest.fixture
async def rooms(make_referee, proxy, zed, ann):
    referee = await make_referee(homeserver=proxy.url)
    sealed = await zed.create_room(referee.user)
    clear = await ann.create_room(referee.user, encrypted=False)
    await zed.ask(sealed, "!new", "new campaign")
    offer = await zed.ask(sealed, "!link", "!link ")
    await ann.ask(clear, re.search(r"!link [\w-]{8,}", offer.body)[0], "link")
    return sealed, clear


async def test_files_cross_unchanged_and_are_encrypted_where_the_room_is(zed, ann, rooms):
    sealed, clear = rooms
    await zed.send_file(sealed, "map.png", BYTES, "image/png", "m.image", body="The way out")
    image = await ann.hear(clear, msgtype="m.image")
    assert (image.body, image.content["filename"]) == ("Zed: The way out", "map.png")
    assert await ann.download(image) == BYTES

    voice = {"org.matrix.msc3245.voice": {}}
    await ann.send_file(clear, "note.ogg", BYTES, "audio/ogg", "m.audio", **voice)
    note = await zed.hear(sealed, msgtype="m.audio")
    assert note.content.keys() & {"file", "url", *voice} == {"file", *voice}
    assert await zed.download(note) == BYTES


async def test_a_file_that_cannot_cross_is_named(zed, ann, rooms):
    sealed, clear = rooms
    await ann.send_file(clear, "huge.bin", bytes(21 * 2**20), "application/zip", info={"size": 1})
    assert "file" not in (await zed.hear(sealed, "huge.bin")).content
    await ann.send(clear, {"msgtype": "m.file", "body": "gone.txt", "url": "mxc://localhost/gone"})
    assert "file" not in (await zed.hear(sealed, "gone.txt")).content


async def test_edits_replies_and_deletions_find_their_copy(zed, ann, rooms):
    sealed, clear = rooms
    said = await zed.say(sealed, "Go left", html="Go <em>left</em>")
    copy = await ann.hear(clear, "Go left", msgtype="m.text")
    assert "<em>left</em>" in copy.html
    await ann.say(clear, "Sure?", reply_to=copy.id)
    assert (await zed.hear(sealed, "Sure?")).relation["m.in_reply_to"]["event_id"] == said

    await zed.send(sealed, {"redacts": said}, "m.room.redaction")  # Encrypted, so it is void.
    await zed.edit(sealed, said, "Go right")
    edit = await ann.notice(clear, lambda heard: heard.relation.get("event_id") == copy.id)
    assert "Go right" in edit.content["m.new_content"]["body"]
    await zed.redact(sealed, said)
    gone = await ann.notice(clear, lambda heard: heard.type == "m.room.redaction")
    assert gone.content["redacts"] == copy.id


async def test_a_file_and_its_caption_are_one_message_to_a_reply_and_a_deletion(zed, ann, rooms):
    sealed, clear = rooms
    sent = await zed.send_file(sealed, "map.pdf", BYTES, "application/pdf", body="The way")
    caption, image = await ann.hear(clear, "The way"), await ann.hear(clear, "map.pdf")
    await ann.say(clear, "Sure?", reply_to=image.id)
    assert (await zed.hear(sealed, "Sure?")).relation["m.in_reply_to"]["event_id"] == sent
    await zed.redact(sealed, sent)
    gone = [await ann.notice(clear, lambda heard: "redacts" in heard.content) for _ in range(2)]
    assert {heard.content["redacts"] for heard in gone} == {caption.id, image.id}


async def test_a_refused_upload_costs_only_that_file(zed, ann, rooms, proxy, caplog):
    sealed, clear = rooms
    proxy.fail("/media/v3/upload", 403, errcode="M_FORBIDDEN")
    await zed.send_file(sealed, "map.png", BYTES, "image/png", "m.image", body="The way out")
    await zed.say(sealed, "Did you get it?")
    assert "could not post the file map.png" in (await ann.hear(clear, "The way out")).body
    await ann.hear(clear, "Did you get it?")
    assert "refused a file" in caplog.text
    assert "M_FORBIDDEN" in caplog.text


async def test_sizes_and_durations_cross(zed, ann, rooms):
    sealed, clear = rooms
    info = {"mimetype": "video/mp4", "size": len(BYTES), "w": 640, "h": 480, "duration": 2500}
    await zed.send_file(sealed, "run.mp4", BYTES, "video/mp4", "m.video", info=info)
    assert (await ann.hear(clear, msgtype="m.video")).content["info"] == info


async def test_a_sticker_crosses_as_a_picture_with_an_extension(zed, ann, rooms):
    sealed, clear = rooms
    await ann.send_file(clear, "scream.webp", BYTES, "image/webp", "m.image")
    file = (await zed.hear(sealed, msgtype="m.image")).content["file"]
    sticker = {"body": "A scream", "file": file, "info": {"mimetype": "image/webp"}}
    await zed.send(sealed, sticker, "m.sticker")
    image = await ann.hear(clear, msgtype="m.image")
    assert image.content["filename"] == "A scream.webp"


async def test_a_spoiler_stays_covered_in_a_relay_an_edit_and_a_picture(zed, ann, rooms):
    sealed, clear = rooms
    html = "It is <span data-mx-spoiler>June</span>"
    said = await zed.say(sealed, "It is June", html=html)
    copy = await ann.hear(clear, "It is (spoiler)")
    assert html in copy.html
    new = {"msgtype": "m.text", "body": "June!", "format": "org.matrix.custom.html"}
    change = {"m.new_content": new | {"formatted_body": f"{html}!"}}
    relation = {"m.relates_to": {"rel_type": "m.replace", "event_id": said}}
    await zed.send(sealed, {"msgtype": "m.text", "body": "* June!"} | change | relation)
    edit = await ann.notice(clear, lambda heard: heard.relation.get("event_id") == copy.id)
    assert "June" not in edit.body + edit.content["m.new_content"]["body"]

    covered = {"page.codeberg.everypizza.msc4193.spoiler": True}
    await zed.send_file(sealed, "bite.png", BYTES, "image/png", "m.image", **covered)
    await ann.hear(clear, "Spoiler: open")
    file = await ann.hear(clear, "bite.png")
    assert (file.msgtype, file.content.items() >= covered.items()) == ("m.file", True)


async def test_a_narrated_spoiler_is_covered_in_the_other_room(zed, ann, rooms):
    sealed, clear = rooms
    html = "It is <span data-mx-spoiler>June</span>"
    await zed.say(sealed, "!narrate It is June", html=f"!narrate {html}")
    assert html in (await ann.hear(clear, "It is (spoiler)")).html
    assert not any("June" in heard.body for heard in ann.events[clear] + zed.events[sealed])


async def test_a_right_to_left_name_is_isolated(zed, ann, rooms):
    sealed, clear = rooms
    member = {"membership": "join", "displayname": "نادية"}
    await ann.client.room_put_state(clear, "m.room.member", member, ann.id)
    await ann.say(clear, "3 zombies!")
    assert "\u2068نادية\u2069" in (await zed.hear(sealed, "3 zombies!")).body


async def test_a_linked_room_that_turns_on_encryption_is_warned(ann, rooms):
    _, clear = rooms
    await ann.ask(clear, "!roll d11", "1d11")
    await ann.client.room_put_state(clear, ENCRYPTION["type"], ENCRYPTION["content"])
    assert (await ann.hear(clear, "is encrypted there")).encrypted


async def test_a_poll_a_forward_and_a_quotation_keep_what_they_say(zed, ann, rooms):
    sealed, clear = rooms
    text, kind = "org.matrix.msc1767.text", "org.matrix.msc3381.poll.start"
    poll = {"question": {text: "Which way?"}, "answers": [{text: "North"}, {text: "The sewer"}]}
    await ann.send(clear, {kind: poll}, kind)
    assert "• North\n• The sewer" in (await zed.hear(sealed, "Which way?")).body

    forward = {"m.forwarded": {"sender": "@june:localhost"}}
    await ann.send(clear, {"msgtype": "m.text", "body": "I can swim"} | forward)
    assert "june" in (await zed.hear(sealed, "I can swim")).body

    said = await ann.say(clear, "Left, then down")
    await ann.say(clear, "x", html="<blockquote>then down</blockquote>Or up?", reply_to=said)
    assert "then down" in (await zed.hear(sealed, "Or up?")).body


async def test_talk_passes_a_file_whose_download_fails_and_the_file_follows(proxy, zed, ann, rooms):
    sealed, clear = rooms
    failing = proxy.fail("/media/download/", 502, times=1000, errcode="M_UNKNOWN")
    await ann.send_file(clear, "map.png", BYTES, "image/png", "m.image")
    await ann.say(clear, "See the door?")
    await zed.hear(sealed, "See the door?")
    failing.times = 0
    assert await zed.download(await zed.hear(sealed, msgtype="m.image")) == BYTES


async def test_a_file_that_the_homeserver_finds_too_large_is_asked_for_once(proxy, zed, ann, rooms):
    sealed, clear = rooms
    refusal = proxy.fail("/media/download/", 502, times=1000, errcode="M_TOO_LARGE")
    await ann.send_file(clear, "map.png", BYTES, "image/png", "m.image")
    await zed.hear(sealed, "“map.png”, which could not be fetched")
    assert refusal.times == 999
