"""What the data folder holds of table talk, and for how long."""

import pytest

from sd_core.ports import Limits

pytestmark = pytest.mark.usefixtures("bridged")


def on_disk(bot, words):
    return any(words.encode() in path.read_bytes() for path in bot.data_dir.glob("games.*"))


@pytest.mark.parametrize("times", [1, 1500])
async def test_talk_is_on_disk_only_until_it_is_delivered(bridged, red, blue, times):
    blue.held.add("#table")
    ref = await red.say("ann", "swordfish " * times)
    await red.change("ann", ref, "marlin " * times)
    await bridged.stop()
    assert on_disk(bridged, "swordfish")
    blue.held.clear()
    blue.limits = Limits()
    await bridged.start()
    await bridged.delivered()
    await bridged.stop()
    assert "".join(blue.texts()).count("marlin") == times
    assert not on_disk(bridged, "swordfish")
    assert not on_disk(bridged, "marlin")


async def test_talk_in_a_room_that_is_not_linked_is_never_stored(bridged, red):
    await red.ask("max", "/new", "#attic")
    await red.say("ann", "swordfish", "#attic")
    assert not on_disk(bridged, "swordfish")


@pytest.mark.parametrize(("age", "shown"), [("29 days", "south"), ("31 days", "north")])
async def test_a_line_can_be_edited_for_thirty_days(bridged, red, blue, age, shown):
    await red.ask("zed", "/pause")
    ref = await red.say("ann", "north")
    await bridged.delivered()
    await bridged.wait(age)
    await red.say("ann", "anyone here?", "dm")
    await red.change("ann", ref, "south")
    await bridged.delivered()
    assert blue.texts()[-1] == f"Ann (Nadia): {shown}"
