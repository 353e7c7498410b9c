"""Requests to the homeserver."""

import io
import json
import logging
from pathlib import Path
from typing import Any, Self
from urllib.parse import quote, urlencode

import nio
from aiohttp import ClientResponse, ClientSession, ClientTimeout
from aiohttp_socks import ProxyConnector
from nio.crypto import DeviceStore
from nio.store import SqliteStore

from sd_core.ports import Problem, Proxy, proxy_for
from sd_matrix.client.errors import NotMatrix, error_for, outages
from sd_matrix.client.events import Json
from sd_matrix.settings import Settings

KEY_STORE = "keys.db"
UNKNOWN_TYPE = "application/octet-stream"
TIMEOUT = ClientTimeout(sock_connect=15, sock_read=120)

# nio's warnings quote decrypted events, and peewee's debug lines quote keys.
for library in ("nio", "peewee"):
    logging.getLogger(library).setLevel(logging.CRITICAL)


class _KeyStore(SqliteStore):
    """It names no person. People's devices are looked up after each start, and stay in memory."""

    def save_device_keys(self, device_keys: object) -> None:
        return

    def load_device_keys(self) -> DeviceStore:
        # Earlier releases stored them.
        for table in ("keys", "devicetruststate", "devicekeys"):
            self.database.execute_sql(f"DELETE FROM {table}")
        return DeviceStore()  # type: ignore[no-untyped-call]


class Client(nio.AsyncClient):
    """nio's client, changed to raise its errors and never to wait or retry by itself."""

    def __init__(self, settings: Settings, folder: Path | None = None) -> None:
        """Without a folder it has no keys, and touches no file."""
        config = nio.AsyncClientConfig(store=_KeyStore, store_name=KEY_STORE)
        super().__init__("", settings.user, store_path=str(folder or ""), config=config)
        self._configured_proxy = settings.proxy
        self.via: Proxy | None = None

    async def point_at(self, address: str) -> None:
        """Later requests go to this address, through the proxy that applies to it."""
        await self.close()  # type: ignore[no-untyped-call]
        self.homeserver = address.rstrip("/")
        self.via = via = proxy_for(address, self._configured_proxy)
        if via and not (via.user + via.password).isascii():
            raise Problem(f"On Matrix, the login of the proxy {via} can only be in ASCII.")
        if via and via.scheme == "socks5":
            self.client_session = ClientSession(connector=ProxyConnector.from_url(via.url))
        else:
            self.client_session = ClientSession(proxy=via.url if via else None)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        self.close_keys()
        await self.close()  # type: ignore[no-untyped-call]

    def close_keys(self) -> None:
        if self.store:
            self.store.database.close()
        self.store = self.olm = None

    async def call(self, method: str, *path: str, body: Json | None = None, **query: Any) -> Any:
        """A request to the client-server API that does not go through nio's parsers."""
        url = "/_matrix/client/v3/" + "/".join(quote(part, safe="") for part in path)
        if query := {key: value for key, value in query.items() if value is not None}:
            url += f"?{urlencode(query)}"
        data = None if body is None else json.dumps(body, separators=(",", ":"))
        return await self.exchange(method, url, data)

    async def upload(self, data: bytes, media_type: str | None) -> str:
        """Returns the file's `mxc://` address."""
        path = "/_matrix/media/v3/upload"
        stored = await self.exchange("POST", path, io.BytesIO(data), media_type or UNKNOWN_TYPE)
        return str(stored["content_uri"])

    async def exchange(
        self, method: str, url: str, data: Any = None, media_type: str = "application/json"
    ) -> Any:
        response = await self.send(method, url, data, {"Content-Type": media_type})
        if (answer := _parse(await response.read())) is None:
            raise NotMatrix
        return answer

    async def send(
        self, method: str, path: str, data: Any = None, headers: Any = None, *_: Any, **__: Any
    ) -> ClientResponse:
        """Every request of nio's comes through here too."""
        response = await self.stream(method, path, data, headers)
        with outages(self.via):
            await response.read()
        return response

    async def stream(
        self, method: str, path: str, data: Any = None, headers: Any = None
    ) -> ClientResponse:
        """A successful response, with its body still to be read."""
        token = {"Authorization": f"Bearer {self.access_token}"} if self.access_token else {}
        with outages(self.via):
            response: ClientResponse = await super().send(
                method, path, data, token | (headers or {}), timeout=TIMEOUT
            )
            if not response.ok:
                raise error_for(response, _parse(await response.read()), self.via)
        return response

    async def receive_response(self, response: nio.Response) -> None:
        if isinstance(response, nio.ErrorResponse):
            raise NotMatrix
        await super().receive_response(response)


def _parse(body: bytes) -> Any:
    try:
        return json.loads(body)
    except ValueError:
        return None
