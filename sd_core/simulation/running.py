"""Spreads games over the processor's cores. The results do not depend on how many there are."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path

from sd_core.engine.installed.registry import Registry
from sd_core.runtime.app.config import load_config
from sd_core.simulation.games import SERIES, play_series
from sd_core.simulation.records import Plan, Record

_GAMES_A_SEED = 10_000_000


def run(
    config: Path | None, plans: Sequence[Plan], games: int, seed: int, workers: int | None = None
) -> Iterator[tuple[Plan, Record]]:
    """Each plan is played with the same seeds, so that two of them differ by their rules alone."""
    seeds = range(seed * _GAMES_A_SEED, seed * _GAMES_A_SEED + games)
    tasks = [(plan, seeds[at : at + SERIES]) for plan in plans for at in range(0, games, SERIES)]
    pool = ProcessPoolExecutor(workers)
    try:
        for (plan, _), records in zip(tasks, pool.map(partial(_play, config), tasks), strict=True):
            yield from ((plan, record) for record in records)
    finally:
        pool.shutdown(cancel_futures=True)


def _play(config: Path | None, task: tuple[Plan, range]) -> list[Record]:
    return list(play_series(_registry(config), *task))


@cache
def _registry(config: Path | None) -> Registry:
    return load_config(config, logins=False).registry
