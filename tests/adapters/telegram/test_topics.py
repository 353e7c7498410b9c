"""A forum's topics open, close and disappear one by one."""

import logging

import pytest

from tests.support.bot_api.desk import id_of
from tests.support.telegram import begin, restart


@pytest.fixture
async def attic(group, zed, ann):
    return await begin(group.topic("Attic"), zed, {ann: "fast Nadia"})


async def refused(api, cause):
    await api.until(lambda: any(cause in call.refusal for call in api.calls), cause)


@pytest.mark.parametrize("how", ["close", "hide_general", "unannounced"])
async def test_a_closed_general_topic_stops_no_other_topic(api, bot, group, attic, zed, how):
    zed.say(group, "/roll 7d1")
    if how == "unannounced":
        group.closed = True
        await refused(api, "TOPIC_CLOSED")
        await api.until(lambda: bot.store.rooms.is_closed(id_of(group)))
    else:
        getattr(group, how)()
        await api.confirmed()
    await bot.wait("10m")
    await attic.next_message("Day 2 dawns")
    assert "rolls 7" not in group.transcript
    group.reopen()
    await group.next_message("rolls 7")


async def test_a_deleted_topic_s_clock_stops_and_the_cause_is_logged(
    api, bot, group, attic, zed, caplog
):
    caplog.set_level(logging.INFO)
    attic.delete()
    await bot.wait("10m")
    await api.until(lambda: bot.store.rooms.is_closed(id_of(attic)))
    await zed.ask(group, "/roll")
    await bot.wait("30m")
    assert bot.state(id_of(attic))["clock"] == 2
    assert "thread not found" in caplog.text


async def test_a_closed_topic_s_clock_stops_and_runs_again_once_it_is_reopened(api, bot, attic):
    attic.close()
    await api.confirmed()
    await bot.wait("35m")
    before = len(attic.sent)
    attic.reopen()
    await api.confirmed()
    await bot.wait("10m")
    assert (await attic.next_message("Day 2 dawns")) is attic.sent[before]
    assert bot.state(id_of(attic))["clock"] == 2


async def test_a_press_on_an_inaccessible_message_finds_its_topic(api, bot, group, attic, zed, ann):
    await zed.ask(group.topic("Cellar"), "/new")
    card = await ann.ask(attic, "/risk")
    await restart(bot)
    query = ann.tap(card, card.buttons["Roll"]["callback_data"], inaccessible=True)
    assert await api.answer_to(query) == ""
    await attic.next_message("narrates")
