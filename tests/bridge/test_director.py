"""Whole games with no ZM, by taps alone, on the local Bot API server and a real Synapse."""

import re

import pytest

from tests.support.telegram import welcomed

pytestmark = pytest.mark.long

SHORT_GAME = ("/set rescue_day 3", "/set scenes_a_day 2")
BOOK = b"Afterwards"


@pytest.fixture(autouse=True)
def same_cards(bot):
    bot.loaded.seed(1)


def hits(bot):
    """Every roll succeeds, so that nobody's turn is lost."""
    bot.dice(*[6] * 12)


async def tap_first(player, message):
    """Taps the first button on Telegram, and returns the next message that has any."""
    await player.press(message, next(iter(message.buttons)))
    while not (message := await message.place.next_message()).buttons:
        pass
    return message


def next_offer(player, room):
    """A tall turn comes as two messages, and the second has the choices."""
    return player.notice(room, lambda heard: heard.says("\n1. "))


def keycap(offer, words):
    """The reaction that takes the first choice with these words on Matrix."""
    number = re.search(rf"^(\d)\. .*{words}", offer.body, re.MULTILINE)[1]
    return f"{number}\ufe0f\u20e3"


async def test_a_solo_game_on_telegram_is_four_taps_from_start_and_ends_in_its_book(api, bot):
    ann = api.user("Ann", "ann")
    ann.say(ann.dm, "/start")
    message = await ann.dm.next_message()
    for _ in range(4):
        hits(bot)
        message = await tap_first(ann, message)
    assert "makes it" in ann.dm.transcript
    while "The campaign is over" not in message.text:
        hits(bot)
        message = await tap_first(ann, message)
    book = await api.until(lambda: next((m.content for m in ann.dm.sent if m.content), None))
    assert BOOK in book
    assert "is rescued" in ann.dm.transcript


async def test_a_solo_game_on_matrix_is_four_taps_from_start_and_ends_in_its_book(
    account, bot, matrix_player
):
    bob = await matrix_player("Bob")
    chat = await bob.create_room(account, direct=True)
    await bob.hear(chat)
    message = await bob.ask(chat, "!start", "solo")

    async def tap(words):
        hits(bot)
        await bob.react(chat, message.id, keycap(message, words))
        return await next_offer(bob, chat)

    for words in ("solo", "night shift", "High Water", "%"):
        message = await tap(words)
    assert any(heard.says("makes it") for heard in bob.messages(chat))
    for line in SHORT_GAME:
        await bob.ask(chat, line.replace("/", "!"), line.split()[1])
    await bob.say(chat, "!scene")
    message = await next_offer(bob, chat)
    while "The campaign is over" not in message.body:
        message = await tap("")
    assert BOOK in await bob.download(await bob.hear(chat, msgtype="m.file"))


async def test_a_group_and_an_encrypted_room_play_to_their_book(api, account, bot, matrix_player):
    ann, bob = api.user("Ann", "ann"), await matrix_player("Bob")
    group = await welcomed(api.group("Bunker", owner=ann))
    room = await bob.create_room(account)
    await bob.hear(room)
    offer = await ann.ask(group, "/new")
    code = re.search(r"/link (\S+)", (await ann.ask(group, "/link")).text)[1]
    await bob.ask(room, f"!link {code}", "is linked")
    await ann.press(offer, "Let the bot be ZM")
    await group.next_message("I am the Zombie Master now")
    for line in (*SHORT_GAME, "/join fast Nadia"):
        await ann.ask(group, line)
    await bob.ask(room, "!join strong Rex", "Rex joins")
    await ann.press(await ann.ask(group, "/begin"), "The Salt Line")

    asked = set()
    while "The campaign is over" not in (on_telegram := await group.next_message()).text:
        if not (call := re.search("Over to|A vote|Choose in your private", on_telegram.text)):
            continue
        on_matrix = await bob.hear(room, call[0])
        hits(bot)
        asked.add(call[0])
        if call[0] == "A vote":
            await ann.press(on_telegram, next(iter(on_telegram.buttons)))
            await bob.hear(room, "Ann votes")
            await bob.say(room, "1")
        elif call[0] != "Over to":
            # Neither has a private chat with the bot.
            await bob.react(
                room, (his := await bob.ask(room, "!scene here", "Nobody sees")).id, keycap(his, "")
            )
            await bob.hear(room, "Noted")
            await ann.press(on_telegram, "Choose here instead")
            hers = await group.next_message("Nobody sees")
            await ann.press(hers, next(iter(hers.buttons)))
        elif re.search("Over to @?[Aa]nn", on_telegram.text):
            await ann.press(on_telegram, next(iter(on_telegram.buttons)))
        else:
            await bob.react(room, on_matrix.id, keycap(on_matrix, ""))

    assert asked == {"Over to", "A vote", "Choose in your private"}
    book = await api.until(lambda: next((m.content for m in group.sent if m.content), None))
    assert BOOK in book
    assert BOOK in await bob.download(await bob.hear(room, msgtype="m.file"))
