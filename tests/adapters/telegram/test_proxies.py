"""Telegram through a SOCKS5 or an HTTP proxy."""

import logging
from urllib.parse import quote, urlsplit

import pytest

from sd_core.ports import Problem
from sd_telegram import connection, platform
from sd_telegram.settings import Settings
from tests.support.bot_api.desk import adapter_on
from tests.support.proxies import HttpProxy, SocksProxy

PASSWORD = "hunter/2@x"


@pytest.fixture(params=[SocksProxy, HttpProxy])
async def proxy(request):
    async with request.param(("ann", PASSWORD)) as proxy:
        yield proxy


@pytest.fixture
def check(api, tmp_path):
    async def check(**changes):
        findings = await platform().check(Settings(**api.settings | changes), tmp_path, [])
        assert "hunter" not in str(findings)
        return findings

    return check


@pytest.mark.parametrize("source", ["key", "ALL_PROXY", "http_proxy"])
async def test_polls_replies_and_files_all_go_through_it(api, proxy, ann, monkeypatch, source):
    if source != "key":
        monkeypatch.setenv(source, proxy.url)
    async with adapter_on(api, proxy=proxy.url * (source == "key")) as desk:
        ann.send_file(ann.dm, "document", b"map")
        [said] = await desk.received()
        assert await desk.adapter.download(said.attachment, 10) == b"map"
        assert (await desk.send(ann.dm, *desk.words("telegram.no_pin"))).text
    assert set(proxy.targets) == {("127.0.0.1", urlsplit(api.url).port)}
    assert api.peers <= proxy.ports


async def test_no_proxy_is_honoured(api, proxy, check, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", proxy.url)
    assert f"through the proxy {proxy.address}" in (await check())[0].text
    proxy.targets.clear()
    monkeypatch.setenv("NO_PROXY", "example.org,127.0.0.1")
    assert all(finding.ok for finding in await check(proxy=proxy.url))
    assert not proxy.targets


async def test_check_names_the_proxy_and_what_is_wrong_with_it(api, proxy, check):
    async def fault(**changes):
        [finding] = await check(**changes)
        assert not finding.ok
        return finding.text

    for url in (proxy.url_with("ann", "hunter3"), proxy.address):
        assert f"{proxy.address} refuses the login" in await fault(proxy=url)
    tunnelled = api.url.replace("http:", "https:")
    assert "refuses the login" in await fault(proxy=proxy.address, api_url=tunnelled)
    await proxy.stop()
    assert f"the proxy {proxy.address} failed" in await fault(proxy=proxy.url)


async def test_a_proxy_of_the_other_kind_is_one_message(check):
    async with SocksProxy() as socks:
        [finding] = await check(proxy=socks.url.replace("socks5", "http"))
    assert "Check that address" in finding.text


async def test_a_socks_proxy_that_never_answers_is_given_up(check, monkeypatch):
    monkeypatch.setattr(connection, "HANDSHAKE_TIMEOUT", 0.1)
    async with SocksProxy() as socks:
        socks.hangs = True
        [finding] = await check(proxy=socks.url)
    assert f"the proxy {socks.address} failed" in finding.text


@pytest.mark.parametrize("source", ["proxy", "ALL_PROXY"])
async def test_a_wrong_address_stops_the_start_with_one_message(start, monkeypatch, source):
    wrong = "socks4://ann:hunter2@127.0.0.1"
    if source != "proxy":
        monkeypatch.setenv(source, wrong)
    with pytest.raises(Problem, match=f"{source} is not the address") as problem:
        await start(proxy=wrong * (source == "proxy"))
    assert "hunter2" not in str(problem.value)


async def test_an_outage_of_the_proxy_is_one_log_line_with_no_password(
    api, proxy, start, zed, caplog
):
    caplog.set_level(logging.DEBUG)
    await start(proxy=proxy.url)
    await zed.ask(zed.dm, "/roll")
    await api.until(lambda: api.updates.is_waiting and api.suggested_rights)
    await proxy.stop()
    await api.until(lambda: "cannot be reached" in caplog.text)
    await proxy.start()
    await zed.ask(zed.dm, "/roll")
    assert f"through the proxy {proxy.address} failed" in caplog.text
    assert PASSWORD not in caplog.text
    assert quote(PASSWORD, safe="") not in caplog.text
