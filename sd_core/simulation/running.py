"""Spreads games over the processor's cores. The results do not depend on how many there are."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path

from sd_core.engine.installed.registry import Registry
from sd_core.runtime.app.config import load_config
from sd_core.simulation.games import Plan, Record, play

_GAMES_A_TASK = 10
_GAMES_A_SEED = 10_000_000


def run(
    config: Path | None, plans: Sequence[Plan], games: int, seed: int, workers: int | None = None
) -> Iterator[tuple[Plan, Record]]:
    """Each plan is played with the same seeds, so that two of them differ by their rules alone."""
    tasks = [(plan, seed * _GAMES_A_SEED + number) for plan in plans for number in range(games)]
    pool = ProcessPoolExecutor(workers)
    try:
        records = pool.map(partial(_play, config), tasks, chunksize=_GAMES_A_TASK)
        yield from zip((plan for plan, _ in tasks), records, strict=True)
    finally:
        pool.shutdown(cancel_futures=True)


def _play(config: Path | None, task: tuple[Plan, int]) -> Record:
    return play(_registry(config), *task)


@cache
def _registry(config: Path | None) -> Registry:
    return load_config(config, logins=False).registry
