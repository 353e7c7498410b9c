"""An outage and its end are reported to the core."""

import math

import pytest

from sd_telegram import client, retry
from sd_telegram.inbound import polling
from tests.support.bot_api.desk import adapter_on


@pytest.mark.parametrize(
    ("fault", "cause"), [("hang", "does not answer"), ("drop", "connection"), (502, "an error")]
)
async def test_an_outage_is_reported_and_so_is_its_end(api, monkeypatch, fault, cause):
    monkeypatch.setattr(polling, "LONG_POLL", 0.2 if fault == "hang" else 60)
    monkeypatch.setattr(client, "POLL_TIMEOUT", 0.5)
    async with adapter_on(api) as desk:
        assert desk.outage == ""
        await api.until(lambda: api.called("get_updates")[-1].parameters["timeout"])
        outage = api.fail(fault, "get_updates", times=math.inf)
        api.updates.wake()
        assert cause in await api.until(lambda: desk.outage)
        outage.times = 0
        await api.until(lambda: desk.outage == "")


def test_the_waits_add_up_to_less_than_twenty_seconds():
    assert polling.LONG_POLL + client.POLL_TIMEOUT < 20
    assert client.POLL_TIMEOUT + retry.LONGEST_PAUSE < 20
