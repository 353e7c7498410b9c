import asyncio

import pytest

from sd_core.ports import Attachment, RetryLater, Undeliverable
from sd_core.runtime.outbound import files
from sd_core.runtime.outbound.attachments import LARGEST_FILE
from tests.support.bot import eventually
from tests.support.pictures import assert_upright_and_bare, photo

pytestmark = pytest.mark.usefixtures("bridged")

BYTES = bytes(range(256)) * 9


@pytest.mark.parametrize("kind", ["image", "voice", "audio", "video", "file"])
async def test_a_file_crosses_unchanged_under_its_authors_name(bridged, red, blue, kind):
    await red.share("ann", "map.png", BYTES, "the way out", kind=kind)
    await bridged.delivered()
    [post] = blue.posts["#table"]
    file = post.parcel.file
    assert (file.kind, file.name, file.content) == (kind, "map.png", BYTES)
    assert post.text == "Ann (Nadia): the way out"


@pytest.mark.parametrize("kind", ["image", "file"])
async def test_a_photo_that_is_not_kept_crosses_without_its_metadata(bridged, red, blue, kind):
    await red.share("guest", "holiday.jpg", photo(), "Look", kind=kind)
    await bridged.delivered()
    [post] = blue.posts["#table"]
    assert_upright_and_bare(post.parcel.file.content)
    assert (post.parcel.file.width, post.parcel.file.height) == (300, 400)


async def test_a_photo_whose_metadata_cannot_be_taken_out_is_only_named(bridged, red, blue):
    await red.share("guest", "cut.jpg", photo()[:-900], "Look")
    await bridged.delivered()
    [post] = blue.posts["#table"]
    assert not post.parcel.file
    assert "Look [image “cut.jpg”, which stays in its own room" in post.text


async def test_a_long_caption_follows_its_file_whole(bridged, red, blue):
    await red.share("ann", "map.png", BYTES, "word " * 200)
    await bridged.delivered()
    assert [bool(post.parcel.file) for post in blue.posts["#table"]] == [True, False, False]
    assert "".join(blue.texts()) == "Ann (Nadia): " + "word " * 200


async def test_a_file_with_a_command_for_a_caption_crosses_and_the_command_runs(bridged, red, blue):
    await red.share("zed", "map.png", BYTES, "/tick")
    await bridged.delivered()
    assert [post.text for post in blue.posts["#table"] if post.parcel.file] == ["Zed: "]
    assert bridged.state("red:#table")["clock"] == 2


async def test_a_file_known_to_be_too_large_is_named_and_never_fetched(bridged, red, blue):
    red.faults["download"] = asyncio.Event()
    await red.share("ann", "film.mkv", b"", "look", kind="video", size=LARGEST_FILE + 1)
    await bridged.delivered()
    assert blue.texts() == ["Ann (Nadia): look [video “film.mkv”, which is over the 20 MB limit]"]


async def test_a_file_that_lies_about_its_size_is_named(bridged, red, blue):
    await red.share("ann", "map.png", bytes(LARGEST_FILE + 1), size=10)
    await bridged.delivered()
    assert "“map.png”, which is over" in blue.texts()[0]


async def test_a_kind_that_cannot_cross_is_named(bridged, red, blue):
    await red.say("ann", "", attachment=Attachment("poll", "Left or right?"))
    await bridged.delivered()
    assert "poll “Left or right?”" in blue.texts()[0]


@pytest.mark.parametrize("fault", [Undeliverable("gone"), KeyError("a bug")])
async def test_a_file_that_cannot_be_fetched_is_named_and_talk_goes_on(bridged, red, blue, fault):
    red.faults["download"] = fault
    await red.share("ann", "map.png", BYTES)
    await red.say("ann", "see?")
    await bridged.delivered()
    assert "“map.png”, which could not be fetched]\nAnn (Nadia): see?" in "\n".join(blue.texts())


async def test_a_file_that_the_room_refuses_is_named(bridged, red, blue):
    async def no_files(parcel, send=blue.send):
        if parcel.file:
            raise Undeliverable("no media here")
        return await send(parcel)

    blue.send = no_files
    await red.share("ann", "map.png", BYTES, "look")
    await bridged.delivered()
    assert blue.texts() == ["Ann (Nadia): look [image “map.png”, which can't cross to this room]"]


async def test_replies_overtake_a_slow_download_and_talk_keeps_its_order(bridged, red, blue):
    red.faults["download"] = done = asyncio.Event()
    await red.share("ann", "map.png", BYTES)
    await red.say("ann", "see?")
    await blue.ask("bob", "/roll")
    done.set()
    await bridged.delivered()
    assert blue.texts()[1:] == ["Ann (Nadia): ", "Ann (Nadia): see?"]


async def test_talk_passes_slow_files_which_follow_in_their_order(bridged, red, blue, monkeypatch):
    monkeypatch.setattr(files, "PATIENCE", 0.05)
    red.faults["download"] = done = asyncio.Event()
    for name in "a.png", "b.png":
        await red.share("ann", name, BYTES)
    await red.say("ann", "see?")
    assert await eventually(blue.texts) == ["Ann (Nadia): see?"]
    done.set()
    await bridged.delivered()
    assert [post.parcel.file.name for post in blue.posts["#table"][1:]] == ["a.png", "b.png"]


async def test_a_slow_file_that_is_deleted_meanwhile_never_arrives(bridged, red, blue, monkeypatch):
    monkeypatch.setattr(files, "PATIENCE", 0.05)
    red.faults["download"] = done = asyncio.Event()
    shared = await red.share("ann", "map.png", BYTES)
    await red.say("ann", "oops")
    await eventually(blue.texts)
    await red.remove(shared)
    done.set()
    await bridged.delivered()
    assert blue.texts() == ["Ann (Nadia): oops"]


async def test_a_file_survives_an_outage_of_its_platform_and_a_restart(bridged, red, blue):
    red.faults["download"] = RetryLater()
    await red.share("ann", "map.png", BYTES)
    await bridged.stop()
    red.faults.clear()
    await bridged.start()
    [post] = await eventually(lambda: blue.posts["#table"])
    assert post.parcel.file.content == BYTES
