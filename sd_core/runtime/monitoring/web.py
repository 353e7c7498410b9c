"""Serves `/health` and `/metrics`. It is imported only if the admin has asked for them."""

import asyncio
import os
from collections import Counter
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager

import prometheus_client as prometheus
from aiohttp import web
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, InfoMetricFamily, Metric
from prometheus_client.registry import Collector

from sd_core.config.problem import Problem
from sd_core.runtime.inbound.pipeline import Handled, Referee
from sd_core.runtime.monitoring.health import Health

_PREFIX = "shotgun_diaries_"
_BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.5, 2.5)
_FAULTS = ("outage", "login", "disk", "rule", "step", "reload")


@asynccontextmanager
async def serving(host: str, port: int, health: Health, referee: Referee) -> AsyncIterator[None]:
    metrics = _Metrics(health)
    referee.observers.append(metrics.observe)

    async def show_health(_: web.Request) -> web.Response:
        status = health.status()
        text = "\n".join(status.problems or ["ok"]) + "\n"
        return web.Response(text=text, status=200 if status.healthy else 503)

    async def show_metrics(_: web.Request) -> web.Response:
        headers = {"Content-Type": "text/plain; version=0.0.4; charset=utf-8"}
        return web.Response(body=prometheus.generate_latest(metrics.registry), headers=headers)

    app = web.Application()
    app.add_routes([web.get("/health", show_health), web.get("/metrics", show_metrics)])
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        with _explaining(host, port):
            await web.TCPSite(runner, host, port).start()
        yield
    finally:
        await runner.cleanup()


async def try_port(host: str, port: int) -> None:
    """Raises the `Problem` that `serving` would."""
    with _explaining(host, port):
        server = await asyncio.get_running_loop().create_server(asyncio.Protocol, host, port)
    server.close()


@contextmanager
def _explaining(host: str, port: int) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        # A negative number is the name resolver's, which `os` does not know.
        why = os.strerror(number) if (number := error.errno or 0) > 0 else error.strerror or error
        raise Problem(f"monitoring.listen: cannot listen on {host}:{port}: {why}.") from None


class _Metrics(Collector):
    """Labels hold only a platform's name and fixed words."""

    def __init__(self, health: Health) -> None:
        self._health = health
        self.registry = registry = prometheus.CollectorRegistry()
        registry.register(self)
        prometheus.ProcessCollector(registry=registry)
        self._commands = prometheus.Counter(
            f"{_PREFIX}commands", "Commands and deadlines.", ["result"], registry=registry
        )
        for result in ("accepted", "refused", "failed"):
            self._commands.labels(result)
        self._seconds = prometheus.Histogram(
            f"{_PREFIX}command_seconds",
            "Time to run and store a command or deadline.",
            buckets=_BUCKETS,
            registry=registry,
        )

    def observe(self, handled: Handled) -> None:
        if (accepted := handled.receipt.accepted) is not None:
            result = "failed" if handled.error else "accepted" if accepted else "refused"
            self._commands.labels(result).inc()
            self._seconds.observe(handled.seconds)

    def collect(self) -> Iterator[Metric]:
        status = self._health.status()
        yield InfoMetricFamily(f"{_PREFIX}build", "The release.", {"version": str(status.version)})
        for name, about, value in (
            ("healthy", "1 if /health answers 200.", status.healthy),
            ("disk_ok", "0 while the disk refuses writes.", status.disk_ok),
            ("uptime_seconds", "Time since the start.", status.uptime_seconds),
            ("games_in_session", "Games in a session, paused or not.", status.games_in_session),
            ("waiting_messages", "Messages not yet sent.", status.waiting_messages),
            ("oldest_waiting_seconds", "Oldest for an open chat.", status.oldest_waiting_seconds),
        ):
            yield GaugeMetricFamily(_PREFIX + name, about, float(value or 0))
        connected = GaugeMetricFamily(
            f"{_PREFIX}platform_connected", "1 while the platform answers.", labels=["platform"]
        )
        contact = GaugeMetricFamily(
            f"{_PREFIX}platform_last_contact_seconds", "Time since it did.", labels=["platform"]
        )
        for name, platform in status.platforms.items():
            connected.add_metric([name], float(platform.connected))
            if platform.last_contact_seconds is not None:
                contact.add_metric([name], platform.last_contact_seconds)
        faults = CounterMetricFamily(f"{_PREFIX}faults", "Faults since the start.", labels=["kind"])
        counts = Counter[str]()
        for fault, count in self._health.fault_counts.items():
            counts[fault.kind] += count
        for kind in _FAULTS:
            faults.add_metric([kind], counts[kind])
        yield from (connected, contact, faults)
