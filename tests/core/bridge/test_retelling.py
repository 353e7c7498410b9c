"""The bot's copies of someone's words follow an edit, a deletion and a `/strike`."""

import pytest
from msgspec.structs import replace

pytestmark = pytest.mark.usefixtures("bridged")
POSTS = [("ann", "/say"), ("zed", "/say as Radio:"), ("zed", "/narrate"), ("ann", "/diary")]


@pytest.mark.parametrize(("who", "command"), POSTS)
async def test_the_other_room_follows_an_edit_and_a_deletion(bridged, red, blue, who, command):
    ref = await red.say(who, f"{command} Go north.")
    await bridged.delivered()
    [before] = blue.texts()
    await bridged.restart()
    await red.change(who, ref, f"{command} Go south.")
    await bridged.delivered()
    assert blue.texts() == [before.replace("north", "south")]
    await red.remove(ref)
    await bridged.delivered()
    assert blue.texts() == []
    assert "Go " not in "".join(red.texts())


async def test_words_that_still_wait_are_followed_too(bridged, red, blue):
    blue.held.add("#table")
    await red.say("zed", "/tick")
    await red.change("ann", await red.say("ann", "/say Go north."), "/say Go south.")
    await red.remove(await red.say("ann", "/say Oops."))
    blue.held.clear()
    await bridged.delivered()
    assert blue.texts()[1:] == ["Nadia: Go south."]


async def test_a_strike_takes_back_what_was_said_from_a_private_chat(bridged, red, blue):
    await red.ask("ann", "/say Go north.", "dm")
    await bridged.delivered()
    question = await red.ask("ann", "/strike", "dm")
    await red.press("ann", question, question.parcel.buttons[0].command, "dm")
    await bridged.delivered()
    assert red.texts() == blue.texts() == []


async def test_an_edited_whisper_changes_for_its_reader_alone(bridged, red, blue):
    ref = await red.say("zed", "/whisper Rex: Go north.", "dm")
    await bridged.delivered()
    await red.change("zed", ref, "/whisper Rex: Go south.", "dm")
    await bridged.delivered()
    [post] = blue.posts["bob"]
    assert ("Go south." in post.text, bool(post.parcel.buttons)) == (True, True)
    assert red.texts() == blue.texts() == []


async def test_an_edit_of_a_sealed_page_shows_nowhere(bridged, red, blue):
    ref = await red.say("ann", "/diary Go north.", "dm")
    await bridged.delivered()
    before = red.texts(), blue.texts()
    await red.change("ann", ref, "/diary Go south.", "dm")
    await bridged.delivered()
    assert (red.texts(), blue.texts()) == before


async def test_a_reply_that_repeats_no_words_stays(bridged, red):
    red.limits = replace(red.limits, reactions=True)
    await bridged.restart()
    await red.ask("zed", "/set footer on")
    reply = await red.ask("zed", "/narrate Go north.")
    await red.change("zed", reply.parcel.reply_to, "/narrate Go south.")
    await red.remove(reply.parcel.reply_to)
    await bridged.delivered()
    assert red.posts["#table"][-1] is reply
    assert "Go " not in reply.text


async def test_a_room_that_was_unlinked_gets_no_edit(bridged, red, blue):
    ref = await red.say("ann", "/say Go north.")
    await red.ask("zed", "/unlink blue table")
    await red.change("ann", ref, "/say Go south.")
    await bridged.delivered()
    assert "south" not in "".join(blue.texts())
