"""Requests to the homeserver, and the ways in which they fail."""

import io
import json
import logging
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self
from urllib.parse import quote, urlencode

import nio
from aiohttp import (
    ClientConnectorCertificateError,
    ClientConnectorError,
    ClientError,
    ClientResponse,
    ClientSSLError,
    ClientTimeout,
)
from msgspec import Struct
from nio.store import SqliteStore

from sd_core.ports import Backoff
from sd_matrix.client.events import Json, parse_as

KEY_STORE = "keys.db"
UNKNOWN_TYPE = "application/octet-stream"
TIMEOUT = ClientTimeout(sock_connect=15, sock_read=120)

# nio's warnings quote decrypted events, and peewee's debug lines quote keys.
for library in ("nio", "peewee"):
    logging.getLogger(library).setLevel(logging.CRITICAL)


class RequestError(Exception):
    """A request failed."""


class Outage(RequestError):
    """The same request may work later."""


class Throttled(Outage):
    """The homeserver asks for a pause."""

    def __init__(self, seconds: float) -> None:
        super().__init__("too many requests")
        self.seconds = seconds


class LoggedOut(RequestError):
    """The homeserver does not know the access token."""

    def __init__(self, *, soft: bool) -> None:
        super().__init__("the access token is not valid")
        self.soft = soft
        """The device still exists, and may log in again."""


class Refused(RequestError):
    """The homeserver refused the request, and would refuse it again."""

    def __init__(self, status: int, code: str, message: str) -> None:
        super().__init__(f"{code or status} {message}".strip())
        self.status = status
        self.code = code


class _Error(Struct):
    errcode: str = ""
    error: str = ""
    retry_after_ms: float | None = None
    soft_logout: bool = False
    flows: Any = None


class Client(nio.AsyncClient):
    """nio's client, changed to raise its errors and never to wait or retry by itself."""

    def __init__(self, homeserver: str, user: str, folder: Path | None = None) -> None:
        """Without a folder it has no keys, and touches no file."""
        config = nio.AsyncClientConfig(store=SqliteStore, store_name=KEY_STORE)
        super().__init__(homeserver.rstrip("/"), user, store_path=str(folder or ""), config=config)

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
            raise Outage("its answer is not Matrix")
        return answer

    async def send(
        self, method: str, path: str, data: Any = None, headers: Any = None, *_: Any, **__: Any
    ) -> ClientResponse:
        """Every request of nio's comes through here too."""
        response = await self.stream(method, path, data, headers)
        with outages():
            await response.read()
        return response

    async def stream(
        self, method: str, path: str, data: Any = None, headers: Any = None
    ) -> ClientResponse:
        """A successful response, with its body still to be read."""
        token = {"Authorization": f"Bearer {self.access_token}"} if self.access_token else {}
        with outages():
            response: ClientResponse = await super().send(
                method, path, data, token | (headers or {}), timeout=TIMEOUT
            )
            if not response.ok:
                raise _error_for(response, parse_as(_parse(await response.read()), _Error))
        return response

    async def receive_response(self, response: nio.Response) -> None:
        if isinstance(response, nio.ErrorResponse):
            raise Outage("its answer is not Matrix")
        await super().receive_response(response)


@contextmanager
def outages() -> Iterator[None]:
    try:
        yield
    except (ClientError, TimeoutError) as error:
        raise Outage(_cause(error)) from error


def _cause(error: Exception) -> str:
    """A plain text, because aiohttp's own is long and may quote a URL."""
    match error:
        case TimeoutError():
            return "no answer"
        case ClientConnectorCertificateError():
            return "its TLS certificate is not valid"
        case ClientSSLError():
            return "the TLS handshake failed"
        case ClientConnectorError(os_error=socket.gaierror()):
            return "its host name is not found"
        case ClientConnectorError(os_error=ConnectionRefusedError()):
            return "it refuses the connection"
    return "the connection failed"


def pause_after(outage: Outage, backoff: Backoff) -> float:
    """The pause that the homeserver asked for, or else the next one of the backoff."""
    pause = backoff.next()
    return outage.seconds if isinstance(outage, Throttled) else pause


def _parse(body: bytes) -> Any:
    try:
        return json.loads(body)
    except ValueError:
        return None


def _error_for(response: ClientResponse, error: _Error) -> RequestError:
    status = response.status
    if status == 429:
        # The header is the standard, but whole seconds; the older field is exact.
        header = response.headers.get("Retry-After", "")
        seconds = (error.retry_after_ms or 0) / 1000 or (int(header) if header.isdecimal() else 5)
        return Throttled(max(seconds, 0.05))
    if error.errcode == "M_UNKNOWN_TOKEN":
        return LoggedOut(soft=error.soft_logout)
    # If its homeserver is down, a reverse proxy may answer even 404, but with no Matrix error.
    if status < 500 and (error.errcode or error.flows or status == 413):
        return Refused(status, error.errcode, error.error)
    return Outage(f"HTTP {status}")
