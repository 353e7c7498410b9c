"""Lets a platform's inputs through to the referee, but for a flood and what waits for a file."""

import asyncio
import logging
from collections import Counter
from collections.abc import Awaitable, Callable, Mapping
from functools import partial
from time import monotonic

from msgspec.structs import replace

from sd_core.api import phrase
from sd_core.ports import Adapter, Edit, Input, Message, Press, Receipt, plain
from sd_core.runtime.inbound.cleaning import cleaned
from sd_core.runtime.inbound.holding import meter
from sd_core.runtime.inbound.holding.fetching import Fetcher
from sd_core.runtime.inbound.pipeline import Handled, Referee
from sd_core.runtime.outbound.render import Renderer, answer
from sd_core.runtime.step.attached import NotFetched
from sd_core.runtime.store.messages import address_of
from sd_core.runtime.store.rooms import platform_of
from sd_core.runtime.system.retry import until_written

MOST_FROM_A_PERSON, MOST_IN_A_ROOM = 500, 2000
ROOMS_IN_A_ROUND = 10
"""Of the rooms that one person floods, this many get a turn in each round."""
_NOTICEABLE = 10
"""A room that waits only because the bot is busy is told so once this many commands wait."""
_LONGEST_SLEEP = 0.02
_SAME_FLOOD = 60
"""Seconds without a flood after which a room is warned again."""

log = logging.getLogger(__name__)


class Floodgate:
    """Stands between one platform and the referee."""

    def __init__(self, referee: Referee, adapter: Callable[[], Awaitable[Adapter]]) -> None:
        """`adapter` waits until it is listening."""
        self._referee, self._store = referee, referee.store
        self.meter = meter.Meter()
        self._holding = asyncio.Event()
        self._told: dict[tuple[str, str], float] = {}
        self._fetcher = Fetcher(adapter, self._holding.set, self._store.folder)
        self._behind_a_file: set[tuple[str, str]] = set()
        """Each address and sender whose talk is held too, or it would overtake their picture."""

    def receive(self, said: Input, remember: Mapping[str, str | None], *, backlog: bool) -> Handled:
        referee = self._referee
        if not isinstance(said, Message | Press):
            try:
                return referee.receive(said, remember)
            except NotFetched:
                return referee.receive(said, remember, instead=self._hold_mended)
        now = referee.store.clock.now()
        in_line = self._store.held.count_from(address_of(said), said.sender.id)
        floods = not (backlog or self.meter.admits(said, now))
        must_wait = in_line or floods or (not backlog and self.meter.must_yield(said, now))
        if must_wait and self._may_act(said):
            self.meter.note(said, now)
            tell = floods or in_line >= _NOTICEABLE
            return referee.receive(said, remember, instead=partial(self._hold, tell=tell))
        if in_line and (address_of(said), said.sender.id) in self._behind_a_file:
            return referee.receive(said, remember, instead=partial(self._hold, tell=False))
        try:
            handled = referee.receive(said, remember)
        except NotFetched:
            self._behind_a_file.add((address_of(said), said.sender.id))
            handled = referee.receive(said, remember, instead=partial(self._hold, tell=False))
        # A press that got only a notice adds nothing to the outbox, so it is not counted.
        answered = isinstance(said, Press) and said.acknowledged and handled.receipt.notice
        if handled.receipt.accepted is not None and not (backlog or answered):
            self.meter.charge(said, now)
        return handled

    async def release(self, platform: str, settled: Callable[[], None]) -> None:
        """Until cancelled: runs the held commands in rounds, one for each room in a round."""
        try:
            await self._release_in_rounds(platform, settled)
        finally:
            self._fetcher.stop()

    async def _release_in_rounds(self, platform: str, settled: Callable[[], None]) -> None:
        held, fetcher, queue = self._store.held, self._fetcher, list[str]()
        while True:
            self._holding.clear()
            waiting = {each for each in held.addresses() if platform_of(each) == platform}
            queue = [each for each in queue if each in waiting] + sorted(waiting - set(queue))
            turns = Counter[str]()
            for address in list(queue):
                senders = fetcher.senders_to_wait_for(address)
                if not (first := held.first(address, but=fetcher.unready(), nor_from=senders)):
                    queue.remove(address)
                    continue
                number, sender = first
                turns[sender] += 1
                if turns[sender] > ROOMS_IN_A_ROUND:
                    continue
                queue.append(queue.pop(queue.index(address)))
                start = monotonic()
                await until_written(partial(self._run_held, number, address, sender))
                settled()
                # Sleep for as long as that took, so that new inputs get half of the time.
                await asyncio.sleep(min(monotonic() - start, _LONGEST_SLEEP))
            fetcher.keep_only(held.has)
            self._behind_a_file = {each for each in self._behind_a_file if held.count_from(*each)}
            if not queue:
                await self._holding.wait()
            await asyncio.sleep(1 / meter.PACE)

    def _run_held(self, number: int, address: str, sender: str) -> None:
        try:
            with self._referee.runner.given(self._fetcher.fetched(number)):
                self._referee.release(number)
        except NotFetched as wanted:
            self._behind_a_file.add((address, sender))
            self._fetcher.start(number, address, sender, wanted.order)

    def _may_act(self, said: Message | Press) -> bool:
        if isinstance(said, Press):
            return True
        answers_the_bot = said.reply_to and not said.reply_to_sender
        return not said.inert and bool(answers_the_bot or self._referee.is_command(cleaned(said)))

    def _hold(self, said: Input, *, tell: bool) -> Handled:
        assert isinstance(said, Message | Press)
        held, address = self._store.held, address_of(said)
        if (
            held.count_from(address, said.sender.id) >= MOST_FROM_A_PERSON
            or held.count_in(address) >= MOST_IN_A_ROOM
        ):
            return Handled(Receipt(False, self._tell_once(said, "flood.refused")))
        # When a held press runs it is too late for a notice, so a refusal must be a message.
        said = replace(said, acknowledged=False) if isinstance(said, Press) else said
        self._fetcher.forget(held.add(address, said))
        self._holding.set()
        return Handled(Receipt(True, self._tell_once(said, "flood.slowed") if tell else ""))

    def _hold_mended(self, edit: Input) -> Handled:
        """For the edit of a refused command that has a file."""
        assert isinstance(edit, Edit)
        mended = self._store.waiting.take_mended(edit, self._store.clock.now())
        return self._hold(mended, tell=False) if mended else Handled()

    def _tell_once(self, said: Message | Press, key: str) -> str:
        address, now = address_of(said), self._referee.store.clock.now()
        text = Renderer(self._store, self._referee.registry, address).text(phrase(key))
        self._told = {told: at for told, at in self._told.items() if at > now - _SAME_FLOOD}
        if (address, key) not in self._told:
            log.warning("A flood in %s is %s.", address, key.partition(".")[2])
            answer(self._store, self._referee.registry, said, phrase(key))
        self._told[address, key] = now
        return plain(text)
