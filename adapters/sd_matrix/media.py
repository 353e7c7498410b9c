"""Files, in and out. Their bytes are never changed, only encrypted where the room is."""

import io
import json
import re
from typing import Any

import msgspec
from nio import EncryptionError
from nio.crypto import decrypt_attachment, encrypt_attachment

from sd_core.ports import Attachment, File, TooLarge, Undeliverable
from sd_matrix.client.events import Json, parse_as
from sd_matrix.client.http import Client, outages

_MSGTYPES = {"image": "m.image", "audio": "m.audio", "video": "m.video", "file": "m.file"}
KINDS = {msgtype: kind for kind, msgtype in _MSGTYPES.items()} | {"m.sticker": "image"}
_VOICE = "org.matrix.msc3245.voice"
_OPAQUE = "application/octet-stream"
_MXC = re.compile(r"mxc://([\w\[][\w.:\[\]-]*/[\w-]+)", re.ASCII)


class _Info(msgspec.Struct):
    mimetype: str = _OPAQUE
    size: int | None = None


class _Source(msgspec.Struct):
    url: str = ""
    iv: str = ""
    key: dict[str, Any] = {}
    hashes: dict[str, str] = {}


def attachment(msgtype: str, name: str, content: Json) -> Attachment:
    kind = "voice" if msgtype == "m.audio" and _VOICE in content else KINDS[msgtype]
    info = parse_as(content.get("info"), _Info)
    source = parse_as(content.get("file") or {"url": content.get("url")}, _Source)
    found = json.dumps(msgspec.to_builtins(source)) if _MXC.fullmatch(source.url) else ""
    return Attachment(kind, name, found, info.mimetype, info.size)


async def download(client: Client, attachment: Attachment, limit: int) -> bytes:
    source = parse_as(json.loads(attachment.source), _Source)
    path = f"/_matrix/client/v1/media/download/{source.url.removeprefix('mxc://')}"
    data = bytearray()
    with outages():
        async with await client.stream("GET", path) as response:
            async for chunk in response.content.iter_chunked(2**16):
                if max(response.content_length or 0, len(data) + len(chunk)) > limit:
                    raise TooLarge(f"it is over {limit} bytes")
                data += chunk
    return _decrypt(bytes(data), source) if source.key else bytes(data)


def _decrypt(data: bytes, source: _Source) -> bytes:
    try:
        return bytes(decrypt_attachment(data, source.key["k"], source.hashes["sha256"], source.iv))
    except (EncryptionError, KeyError, ValueError):
        raise Undeliverable("it does not decrypt") from None


async def upload(client: Client, file: File, *, encrypt: bool) -> Json:
    """Returns the content of a message that shows the file."""
    data, keys = encrypt_attachment(file.content) if encrypt else (file.content, None)
    media_type = _OPAQUE if encrypt or not file.media_type.isprintable() else file.media_type
    stored = await client.exchange("POST", "/_matrix/media/v3/upload", io.BytesIO(data), media_type)
    url = {"url": stored["content_uri"]}
    content: Json = {
        "msgtype": _MSGTYPES.get(file.kind, "m.file"),
        "filename": file.name,
        "info": {"mimetype": file.media_type, "size": len(file.content)},
    }
    if file.kind == "voice":
        content |= {"msgtype": "m.audio", _VOICE: {}}
    return content | ({"file": keys | url} if keys else url)
