"""The runtime as one adapter sees it."""

import asyncio
import logging
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from math import inf
from pathlib import Path
from time import monotonic

from sd_core.api import Call, phrase
from sd_core.ports import Adapter, Button, Input, MenuEntry, Message, Parcel, Press, Receipt, Text
from sd_core.runtime.inbound.changes.membership import ask_platforms
from sd_core.runtime.inbound.cleaning import bounded
from sd_core.runtime.inbound.holding.gate import Floodgate
from sd_core.runtime.inbound.pipeline import Handled, Referee
from sd_core.runtime.inbound.upkeep.restored import Repeats
from sd_core.runtime.monitoring.health import Health
from sd_core.runtime.operators.command import OperatorCommand
from sd_core.runtime.outbound.render import Renderer, language_at
from sd_core.runtime.step import views
from sd_core.runtime.step.parsing import parse
from sd_core.runtime.store.messages import address_of, source_at
from sd_core.runtime.store.outbox_items import QueuedReply
from sd_core.runtime.system import logs
from sd_core.runtime.system.keys import new_key
from sd_core.runtime.system.retry import until_written
from sd_core.text.spans import plain

_SAME_OUTAGE = 60
"""Seconds within which a cause that comes back is not logged again."""

log = logging.getLogger(__name__)


def adapter_folder(data_dir: Path, platform: str) -> Path:
    folder = data_dir / platform
    data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder


class PlatformDesk:
    """Implements `Desk` for one platform."""

    adapter: Adapter

    def __init__(
        self,
        platform: str,
        referee: Referee,
        settled: Callable[[], None],
        health: Health,
        operator: OperatorCommand,
        adapters: Mapping[str, Adapter],
    ) -> None:
        """`settled` is called after each commit."""
        self._platform, self._referee, self._settled = platform, referee, settled
        self._store = referee.store
        self.caught_up = asyncio.Event()
        self._health, self._operator, self._adapters = health, operator, adapters
        self.gate = Floodgate(referee, self._when_listening)
        self._repeats = Repeats(self._store, platform)
        self._failed_at: dict[str, float] = {}
        self._outage_is_logged = False

    @property
    def folder(self) -> Path:
        return adapter_folder(self._store.folder, self._platform)

    async def receive(self, said: Input, remember: Mapping[str, str | None] = {}) -> Receipt:
        if self._repeats.includes(said):
            await self.remember(remember)
            return Receipt()
        if isinstance(said, Message) and (call := self._operator.call_in(said)):
            return await self._receive_from_operator(said, call, remember)
        if isinstance(said, Message | Press) and not said.room:
            for change in await ask_platforms(self._store, self._adapters, said.sender.id):
                await until_written(partial(self._referee.receive, change))
        backlog = not self.caught_up.is_set()
        handled = await until_written(
            lambda: self.gate.receive(said, remember, backlog=backlog),
            stuck=lambda: self._apologise(said),
        )
        self._settled()
        # A long backlog must not keep the senders and the other platforms waiting.
        await asyncio.sleep(0)
        return handled.receipt

    async def release_held(self) -> None:
        """Until cancelled."""
        await self.gate.release(self._platform, self._settled)

    async def remember(self, values: Mapping[str, str | None]) -> None:
        await self._store.write(lambda: self._store.remember(self._platform, values))

    def recall(self, key: str) -> str | None:
        return self._store.recall(self._platform, key)

    def recall_all(self, prefix: str) -> Mapping[str, str]:
        return self._store.recall_all(self._platform, prefix)

    def typed(self, address: str, ref: str) -> str | None:
        return self._store.history.typed(source_at(address, ref))

    async def keep_typed(self, address: str, ref: str, text: str) -> None:
        source = source_at(address, ref)
        await self._store.write(lambda: self._store.history.keep_typed(source, text))

    def listening(self) -> None:
        self._repeats.end()
        self.caught_up.set()
        self.connected()

    def connected(self) -> None:
        if self._outage_is_logged:
            log.info("%s answers again.", self._platform)
        self._outage_is_logged = False
        self._health.answered(self._platform, caught_up=self.caught_up.is_set())

    def disconnected(self, cause: str, *, refused: bool = False) -> None:
        now = monotonic()
        if now - self._failed_at.get(cause, -inf) > _SAME_OUTAGE:
            log.warning("%s cannot be reached, and will be tried again: %s.", self._platform, cause)
            self._outage_is_logged = True
        self._failed_at[cause] = now
        self._health.failed(self._platform, logs.redact(cause), refused=refused)

    def is_command(self, text: Text) -> bool:
        options = self._referee.runner.options
        return parse(options.registry, options.default_rules, bounded(text)) is not None

    async def post(self, to: str, text: Text, *, private: bool = False) -> None:
        await self._store.write(
            lambda: self._store.outbox.add(to, QueuedReply(text=text, private=private))
        )
        self._settled()

    def words(self, key: str, **values: str | int) -> Text:
        return self._referee.registry.languages[""].present(phrase(key, **values))

    def words_for(self, address: str, key: str, /, **values: str | int) -> Text:
        return Renderer(self._store, self._referee.registry, address).text(phrase(key, **values))

    def buttons(self, to: str, ref: str) -> Sequence[Button]:
        return copy.buttons if (copy := self._store.messages.at(to, ref)) else ()

    def language_of(self, address: str) -> str:
        registry = self._referee.registry
        code = language_at(self._store, registry, address).code
        return "" if code == registry.languages.default else code

    def menu(self, *, private: bool, language: str = "") -> Sequence[MenuEntry]:
        options = self._referee.runner.options
        return views.menu(
            options.registry, options.default_rules, private=private, language=language
        )

    def plays(self, account: str, said: Text = ()) -> bool:
        people, now = self._store.people, self._store.clock.now()
        if account in self._referee.runner.options.operators:
            return True
        vouched_by = self._store.codes.subject("iam", plain(bounded(said)), now) if said else None
        return bool(people.campaigns_of(vouched_by or people.home_of(account), most=1))

    def conceal(self, secret: str) -> None:
        logs.conceal(secret)

    async def _receive_from_operator(
        self, said: Message, call: Call, remember: Mapping[str, str | None]
    ) -> Receipt:
        """It is noted as seen before it runs, since not all that it does fits in a transaction."""
        seen = Handled(Receipt(accepted=True), command=call.name)
        handled = await until_written(
            lambda: self._referee.receive(said, remember, instead=lambda _: seen),
            stuck=lambda: self._apologise(said),
        )
        if handled.receipt.accepted:
            await self._operator.run(said, call)
        self._settled()
        return handled.receipt

    async def _when_listening(self) -> Adapter:
        await self.caught_up.wait()
        return self.adapter

    async def _apologise(self, said: Input) -> None:
        """It bypasses the outbox, because the disk takes no writes."""
        if isinstance(said, Message | Press) and self.caught_up.is_set():
            text = self.words_for(address_of(said), "fault.disk")
            parcel = Parcel(id=new_key(), to=address_of(said), private=not said.room, text=text)
            with suppress(Exception):
                await self.adapter.send(parcel)
