"""The clock, the supplies and the security as step lines, of bounded size for any campaign."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, groupby
from typing import TypeVar

from sd_core.api.model import Tally

T = TypeVar("T")
MEASURES = ("security", "supplies", "clock")
_MOST_POINTS = 240


@dataclass(frozen=True)
class Chart:
    lines: dict[str, str]
    """Each measure's SVG path."""
    ranks: list[tuple[int, float]]
    """The labels of the vertical axis, each with its y."""
    days: list[tuple[int, float]]
    """The labels of the horizontal axis, each with its x."""
    width = 420
    height = 150


def draw_chart(tallies: Sequence[Tally]) -> Chart:
    days = [tally.day for tally in tallies]
    before, last_day = min(days) - 1, max(days)
    points = thinned(list(_timed(tallies)), _MOST_POINTS)
    highest = max(getattr(tally, measure) or 0 for _, tally in points for measure in MEASURES)
    rank_step = _round_step(highest, 5)
    top = (highest // rank_step + 1) * rank_step

    def x(time: float) -> float:
        return round((time - before) / (last_day - before) * Chart.width, 1)

    def y(rank: int) -> float:
        return round((1 - rank / top) * Chart.height, 1)

    def line(measure: str) -> Iterator[str]:
        previous = None
        for time, tally in points:
            if (rank := getattr(tally, measure)) != previous:
                if previous is not None:
                    yield f"H{x(time)}"
                if rank is not None:
                    yield f"M{x(time)} {y(rank)}" if previous is None else f"V{y(rank)}"
            previous = rank
        if previous is not None:
            yield f"H{Chart.width}"

    day_step = _round_step(last_day - before, 10)
    return Chart(
        {measure: "".join(line(measure)) for measure in MEASURES},
        [(rank, y(rank)) for rank in range(0, top + 1, rank_step)],
        [(day, x(day - 0.5)) for day in range(before + 1, last_day + 1) if not day % day_step],
    )


def thinned(items: Sequence[T], most: int) -> Sequence[T]:
    """Evenly spread, with the first and the last."""
    if len(items) <= most:
        return items
    return [items[index * (len(items) - 1) // (most - 1)] for index in range(most)]


def _timed(tallies: Sequence[Tally]) -> Iterator[tuple[float, Tally]]:
    """In days since the start. A day's changes share it evenly."""
    for day, group in groupby(tallies, lambda tally: tally.day):
        changes = list(group)
        yield from ((day - 1 + n / len(changes), tally) for n, tally in enumerate(changes))


def _round_step(span: int, most_labels: int) -> int:
    steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    return int(next(step for step in steps if span <= step * most_labels))
