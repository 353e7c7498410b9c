"""`/operator`, alerts and reloading, with the whole bot on the local Bot API server."""

import asyncio
import logging
import math

import msgspec
import pytest

from sd_core.config.problem import Problem
from sd_core.runtime.operators import alerts
from tests.support.bot import eventually, running_bot
from tests.support.process import section
from tests.support.telegram import begin, restart, stop, telegram_section

FLAKY = """
from sd_core.api import Variant, command, hookimpl

@command("flaky", "NUMBER")
def flaky(step, text):
    step.answer(str(1 // int(text)))

@hookimpl
def variants(config, folder):
    return [Variant(name="flaky", about="", commands=[flaky], wording={"commands.flaky": "-"})]
"""


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(alerts, "CALM", 0.05)


def config(api, *operators, **telegram):
    ids = [f"telegram:{each.id}" for each in operators]
    return f"operators = {ids}\n{telegram_section(api, **telegram)}"


@pytest.fixture
async def bot(tmp_path, api, olga, group):
    async with running_bot(tmp_path, config(api, olga, allowed_chats=[group.id])) as bot:
        yield bot


async def operate(olga, words):
    return (await olga.ask(olga.dm, f"/operator {words}")).text


async def test_bare_it_names_all_it_can_do_despite_allowed_chats(bot, olga):
    usage = await operate(olga, "")
    assert all(w in usage for w in ("status", "rooms", "announce", "leave", "forget", "reload"))
    assert await operate(olga, "announce") == await operate(olga, "dance") == usage
    assert "Telegram: connected" in await operate(olga, " Status.")


async def test_to_anyone_else_and_in_a_room_it_is_an_unknown_command(
    bot, api, olga, zed, group, caplog
):
    caplog.set_level(logging.DEBUG, "sd_core")
    await zed.ask(group, "/new")
    namesake = api.user("Olga")
    await namesake.ask(group, "/join fast Nadia")
    for who, place in ((namesake, namesake.dm), (zed, zed.dm), (olga, group)):
        unknown = await who.ask(place, "/qperatqr@referee_bot status")
        answer = await who.ask(place, "/operator@referee_bot status")
        assert answer.text == unknown.text.replace("qperatqr", "operator")
    olga.forward(olga.dm, "/operator announce Forwarded")
    assert "operator" not in (await olga.ask(olga.dm, "/help")).text
    assert "Forwarded" not in group.transcript
    assert f"telegram:{zed.id} sent /operator" in caplog.text


async def test_an_account_paired_with_an_operators_is_no_operator(two_chats, red, blue):
    runner = two_chats.host.referee.runner
    runner.options = msgspec.structs.replace(runner.options, operators=frozenset({"red:ann"}))
    await blue.ask("ann", (await red.ask("ann", "/iam", "dm")).parcel.buttons[0].command, "dm")
    assert two_chats.store.people.home_of("blue:ann") == "red:ann"
    assert "Healthy" in (await red.ask("ann", "/operator status", "dm")).text
    assert "Healthy" not in (await blue.ask("ann", "/operator status", "dm")).text


async def test_rooms_are_listed_told_left_and_forgotten_while_others_play(
    tmp_path, api, olga, zed, group
):
    ann, attic = api.user("Ann"), api.group("Attic", owner=zed)
    async with running_bot(tmp_path, config(api, olga)) as bot:
        await begin(group, zed, {ann: "fast Xanthippe"})
        await begin(attic, zed, {ann: "fast Nadia"})
        campaign = bot.store.rooms.campaign_at(room := f"telegram:{group.id}")
        listing = await operate(olga, "rooms")
        assert all(word in listing for word in ("Bunker", "Attic", room, campaign))
        assert "Xanthippe" not in listing
        assert "Attic" not in await operate(olga, "rooms bunk")

        assert "2" in await operate(olga, "announce Back at **nine**\n<b>sharp</b>")
        for place in (group, attic):
            await place.next_message("Back at **nine**\n<b>sharp</b>")

        assert "no campaign" in await operate(olga, "forget Bunker")
        assert "forgotten" in await operate(olga, f"forget “{campaign.upper()}”")
        await group.next_message("deleted this campaign")
        stored = b"".join(each.read_bytes() for each in bot.data_dir.glob("games.*"))
        assert b"Nadia" in stored
        assert b"Xanthippe" not in stored
        assert "Nadia" in (await ann.ask(attic, "/risk run")).text

        for wrong in ("Attic", "telegram:Attic", f"telegram:{ann.id}", "matrix:!a:b"):
            assert "no room" in await operate(olga, f"leave {wrong}")
        kept = bot.store.rooms.campaign_at(f"telegram:{attic.id}")
        assert f"/operator forget {kept}" in await operate(olga, f"leave {attic.id}")
        assert kept in await operate(olga, "rooms attic")
        assert attic.bot_status == "left"
        assert "no room" in await operate(olga, "rooms")


async def test_a_reload_applies_what_it_can_and_names_the_rest(bot, api, olga, zed, group, caplog):
    attic = api.group("Attic", owner=zed, bot="left")
    changed = config(api, olga, zed, allowed_chats=[group.id, attic.id], token="9:NEW", pace=2)
    bot.config_path.write_text(f'data_dir = "elsewhere"\n{changed}')
    with caplog.at_level(logging.INFO):
        answer = await operate(olga, "reload")
    for told in (answer, caplog.text):
        assert all(key in told for key in ("data_dir", "telegram.token", "telegram.pace"))
        assert "allowed_chats" not in told
        assert "9:NEW" not in told
    attic.set_status(api.bot, "administrator")
    assert "1d6" in (await zed.ask(attic, "/roll")).text
    assert "Healthy" in await operate(zed, "status")


async def test_a_broken_reload_changes_nothing_and_each_operator_hears_once(
    tmp_path, api, olga, zed
):
    async with running_bot(tmp_path, config(api, olga, zed)) as bot:
        bot.config_path.write_text(config(api) + "pase = 1")
        assert 'Did you mean "pace"?' in await operate(zed, "reload")
        await olga.dm.next_message("old configuration stays")
        assert "reload ×1" in await operate(olga, "status")
        await stop(bot)
    assert [each.dm.transcript.count("reload failed") for each in (olga, zed)] == [1, 1]


async def test_an_emptied_file_is_not_reloaded_and_a_removed_operator_is_told(
    tmp_path, api, olga, zed
):
    async with running_bot(tmp_path, config(api, olga, zed)) as bot:
        bot.config_path.write_text("")
        assert "No platform" in await operate(zed, "reload")
        bot.config_path.write_text(config(api, zed))
        assert f"{olga.id} is no longer" in await operate(zed, "reload")
        await olga.dm.next_message("is no longer in operators")


async def test_a_reload_names_a_missing_avatar(tmp_path, api, olga, synapse):
    text = config(api, olga) + section("matrix", synapse.register("Bot").settings)
    async with running_bot(tmp_path, text) as bot:
        bot.config_path.write_text(f'{text}avatar = "lost.png"')
        assert "no picture at" in await operate(olga, "reload")


async def test_an_alert_that_waited_for_its_platform_says_when_it_was_made(
    bot, api, olga, monkeypatch
):
    monkeypatch.setattr(alerts, "BRIEF_OUTAGE", 0)
    outage = api.fail(502, times=math.inf)
    olga.say(olga.dm, "This ends the long poll.")
    await eventually(lambda: bot.host.health.troubles and bot.store.outbox.addresses())
    outage.times = 0
    await olga.dm.next_message("Telegram is back")
    assert "UTC · Telegram is down" in olga.dm.transcript


async def test_a_chat_that_was_never_opened_does_not_age_the_queue(tmp_path, api, zed, group):
    ann = api.user("Ann")
    async with running_bot(tmp_path, config(api)) as bot:
        await begin(group, zed, {ann: "fast Nadia"})
        await zed.ask(zed.dm, "/infect Nadia")
        await eventually(lambda: bot.store.outbox.addresses() == [f"telegram:{ann.id}"])
        await eventually(lambda: bot.host.health.status().oldest_waiting_seconds is None)
        assert bot.host.health.status().waiting_messages


async def test_a_failing_rule_is_told_once_and_again_when_it_works(
    tmp_path, api, olga, zed, group, plugin
):
    plugin("flaky", FLAKY)
    async with running_bot(tmp_path, config(api, olga)) as bot:
        for line in ("/new", "/rules on flaky", "/flaky 0", "/status", "/flaky Marmalade"):
            await zed.ask(group, line)
        await olga.dm.next_message("flaky is failing")
        await zed.ask(group, "/status")
        await asyncio.sleep(4 * alerts.CALM)
        assert len(olga.dm.sent) == 1
        await zed.ask(group, "/flaky 1")
        await olga.dm.next_message("flaky has stopped failing")
        await restart(bot)
        assert "rule" not in await operate(olga, "status")
    assert olga.dm.transcript.count("flaky") == 2
    assert "Marmalade" not in olga.dm.transcript


async def test_one_failed_poll_is_not_worth_an_alert(bot, api, olga, zed, group):
    api.fail(502, "get_updates")
    await zed.ask(group, "/roll")
    await eventually(lambda: bot.host.health.fault_counts and not bot.host.health.troubles)
    assert "outage telegram ×1" in await operate(olga, "status")
    assert len(olga.dm.sent) == 1


async def test_a_refused_login_is_told_on_the_other_platform_once_however_often_it_restarts(
    tmp_path, api, synapse, matrix_player
):
    user, ann = synapse.register("Bot"), await matrix_player("Ann")
    text = f'operators = ["matrix:{ann.id}"]\n' + telegram_section(api)
    async with running_bot(tmp_path, text + section("matrix", user.settings)) as bot:
        room = await ann.create_room(user, direct=True)
        await ann.hear(room)
        assert "Matrix: connected" in (await ann.ask(room, "!operator status")).body
        await stop(bot)
        refusal = api.fail(401, times=math.inf)
        for _ in range(2):
            with pytest.raises(Problem, match="BotFather"):
                await bot.start()
        await ann.hear(room, "refused my login")
        refusal.times = 0
        await bot.start()
        await ann.hear(room, "accepts my login again")
    assert sum("refused my login" in each.body for each in ann.messages(room)) == 1
