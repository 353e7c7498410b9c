"""A SOCKS5 proxy and an HTTP proxy, which listen on 127.0.0.1 and connect nowhere else.

async with SocksProxy(login=("ann", "secret")) as proxy:
    ...  # Use proxy.url, which holds the login.
    assert ("127.0.0.1", server.port) in proxy.targets
"""

import asyncio
import os
from base64 import b64encode
from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import quote, urlsplit

LOOPBACK = "127.0.0.1"


def clear_variables(monkeypatch):
    """Removes this machine's own proxy settings."""
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


class _Proxy:
    scheme = ""

    def __init__(self, login=None):
        self.login = login
        self.targets = []
        """The host and port of each connection that was let through."""
        self.ports = set()
        """The ports that it connected from."""
        self.refused = 0
        """How many connections had the wrong login."""
        self.hangs = False
        """While true, a new connection is accepted and never answered."""
        self.port = 0
        self._tasks = set()

    @property
    def address(self):
        return f"{self.scheme}://{LOOPBACK}:{self.port}"

    @property
    def url(self):
        return self.url_with(*self.login) if self.login else self.address

    def url_with(self, user, password):
        return self.address.replace("://", f"://{quote(user, safe='')}:{quote(password, safe='')}@")

    async def start(self):
        """After `stop`, on the same port."""
        self._server = await asyncio.start_server(self._serve, LOOPBACK, self.port)
        self.port = self._server.sockets[0].getsockname()[1]
        return self

    async def stop(self):
        self._server.close()
        self.drop_connections()
        await asyncio.gather(*self._tasks)

    def drop_connections(self):
        for task in self._tasks:
            task.cancel()

    __aenter__ = start

    async def __aexit__(self, *_):
        await self.stop()

    async def _serve(self, reader, writer):
        self._tasks.add(task := asyncio.current_task())
        try:
            with suppress(OSError, EOFError, asyncio.CancelledError):
                await (reader.read() if self.hangs else self._handle(reader, writer))
        finally:
            writer.close()
            self._tasks.discard(task)

    async def _connect(self, host, port):
        """None if that fails, or the host is any other than this one."""
        if host in (LOOPBACK, "localhost"):
            with suppress(OSError):
                upstream = await asyncio.open_connection(LOOPBACK, port)
                self.targets.append((host, port))
                self.ports.add(upstream[1].get_extra_info("sockname")[1])
                return upstream
        return None


class SocksProxy(_Proxy):
    """RFC 1928's CONNECT, with RFC 1929's login."""

    scheme = "socks5"

    async def _handle(self, reader, writer):
        async def counted():
            return await reader.readexactly((await reader.readexactly(1))[0])

        if await reader.readexactly(1) != b"\x05":
            return
        method = 2 if self.login else 0
        if method not in await counted():
            self.refused += 1
            writer.write(b"\x05\xff")
            return
        writer.write(bytes((5, method)))
        if self.login:
            await reader.readexactly(1)
            if ((await counted()).decode(), (await counted()).decode()) != self.login:
                self.refused += 1
                writer.write(b"\x01\x01")
                return
            writer.write(b"\x01\x00")
        kind = (await reader.readexactly(4))[3]
        if kind == 3:
            host = (await counted()).decode()
        else:
            host = str(ip_address(await reader.readexactly(4 if kind == 1 else 16)))
        upstream = await self._connect(host, int.from_bytes(await reader.readexactly(2)))
        writer.write(bytes((5, 0 if upstream else 5, 0, 1, 0, 0, 0, 0, 0, 0)))
        if upstream:
            await _join((reader, writer), upstream)


class HttpProxy(_Proxy):
    """Tunnels a CONNECT, and forwards any other request on a connection of its own."""

    scheme = "http"

    async def _handle(self, reader, writer):
        first, *lines = (await reader.readuntil(b"\r\n\r\n")).decode("latin-1").split("\r\n")[:-2]
        method, target, version = first.split()
        headers = {name.lower(): value for name, _, value in (h.partition(": ") for h in lines)}
        given = headers.pop("proxy-authorization", "")
        if self.login and given != f"Basic {b64encode(':'.join(self.login).encode()).decode()}":
            self.refused += 1
            await reader.readexactly(int(headers.get("content-length", 0)))
            writer.write(_answer("407 Proxy Authentication Required"))
            return
        url = urlsplit(f"//{target}" if method == "CONNECT" else target)
        if not (upstream := await self._connect(url.hostname, url.port or 80)):
            writer.write(_answer("502 Bad Gateway"))
            return
        if method == "CONNECT":
            writer.write(b"HTTP/1.1 200 Connection established\r\n\r\n")
        else:
            path = url._replace(scheme="", netloc="").geturl()
            head = "".join(f"{k}: {v}\r\n" for k, v in (headers | {"connection": "close"}).items())
            upstream[1].write(f"{method} {path} {version}\r\n{head}\r\n".encode("latin-1"))
        await _join((reader, writer), upstream)


def _answer(status):
    return f"HTTP/1.1 {status}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n".encode()


async def _join(client, upstream):
    async def copy(reader, writer):
        try:
            while chunk := await reader.read(2**16):
                writer.write(chunk)
                await writer.drain()
        finally:
            writer.close()

    await asyncio.gather(
        copy(client[0], upstream[1]), copy(upstream[0], client[1]), return_exceptions=True
    )
