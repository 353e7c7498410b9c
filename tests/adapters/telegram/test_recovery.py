"""Nothing that Telegram can recover from ends the platform, and a fault that lasts is told."""

import asyncio
import logging
import math

import pytest

from sd_core.ports import Backoff, Problem
from sd_core.runtime.monitoring import health
from sd_core.runtime.operators import alerts
from tests.support.bot import eventually, running_bot
from tests.support.bot_api.refusal import too_many_requests
from tests.support.telegram import begin, telegram_section, welcomed

# The library reads an attribute of its own that it has deprecated, whenever it meets a 429.
pytestmark = pytest.mark.filterwarnings("ignore::telegram.warnings.PTBDeprecationWarning")

DAYS = 200_000


@pytest.fixture
async def bot(api, tmp_path, bob, monkeypatch):
    """Bob is its operator, and every pause is short."""
    monkeypatch.setattr(Backoff, "next", lambda self: setattr(self, "_delay", 1) or 0.02)
    monkeypatch.setattr(alerts, "BRIEF_OUTAGE", 0)
    monkeypatch.setattr(alerts, "CALM", 0)
    monkeypatch.setattr("sd_core.runtime.outbound.sender.QUIET", 0.05)
    config = f'operators = ["telegram:{bob.id}"]\n{telegram_section(api)}'
    async with running_bot(tmp_path, config) as bot:
        await bob.ask(bob.dm, "/operator")
        yield bot


def state(bot):
    return bot.host.health.status().platforms["telegram"].state


async def is_prompt(user, place):
    """The reply waited for no long poll, throttle or pause."""
    async with asyncio.timeout(2.5):
        return "1d6" in (await user.ask(place, "/roll")).text


@pytest.mark.parametrize("status", [401, 404, 409, 502])
async def test_after_one_refused_poll_the_room_is_answered(api, bot, group, zed, status):
    fault = api.fail(status, "get_updates")
    api.updates.wake()
    await api.until(lambda: not fault.times)
    assert await is_prompt(zed, group)


@pytest.mark.parametrize(
    ("status", "cause"), [(404, "api_url"), (409, "another program"), (401, "revoked")]
)
async def test_a_refusal_is_told_once_it_has_lasted_a_minute_and_so_is_its_end(
    api, bot, group, zed, bob, caplog, status, cause
):
    fault = api.fail(status, "get_updates", times=1000)
    api.updates.wake()
    await api.until(lambda: fault.times < 996)
    assert not bot.host.health.troubles
    assert state(bot) != "connected"
    bot.clock.offset += health.LASTING
    await eventually(lambda: bot.host.health.troubles)
    left = fault.times
    await api.until(lambda: fault.times < left - 3)
    fault.times = 0
    assert await is_prompt(zed, group)
    bot.clock.offset += health.STEADY
    assert await is_prompt(zed, group)
    await api.until(lambda: any(w in bob.dm.transcript for w in ("is back", "login again")))
    assert bob.dm.transcript.count(cause) == caplog.text.count(cause) == 1
    assert api.token not in bob.dm.transcript


async def test_a_rival_that_lets_some_polls_through_is_told_too(api, bot, group, zed, bob, caplog):
    for seconds in (0, 31, 31):
        assert "another program" not in bob.dm.transcript
        assert await is_prompt(zed, group)
        await api.until(lambda: api.updates.is_waiting)
        bot.clock.offset += seconds
        await api.updates.poll(2, 100, 0)
    await bob.dm.next_message("another program is polling")
    assert caplog.text.count("another program") == 1


async def test_refusals_far_apart_are_no_trouble(api, bot, group, zed):
    for _ in range(3):
        await api.until(lambda: api.updates.is_waiting)
        await api.updates.poll(2, 100, 0)
        assert await is_prompt(zed, group)
        bot.clock.offset += health.STEADY
        assert await is_prompt(zed, group)
    assert not bot.host.health.fault_counts


async def test_a_webhook_is_waited_out_but_stops_a_start(api, bot, group, zed, bob):
    api.webhook = "https://example.org"
    api.updates.wake()
    await eventually(lambda: state(bot) == "down")
    bot.clock.offset += health.LASTING
    await bob.dm.next_message("deleteWebhook")
    api.webhook = ""
    assert await is_prompt(zed, group)
    api.webhook = "https://example.org"
    with pytest.raises(Problem, match="deleteWebhook"):
        await bot.restart()


async def test_a_404_at_start_up_is_waited_out(api, start, zed):
    api.fail(404, "get_me")
    await start()
    assert await is_prompt(zed, zed.dm)


@pytest.mark.parametrize("method", ["set_my_commands", "pin_chat_message", "set_message_reaction"])
async def test_a_wait_of_days_holds_only_that_kind_of_call(api, group, zed, ann, caplog, method):
    caplog.set_level(logging.INFO, "sd_telegram")
    await api.until(lambda: len(api.menus) == 2)
    api.fail(too_many_requests(DAYS), method, times=math.inf)
    await begin(group, zed, {ann: "fast Nadia"})
    ann.say(group, "/say The door is shut")
    await api.until(lambda: any(call.refusal for call in api.called(method)))
    assert await is_prompt(zed, group)
    ann.say(group, "/say The door is open")
    await zed.ask(group, "/fix supplies 77")
    await api.until(lambda: group.silent and "77" in group.silent[-1].text)
    assert sum(bool(call.refusal) for call in api.calls) == 1
    assert f"wait {DAYS} s" in caplog.text


async def test_the_menu_and_the_pin_come_with_the_first_board_after_their_wait(api, group, zed):
    await api.until(lambda: len(api.menus) == 2)
    faults = [api.fail(429, method) for method in ("set_my_commands", "pin_chat_message")]
    await zed.ask(group, "/new")
    await api.until(lambda: not any(fault.times for fault in faults))
    await asyncio.sleep(1.1)
    await zed.ask(group, "/fix supplies 7")
    await api.until(lambda: group.pinned and group.id in api.menus)


async def test_a_pin_that_waits_in_one_group_is_made_in_another(api, group, zed):
    api.fail(too_many_requests(DAYS), "pin_chat_message", chat=group)
    await zed.ask(group, "/new")
    await api.until(lambda: api.called("pin_chat_message"))
    other = await welcomed(api.group("Mall", owner=zed))
    await zed.ask(other, "/new")
    await api.until(lambda: other.pinned)


async def test_the_profile_does_not_wait_for_the_default_menus(api, start):
    api.fail(too_many_requests(DAYS), "set_my_commands")
    await start()
    await api.until(lambda: api.profile["description"])
