"""Lets a platform's inputs through to the referee, and holds the commands of a flood back."""

import asyncio
import logging
from collections.abc import Mapping

from msgspec.structs import replace

from sd_core.api import phrase
from sd_core.ports import Input, Message, Press, Receipt, plain
from sd_core.runtime.inbound.flood.meter import Meter
from sd_core.runtime.inbound.pipeline import Handled, Referee
from sd_core.runtime.outbound.render import Renderer
from sd_core.runtime.store.letters import ReplyLetter
from sd_core.runtime.store.messages import address_of

MOST_FROM_A_PERSON, MOST_IN_A_ROOM = 500, 2000
_SAME_FLOOD = 60
"""Seconds of calm after which a room is warned anew."""

log = logging.getLogger(__name__)


class Floodgate:
    """Stands between one platform and the referee."""

    def __init__(self, referee: Referee) -> None:
        self._referee, self._store = referee, referee.store
        self.meter = Meter()
        self.holding = asyncio.Event()
        self._told: dict[tuple[str, str], float] = {}

    def receive(self, said: Input, remember: Mapping[str, str | None], *, backlog: bool) -> Handled:
        referee = self._referee
        if not isinstance(said, Message | Press):
            return referee.receive(said, remember)
        now = referee.store.clock.now()
        in_line = self._store.held.count_from(address_of(said), said.sender.id)
        if (in_line or not (backlog or self.meter.admits(said, now))) and self._may_act(said):
            return referee.receive(said, remember, instead=self._hold)
        handled = referee.receive(said, remember)
        # A press that got only a notice adds nothing to the outbox, so it is not counted.
        answered = isinstance(said, Press) and said.acknowledged and handled.receipt.notice
        if handled.receipt.accepted is not None and not (backlog or answered):
            self.meter.charge(said, now)
        return handled

    def _may_act(self, said: Message | Press) -> bool:
        if isinstance(said, Press):
            return True
        answers_the_bot = said.reply_to and not said.reply_to_sender
        return not said.inert and bool(answers_the_bot or self._referee.is_command(said))

    def _hold(self, said: Input) -> Handled:
        assert isinstance(said, Message | Press)
        held, address = self._store.held, address_of(said)
        if (
            held.count_from(address, said.sender.id) >= MOST_FROM_A_PERSON
            or held.count_in(address) >= MOST_IN_A_ROOM
        ):
            return Handled(Receipt(False, self._tell_once(said, "flood.refused")))
        # When a held press runs it is too late for a notice, so a refusal must be a message.
        held.add(address, replace(said, acknowledged=False) if isinstance(said, Press) else said)
        self.holding.set()
        return Handled(Receipt(True, self._tell_once(said, "flood.slowed")))

    def _tell_once(self, said: Message | Press, key: str) -> str:
        address, now = address_of(said), self._referee.store.clock.now()
        text = Renderer(self._store, self._referee.registry, address).text(phrase(key))
        self._told = {told: at for told, at in self._told.items() if at > now - _SAME_FLOOD}
        if (address, key) not in self._told:
            log.warning("A flood in %s is %s.", address, key.partition(".")[2])
            ref = said.ref if isinstance(said, Message) else ""
            letter = ReplyLetter(text=text, private=not said.room, reply_to=ref, thread=said.thread)
            self._store.outbox.add(address, letter)
        self._told[address, key] = now
        return plain(text)
