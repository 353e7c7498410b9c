"""An edit runs a command that was unknown or refused, and no other."""

import pytest

from sd_core.ports import Attachment
from tests.support.bot import eventually
from tests.support.lines import play
from tests.support.pictures import drawing
from tests.support.story import edit, write


@pytest.mark.parametrize("room", ["table", "dm"])
@pytest.mark.parametrize("first", ["/rsik I run", "/zzz I run", "/risk supplies 9 I run"])
def test_an_edit_runs_the_mended_command_once(party, room, first):
    said, heard = write(party, "ann", first, room=room)
    assert not heard.ok
    play(party, "ann: /help risk", room=room)
    assert edit(party, said, "/risk I run").dice
    assert not edit(party, said, "/risk I run fast").dice


def test_it_does_not_run_if_it_was_sent_again_meanwhile(party):
    said, _ = write(party, "ann", "/rsik I run")
    party.press("ann", "/risk I run")
    assert not edit(party, said, "/risk I run").dice


def test_talk_is_never_edited_into_a_command(party):
    said, _ = write(party, "ann", "I run")
    assert edit(party, said, "/risk I run").sent == []


def test_after_a_day_it_no_longer_runs_and_nothing_is_said(party):
    play(party, "zed: /pause")
    said, _ = write(party, "ann", "/rol d6", room="dm")
    assert party.wait("25h").sent == edit(party, said, "/roll d6").sent == []


async def test_a_mended_command_keeps_its_picture(bridged, red, blue):
    red.files["a"] = drawing(1)
    file = Attachment("image", "a.png", "a")
    ref = await red.say("zed", "/narate The map.", "dm", attachment=file)
    await red.change("zed", ref, "/narrate The map.", "dm")
    [post] = await eventually(lambda: blue.posts["#table"])
    assert (post.text, post.parcel.file.name) == ("ZM: The map.", "picture.jpg")
