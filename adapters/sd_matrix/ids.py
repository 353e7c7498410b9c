"""Converts between Matrix ids and the core's ids.

A ref names the room as well as the event: a direct chat may be replaced or a room upgraded, and
a homeserver refuses a reply or an edit that points to an event in another room.
"""

LONGEST = 255
"""Characters in an id. The names of people, rooms and files are cut to the same length."""
_PREFIX = "matrix:"


def to_core(matrix_id: str) -> str:
    return _PREFIX + matrix_id


def to_matrix(core_id: str) -> str:
    """Empty for an id of another platform."""
    return core_id.removeprefix(_PREFIX) if core_id.startswith(_PREFIX) else ""


def ref(room_id: str, event_id: str) -> str:
    return f"{room_id} {event_id}" if event_id else ""


def event_in(room_id: str, ref: str) -> str:
    """Empty unless the ref is of this room."""
    room, _, event_id = ref.partition(" ")
    return event_id if room == room_id else ""
