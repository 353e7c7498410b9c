"""A rule is added from a file in an encrypted room on Synapse, and in a group on Telegram."""

import pytest

from tests.core.own_rules.texts import SHELLS, STARVING
from tests.support.telegram import welcomed

pytestmark = pytest.mark.long


async def test_a_rule_goes_as_a_file_from_one_platform_to_the_other(
    api, account, bot, matrix_player
):
    zed, ann = await matrix_player("Zed"), api.user("Ann", "ann")
    group = await welcomed(api.group("Bunker", owner=ann))
    room = await zed.create_room(account)
    await zed.ask(room, "!new", "new campaign")
    await ann.ask(group, "/new")

    sent = await zed.send_file(room, "a.toml", STARVING.encode(), "application/toml", "m.file")
    await zed.say(room, "!rules add", reply_to=sent)
    await zed.hear(room, "Added, and on: starving")
    await zed.say(room, "!rules show starving")
    shown = await zed.download(await zed.hear(room, msgtype="m.file"))

    ann.send_file(group, "document", shown, "/rules add", file_name="starving.rule.toml")
    await group.next_message("Added, and on: starving")
    file = ann.send_file(group, "document", SHELLS.encode(), file_name="shells.txt")
    ann.say(group, "/rules add", reply_to=file)
    await group.next_message("Added, and on: shells")
