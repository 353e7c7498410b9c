"""Downloads stop at their limit, and their faults never quote the file's URL."""

import pytest

from sd_core.ports import RetryLater, TooLarge, Undeliverable
from sd_telegram.client import fetch_file, make_bot
from sd_telegram.settings import Settings


@pytest.fixture
async def client(api):
    api.files["map"] = bytes(1000)
    client = make_bot(Settings(**api.settings))
    async with client.request:
        yield client


@pytest.mark.parametrize("size_is_told", [True, False])
async def test_a_download_stops_at_its_limit(api, client, size_is_told):
    api.tells_sizes = size_is_told
    with pytest.raises(TooLarge):
        await fetch_file(client, "map", 999)
    assert bool(api.called("download")) != size_is_told
    assert len(await fetch_file(client, "map", 1000)) == 1000


@pytest.mark.parametrize(
    ("fault", "raised"), [(502, RetryLater), ("drop", RetryLater), (404, Undeliverable)]
)
async def test_a_failed_download_does_not_quote_the_token(api, client, fault, raised):
    api.fail(fault, "download")
    with pytest.raises(raised) as failure:
        await fetch_file(client, "map", 1000)
    assert api.token not in str(failure.value)
