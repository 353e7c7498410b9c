"""Private chats."""

import pytest

from tests.support.telegram import restart

LINK = "Open a private chat"


async def test_a_secret_waits_for_start_and_leaves_no_trace_in_the_group(api, game, zed, ann):
    await api.until(lambda: game.silent and "session 1" in game.silent[0].text)
    before, board = len(game.sent), game.silent[0].text
    zed.say(zed.dm, "/infect Nadia")
    await zed.dm.next_message("wait")
    assert not ann.dm.sent
    ann.say(ann.dm, "/start play")
    await ann.dm.next_message("infected")
    await ann.ask(game, "/roll")
    assert len(game.sent) == before + 1
    assert game.silent[0].text == board


async def test_someone_else_who_follows_the_link_gets_no_secret(game, zed, bob):
    await zed.ask(zed.dm, "/infect Nadia")
    bob.say(bob.dm, "/start play")
    await bob.dm.next_message()
    await bob.ask(bob.dm, "/roll")
    assert "infected" not in bob.dm.transcript


@pytest.mark.filterwarnings("ignore::telegram.warnings.PTBDeprecationWarning")
async def test_the_link_to_the_private_chat_outlives_used_buttons(api, bot, group, zed, ann):
    await zed.ask(group, "/new")
    api.fail(429, "send_message")
    ann.say(group, "/join fast Nadia")
    zed.say(group, "/finish")
    merged = await group.next_message("Finish the campaign?")
    assert merged.buttons[LINK]["url"].startswith("https://t.me/referee_bot?start=")
    await restart(bot)
    await zed.press(merged, "Yes")
    await api.until(lambda: "Yes, finish it" not in merged.buttons)
    assert LINK in merged.buttons


async def test_the_zm_runs_the_game_from_the_private_chat(game, zed):
    await zed.press(await zed.ask(zed.dm, "/panel"), "Narrate")
    zed.say(zed.dm, "The lights go out.", reply_to=await zed.dm.next_message("What happens?"))
    await game.next_message("The lights go out.")
    zed.say(zed.dm, "/attack")
    await game.next_message("Attack: 1 zombie")
