"""The book's pictures. Each is inside the file, so that the book loads nothing."""

from base64 import b64encode
from collections.abc import Iterable

from sd_core.api import Chronicle, Entry
from sd_core.api.pictures import Picture


def uri_of(chronicle: Chronicle, picture: Picture) -> str:
    jpeg = chronicle.jpeg_of(picture)
    return f"data:image/jpeg;base64,{b64encode(jpeg).decode()}" if jpeg else ""


def portraits(entries: Iterable[Entry]) -> dict[int | str, Picture]:
    """The latest of each, by `Portrayed.of`."""
    found: dict[int | str, Picture] = {}
    for entry in entries:
        if entry.kind == "Joined":
            # Someone else may have had this id before an `/undo`.
            found.pop(entry.fields["survivor"], None)
        elif entry.kind == "Portrayed" and entry.picture:
            found[entry.fields["of"]] = entry.picture
    return found
