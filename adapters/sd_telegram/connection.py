"""The library's HTTP connection, through a proxy if there is one. Its faults name their cause."""

import asyncio
from http import HTTPStatus
from typing import Any

import httpx
from telegram.error import NetworkError, TimedOut
from telegram.request import HTTPXRequest

from sd_core.ports import Proxy

# Seconds for a SOCKS proxy to reach the server.
HANDSHAKE_TIMEOUT = 10


class Outage(NetworkError):
    """Its message is fit for the log and the operators: it quotes no URL and no proxy's page."""


class NotFound(Outage):
    """A 404, which the library would take for a wrong token."""


class Connection(HTTPXRequest):
    """It does not read the proxy variables, since `proxy_for` has."""

    def __init__(self, proxy: Proxy | None, timeout: float) -> None:
        self._proxy = proxy
        # The context still obeys SSL_CERT_FILE and SSL_CERT_DIR.
        options: dict[str, Any] = {"verify": httpx.create_ssl_context(), "trust_env": False}
        if proxy:
            options |= {"proxy": proxy.url, "event_hooks": {"request": [_limit_handshake]}}
        super().__init__(
            read_timeout=timeout,
            write_timeout=timeout,
            media_write_timeout=120,
            httpx_kwargs=options,
        )

    async def do_request(self, *args: Any, **options: Any) -> tuple[int, bytes]:
        try:
            status, body = await super().do_request(*args, **options)
        except Exception as error:  # The SOCKS library's errors come through httpx unchanged.
            raise Outage(self._cause(error)) from None
        if status == HTTPStatus.NOT_FOUND:
            raise NotFound("no Bot API answers there (404). Check api_url, and any proxy")
        if status == HTTPStatus.PROXY_AUTHENTICATION_REQUIRED and self._proxy:
            raise Outage(self._wrong_login())
        return status, body

    def _cause(self, error: Exception) -> str:
        if not self._proxy:
            if isinstance(error, TimedOut):
                return "the Bot API server does not answer"
            return "the connection to the Bot API server failed. Check the network and api_url"
        if not isinstance(error.__cause__, httpx.ProxyError):
            return f"the connection through the proxy {self._proxy} failed. Check that address"
        if any(sign in str(error).lower() for sign in ("407", "username/password", "requested")):
            return self._wrong_login()
        return f"the proxy {self._proxy} cannot reach the Bot API server"

    def _wrong_login(self) -> str:
        return f"the proxy {self._proxy} refuses the login. Check its user and password"


async def _limit_handshake(request: httpx.Request) -> None:
    """httpx puts no time limit on a SOCKS proxy's answer, so a silent one would hang the bot."""
    timers: list[asyncio.Task[None]] = []

    async def hang_up(stream: Any) -> None:
        await asyncio.sleep(HANDSHAKE_TIMEOUT)
        await stream.aclose()

    async def trace(event: str, details: dict[str, Any]) -> None:
        if event == "socks.setup_socks5_connection.started":
            timers.append(asyncio.create_task(hang_up(details["stream"])))
        elif timers:
            timers.pop().cancel()

    request.extensions["trace"] = trace
