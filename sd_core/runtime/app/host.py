"""The running bot: every platform's listener and sender, and the deadlines, in one event loop."""

import asyncio
import logging
from contextlib import AsyncExitStack, suppress
from time import monotonic

from sd_core.api import Words, lines, listed, phrase
from sd_core.engine.step.context import Dice
from sd_core.ports import Adapter, Problem, Undeliverable
from sd_core.runtime.app.clashes import affected_campaigns
from sd_core.runtime.app.config import Config, load_config
from sd_core.runtime.app.desk import PlatformDesk
from sd_core.runtime.app.listening import first_error, keep_listening
from sd_core.runtime.app.reloading import needing_restart
from sd_core.runtime.erasure.worker import ErasureWorker
from sd_core.runtime.inbound.pipeline import Handled, Referee
from sd_core.runtime.monitoring import status_socket, systemd
from sd_core.runtime.monitoring.health import Health, Trouble
from sd_core.runtime.operators.alerts import Alerts
from sd_core.runtime.operators.command import OperatorCommand
from sd_core.runtime.outbound.files import Files
from sd_core.runtime.outbound.results import Results
from sd_core.runtime.outbound.sender import OutboxSender
from sd_core.runtime.step import views
from sd_core.runtime.step.runner import StepRunner
from sd_core.runtime.store import Store
from sd_core.runtime.store.database import damaged, is_damage
from sd_core.runtime.store.rooms import platform_of
from sd_core.runtime.system import logs
from sd_core.runtime.system.clock import Clock, SteadyClock
from sd_core.runtime.system.dice import FairDice
from sd_core.runtime.system.lock import sole_use_of
from sd_core.runtime.system.retry import until_written

_CATCHING_UP = 30
"""Seconds that overdue deadlines wait for a platform to deliver what was said meanwhile."""
_LONGEST_REST = 0.02
"""The most seconds to sleep between two deadlines that are both due."""
_LAST_ALERTS = 10
"""Seconds that a bot which must stop waits for its operators to be told."""

log = logging.getLogger(__name__)


class Host:
    """Starts and connects the parts of a running bot."""

    referee: Referee
    health: Health
    _results: Results
    _alerts: Alerts
    _erasures: ErasureWorker

    def __init__(
        self, config: Config, *, dice: Dice | None = None, clock: Clock | None = None
    ) -> None:
        self._config, self._dice, self._clock = config, dice or FairDice(), clock or SteadyClock()
        self._desks: dict[str, PlatformDesk] = {}
        self._adapters: dict[str, Adapter] = {}
        self._senders: dict[str, OutboxSender] = {}
        self._deadlines_moved = asyncio.Event()
        self.ready = asyncio.Event()

    async def run(self) -> None:
        """Until cancelled. Raises `Problem` if a platform cannot start."""
        config = self._config
        _require_platform(config)
        for secret in config.secrets:
            logs.conceal(secret)
        _warn([*config.faults, *config.operator_faults])
        folder = config.data_dir
        async with AsyncExitStack() as stack:
            stack.enter_context(sole_use_of(folder))
            store = Store(folder, create=True, migrate=True, clock=self._clock)
            stack.callback(store.close)
            _warn(affected_campaigns(config.registry, config.skipped, store))
            self.referee = Referee(store, StepRunner(store, config.games, self._dice))
            self._results = Results(store, config.registry)
            self._erasures = ErasureWorker(store, self.referee.runner)
            self._erasures.compact()
            await self._start_monitoring(stack)
            await until_written(self.referee.start)
            try:
                async with asyncio.TaskGroup() as tasks:
                    self._start(tasks)
            except ExceptionGroup as group:
                cause = first_error(group)
                raise damaged(store.sql.path, cause) if is_damage(cause) else cause from None

    def reload(self, asked_by: str = "") -> Words:
        """A broken configuration leaves the old one in force. Returns what to tell `asked_by`."""
        try:
            fresh = load_config(self._config.path)
            _require_platform(fresh)
        except Exception as error:
            cause = str(error) if isinstance(error, Problem) else type(error).__name__
            log.error("The configuration stays as it was. %s", cause)
            self.health.note(Trouble("reload"))
            words = phrase("operator.not_reloaded", cause=logs.redact(cause))
            self._alerts.tell(words, self._alerts.operators - {asked_by})
            return words
        removed = self._alerts.operators - fresh.games.operators
        self.referee.runner.options, self._results.registry = fresh.games, fresh.registry
        self.health.keep_rules(fresh.registry.installed)
        warnings = [*fresh.faults, *fresh.operator_faults, *self._reconfigure_adapters(fresh)]
        warnings += affected_campaigns(fresh.registry, fresh.skipped, self.referee.store)
        notices = []
        for operator in sorted(removed):
            log.warning("%s is no longer in operators.", operator)
            notices.append(notice := phrase("operator.removed", operator=operator))
            self._alerts.tell(lines(phrase("operator.reloaded"), notice), {operator} - {asked_by})
        _warn(warnings)
        if keys := list(needing_restart(self._config, fresh)):
            log.warning("These changes need a restart: %s.", ", ".join(keys))
        log.info("The rules are reloaded.")
        waiting = phrase("operator.needs_restart", keys=listed(keys)) if keys else ""
        return lines(phrase("operator.reloaded"), waiting, *warnings, *notices)

    def _reconfigure_adapters(self, fresh: Config) -> list[str]:
        """Returns a line about each key that an adapter could not apply."""
        faults = []
        for name in self._adapters.keys() & fresh.platforms.keys():
            try:
                self._adapters[name].reconfigure(fresh.platforms[name][1])
            except Problem as problem:
                faults.append(str(problem))
        return faults

    def settle(self) -> None:
        """Wakes whoever has work after a commit."""
        outbox = self.referee.store.outbox
        boards = outbox.stale_boards
        for address in outbox.dirty | boards.keys():
            if sender := self._senders.get(platform_of(address)):
                sender.wake(address, board=address in boards, urgent=boards.get(address, False))
        outbox.dirty.clear()
        outbox.stale_boards.clear()
        self._deadlines_moved.set()
        self._erasures.wake()

    async def _start_monitoring(self, stack: AsyncExitStack) -> None:
        referee, folder = self.referee, self._config.data_dir
        self.health = health = Health(referee.store, self._config.platforms)
        referee.observers += [health.observe, _log_command]
        self._alerts = Alerts(referee, health, self._adapters, self.settle)
        if address := self._config.monitoring.address:
            # Like an adapter, it is loaded at start-up, and only if it is configured.
            from sd_core.runtime.monitoring import web  # noqa: PLC0415

            await stack.enter_async_context(web.serving(*address, health, referee))
        if status_socket.was_left_behind(folder):
            log.warning("The last run did not end cleanly.")
            self._alerts.tell(phrase("alert.crashed"), self._alerts.operators)
        stack.enter_context(status_socket.answering(folder, health.status))

    def _start(self, tasks: asyncio.TaskGroup) -> None:
        store, runner = self.referee.store, self.referee.runner
        files = Files(store, self._results, tasks, self._adapter_of, self.settle)
        operator = OperatorCommand(self.referee, self.health, self._adapters, self.reload)
        for name, (platform, settings) in self._config.platforms.items():
            desk = PlatformDesk(
                name, self.referee, self.settle, self.health, operator, self._adapters
            )
            self._desks[name] = desk
            desk.adapter = self._adapters[name] = platform.connect(settings, desk)
            runner.limits[name] = desk.adapter.limits
            self._senders[name] = OutboxSender(
                desk.adapter,
                self._results,
                tasks,
                online=desk.caught_up,
                files=files,
                board=lambda room: views.board(runner, room),
                settled=self.settle,
                answered=desk.gate.meter.answered,
            )
            tasks.create_task(self._listen(name, desk))
            tasks.create_task(desk.release_held())
        tasks.create_task(self._report_ready())
        tasks.create_task(self._run_deadlines())
        tasks.create_task(self._alerts.run())
        tasks.create_task(self._erasures.run(self._adapters, self.settle))
        tasks.create_task(systemd.keep_informed())
        store.outbox.dirty.update(store.outbox.addresses())
        self.settle()

    async def _listen(self, name: str, desk: PlatformDesk) -> None:
        try:
            await keep_listening(name, desk, self.health, self._clock, start_up=_CATCHING_UP)
        except Problem:
            await self._alerts.finish(_LAST_ALERTS)
            raise

    async def _report_ready(self) -> None:
        for desk in self._desks.values():
            await desk.caught_up.wait()
        self.ready.set()
        log.info("ready: listening on %s", ", ".join(self._desks))

    async def _run_deadlines(self) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(_CATCHING_UP):
                await self.ready.wait()
        while True:
            await self._fire_all_due()
            self._deadlines_moved.clear()
            due = self.referee.next_due()
            with suppress(TimeoutError):
                async with asyncio.timeout(due and due - self._clock.now()):
                    await self._deadlines_moved.wait()

    async def _fire_all_due(self) -> None:
        """It sleeps after each for as long as that took, so that commands get their turn."""
        start = monotonic()
        while await until_written(self.referee.fire_next):
            self.settle()
            await asyncio.sleep(min(monotonic() - start, _LONGEST_REST))
            start = monotonic()

    async def _adapter_of(self, platform: str) -> Adapter:
        if not (desk := self._desks.get(platform)):
            raise Undeliverable("its platform is no longer configured")
        await desk.caught_up.wait()
        return desk.adapter


def _require_platform(config: Config) -> None:
    if not config.platforms:
        raise Problem("No platform is configured. Run `shotgun-diaries init` to add one.")


def _warn(warnings: list[str]) -> None:
    for warning in warnings:
        log.warning("%s", warning)


def _log_command(handled: Handled) -> None:
    """The name is the one that a rule declares, and never what was typed."""
    if handled.command:
        log.debug("/%s took %.1f ms.", handled.command, handled.seconds * 1000)
