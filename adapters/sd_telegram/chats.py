"""Which chats the bot serves, and where a group went when it became a supergroup."""

from sd_core.ports import Desk, Moved, Text
from sd_telegram.address import Address, is_group


class Chats:
    def __init__(self, desk: Desk, allowed: frozenset[int] | None) -> None:
        self._desk = desk
        self._allowed = allowed

    def current(self, chat: int) -> int:
        return int(self._desk.recall(f"moved-to:{chat}") or chat)

    async def move(self, old: int, new: int) -> None:
        await self._desk.receive(
            Moved(id=f"moved:{old}", old=Address(old).id, new=Address(new).id),
            remember={f"moved-to:{old}": str(new), f"moved-from:{new}": str(old)},
        )

    def serves(self, chat: int, said: Text = ()) -> bool:
        if self._allowed is None or chat in self._allowed:
            return True
        if is_group(chat):
            return int(self._desk.recall(f"moved-from:{chat}") or chat) in self._allowed
        return self._desk.plays(Address(chat).id, said)

    async def turn_away(self, place: Address) -> None:
        """Says why, once a chat."""
        if self._desk.recall(told := f"turned-away:{place.chat}"):
            return
        if is_group(place.chat):
            notice = self._desk.words("telegram.strange_group", chat=str(place.chat))
        else:
            notice = self._desk.words("telegram.strange_person")
        await self._desk.post(place.id, notice, private=not is_group(place.chat))
        await self._desk.remember({told: "yes"})
