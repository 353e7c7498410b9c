"""Finds the homeserver, which a site may name in its `.well-known/matrix/client`.

A configured address that is a homeserver is used as it is: it may be a shorter way than the one
that the server tells the world. Each failure is an outage, since a site can be mended meanwhile.
"""

from urllib.parse import urljoin

from msgspec import Struct, field

from sd_matrix.client.errors import NotMatrix, Refused, RequestError
from sd_matrix.client.events import parse_as
from sd_matrix.client.http import Client
from sd_matrix.settings import ADDRESS, Settings, server_of

WELL_KNOWN = "/.well-known/matrix/client"


class _Server(Struct):
    base_url: str = ""


class _Delegation(Struct):
    server: _Server = field(name="m.homeserver", default_factory=_Server)


def site_of(settings: Settings) -> str:
    return settings.homeserver or f"https://{server_of(settings.user)}"


async def find_homeserver(client: Client, settings: Settings) -> None:
    """Leaves the client pointed at a homeserver that has just answered."""
    site = site_of(settings)
    if not settings.homeserver and await _follow(client, site):
        return
    try:
        await _greet(client, site)
    except NotMatrix:
        if not settings.homeserver:
            raise NotMatrix(f"{site} is no homeserver, and has no {WELL_KNOWN}") from None
        if not await _follow(client, site):
            raise


async def _greet(client: Client, address: str) -> None:
    await client.point_at(address)
    try:
        answer = await client.exchange("GET", "/_matrix/client/versions")
    except Refused as refusal:
        raise NotMatrix(str(refusal)) from None
    if not isinstance(answer, dict) or "versions" not in answer:
        raise NotMatrix


async def _follow(client: Client, site: str) -> bool:
    """False if the site delegates to no one."""
    page = urljoin(site, WELL_KNOWN)
    await client.point_at(urljoin(site, "/"))
    try:
        response = await client.send("GET", WELL_KNOWN)
    except (NotMatrix, Refused):
        return False
    try:
        address = parse_as(await response.json(content_type=None), _Delegation).server.base_url
    except ValueError:
        raise NotMatrix(f"{page} is not JSON") from None
    if not ADDRESS.fullmatch(address):
        raise NotMatrix(f"{page} has no address under m.homeserver, base_url")
    if site.startswith("https:") and not address.startswith("https:"):
        raise NotMatrix(f"{page} leads to {address}, where the login would not be encrypted")
    try:
        await _greet(client, address)
    except RequestError as fault:
        raise NotMatrix(f"{page} leads to {address}, which fails: {fault}") from None
    return True
