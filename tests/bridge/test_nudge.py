"""A game by post across a real Synapse and the local Bot API server."""

import re

import pytest

from tests.support.telegram import restart, welcomed

pytestmark = pytest.mark.long


async def test_a_nudge_survives_a_restart_and_comes_once_and_a_whisper_crosses(
    api, account, bot, matrix_player
):
    zed, ann, bob = api.user("Zed", "zed"), api.user("Ann", "ann"), await matrix_player("Bob")
    group = await welcomed(api.group("Bunker", owner=zed))
    room = await bob.create_room(account)
    await bob.hear(room)
    await zed.ask(group, "/new forum")
    code = re.search(r"/link (\S+)", (await zed.ask(group, "/link")).text)[1]
    await bob.ask(room, f"!link {code}", "is linked")
    await ann.ask(group, "/join fast Nadia")
    await bob.ask(room, "!join strong Rex", "Rex joins")
    await zed.ask(group, "/begin")
    await api.until(lambda: group.pinned and "session 1" in group.pinned[-1].text)
    zed.say(group, "The generator dies.")
    await bob.hear(room, "The generator dies.")
    await api.until(lambda: "Waiting for Ann and Bob ⏳" in group.pinned[-1].text)

    await restart(bot)
    await bot.wait("49h")
    assert (await group.next_message("your move")).marked("text_mention", "mention") == ["Ann"]
    nudge = await bob.hear(room, "your move")
    assert nudge.content["m.mentions"]["user_ids"] == [bob.id]

    await restart(bot)
    await bot.wait("1d")
    await zed.ask(zed.dm, "/whisper Rex: you know that face")
    await bob.hear(await bob.accept_invitation(), "you know that face")
    await bob.ask(room, "!roll d6 That is all.", "That is all.")
    await group.next_message("That is all.")
    for heard in (group.transcript, "\n".join(each.body for each in bob.messages(room))):
        assert (heard.count("is waiting for"), "that face" in heard) == (1, False)
