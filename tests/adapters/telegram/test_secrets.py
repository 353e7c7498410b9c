"""Private chats."""

import pytest

from sd_core.runtime.store.codes import new_code
from tests.support.bot import running_bot
from tests.support.telegram import restart, telegram_section, welcomed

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


async def test_of_the_offers_to_a_zm_out_of_reach_only_the_latest_waits(api, bot, game, zed, ann):
    for deed in ("lift the bus", "lift the train"):
        await ann.ask(game, f"/risk off-type alone {deed}")
        await api.until(lambda: bot.store.rooms.is_closed(f"telegram:{zed.id}"))
    zed.say(zed.dm, "/start")
    await zed.dm.next_message("lift the train")
    assert "lift the bus" not in zed.dm.transcript


async def test_allowed_chats_lets_a_players_second_account_in_with_their_code(api, start, zed, ann):
    home = api.group("Bunker", owner=zed)
    bot = await start(allowed_chats=[home.id])
    await zed.ask(await welcomed(home), "/new")
    with bot.store.transaction():
        bot.store.sql("UPDATE members SET account = 'elsewhere:ann'")
        bot.store.codes.add("iam", code := new_code(), "elsewhere:ann", bot.clock.now())
    ann.say(ann.dm, "/iam aaaa-bbbb-cccc-dddd")
    await ann.dm.next_message("Join one in your group")
    assert "One player now" in (await ann.ask(ann.dm, f"/iam {code}")).text


async def test_a_secret_notifies_its_reader_and_cannot_be_forwarded(game, zed, ann):
    assert not (await ann.ask(ann.dm, "/help")).fields
    await zed.ask(zed.dm, "/infect Nadia")
    secret = await ann.dm.next_message("infected")
    assert (secret.silent, secret.fields) == (False, {"has_protected_content": True})


async def test_an_operator_is_let_in_despite_allowed_chats(api, tmp_path, zed):
    config = f'operators = ["telegram:{zed.id}"]\n' + telegram_section(api, allowed_chats=[])
    async with running_bot(tmp_path, config):
        assert "rolls" in (await zed.ask(zed.dm, "/roll")).text
