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


async def publish_profile(client: Client, settings: Settings, desk: Desk) -> None:
    """A failure here never stops play."""
    backoff = Backoff(longest=600)
    while True:
        try:
            await _publish(client, settings, desk)
            return
        except Outage as outage:
            await asyncio.sleep(pause_after(outage, backoff))
        except (Refused, OSError) as error:
            log.warning("Could not set the bot's Matrix name or avatar (%s).", error)
            return


async def _publish(client: Client, settings: Settings, desk: Desk) -> None:
    profile: Json = {}
    # Some servers answer 404 for an empty profile.
    with suppress(Refused):
        profile = await client.call("GET", "profile", client.user)

    async def change(key: str, value: str | None) -> None:
        if value and value != profile.get(key):
            await client.call("PUT", "profile", client.user, key, body={key: value})

    # A new account is named after its id.
    is_unnamed = profile.get("displayname") in (None, "", client.user[1:].partition(":")[0])
    name = settings.display_name
    await change("displayname", DEFAULT_NAME if name is None and is_unnamed else name)
    needs_ours = settings.avatar is None and not profile.get("avatar_url")
    file = DEFAULT_AVATAR if needs_ours else avatar_file(settings, desk.folder)
    await change("avatar_url", await _upload(client, desk, file) if file else settings.avatar)


async def _upload(client: Client, desk: Desk, file: Path) -> str:
    """Returns the picture's address. The same picture is uploaded only once."""
    picture = await asyncio.to_thread(file.read_bytes)
    key = f"avatar:{client.user}:{hashlib.sha256(picture).hexdigest()}"
    if not (address := desk.recall(key)):
        address = await client.upload(picture, mimetypes.guess_type(file, strict=False)[0])
        await desk.remember({key: address})
    return address
