"""Kept talk, sealed pages and the book, on the local Bot API server and a real Synapse."""

import re

import pytest

from tests.support.bot import running_bot
from tests.support.process import section
from tests.support.telegram import welcomed

pytestmark = pytest.mark.long

HIT = (1, 6, 1, 1, 1)


async def test_telegram_says_when_privacy_mode_hides_talk(api, tmp_path):
    async with running_bot(tmp_path, section("telegram", api.settings)):
        zed = api.user("Zed")
        for status, is_hidden in (("member", True), ("administrator", False)):
            group = await welcomed(api.group("Bunker", owner=zed, bot=status))
            assert ("privacy mode" in (await zed.ask(group, "/new")).text) == is_hidden


async def test_talk_that_is_taken_as_a_voices_is_marked(api, tmp_path):
    async with running_bot(tmp_path, section("telegram", api.settings)):
        zed = api.user("Zed")
        group = await welcomed(api.group("Bunker", owner=zed))
        for line in ("/new", "/npc fast Tom", "/begin"):
            await zed.ask(group, line)
        zed.say(group, "/say as Okafor: Who sent you?")
        scene, speech = zed.say(group, "She turns away."), zed.say(group, "Okafor: Go home.")
        await api.until(lambda: speech.reaction)
        assert not scene.reaction


async def test_one_story_is_written_on_both_platforms(api, synapse, matrix_player, tmp_path):
    account, bob = synapse.register("Bot"), await matrix_player("Bob")
    config = section("telegram", api.settings) + section("matrix", account.settings)
    async with running_bot(tmp_path / "bot", config) as bot:
        zed, ann = api.user("Zed", "zed"), api.user("Ann", "ann")
        group = await welcomed(api.group("Bunker", owner=zed))
        room = await bob.create_room(account)
        await bob.hear(room)
        await zed.ask(group, "/new Соль и road")
        code = re.search(r"/link (\S+)", (await zed.ask(group, "/link")).text)[1]
        await bob.ask(room, f"!link {code}", "is linked")
        await ann.ask(group, "/join fast Nadia")
        await bob.ask(room, "!join strong Rex", "Rex joins")
        await zed.ask(group, "/begin")

        async def book():
            return (await zed.ask(group, "/story md")).content.decode()

        # A narration is kept with its styles, is marked, and follows an edit.
        bot.dice(*HIT)
        await ann.ask(group, "/risk climb")
        narration = ann.say(group, "I land in <b>nettles</b>", html=True)
        await api.until(lambda: narration.reaction)
        assert "I land in **nettles**" in await book()
        ann.edit(narration, "I land in thistles")
        bot.dice(*HIT)
        await bob.ask(room, "!risk lift", "Rex makes it")
        told = await bob.say(room, "It creaks", html="It <em>creaks</em>")
        await bob.notice(room, lambda heard: heard.relation.get("event_id") == told)
        assert re.search(r"(?s)I land in thistles.*It \*creaks\*", await book())
        await bob.edit(room, told, "It snaps")
        await api.until(lambda: "It snaps" in group.transcript)
        assert "It snaps" in await book()
        await bob.redact(room, told)
        await api.until(lambda: not any("It snaps" in m.text for m in group.messages.values()))
        assert "It snaps" not in await book()

        # The room that has read a speech does not read it again.
        ann.say(group, "/say Keep moving")
        await bob.hear(room, "Nadia: Keep moving")
        await bob.say(room, "!say Coming")
        await group.next_message("Rex: Coming")

        # `/keep` and `/strike` find a message at home, or by its copy on the other side.
        aside = await bob.say(room, "Rex hums")
        copy = await group.next_message("Rex hums")
        await bob.ask(room, "!keep", "Kept", reply_to=aside)
        assert "**Rex:** Rex hums" in await book()
        assert "not yours" in (await ann.ask(group, "/strike", reply_to=copy)).text
        assert "erased" in (await zed.ask(group, "/strike", reply_to=copy)).text
        other = ann.say(group, "Nadia shivers")
        await bob.hear(room, "Nadia shivers")
        assert "Kept" in (await ann.ask(group, "/keep", reply_to=other)).text
        afar = await bob.say(room, "Rex whistles")
        await zed.ask(group, "/keep", reply_to=await group.next_message("Rex whistles"))
        assert re.findall(r"\*\*Rex:\*\* .*(?:hums|whistles)", await book()) == [
            "**Rex:** Rex whistles"
        ]
        await bob.ask(room, "!strike", "erased", reply_to=afar)

        # A sealed page opens on both sides.
        assert "sealed" in (await ann.ask(ann.dm, "/diary It broke the skin")).text
        await bob.hear(room, "sealed page")
        assert "broke the skin" not in await book()
        await zed.ask(group, "/kill Nadia")
        await bob.hear(room, "diary is found")
        before = "\n".join(heard.body for heard in bob.messages(room))
        assert "broke the skin" not in before + group.transcript
        assert ("Coming" in before, "Nadia: Keep moving" in group.transcript) == (False, False)
        await bob.ask(room, "!diary Nadia", "It broke the skin")

        await bob.say(room, "!story prose")
        file = await bob.hear(room, msgtype="m.file")
        page = (await bob.download(file)).decode()
        assert ("broke the skin" in page, "shivers" in page, "whistles" in page) == (
            True,
            True,
            False,
        )
        assert file.content["body"] == file.content["filename"] == "Соль и road (prose).html"
        sent = await zed.ask(group, "/story html")
        assert sent.fields["document"]["file_name"] == "Соль и road.html"
