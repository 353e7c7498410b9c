"""Pictures between an encrypted room on a real Synapse and a group on the local Bot API server."""

import re

import pytest

from tests.support.pictures import assert_upright_and_bare, photo, pictures_in
from tests.support.telegram import welcomed

pytestmark = pytest.mark.long


async def test_a_photo_reaches_the_other_side_and_the_book_upright_and_bare(
    api, account, bot, matrix_player
):
    zed, ann = await matrix_player("Zed"), api.user("Ann", "ann")
    group = await welcomed(api.group("Bunker", owner=ann))
    room = await zed.create_room(account)
    await zed.ask(room, "!new", "new campaign")
    code = re.search(r"!link ([\w-]{8,})", (await zed.ask(room, "!link", "!link ")).body)[1]
    await ann.ask(group, f"/link {code}")
    await ann.ask(group, "/join fast Nadia")

    await zed.send_file(room, "a.jpg", photo(), "image/jpeg", "m.image", body="!narrate The mill.")
    assert_upright_and_bare((await group.next_message("The mill.")).content)

    # From a client that has no captions, the words come in a reply.
    sent = await zed.send_file(room, "b.jpg", photo((500, 300)), "image/jpeg", "m.image")
    await zed.say(room, "!narrate The weir.", reply_to=sent)
    assert_upright_and_bare((await group.next_message("The weir.")).content)

    # Sent as a document, a photo keeps its metadata on Telegram too.
    details = {"file_name": "c.jpg", "mime_type": "image/jpeg"}
    ann.send_file(group, "document", photo((600, 300)), "/say My house.", **details)
    image = await zed.hear(room, "My house.", msgtype="m.image")
    assert (image.content["filename"], "file" in image.content) == ("picture.jpg", True)
    assert_upright_and_bare(await zed.download(image))

    ann.say(group, "/keep", reply_to=ann.send_file(group, "photo", photo((700, 300))))
    await group.next_message("story")
    ann.say(group, "/story")
    book = await api.until(
        lambda: next((m.content for m in group.sent if b"<html" in (m.content or b"")), None)
    )
    assert len(set(pictures_in(book))) == 4
    for picture in pictures_in(book):
        assert_upright_and_bare(picture)
