import aiohttp
import httpx
import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer
from aiohttp_socks import ProxyConnector

from sd_core.ports import Problem, proxy_for
from tests.support.proxies import HttpProxy, SocksProxy, clear_variables

SERVER = "https://chat.example.org:8448/path"


@pytest.fixture(autouse=True)
def no_variables(monkeypatch):
    clear_variables(monkeypatch)


@pytest.mark.parametrize(
    ("written", "url"),
    [
        ("socks5://gate:9050", "socks5://gate:9050"),
        ("SOCKS5H://gate", "socks5://gate:1080"),
        ("socks://127.0.0.1:1080/", "socks5://127.0.0.1:1080"),
        ("gate.lan:3128", "http://gate.lan:3128"),
        (' "http://[::1]:3128"\r', "http://[::1]:3128"),
        ("https://gate", "https://gate:443"),
        ("http://ann:a%40b@gate:1", "http://ann:a%40b@gate:1"),
        ("http://ann:a@b/c#ü@gate:1", "http://ann:a%40b%2Fc%23%C3%BC@gate:1"),
    ],
)
def test_an_address_is_read_as_people_write_it(written, url):
    assert proxy_for(SERVER, written).url == url


def test_the_key_wins_over_the_variables_and_the_scheme_over_all(monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", "plain")
    assert proxy_for(SERVER) is None
    monkeypatch.setenv("ALL_PROXY", "all")
    assert proxy_for(SERVER).host == "all"
    monkeypatch.setenv("https_proxy", "secure")
    assert proxy_for(SERVER).host == "secure"
    assert proxy_for(SERVER, "key").host == "key"


@pytest.mark.parametrize("listed", ["*", "example.org", "a, .example.org", "chat.example.org:8448"])
def test_no_proxy_wins_over_both(monkeypatch, listed):
    monkeypatch.setenv("ALL_PROXY", "all")
    monkeypatch.setenv("NO_PROXY", listed)
    assert proxy_for(SERVER) is proxy_for(SERVER, "key") is None


@pytest.mark.parametrize(
    "wrong", ["socks4://a:hunter2@gate", "http://a:hunter2", "a:hunter2@gate:99999", "tg://proxy?a"]
)
def test_a_wrong_address_is_named_by_its_source_and_never_quoted(monkeypatch, wrong):
    with pytest.raises(Problem, match=r"^proxy is not the address") as by_key:
        proxy_for(SERVER, wrong)
    monkeypatch.setenv("ALL_PROXY", wrong)
    with pytest.raises(Problem, match="ALL_PROXY is not the address") as by_variable:
        proxy_for(SERVER)
    assert "hunter2" not in f"{by_key.value}{by_variable.value}"


def test_a_proxy_is_shown_without_its_login():
    proxy = proxy_for(SERVER, "socks5://ann:hunter2@gate")
    assert f"{proxy}" == repr(proxy) == "socks5://gate:1080"


@pytest.mark.parametrize("kind", [SocksProxy, HttpProxy])
async def test_both_http_libraries_take_the_url(kind):
    async def hello(request):
        return web.Response(text="hello")

    app = web.Application()
    app.router.add_get("/", hello)
    async with TestServer(app, host="127.0.0.1") as server, kind(("ann", "a@b/c")) as proxy:
        page = str(server.make_url("/"))
        url = proxy_for(page, proxy.url).url
        async with httpx.AsyncClient(proxy=url) as http:
            assert [(await http.get(page)).text for _ in range(2)] == ["hello"] * 2
        proxy.targets.clear()
        async with aiohttp.ClientSession(connector=ProxyConnector.from_url(url)) as session:
            assert await (await session.get(page)).text() == "hello"
        assert proxy.targets == [("127.0.0.1", server.port)]
