"""Whatever Telegram does, replies come in order and the admin is told what they must mend."""

import logging
import math
import re

import pytest

from tests.support.bot_api import BotApi
from tests.support.telegram import welcomed

# The library reads an attribute of its own that it has deprecated, whenever it meets a 429.
pytestmark = pytest.mark.filterwarnings("ignore::telegram.warnings.PTBDeprecationWarning")


def totals(place):
    return [int(total) for total in re.findall(r"rolls (\d+)", place.transcript)]


@pytest.mark.parametrize("fault", [429, 502, "drop"])
async def test_a_fault_is_waited_out_in_order_and_for_that_chat_only(api, group, zed, fault):
    other = await welcomed(api.group("Mall", owner=zed))
    outage = api.fail(fault, "send_message", chat=group, times=math.inf)
    for number in (1, 2, 3):
        zed.say(group, f"/roll {number}d1")
    await api.until(lambda: api.called("send_message")[-1].refusal)
    await zed.ask(other, "/roll")
    outage.times = 0
    await group.next_message("rolls 3")
    assert totals(group) == [1, 2, 3]


async def test_a_call_that_times_out_is_made_again(api, start, zed, monkeypatch):
    monkeypatch.setattr("sd_telegram.client.TIMEOUT", 1)
    await start()
    api.fail("hang", "send_message")
    await zed.ask(zed.dm, "/roll")


async def test_a_message_that_can_never_be_sent_is_logged_and_blocks_nothing(
    api, group, zed, caplog
):
    api.fail(400, "send_message")
    zed.say(group, "/roll 1d1")
    await api.until(lambda: "Fault 400" in caplog.text)
    await zed.ask(group, "/roll 2d1")
    assert totals(group) == [2]


async def test_a_reply_is_sent_although_its_command_was_deleted(group, zed):
    del group.messages[zed.say(group, "/roll").id]
    await group.next_message("rolls")


async def test_an_outage_at_start_up_is_waited_out_with_one_log_line(api, start, zed, caplog):
    api.fail("drop", "get_me", times=2)
    await start()
    await zed.ask(zed.dm, "/roll")
    assert caplog.text.count("cannot be reached") == 1


async def test_the_token_is_in_no_log_line_at_any_level(api, start, zed, caplog):
    caplog.set_level(logging.DEBUG)
    await start()
    api.fail("drop", "send_message")
    await zed.ask(zed.dm, "/roll")
    secret = api.token.partition(":")[2]
    api.token = "123456:new"
    api.updates.wake()
    await api.until(lambda: "revoked" in caplog.text)
    assert "/sendMessage" in caplog.text
    assert secret not in caplog.text


async def test_a_burst_of_forty_is_answered_in_order_while_another_group_stays_prompt(start):
    async with BotApi(pace=1) as api:
        ann, *_ = people = [api.user(name) for name in ("Ann", "Bob", "Cal", "Dee")]
        busy, quiet = api.group("Bunker", owner=ann), api.group("Mall", owner=ann)
        await start(**api.settings)
        await welcomed(busy), await welcomed(quiet)
        for number in range(1, 41):
            people[number % 4].say(busy, f"/roll {number}d1")
            await api.confirmed()
        await ann.ask(quiet, "/roll")
        await busy.next_message("rolls 40")
    assert totals(busy) == list(range(1, 41))
    assert len(busy.sent) <= 20
    assert not [call for call in api.calls if call.refusal]
