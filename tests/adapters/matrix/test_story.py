"""The story, as it is written and fetched in an encrypted room."""

import pytest

pytestmark = pytest.mark.long


async def test_the_book_follows_edits_and_deletions_and_keeps_its_name(referee, zed, ann):
    room = await zed.create_room(ann, referee.user)
    await referee.begin(room, zed, ann)
    rain = await zed.say(room, "!narrate Rain falls.")
    await ann.notice(room, lambda heard: heard.relation.get("event_id") == rain)
    assert not any(heard.says("Rain falls") for heard in zed.events[room])

    await zed.edit(room, rain, "!narrate Snow falls.")
    dog = await zed.say(room, "!narrate A dog barks.")
    await ann.notice(room, lambda heard: heard.relation.get("event_id") == dog)
    await zed.redact(room, dog)
    await zed.say(room, "!story")
    file = await zed.hear(room, msgtype="m.file")
    assert file.body == file.content["filename"]
    assert file.body.endswith(".html")
    book = (await zed.download(file)).decode()
    assert [words in book for words in ("Snow falls", "Rain falls", "A dog")] == [
        True,
        False,
        False,
    ]
