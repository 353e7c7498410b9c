"""Files, in and out. Their bytes are never changed, only encrypted where the room is."""

import asyncio
import json
import mimetypes
import re
from typing import Annotated, Any

import msgspec
from nio import EncryptionError
from nio.crypto import decrypt_attachment, encrypt_attachment

from sd_core.ports import Attachment, File, TooLarge, Undeliverable
from sd_matrix import ids
from sd_matrix.client.errors import outages
from sd_matrix.client.events import Json, parse_as
from sd_matrix.client.http import UNKNOWN_TYPE, Client

_MSGTYPES = {"image": "m.image", "audio": "m.audio", "video": "m.video", "file": "m.file"}
KINDS = {msgtype: kind for kind, msgtype in _MSGTYPES.items()} | {"m.sticker": "image"}
_VOICE = "org.matrix.msc3245.voice"
_AUDIO = "org.matrix.msc1767.audio"
_SPOILER = ("m.spoiler", "page.codeberg.everypizza.msc4193.spoiler")
_MXC = re.compile(r"mxc://([\w\[][\w.:\[\]-]*/[\w-]+)", re.ASCII)
_Count = Annotated[float, msgspec.Meta(ge=0, lt=2**53)]


class _Info(msgspec.Struct):
    mimetype: str = UNKNOWN_TYPE
    size: _Count | None = None
    w: _Count | None = None
    h: _Count | None = None
    duration: _Count | None = None
    """Milliseconds."""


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
    if msgtype == "m.sticker":
        # A sticker has a description in place of a file name.
        name += mimetypes.guess_extension(info.mimetype, strict=False) or ""
    size, width, height = (None if n is None else int(n) for n in (info.size, info.w, info.h))
    return Attachment(
        kind,
        name,
        found,
        info.mimetype[: ids.LONGEST],
        size,
        spoiler=any(content.get(key) is True for key in _SPOILER),
        seconds=info.duration / 1000 if info.duration else None,
        width=width,
        height=height,
        sticker=msgtype == "m.sticker",
    )


async def download(client: Client, attachment: Attachment, limit: int) -> bytes:
    source = parse_as(json.loads(attachment.source), _Source)
    path = f"/_matrix/client/v1/media/download/{source.url.removeprefix('mxc://')}"
    data = bytearray()
    with outages(client.via):
        async with await client.stream("GET", path) as response:
            async for chunk in response.content.iter_chunked(2**16):
                if max(response.content_length or 0, len(data) + len(chunk)) > limit:
                    raise TooLarge(f"it is over {limit} bytes")
                data += chunk
    return await asyncio.to_thread(_decrypt, bytes(data), source) if source.key else bytes(data)


def _decrypt(data: bytes, source: _Source) -> bytes:
    try:
        return bytes(decrypt_attachment(data, source.key["k"], source.hashes["sha256"], source.iv))
    except (EncryptionError, KeyError, ValueError):
        raise Undeliverable("it does not decrypt") from None


async def upload(client: Client, file: File, *, encrypt: bool) -> Json:
    """Returns the content of a message that shows the file."""
    data, keys = file.content, None
    if encrypt:
        # A book full of pictures would hold every room up.
        data, keys = await asyncio.to_thread(encrypt_attachment, data)
    media_type = None if encrypt or not file.media_type.isprintable() else file.media_type
    url = {"url": await client.upload(data, media_type)}
    return _description(file) | ({"file": keys | url} if keys else url)


def _description(file: File) -> Json:
    duration = round(file.seconds * 1000) if file.seconds else None
    sizes = {"w": file.width, "h": file.height, "duration": duration}
    info = {"mimetype": file.media_type, "size": len(file.content)}
    content: Json = {
        "msgtype": _MSGTYPES.get(file.kind, "m.file"),
        "body": file.name,
        "filename": file.name,
        "info": info | {key: value for key, value in sizes.items() if value},
        "m.mentions": {},
    }
    if file.spoiler:
        # Not every client covers a picture. None shows a plain file before it is opened.
        return content | {"msgtype": "m.file"} | dict.fromkeys(_SPOILER, True)
    if file.kind == "voice":
        audio = {"duration": duration} if duration else {}
        return content | {"msgtype": "m.audio", _VOICE: {}, _AUDIO: audio}
    return content
