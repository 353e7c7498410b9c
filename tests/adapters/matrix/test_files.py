"""Talk and files between two linked rooms, one encrypted and one not."""

import re

import pytest

BYTES = bytes(range(256)) * 300


@pytest.fixture
async def rooms(referee, zed, ann):
    sealed = await zed.create_room(referee.user)
    clear = await ann.create_room(referee.user, encrypted=False)
    await zed.ask(sealed, "!new", "new campaign")
    offer = await zed.ask(sealed, "!link", "!link ")
    await ann.ask(clear, re.search(r"!link [\w-]{8,}", offer.body)[0], "link")
    return sealed, clear


async def test_files_cross_unchanged_and_are_encrypted_where_the_room_is(zed, ann, rooms):
    sealed, clear = rooms
    await zed.send_file(sealed, "map.png", BYTES, "image/png", "m.image", body="The way out")
    image = await ann.hear(clear, "The way out", msgtype="m.image")
    assert (image.content["filename"], await ann.download(image)) == ("map.png", BYTES)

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
