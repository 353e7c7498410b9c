"""One-time codes, which link a room to a campaign or an account to a person."""

import re
import secrets
from typing import Literal

from sd_core.runtime.store.database import Table
from sd_core.text.spelling import fold

LIFETIME = 15 * 60
_ALPHABET = "abcdefghjkmnpqrstuvwxyz23456789"
_CODE = re.compile("-".join([f"[{_ALPHABET}]{{4}}"] * 4))

Kind = Literal["link", "iam"]


def new_code() -> str:
    return "-".join("".join(secrets.choice(_ALPHABET) for _ in range(4)) for _ in range(4))


class Codes(Table):
    """The codes that have not been used or expired."""

    def add(self, kind: Kind, code: str, subject: str, now: float) -> None:
        self._sql("DELETE FROM codes WHERE expires <= ?", now)
        self._sql("INSERT INTO codes VALUES (?, ?, ?, ?)", code, kind, subject, now + LIFETIME)

    def subject(self, kind: Kind, typed: str, now: float) -> str | None:
        return self._sql.text(
            "SELECT subject FROM codes WHERE code = ? AND kind = ? AND expires > ?",
            next(iter(_codes_in(typed)), ""),
            kind,
            now,
        )

    def void(self, kind: Kind, text: str) -> None:
        """Ends every code of this kind that the text shows."""
        for code in _codes_in(text):
            self._sql("DELETE FROM codes WHERE code = ? AND kind = ?", code, kind)

    def withdraw(self, kind: Kind, subject: str) -> None:
        self._sql("DELETE FROM codes WHERE kind = ? AND subject = ?", kind, subject)


def _codes_in(text: str) -> list[str]:
    return _CODE.findall(fold(text))
