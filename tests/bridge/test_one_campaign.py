"""An encrypted room on a real Synapse, linked to a group on the local Bot API server."""

import re

from tests.support.telegram import restart, welcomed

PICTURE = bytes(range(256)) * 40


async def test_a_group_and_an_encrypted_room_play_one_campaign(api, account, bot, matrix_player):
    zed, ann, cy = api.user("Zed", "zed"), api.user("Ann", "ann"), api.user("Cy")
    bob = await matrix_player("Bob")
    group = await welcomed(api.group("Bunker", owner=zed))
    room = await bob.create_room(account)
    await bob.hear(room)

    await zed.ask(group, "/new forum")
    await zed.ask(group, "/rules on infection")
    code = re.search(r"/link (\S+)", (await zed.ask(group, "/link")).text)[1]
    await bob.ask(room, f"!link {code}", "is linked")
    assert "encrypted" in (await group.next_message("is linked")).text
    await ann.ask(group, "/join fast Nadia")
    await cy.ask(group, "/join clever June")
    await bob.ask(room, "!join strong Rex", "Rex joins")
    await zed.ask(group, "/begin")

    # Talk keeps its formatting, pings nobody and runs nothing.
    line = ann.say(group, "🧟 go <b>north</b> @room", html=True)
    copy = await bob.hear(room, "Ann (Nadia): 🧟 go north @room")
    assert "🧟 go <strong>north</strong>" in copy.html
    assert copy.content["m.mentions"] == {}
    taunt = await bob.say(room, "try /finish @zed")
    taunt_copy = await group.next_message("Bob (Rex): try /finish @zed")
    assert taunt_copy.marked("bot_command", "mention") == []

    # The vote opens before the restart, and both sides answer after it.
    vote = await ann.ask(group, "/shelter the depot")
    ballot = await bob.hear(room, "!yes")
    await restart(bot)
    bot.dice(*[6] * 12)
    await bob.react(room, ballot.id, "1\ufe0f\u20e3")
    await group.next_message("Bob")
    await cy.press(vote, "Yes")
    await bob.hear(room, "Security 12")
    await group.next_message("Security 12")

    # Edits, replies and deletions still find their messages.
    ann.edit(line, "go south")
    edit = await bob.notice(room, lambda heard: heard.relation.get("event_id") == copy.id)
    assert edit.content["m.new_content"]["body"] == "Ann (Nadia): go south"
    await bob.say(room, "agreed", reply_to=copy.id)
    assert (await group.next_message("agreed")).reply_to is line
    await bob.edit(room, taunt, "never mind")
    await api.until(lambda: taunt_copy.text == "Bob (Rex): never mind")
    await bob.redact(room, taunt)
    await api.until(lambda: taunt_copy.id not in group.messages)

    ann.send_file(group, "photo", PICTURE, "the map")
    image = await bob.hear(room, "Ann (Nadia): the map", msgtype="m.image")
    assert "file" in image.content
    assert await bob.download(image) == PICTURE
    await bob.send_file(room, "door.png", PICTURE[::-1], "image/png", "m.image")
    await api.until(lambda: group.sent[-1].content == PICTURE[::-1])

    ann.send_file(group, "voice", PICTURE, duration=7)
    voice = await bob.hear(room, msgtype="m.audio")
    assert (voice.content["info"]["duration"], voice.content["info"]["size"]) == (7000, 10240)

    # A spoiler is covered on both sides, and is not in the body that a notification shows.
    for start in ("I saw", "/say I saw", "/risk shoot"):
        ann.say(group, f"{start} <tg-spoiler>the mayor</tg-spoiler> there", html=True)
        covered = await bob.hear(room, "(spoiler) there")
        assert re.search("<span data-mx-spoiler>(<em>)?the mayor", covered.html)
    hidden = "ask <span data-mx-spoiler>@zed to /finish</span>"
    html = {"format": "org.matrix.custom.html", "formatted_body": hidden}
    await bob.send(room, {"msgtype": "m.text", "body": "ask", **html})
    [passage] = (await group.next_message("Bob (Rex): ask")).marked("spoiler")
    assert passage.replace("\u2060", "") == "@zed to /finish"

    await zed.ask(zed.dm, "/infect Rex")
    secret = await bob.hear(await bob.accept_invitation(), "infected")
    assert secret.encrypted

    await bob.ask(room, "!risk That is all.", "That is all.")
    await group.next_message("That is all.")
    heard = bob.messages(room)
    in_room = "\n".join(each.body for each in heard)
    assert all(each.encrypted for each in heard)
    assert "infected" not in in_room + group.transcript
    assert "mayor" not in in_room
    assert api.token not in str([each.content for each in heard])
    assert (in_room.count("go north"), in_room.count("Bob (Rex):")) == (1, 0)
    assert "Ann (Nadia):" not in group.transcript
    assert bot.state(f"telegram:{group.id}") == bot.state(f"matrix:{room}")
