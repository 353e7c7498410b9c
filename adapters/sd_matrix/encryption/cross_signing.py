"""Signs the bot's device with its account's identity, which nio cannot do.

Without this, clients that trust only signed devices send the bot no keys. An identity that the
account already has is never replaced.
"""

import logging
import secrets
from pathlib import Path

from Crypto.Signature import eddsa
from msgspec import Struct, field
from nio import Api
from unpaddedbase64 import encode_base64

from sd_matrix.client import credentials
from sd_matrix.client.errors import Refused
from sd_matrix.client.events import Json
from sd_matrix.client.http import Client

log = logging.getLogger(__name__)

IDENTITY = "cross-signing.json"
UNSIGNED = (
    "The bot's Matrix device is not cross-signed, so clients that trust only signed devices "
    "cannot play: {cause}."
)
FOREIGN = (
    "the account's identity was made elsewhere. Restore {path}, "
    "or verify the device from the client that made it"
)


class _Secrets(Struct, frozen=True):
    master: bytes = field(default_factory=lambda: secrets.token_bytes(32))
    self_signing: bytes = field(default_factory=lambda: secrets.token_bytes(32))


class _Key:
    def __init__(self, user: str, usage: str, seed: bytes) -> None:
        self._user = user
        secret = eddsa.import_private_key(seed)
        self._signer = eddsa.new(secret, "rfc8032")
        public = encode_base64(secret.public_key().export_key(format="raw"))
        self.id = f"ed25519:{public}"
        self.published = {"user_id": user, "usage": [usage], "keys": {self.id: public}}

    def sign(self, signed: Json) -> Json:
        bare = {key: signed[key] for key in signed.keys() - {"signatures", "unsigned"}}
        signature = self._signer.sign(Api.to_canonical_json(bare).encode())
        return bare | {"signatures": {self._user: {self.id: encode_base64(signature)}}}


class Published(Struct, frozen=True):
    """What the homeserver shows others of the bot's keys."""

    has_identity: bool
    signers: set[str]
    device: Json

    @property
    def signed(self) -> bool:
        signatures = self.device.get("signatures", {}).get(self.device.get("user_id"), {})
        return not self.signers.isdisjoint(signatures)


async def look_up(client: Client, device: str) -> Published:
    user = client.user
    found = await client.call("POST", "keys", "query", body={"device_keys": {user: [device]}})
    return Published(
        has_identity=user in found.get("master_keys", {}),
        signers=set(found.get("self_signing_keys", {}).get(user, {}).get("keys", {})),
        device=found.get("device_keys", {}).get(user, {}).get(device, {}),
    )


def can_sign(user: str, published: Published, folder: Path) -> bool:
    seeds = credentials.load(folder / IDENTITY, _Secrets) or _Secrets()
    return _Key(user, "self_signing", seeds.self_signing).id in published.signers


async def cross_sign(client: Client, folder: Path) -> None:
    published = await look_up(client, str(client.device_id))
    if published.signed:
        return
    try:
        cause = await _sign(client, published, folder / IDENTITY)
    except Refused as refusal:
        cause = f"the homeserver refused ({refusal})"
    if cause:
        log.warning(UNSIGNED.format(cause=cause))


async def _sign(client: Client, published: Published, path: Path) -> str:
    """Returns why the device could not be signed, or an empty string."""
    seeds = credentials.load(path, _Secrets) or _Secrets()
    signer = _Key(client.user, "self_signing", seeds.self_signing)
    if not published.has_identity:
        credentials.save(path, seeds)
        master = _Key(client.user, "master", seeds.master)
        keys = {"master_key": master.published, "self_signing_key": master.sign(signer.published)}
        await client.call("POST", "keys", "device_signing", "upload", body=keys)
    elif signer.id not in published.signers:
        return FOREIGN.format(path=path)
    signed = {client.user: {published.device["device_id"]: signer.sign(published.device)}}
    answer = await client.call("POST", "keys", "signatures", "upload", body=signed)
    return "the homeserver refused the signature" if answer.get("failures") else ""
