"""The ways in which a request to the homeserver fails."""

import socket
import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from aiohttp import (
    ClientConnectorError,
    ClientError,
    ClientHttpProxyError,
    ClientProxyConnectionError,
    ClientResponse,
)
from aiohttp_socks import ProxyConnectionError, ProxyError, ProxyTimeoutError
from msgspec import Struct

from sd_core.ports import Backoff, Proxy
from sd_matrix.client.events import parse_as

_SOCKS_ERRORS = (ProxyConnectionError, ProxyError, ProxyTimeoutError)


class RequestError(Exception):
    """A request failed."""


class Outage(RequestError):
    """The same request may work later."""


class NotMatrix(Outage):
    """Something else answers at this address, such as a web site."""

    def __init__(self, cause: str = "its answer is not Matrix") -> None:
        super().__init__(cause)


class Locked(Outage):
    """An admin of the homeserver has locked the account. Its login works again once unlocked."""

    def __init__(self) -> None:
        super().__init__(
            "the bot's account is locked, and an admin of its homeserver must unlock it"
        )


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


def pause_after(outage: Outage, backoff: Backoff) -> float:
    """The pause that the homeserver asked for, or else the next one of the backoff."""
    pause = backoff.next()
    return outage.seconds if isinstance(outage, Throttled) else pause


def error_for(response: ClientResponse, body: object, proxy: Proxy | None) -> RequestError:
    status, error = response.status, parse_as(body, _Error)
    if status == 429:
        # The header is the standard, but whole seconds; the older field is exact.
        header = response.headers.get("Retry-After", "")
        seconds = (error.retry_after_ms or 0) / 1000 or (int(header) if header.isdecimal() else 5)
        return Throttled(max(seconds, 0.05))
    if error.errcode == "M_UNKNOWN_TOKEN":
        return LoggedOut(soft=error.soft_logout)
    if error.errcode == "M_USER_LOCKED":
        return Locked()
    # A file that is too large to fetch from another server comes as a 502.
    is_too_large = status == 413 or error.errcode == "M_TOO_LARGE"
    if is_too_large or (status < 500 and (error.errcode or error.flows)):
        return Refused(status, error.errcode, error.error)
    if proxy and status == 407:
        return Outage(_refusal_of(proxy, status))
    # If its homeserver is down, a reverse proxy may answer even 404, but with no Matrix error.
    return (NotMatrix if status < 500 else Outage)(f"HTTP {status}{through(proxy)}")


@contextmanager
def outages(proxy: Proxy | None) -> Iterator[None]:
    try:
        yield
    except (ClientError, OSError, EOFError, *_SOCKS_ERRORS) as error:
        raise Outage(_cause(error, proxy)) from None


def _cause(error: Exception, proxy: Proxy | None) -> str:
    """A plain text, because aiohttp's own is long, and may quote a URL with a password in it."""
    match error:
        case ClientProxyConnectionError() | ProxyConnectionError():
            return f"the proxy {proxy} cannot be reached"
        case ClientHttpProxyError(status=status):
            return _refusal_of(proxy, status)
        case ProxyError():
            return f"the proxy {proxy} failed: {error}"
    return _failure(error) + through(proxy)


def _failure(error: BaseException | None) -> str:
    match error:
        case TimeoutError() | ProxyTimeoutError():
            return "no answer"
        case ssl.SSLCertVerificationError():
            return "its TLS certificate is not valid"
        case ssl.SSLError():
            return "the TLS handshake failed"
        case ClientConnectorError(os_error=socket.gaierror()):
            return "its host name is not found"
        case ClientConnectorError(os_error=ConnectionRefusedError()):
            return "it refuses the connection"
    return _failure(error.__cause__) if error else "the connection failed"


def _refusal_of(proxy: Proxy | None, status: int) -> str:
    if status == 407:
        return f"the proxy {proxy} needs another user name or password"
    return f"the proxy {proxy} answers HTTP {status}"


def through(proxy: Proxy | None) -> str:
    return f", through the proxy {proxy}" if proxy else ""
