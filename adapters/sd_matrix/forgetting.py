"""Every place where a person's id is stored. It needs no login, so it works in an outage too."""

from sd_core.ports import Desk
from sd_matrix.encryption.devices import delete_devices
from sd_matrix.encryption.late_keys import LateKeys
from sd_matrix.rooms.direct import without_person
from sd_matrix.settings import Settings


async def forget(user: str, settings: Settings, desk: Desk) -> None:
    delete_devices(desk.folder, user)
    late = LateKeys(desk)
    late.forget(user)
    await desk.remember(late.changes() | without_person(desk, settings, user))
