"""Picks the proxy for a server, by one rule for every platform."""

import re
from urllib.parse import quote, unquote, urlsplit
from urllib.request import getproxies, proxy_bypass

from msgspec import Struct

from sd_core.config.problem import Problem

# The proxy looks names up under each spelling of SOCKS, because a block may be in the DNS.
_SCHEMES = {
    "http": ("http", 80),
    "https": ("https", 443),
    **dict.fromkeys(("socks5", "socks5h", "socks"), ("socks5", 1080)),
}
# Not `urlsplit`, which ends a password at a slash or a hash sign.
_ADDRESS = re.compile(
    r"(?:(?P<scheme>\w+)://)?(?:(?P<user>[^:]*)(?::(?P<password>.*))?@)?"
    r"(?P<host>[\w-]+(?:\.[\w-]+)*\.?|\[[0-9a-fA-F:.]+\])(?::(?P<port>[0-9]{1,5}))?/?",
    re.ASCII,
)


class Proxy(Struct, frozen=True):
    """Its `str` and `repr` leave the login out, so they are fit for a message."""

    scheme: str
    """`http`, `https` or `socks5`."""
    host: str
    port: int
    user: str = ""
    password: str = ""

    @property
    def url(self) -> str:
        """With the login, for an HTTP library."""
        login = f"{quote(self.user, safe='')}:{quote(self.password, safe='')}@" if self.user else ""
        return f"{self.scheme}://{login}{self.host}:{self.port}"

    def __repr__(self) -> str:
        return f"{self.scheme}://{self.host}:{self.port}"


def proxy_for(server: str, configured: str = "") -> Proxy | None:
    """The proxy for that URL, or None to connect directly. Raises `Problem` for a wrong address.

    `configured` is the section's `proxy` key. It wins over `HTTPS_PROXY` or `HTTP_PROXY`, and those
    over `ALL_PROXY`. None of them applies to a server that `NO_PROXY` lists.
    """
    chosen = _read(configured, "proxy") if configured.strip() else None
    target, variables = urlsplit(server), getproxies()
    if proxy_bypass(target.netloc.rpartition("@")[2]) or proxy_bypass(target.hostname or ""):
        return None
    for kind in (target.scheme, "all"):
        if not chosen and variables.get(kind, "").strip():
            chosen = _read(variables[kind], f"The variable {kind.upper()}_PROXY")
    return chosen


def _read(address: str, source: str) -> Proxy:
    found = _ADDRESS.fullmatch(address.strip().strip("\"'"))
    if found and (known := _SCHEMES.get((found["scheme"] or "http").lower())):
        scheme, port = known[0], int(found["port"] or known[1])
        if 0 < port < 2**16:
            user, password = unquote(found["user"] or ""), unquote(found["password"] or "")
            return Proxy(scheme, found["host"], port, user, password)
    # The address is not quoted, because it may hold a password.
    raise Problem(
        f"{source} is not the address of a SOCKS5 or HTTP proxy. Write it like "
        "socks5://HOST:1080 or http://USER:PASSWORD@HOST:3128."
    )
