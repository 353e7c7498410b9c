"""The referee with no platform: one input at a time, and the caller controls dice and time."""

import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from sd_core.api import Refusal
from sd_core.engine.step.views import zm_view
from sd_core.ports import Input, Limits, MenuEntry, Played, Sent, Text
from sd_core.runtime.app.config import Config
from sd_core.runtime.erasure.worker import ErasureWorker
from sd_core.runtime.inbound.pipeline import Handled, Referee
from sd_core.runtime.outbound.batching import Action
from sd_core.runtime.outbound.documents import is_a_message, make_file, message_in
from sd_core.runtime.outbound.results import Results
from sd_core.runtime.step import views
from sd_core.runtime.step.attached import Fetched, NotFetched, Order
from sd_core.runtime.step.runner import StepRunner
from sd_core.runtime.store import Store
from sd_core.runtime.store.outbox_items import QueuedFile, has_file
from sd_core.runtime.store.rooms import platform_of
from sd_core.runtime.system.clock import StillClock
from sd_core.runtime.system.dice import LoadedDice
from sd_core.runtime.system.keys import new_key

TERMINAL_LIMITS = Limits(size=10**9, marks=10**9, numbered=True)


class LocalReferee:
    """Implements `LocalGame`. Items for other platforms wait for the bot."""

    def __init__(
        self,
        config: Config,
        folder: Path,
        platforms: Sequence[str],
        limits: Limits = TERMINAL_LIMITS,
    ) -> None:
        """The caller makes sure that no other referee uses the folder."""
        self.config, self._folder, self._platforms = config, folder, platforms
        self._limits = limits
        self.dice, self.clock = LoadedDice(), StillClock(float(int(time.time())))
        self.concerned = ""
        """The id of the campaign that the last input went to."""
        self.errors: list[BaseException] = []
        self._start()

    def _start(self) -> None:
        store = Store(self._folder, create=True, migrate=True, clock=self.clock)
        self.runner = StepRunner(store, self.config.games, self.dice)
        self.runner.limits = dict.fromkeys(self._platforms, self._limits)
        self.referee = Referee(store, self.runner)
        self.referee.start()
        self._erasures = ErasureWorker(store, self.runner)
        self._erasures.finish()

    def close(self) -> None:
        self.referee.store.close()

    def receive(self, said: Input) -> Played:
        self.dice.drawn = []
        handled = self._receive(said, {})
        self.concerned = handled.campaign
        return self._played(handled, until=self.clock.time)

    def load_dice(self, faces: Sequence[int]) -> None:
        self.dice.load(faces)

    def seed(self, seed: int) -> None:
        self.dice.seed(seed)

    def wait(self, seconds: float) -> Played:
        self.dice.drawn = []
        return self._played(None, until=self.clock.time + seconds)

    def restart(self, seconds: float) -> Played:
        self.close()
        self.clock.time += seconds
        self._start()
        return self.wait(0)

    def state(self) -> dict[str, Any] | None:
        loaded = self.runner.load(self.concerned)
        return zm_view(self.runner.context(loaded), loaded.campaign) if loaded.id else None

    def next_deadline(self) -> float | None:
        return due - self.clock.time if (due := self.referee.next_due()) is not None else None

    def board(self, room: str) -> Text:
        return board.text if (board := views.board(self.runner, room)) else ()

    def menu(self, room: str) -> Sequence[MenuEntry]:
        loaded = self.runner.load(self.referee.store.rooms.campaign_at(room), room)
        return views.menu(
            self.runner.registry_of(loaded.campaign), loaded.campaign.rules, private=False
        )

    def vocabulary(self, room: str) -> Sequence[str]:
        campaign = self.runner.load(self.referee.store.rooms.campaign_at(room), room).campaign
        registry = self.runner.registry_of(campaign)
        rules = registry.rulebook(campaign.rules)
        words = [*rules.gear, *rules.modifiers, *rules.types, *rules.settings, *registry.installed]
        return [*(survivor.name for survivor in campaign.survivors), *words]

    def _receive(self, said: Input, fetched: Fetched) -> Handled:
        try:
            with self.runner.given(fetched):
                return self.referee.receive(said)
        except NotFetched as wanted:
            return self._receive(said, {**fetched, wanted.order: _read(wanted.order)})

    def _played(self, first: Handled | None, *, until: float) -> Played:
        """Fires each deadline up to `until` at its own moment, and delivers after every step."""
        steps, sent = [first] if first else [], list(self._deliver())
        while (due := self.referee.next_due()) is not None and due <= until:
            self.clock.time = max(self.clock.time, due)
            steps += filter(None, [self.referee.fire_next()])
            sent += self._deliver()
        self.clock.time = until
        self._erasures.finish()
        sent += self._deliver()
        self.errors += [step.error for step in steps if step.error]
        outcome = next((step.outcome for step in reversed(steps) if step.outcome), None)
        return Played(first.receipt.accepted if first else True, outcome, self.dice.drawn, sent)

    def _deliver(self) -> Iterator[Sent]:
        store, registry = self.referee.store, self.config.registry
        results = Results(store, registry)
        for address in store.outbox.addresses():
            while platform_of(address) in self._platforms and (waiting := results.first(address)):
                item, file = waiting.item, None
                if isinstance(item, QueuedFile):
                    file = make_file(self._folder, registry, item)
                    if is_a_message(item):
                        results.tell_instead(waiting, message_in(file))
                        continue
                elif has_file(item):
                    results.without_file(address, waiting, "cannot_cross")
                    continue
                delivery = results.seal(address, item.rank, self._limits, file)
                ref = delivery.ref or new_key()
                results.delivered(delivery, ref)
                if delivery.action in (Action.SEND, Action.EDIT):
                    yield Sent(ref, delivery.parcel)


def _read(order: Order) -> object:
    try:
        with Path(order.attachment.source).open("rb") as file:
            content = file.read(order.most + 1)
    except OSError:
        return Refusal("attached.missing")
    return order.too_large() if len(content) > order.most else order.reading(content)
