"""The way to the homeserver: proxies, and sites that delegate. All of it is on 127.0.0.1."""

import asyncio
import json
import logging
import ssl

import pytest

from sd_core.ports import Problem
from sd_matrix.client.discovery import WELL_KNOWN
from tests.support.process import COMMAND, BotProcess, environment, section
from tests.support.proxies import HttpProxy, SocksProxy, clear_variables
from tests.support.synapse import Player, Proxy, Synapse, until
from tests.support.synapse.federation import certificate
from tests.support.synapse.server import free_port

pytestmark = pytest.mark.long
LOGIN = "ann", "hunter/2 @ #"
either_proxy = pytest.mark.parametrize("kind", [SocksProxy, HttpProxy])


@pytest.fixture(autouse=True)
def no_proxy_of_this_machine(synapse, monkeypatch):
    clear_variables(monkeypatch)


def delegation(address):
    return json.dumps({"m.homeserver": {"base_url": address}})


async def one_message(referee, caplog, cause, **settings):
    """`check` and the log each name the cause once, and the bot keeps trying."""
    (fault,) = await referee.faults(**settings)
    assert cause in fault
    await referee.start(ready=False, **settings)
    await until(lambda: cause in caplog.text, lambda: caplog.text)
    await asyncio.sleep(0.5)
    assert len([each for each in caplog.records if each.levelno >= logging.WARNING]) == 1
    assert "hunter" not in fault + caplog.text


@either_proxy
@pytest.mark.parametrize("named_by", ["proxy", "ALL_PROXY", "http_proxy"])
async def test_a_game_is_played_through_a_proxy(
    synapse, make_referee, zed, monkeypatch, kind, named_by
):
    async with kind(LOGIN) as proxy:
        if named_by != "proxy":
            monkeypatch.setenv(named_by, proxy.url)
        referee = await make_referee(proxy=proxy.url if named_by == "proxy" else None)
        await zed.ask(await zed.create_room(referee.user), "!roll d2", "1d2")
        assert set(proxy.targets) == {("127.0.0.1", synapse.port)}
        await referee.stop()


async def test_no_proxy_exempts_the_homeserver(make_referee, monkeypatch):
    async with SocksProxy() as proxy:
        monkeypatch.setenv("ALL_PROXY", proxy.url)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        await make_referee()
        assert not proxy.targets


@either_proxy
async def test_a_proxy_that_is_down_is_named_and_waited_for(make_referee, zed, caplog, kind):
    referee = await make_referee(start=False)
    async with kind(LOGIN) as proxy:
        await proxy.stop()
        cause = f"the proxy {proxy.address} cannot be reached"
        await one_message(referee, caplog, cause, proxy=proxy.url)
        await proxy.start()
        await zed.ask(await zed.create_room(referee.user), "!roll d2", "1d2")
        await referee.stop()


@pytest.mark.parametrize(
    ("kind", "scheme", "cause"),
    [
        (SocksProxy, "http", "authentication failure"),
        (HttpProxy, "http", "needs another user name or password"),
        (HttpProxy, "https", "needs another user name or password"),
    ],
)
async def test_a_proxys_refusal_is_named_without_its_password(
    synapse, make_referee, caplog, kind, scheme, cause
):
    caplog.set_level(logging.DEBUG)
    referee, address = await make_referee(start=False), synapse.url.replace("http", scheme)
    async with kind(LOGIN) as proxy:
        wrong = proxy.url_with("ann", "hunter3")
        await one_message(referee, caplog, cause, proxy=wrong, homeserver=address)


@pytest.mark.parametrize("scheme", ["socks5", "https"])
async def test_an_address_where_no_proxy_listens_is_named(synapse, make_referee, caplog, scheme):
    def hang_up(_, writer):
        writer.close()

    async with await asyncio.start_server(hang_up, "127.0.0.1", 0) as other:
        place = f"127.0.0.1:{other.sockets[0].getsockname()[1]}"
        referee, address = await make_referee(start=False), f"{scheme}://ann:hunter2@{place}"
        await one_message(referee, caplog, f"the proxy {scheme}://{place}", proxy=address)


@pytest.mark.parametrize(
    ("address", "cause"),
    [
        ("ftp://ann:hunter2@127.0.0.1:1", "not the address of a SOCKS5 or HTTP proxy"),
        ("socks5://ann:hunterж@127.0.0.1:1", "can only be in ASCII"),
    ],
)
async def test_a_proxy_address_that_cannot_work_is_refused_unquoted(make_referee, address, cause):
    referee = await make_referee(start=False)
    (fault,) = await referee.faults(proxy=address)
    with pytest.raises(Problem, match=cause) as refusal:
        await referee.start(proxy=address)
    assert fault in str(refusal.value)
    assert "hunter" not in str(refusal.value)


@pytest.mark.parametrize("other_pages", ["not found", "the front page"])
async def test_a_site_that_delegates_is_followed(synapse, make_referee, proxy, zed, other_pages):
    proxy.pages[WELL_KNOWN] = delegation(f"{synapse.url}/")
    proxy.fail("/", 404 if other_pages == "not found" else 200, times=1000)
    referee = await make_referee(homeserver=proxy.url)
    await zed.ask(await zed.create_room(referee.user), "!roll d2", "1d2")
    assert await referee.faults() == []


async def test_a_homeserver_is_used_as_given_even_after_it_was_down(make_referee, proxy):
    proxy.pages[WELL_KNOWN] = delegation(f"http://127.0.0.1:{free_port()}")
    proxy.fail("/versions", 502)
    await make_referee(homeserver=proxy.url)
    assert WELL_KNOWN not in proxy.requests


@pytest.mark.parametrize(
    ("page", "cause"),
    [
        ("<html>Welcome</html>", f"{WELL_KNOWN} is not JSON"),
        ("[]", "has no address under m.homeserver"),
        (delegation("127.0.0.1"), "has no address under m.homeserver"),
        (delegation("CLOSED"), "which fails: it refuses the connection"),
        (delegation("SITE"), "which fails: HTTP 404"),
    ],
)
async def test_a_broken_delegation_is_named_and_can_be_mended_while_the_bot_waits(
    synapse, make_referee, proxy, zed, caplog, page, cause
):
    closed = f"http://127.0.0.1:{free_port()}"
    proxy.pages[WELL_KNOWN] = page.replace("CLOSED", closed).replace("SITE", proxy.url)
    proxy.fail("/", 404, times=1000)
    referee = await make_referee(start=False)
    await one_message(referee, caplog, cause, homeserver=proxy.url)
    proxy.pages[WELL_KNOWN] = delegation(synapse.url)
    await until(lambda: synapse.devices(referee.user))


async def test_without_the_key_the_homeserver_is_found_from_the_user(tmp_path, monkeypatch):
    """In processes of their own, because aiohttp reads the trusted certificates only once."""
    signed, key = certificate(tmp_path)
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    tls.load_cert_chain(signed, key)
    port, server = free_port(), Synapse(tmp_path / "synapse")
    server.overrides = {"server_name": f"127.0.0.1:{port}"}

    async def check():
        process = await asyncio.create_subprocess_exec(
            *(COMMAND, "check"), cwd=bot.folder, env=environment(tmp_path), stdout=-1, stderr=-1
        )
        return (await process.communicate())[0].decode()

    with server:
        user = server.register("Bot")
        config = section("matrix", {"user": user.id, "password": user.password, "avatar": ""})
        async with (
            Proxy(server.url, port=port, tls=tls) as site,
            Proxy(server.url, tls=tls) as front,
            BotProcess(tmp_path / "bot", config) as bot,
            Player(server.register("Zed")) as zed,
            SocksProxy() as socks,
        ):
            assert "its TLS certificate is not valid" in await check()
            monkeypatch.setenv("HTTPS_PROXY", socks.url)
            assert "its TLS certificate is not valid, through the proxy" in await check()
            monkeypatch.setenv("SSL_CERT_FILE", str(signed))
            assert f"{site.url} is a Matrix homeserver" in await check()
            site.fail("/", 404, times=1000)
            assert f"is no homeserver, and has no {WELL_KNOWN}" in await check()
            site.pages[WELL_KNOWN] = delegation(server.url)
            assert "the login would not be encrypted" in await check()
            site.pages[WELL_KNOWN] = delegation(front.url)
            await bot.start()
            await zed.ask(await zed.create_room(user), "!roll d2", "1d2")
