"""Logging in: by the stored token, else by the configured one, else by password.

Other clients refuse a device whose keys change. So a token is used only if the keys of its device
are in the key store. If they are not, the bot logs in as a new device.
"""

import logging
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from sd_core.ports import Problem
from sd_matrix.client import credentials
from sd_matrix.client.errors import LoggedOut, Refused, RequestError
from sd_matrix.client.http import KEY_STORE, Client
from sd_matrix.settings import Settings

log = logging.getLogger(__name__)

LOGIN = "login.json"
DEVICE_NAME = "Shotgun Diaries"
ADVICE = "Put the account's password, or a new access_token, in [matrix]. No game is lost."
NO_LOGIN = "Matrix needs a password or an access_token in [matrix] for the first login."
REVOKED = "The Matrix access token is wrong or was revoked."
KEYS_LOST = (
    "The encryption keys of the Matrix access token's device are not here: "
    "the key store was lost, or the token is another client's."
)


class Login(Struct, frozen=True):
    """The contents of `login.json`."""

    user: str
    device: str
    token: str
    identity: str = ""
    """The device's public Ed25519 key, as it is in the key store."""


class Unusable(Exception):
    """An access token cannot be used. The message says why."""

    def __init__(self, reason: str, *, device_remains: bool = False) -> None:
        super().__init__(reason)
        self.device_remains = device_remains


def stored_login(settings: Settings, folder: Path) -> Login | None:
    stored = credentials.load(folder / LOGIN, Login)
    return stored if stored and stored.user == settings.user else None


def tokens(settings: Settings, stored: Login | None) -> list[str]:
    known = (stored.token if stored else "", settings.access_token)
    return [token for token in dict.fromkeys(known) if token]


async def log_in(client: Client, settings: Settings, folder: Path) -> None:
    """Leaves the client logged in, with its key store open."""
    stored = stored_login(settings, folder)
    (folder / KEY_STORE).touch(0o600)
    failure: Unusable | None = None
    for token in tokens(settings, stored):
        try:
            device, published = await identify(client, token)
            if published not in ("", _open_keys(client, device, token)):
                raise Unusable(KEYS_LOST)
            assert client.olm
            client.olm.account.shared = bool(published)
            break
        except Unusable as unusable:
            failure = unusable
    else:
        if not settings.password:
            raise Problem(f"{failure} {ADVICE}" if failure else NO_LOGIN)
        device = stored.device if stored and failure and failure.device_remains else ""
        _open_keys(client, *await by_password(client, settings.password, device))
        if failure:
            log.warning("%s The bot has logged in again by password.", failure)
    assert client.olm
    identity = client.olm.account.identity_keys["ed25519"]
    login = Login(settings.user, str(client.device_id), client.access_token, identity)
    if login != stored:
        credentials.save(folder / LOGIN, login)
    if stored and stored.device != login.device:
        await _log_out(settings, client.homeserver, stored)


async def identify(client: Client, token: str) -> tuple[str, str]:
    """The token's device, and the Ed25519 key that it has published, if any."""
    client.access_token = token
    try:
        who = await client.call("GET", "account", "whoami")
    except LoggedOut as out:
        raise Unusable(
            REVOKED + _quotes_in(token, "access_token"), device_remains=out.soft
        ) from None
    user, device = who["user_id"], who.get("device_id")
    if user != client.user:
        raise Unusable(f"The Matrix access token belongs to {user}, not to {client.user}.")
    if not device:
        raise Unusable("The Matrix access token has no device, which encryption needs.")
    found = await client.call("POST", "keys", "query", body={"device_keys": {user: [device]}})
    keys = found.get("device_keys", {}).get(user, {}).get(device, {}).get("keys", {})
    return device, keys.get(f"ed25519:{device}", "")


async def by_password(client: Client, password: str, device: str = "") -> tuple[str, str]:
    """Returns a device and its token. The device is new, unless one is named."""
    client.access_token = ""
    request = {
        "type": "m.login.password",
        "identifier": {"type": "m.id.user", "user": client.user},
        "password": password,
        "initial_device_display_name": DEVICE_NAME,
    } | ({"device_id": device} if device else {})
    try:
        granted = await client.call("POST", "login", body=request)
    except Refused as refusal:
        advice = (
            "Check user and password in [matrix]." + _quotes_in(password, "password")
            if refusal.status == 403
            else "Check homeserver in [matrix]; if it takes no passwords, use an access_token."
        )
        raise Problem(f"Matrix refused the login of {client.user} ({refusal}). {advice}") from None
    client.access_token = granted["access_token"]
    if granted["user_id"] != client.user:
        await client.call("POST", "logout", body={})
        raise Problem(f"The homeserver spells that account {granted['user_id']}. Put that in user.")
    return granted["device_id"], granted["access_token"]


def _quotes_in(secret: str, key: str) -> str:
    """Docker's `--env-file` keeps the quotes that a shell would drop."""
    if len(secret) > 1 and secret[0] == secret[-1] in "\"'":
        return f" The {key} begins and ends with a quote. If those are not part of it, remove them."
    return ""


def _open_keys(client: Client, device: str, token: str) -> str:
    """Loads or makes the device's keys, and returns its public Ed25519 key."""
    client.close_keys()
    try:
        client.restore_login(client.user, device, token)
    except Exception as error:  # nio passes on the errors of its database and of vodozemac.
        raise Problem(
            f"The Matrix key store {Path(client.store_path or '', KEY_STORE)} cannot be used "
            f"({error}). If it is damaged, delete it: no game is in it."
        ) from None
    assert client.olm
    return client.olm.account.identity_keys["ed25519"]


async def _log_out(settings: Settings, homeserver: str, old: Login) -> None:
    """Removes the old device, so that players' clients stop encrypting for it."""
    async with Client(settings) as client:
        await client.point_at(homeserver)
        client.access_token = old.token
        with suppress(RequestError):
            await client.call("POST", "logout", body={})
