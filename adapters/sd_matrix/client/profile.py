"""The bot's display name and avatar.

A key in the configuration always applies. The defaults apply only to an account that has no name
or picture of its own.
"""

import asyncio
import hashlib
import logging
import mimetypes
from contextlib import suppress
from pathlib import Path

from sd_core.ports import Backoff, Desk
from sd_matrix.client.errors import Outage, Refused, pause_after
from sd_matrix.client.events import Json
from sd_matrix.client.http import Client
from sd_matrix.settings import Settings

log = logging.getLogger(__name__)

DEFAULT_NAME = "Shotgun Diaries"
DEFAULT_AVATAR = Path(__file__).with_name("avatar.png")


def avatar_file(settings: Settings, folder: Path) -> Path | None:
    """The picture that the configuration names, unless that is an `mxc://` address."""
    if not settings.avatar or settings.avatar.startswith("mxc://"):
        return None
    return folder.parent / Path(settings.avatar).expanduser()


def avatar_fault(settings: Settings, folder: Path) -> str:
    """Empty if there is none."""
    if (file := avatar_file(settings, folder)) and not file.is_file():
        return f"There is no picture at {file.absolute()}. Correct avatar in [matrix]."
    return ""


class Profile:
    """Keeps the account's profile as the settings say."""

    def __init__(self, client: Client, settings: Settings, desk: Desk) -> None:
        self._client = client
        self._settings = settings
        self._desk = desk
        self._changed = asyncio.Event()

    def reconfigure(self, settings: Settings) -> None:
        self._settings = settings
        self._changed.set()

    async def run(self) -> None:
        """Until cancelled. A failure here never stops play."""
        backoff = Backoff(longest=600)
        while True:
            self._changed.clear()
            try:
                await self._apply()
            except Outage as outage:
                await asyncio.sleep(pause_after(outage, backoff))
                continue
            except (Refused, OSError) as error:
                log.warning("Could not set the bot's Matrix name or avatar (%s).", error)
            await self._changed.wait()

    async def _apply(self) -> None:
        profile: Json = {}
        # Some servers answer 404 for an empty profile.
        with suppress(Refused):
            profile = await self._client.call("GET", "profile", self._client.user)
        await self._set(profile, "displayname", self._name(profile.get("displayname")))
        await self._set(profile, "avatar_url", await self._avatar(profile.get("avatar_url")))

    async def _set(self, profile: Json, key: str, value: str) -> None:
        if value and value != profile.get(key):
            await self._client.call("PUT", "profile", self._client.user, key, body={key: value})

    def _name(self, current: str | None) -> str:
        if self._settings.display_name is not None:
            return self._settings.display_name
        # A new account is named after its id.
        localpart = self._client.user[1:].partition(":")[0]
        return DEFAULT_NAME if current in (None, "", localpart) else ""

    async def _avatar(self, current: str | None) -> str:
        if self._settings.avatar is None:
            return "" if current else await self._upload(DEFAULT_AVATAR)
        file = avatar_file(self._settings, self._desk.folder)
        return await self._upload(file) if file else self._settings.avatar

    async def _upload(self, file: Path) -> str:
        """Returns the picture's address. The same picture is uploaded only once."""
        picture = await asyncio.to_thread(file.read_bytes)
        key = f"avatar:{self._client.user}:{hashlib.sha256(picture).hexdigest()}"
        if not (address := self._desk.recall(key)):
            address = await self._client.upload(
                picture, mimetypes.guess_type(file, strict=False)[0]
            )
            await self._desk.remember({key: address})
        return address
