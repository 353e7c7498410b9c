"""Unless it is a picture, a file and its caption are two events here, and one to the core.

Older clients save a file under its `body`, so a caption cannot go there. The caption is sent
first, and its event is the one that the core knows.
"""

from sd_core.ports import Desk


class Captions:
    """Remembers which of the bot's files belongs to which caption."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk

    async def add(self, room_id: str, *, caption: str, file: str) -> None:
        await self._desk.remember(
            {f"file:{caption}:{room_id}": file, f"caption:{file}:{room_id}": caption}
        )

    def file_of(self, room_id: str, event_id: str) -> str | None:
        return self._desk.recall(f"file:{event_id}:{room_id}")

    def caption_of(self, room_id: str, event_id: str) -> str:
        """The event itself, unless it is a file with a caption."""
        return event_id and (self._desk.recall(f"caption:{event_id}:{room_id}") or event_id)
