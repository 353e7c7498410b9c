"""Bans, leaving and `/forgetme`, with the whole bot."""

import pytest

from sd_telegram.chats import members
from sd_telegram.inbound import people
from tests.support.bot import eventually
from tests.support.bot_api.desk import id_of
from tests.support.telegram import begin, welcomed

ADMIN, MEMBER = "administrator", "member"


@pytest.fixture(autouse=True)
def short_waits(api, monkeypatch):
    api.privacy = False
    monkeypatch.setattr(people, "BAN_SETTLES", 0.05)
    monkeypatch.setattr(members, "TTL", 0)


@pytest.fixture
async def group(api, bot, zed, request):
    """The bot is an admin there, unless the test says otherwise."""
    return await welcomed(api.group("Bunker", owner=zed, bot=getattr(request, "param", ADMIN)))


def player(bot, place, user):
    campaign = bot.host.referee.runner.load(bot.store.rooms.campaign_at(id_of(place))).campaign
    return campaign.player_with(id_of(user))


async def tell(user, text):
    """In private. Returns all that the bot has ever said there."""
    await user.ask(user.dm, text)
    return user.dm.transcript


@pytest.mark.parametrize("group", [ADMIN, MEMBER], indirect=True)
async def test_a_ban_that_is_told_is_a_kick(api, bot, game, ann, bob):
    game.ban(ann)
    await eventually(lambda: player(bot, game, ann).kicked)
    game.join(ann)
    await api.confirmed()
    assert (player(bot, game, ann).kicked, player(bot, game, bob).kicked) == (True, False)


@pytest.mark.parametrize("group", [MEMBER], indirect=True)
async def test_a_ban_that_is_only_learned_by_asking_is_a_kick(api, bot, game, zed, ann):
    game.set_status(ann, "kicked")
    zed.say(game, "/narrate Marmalade is in the cellar")
    await api.confirmed()
    assert not player(bot, game, ann).kicked
    await tell(ann, "/say Quince")
    assert player(bot, game, ann).kicked
    assert "Marmalade" not in await tell(ann, "/recap")
    assert "Quince" not in game.transcript


async def test_a_ban_holds_in_each_topic(api, bot, group, zed, ann):
    topics = [
        await begin(group.topic(name), zed, {ann: "fast Nadia"}) for name in ("Attic", "Yard")
    ]
    group.ban(ann)
    await eventually(lambda: all(player(bot, topic, ann).kicked for topic in topics))


async def test_someone_who_was_removed_may_come_back(api, bot, game, ann):
    game.remove(ann)
    await api.until(lambda: api.called("get_chat_member"))
    assert "You have left" in await tell(ann, "/say Quince")
    game.join(ann)
    await tell(ann, "/say Damson")
    await game.next_message("Damson")
    assert not player(bot, game, ann).kicked


@pytest.mark.parametrize("group", [ADMIN, MEMBER], ids=["told", "asked"], indirect=True)
async def test_someone_who_left_neither_speaks_nor_reads_until_they_are_back(api, game, zed, ann):
    ann.say(game, "/say Rhubarb")
    game.set_status(ann, "left")
    zed.say(game, "/narrate Marmalade is in the cellar")
    await api.confirmed()
    for line in ("/say Quince", "/risk Quince", "/recap", "/story"):
        await tell(ann, line)
    zed.say(game, "/roll")
    await game.next_message("1d6")
    assert "Quince" not in game.transcript
    assert ("Rhubarb" in ann.dm.transcript, "Marmalade" in ann.dm.transcript) == (True, False)
    assert not any(b"Marmalade" in (each.content or b"") for each in ann.dm.sent)
    game.set_status(ann, "member")
    assert "Marmalade" in await tell(ann, "/recap")
    await tell(ann, "/say Damson")
    await game.next_message("Damson")


async def test_when_telegram_cannot_say_who_is_there_a_player_plays_on(api, game, ann):
    api.fail(502, "get_chat_member")
    await tell(ann, "/say Damson")
    await game.next_message("Damson")


@pytest.mark.parametrize("in_a_flood", [False, True])
async def test_after_forgetme_the_database_holds_nothing_of_a_person(
    api, bot, group, zed, bob, in_a_flood
):
    her = api.user("Xanthippe", "quince_jam")
    await begin(group, zed, {her: "fast Nadia", bob: "strong Rex"})
    await api.until(lambda: group.silent and "Xanthippe" in group.silent[-1].text)
    her.post(group, "/say " + "Marmalade " * 500)
    her.post(her.dm, "/whisper " + "Marmalade " * 500)
    await her.ask(group, "/risk climb")
    await her.ask(her.dm, "/language de")
    await api.until(lambda: her.id in api.menus)
    question = await her.ask(her.dm, "/forgetme")
    for number in range(250 * in_a_flood):
        bob.say(group, f"Line {number}")
    await her.press(question, next(iter(question.buttons)))

    def traces():
        stored = b"".join(each.read_bytes() for each in bot.data_dir.glob("games.*"))
        assert b"Rex" in stored
        words = (str(her.id), her.name, her.username, "Marmalade")
        return [word for word in words if word.encode() in stored]

    await eventually(lambda: not traces(), 20)
    bob.say(group, "/risk run far")
    await group.next_message("run far")
    await eventually(lambda: not bot.store.outbox.count(id_of(group)))
    await bot.stop()
    assert traces() == []
    assert her.id not in api.menus
