"""Makes an input safe to work on, whichever adapter it came from."""

import json
from zlib import crc32

import msgspec
from msgspec.structs import replace

from sd_core.ports import Account, Edit, Input, Message, Press
from sd_core.spelling import visible


def cleaned(said: Input) -> Input:
    said = _encodable(said)
    if isinstance(said, Message | Press | Edit):
        return replace(said, sender=_with_visible_name(said.sender))
    return said


def _with_visible_name(account: Account) -> Account:
    if visible(account.name):
        return account
    handle = visible(account.handle).removeprefix("@")
    return replace(account, name=handle or f"#{crc32(account.id.encode()) % 10_000:04}")


def _encodable(said: Input) -> Input:
    """Half a surrogate pair can arrive in any text, and could be neither stored nor sent."""
    try:
        msgspec.json.encode(said)
    except UnicodeEncodeError:
        whole = json.dumps(msgspec.to_builtins(said), ensure_ascii=False).encode(errors="replace")
        return msgspec.json.decode(whole, type=type(said))
    return said
