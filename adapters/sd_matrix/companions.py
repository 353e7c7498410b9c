"""A file below its caption, or a poll below its vote, is two events here and one to the core.

The message is sent first, and is the one that the core knows.
"""

from sd_core.ports import Desk

_WAY_BACK = {"file": "caption", "poll": "ballot"}


def pair(kind: str, room_id: str, message: str, companion: str) -> dict[str, str]:
    """For `Desk.remember`."""
    back = _WAY_BACK[kind]
    return {f"{kind}:{message}:{room_id}": companion, f"{back}:{companion}:{room_id}": message}


def companion_of(desk: Desk, kind: str, room_id: str, message: str) -> str | None:
    return desk.recall(f"{kind}:{message}:{room_id}")


def message_of(desk: Desk, room_id: str, event_id: str) -> str:
    """The event itself, unless it is a companion."""
    found = (desk.recall(f"{back}:{event_id}:{room_id}") for back in _WAY_BACK.values())
    return event_id and next(filter(None, found), event_id)
