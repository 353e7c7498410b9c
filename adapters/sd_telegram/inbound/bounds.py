"""Cuts every string and list of an update to a fixed size, before anything else reads it.

Telegram's own limits are lower than these, but `api_url` can name any server.
"""

from typing import Any

from telegram import MessageEntity

from sd_core.ports import LONGEST_MESSAGE
from sd_telegram.inbound import rich
from sd_telegram.inbound.entities import STYLES

# One character more than the core takes, so that it refuses a command that was cut.
LONGEST_STRING = LONGEST_MESSAGE + 1
LONGEST_LIST = 200
_USED = {*STYLES, MessageEntity.TEXT_LINK, MessageEntity.TEXT_MENTION}
# Without these, a spoiler would be uncovered or a quoted command would run.
_NEVER_DROPPED = (
    MessageEntity.SPOILER,
    MessageEntity.BLOCKQUOTE,
    MessageEntity.EXPANDABLE_BLOCKQUOTE,
)


def bounded(value: Any, key: str = "") -> Any:
    """`value` is decoded JSON, and `key` is its name in the object that holds it."""
    if key == rich.FIELD:  # It has many short lists and strings, and its reader knows when to stop.
        return value
    if isinstance(value, str):
        return value[:LONGEST_STRING]
    if isinstance(value, dict):
        return {name: bounded(item, name) for name, item in value.items()}
    if isinstance(value, list):
        kept = _bounded_entities(value) if key.endswith("entities") else value[:LONGEST_LIST]
        return [bounded(item) for item in kept]
    return value


def _bounded_entities(entities: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Past the limit, all spoilers become one, and so do all quotations."""
    used = [entity for entity in entities if entity["type"] in _USED]
    kept, rest = used[:LONGEST_LIST], used[LONGEST_LIST:]
    for kind in _NEVER_DROPPED:
        if joined := [entity for entity in rest if entity["type"] == kind]:
            start = min(entity["offset"] for entity in joined)
            end = max(entity["offset"] + entity["length"] for entity in joined)
            kept.append({"type": kind, "offset": start, "length": end - start})
    return kept
