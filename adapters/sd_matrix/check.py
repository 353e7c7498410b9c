"""`check` for Matrix. It never syncs or opens the key store, which a running bot may be using."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import suppress
from pathlib import Path

from sd_core.ports import Finding, Problem
from sd_matrix import ids
from sd_matrix.client import login, profile
from sd_matrix.client.discovery import find_homeserver, site_of
from sd_matrix.client.errors import (
    Locked,
    NotMatrix,
    Outage,
    Refused,
    RequestError,
    Throttled,
    through,
)
from sd_matrix.client.http import KEY_STORE, Client
from sd_matrix.encryption import cross_signing
from sd_matrix.rooms.state import fetch_state
from sd_matrix.settings import Settings

TIMEOUT = 20
_LIMITED = (
    "The account's rate limit is still in force, so a busy table may wait. "
    "docs/matrix.md shows how to lift it."
)


async def check(
    settings: Settings, folder: Path, operators: Sequence[str]
) -> AsyncIterator[Finding]:
    async with Client(settings) as client:
        reached = await _address(client, settings)
        yield reached
        if not reached.ok:
            return
        try:
            async for finding in _account(client, settings, folder, operators):
                yield finding
        except Problem as problem:
            yield Finding(False, str(problem))
        except Locked as locked:
            yield Finding(False, f"On Matrix, {locked}.")
        except Throttled as wait:
            yield Finding(
                False, f"The homeserver asks for a pause: check again in {wait.seconds:.0f} s."
            )
        except RequestError as fault:
            yield Finding(False, f"The homeserver failed while it was being checked ({fault}).")


async def _address(client: Client, settings: Settings) -> Finding:
    try:
        async with asyncio.timeout(TIMEOUT):
            await find_homeserver(client, settings)
    except Problem as problem:
        return Finding(False, str(problem))
    except TimeoutError:
        return _not_reached(client, settings, Outage(f"no answer{through(client.via)}"))
    except RequestError as fault:
        return _not_reached(client, settings, fault)
    return Finding(True, f"{client.homeserver} is a Matrix homeserver{through(client.via)}.")


def _not_reached(client: Client, settings: Settings, fault: RequestError) -> Finding:
    if isinstance(fault, NotMatrix):
        advice = "Mend that, or set homeserver to the address that your own client shows."
    elif client.via:
        advice = "Check the proxy, or list the homeserver in NO_PROXY to reach it directly."
    else:
        advice = (
            "It may be down. "
            "If the address has never worked, compare it with the one that your own client shows."
        )
    site = site_of(settings)
    return Finding(False, f"No Matrix homeserver answers at {site} ({fault}). {advice}")


async def _account(
    client: Client, settings: Settings, folder: Path, operators: Sequence[str]
) -> AsyncIterator[Finding]:
    stored = login.stored_login(settings, folder)
    failure, device = "", ""
    for token in login.tokens(settings, stored):
        try:
            device = await _device(client, token, stored, folder)
            break
        except login.Unusable as unusable:
            failure = str(unusable)
    if device:
        yield Finding(True, f"{settings.user} is logged in as the device {device}.")
        async for finding in _details(client, settings, folder, device, operators):
            yield finding
    elif not settings.password:
        yield Finding(False, f"{failure} {login.ADVICE}" if failure else login.NO_LOGIN)
    if settings.password:
        await login.by_password(client, settings.password)
        try:
            again = f" {failure} The bot will log in again." if failure and not device else ""
            yield Finding(True, f"The password of {settings.user} is right.{again}")
            if not device:
                async for finding in _details(client, settings, folder, device, operators):
                    yield finding
        finally:
            await client.call("POST", "logout", body={})


async def _device(client: Client, token: str, stored: login.Login | None, folder: Path) -> str:
    device, published = await login.identify(client, token)
    ours = stored.identity if stored and (folder / KEY_STORE).exists() else ""
    if published not in ("", ours):
        raise login.Unusable(login.KEYS_LOST)
    return device


async def _operator(client: Client, operator: str) -> Finding:
    user = ids.to_matrix(operator)
    try:
        await client.call("GET", "profile", user)
    except Throttled:
        raise
    except Outage:
        return Finding(False, f"The server of the operator {operator} does not answer.")
    except Refused as refusal:
        if refusal.status == 403:
            return Finding(True, f"The homeserver does not say if the operator {operator} exists.")
        # An account with no name or picture has no profile, but it still has devices.
        keys = await client.call("POST", "keys", "query", body={"device_keys": {user: []}})
        if not keys.get("device_keys", {}).get(user):
            return Finding(False, f"There is no account {operator}. Correct it in operators.")
    return Finding(True, f"The operator {operator} exists.")


async def _rate_limit(client: Client, settings: Settings) -> Finding:
    if await _is_rate_limited(client):
        if settings.rate_limit_lifted:
            return Finding(False, f"{_LIMITED} Until then, remove rate_limit_lifted.")
        return Finding(True, _LIMITED)
    if settings.rate_limit_lifted:
        return Finding(True, "The bot sends at full speed, since rate_limit_lifted is set.")
    return Finding(
        True,
        "The bot assumes a rate limit, but the homeserver showed none. "
        "If you have lifted it, set rate_limit_lifted = true in [matrix].",
    )


async def _is_rate_limited(client: Client) -> bool:
    """Sends no message. Synapse lifts an account's limits together, and presence has the lowest."""
    try:
        for _ in range(3):
            # An empty update changes nothing, but it is counted before it is refused.
            with suppress(Refused):
                await client.call("PUT", "presence", client.user, "status", body={})
    except Throttled:
        return True
    except Outage:
        pass  # A homeserver without presence may answer with any error.
    return False


async def _details(
    client: Client, settings: Settings, folder: Path, device: str, operators: Sequence[str]
) -> AsyncIterator[Finding]:
    published = await cross_signing.look_up(client, device)
    if published.signed:
        yield Finding(True, "The device is cross-signed.")
    elif published.has_identity and not cross_signing.can_sign(client.user, published, folder):
        cause = cross_signing.FOREIGN.format(path=folder / cross_signing.IDENTITY)
        yield Finding(False, cross_signing.UNSIGNED.format(cause=cause))
    yield Finding(True, f"Invitations are taken from: {', '.join(settings.inviters) or 'nobody'}.")
    yield await _rate_limit(client, settings)
    if fault := profile.avatar_fault(settings, folder):
        yield Finding(False, fault)
    for operator in operators:
        yield await _operator(client, operator)
    for room_id in (await client.call("GET", "joined_rooms"))["joined_rooms"]:
        room = await fetch_state(client, room_id)
        if room.successor:
            continue
        if not room.may_speak:
            yield Finding(
                False, f"The bot may not post in {room.name}. Raise its power level there."
            )
        elif not room.may_pin:
            yield Finding(
                True, f"{room.name} has no status board: make the bot a moderator for one."
            )
