"""The pictures' bytes, each a JPEG. The schema deletes one with the last entry that shows it."""

from collections.abc import Iterator
from hashlib import sha256

from sd_core.runtime.store.database import Table

MOST_PICTURES, LARGEST_PICTURE = 240, 140_000
"""In a campaign, and bytes each. In base64 that is 45 MB, and a bot may send a book of 50."""
MEDIA_TYPE = "image/jpeg"


def id_of(content: bytes) -> str:
    return sha256(content).hexdigest()[:32]


class Pictures(Table):
    def add(self, campaign: str, content: bytes) -> None:
        self._sql("REPLACE INTO pictures VALUES (?, ?, ?)", campaign, id_of(content), content)

    def content(self, campaign: str, picture: str) -> bytes | None:
        """None if it has been erased, or is damaged."""
        query = "SELECT CAST(content AS BLOB) FROM pictures WHERE campaign = ? AND id = ?"
        content: bytes | None = self._sql.one(query, campaign, picture)
        return content if content and id_of(content) == picture else None

    def everything(self, campaign: str) -> Iterator[bytes]:
        pictures = self._sql.column("SELECT id FROM pictures WHERE campaign = ?", campaign)
        return filter(None, (self.content(campaign, each) for each in pictures))

    def is_full(self, campaign: str) -> bool:
        """Each showing counts, since the book holds a copy for each."""
        query = "SELECT count(*) FROM history WHERE campaign = ? AND picture IS NOT NULL"
        return int(self._sql.one(query, campaign)) >= MOST_PICTURES
