"""Sums games up. Each figure is a mean over games, with its 95% interval."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import sqrt
from statistics import fmean, stdev

from msgspec import Struct

from sd_core.simulation.audit import FLAWS
from sd_core.simulation.records import Plan, Record

_Z = 1.96


class Figure(Struct, frozen=True):
    mean: float
    low: float
    high: float


class Fault(Struct, frozen=True):
    what: str
    games: int
    script: str
    """For `shotgun-diaries play`: the shortest game in which it happened."""


class Fired(Struct, frozen=True):
    """How often one part of a rule fired in all, and in how many games."""

    times: int
    games: int


class Told(Struct, frozen=True, kw_only=True):
    """How much of a story the games of one story were."""

    games: int
    rescued: Figure
    own_scenes: Figure
    """The share that belong to the story, but for the opening and the finale."""
    unlocked: Figure
    """Scenes that an earlier choice brought about."""
    came_back: Figure
    """Answers that came back."""
    even_odds: Figure
    """Of the scenes with several rolls, the share in which all had the same chance."""
    decisions_by_all: Figure
    longest_idle: Figure
    """The most scenes in a row in which a player had nothing to decide."""
    endings: dict[str, Figure]
    """Their share of the games with a rescue."""


class Summary(Struct, frozen=True, kw_only=True):
    """All the games of one plan. Shares run from 0 to 1."""

    rules: tuple[str, ...]
    player: str
    party: int
    games: int
    rescued: Figure
    rescued_by_type: dict[str, Figure]
    deaths_by_day: dict[int, Figure]
    """The share of the starting survivors who died on that day."""
    clock_by_day: dict[int, Figure]
    supplies_by_day: dict[int, Figure]
    scenes: Figure
    shared_scenes: Figure
    """The share of a game's scenes that the next game with the same opening also has."""
    fired: dict[str, dict[str, Fired]]
    """By rule and part."""
    seen_before: dict[int, Figure]
    """In a room's fifth and tenth game, the share of the middle scenes that it had had before."""
    stories: dict[str, Told]
    flaws: dict[str, list[str]]
    """Each scene that contradicted a `person`, came in the wrong `place` or had a false `label`."""
    stalled: int
    failed: int
    faults: list[Fault]


def summarise(plan: Plan, records: Sequence[Record]) -> Summary:
    whole = [each for each in records if not (each.fault or each.stalled)]
    days = sorted({day for each in whole for day in each.clock})
    fates = [fate for each in whole for fate in zip(each.types, each.rescued, strict=True)]
    return Summary(
        rules=plan.rules,
        player=plan.player,
        party=plan.party,
        games=len(records),
        rescued=_share(fmean(each.rescued) for each in whole),
        rescued_by_type={
            name: _share(rescued for kind, rescued in fates if kind == name)
            for name in sorted({kind for kind, _ in fates})
        },
        deaths_by_day={
            day: _share(each.death_days.count(day) / plan.party for each in whole) for day in days
        },
        clock_by_day={day: _mean(r.clock[day] for r in whole if day in r.clock) for day in days},
        supplies_by_day={
            day: _mean(each.supplies[day] for each in whole if day in each.supplies) for day in days
        },
        scenes=_mean(len(each.scenes) for each in whole),
        shared_scenes=_share(_shared(whole)),
        fired=_fired(records),
        seen_before={
            number: _share(r.seen_before / len(r.middle) for r in games)
            for number in (5, 10)
            if (games := [each for each in whole if each.number + 1 == number and each.middle])
        },
        stories={
            story: _told([each for each in whole if each.story == story])
            for story in sorted({each.story for each in whole} - {""})
        },
        flaws={kind: [at for e in records for k, at in e.flaws if k == kind] for kind in FLAWS},
        stalled=sum(each.stalled for each in records),
        failed=sum(bool(each.fault) for each in records),
        faults=_faults(records),
    )


def _mean(samples: Iterable[float]) -> Figure:
    values = [float(each) for each in samples] or [0.0]
    mean = fmean(values)
    margin = _Z * stdev(values) / sqrt(len(values)) if len(values) > 1 else 0
    return Figure(round(mean, 4), round(max(mean - margin, 0), 4), round(mean + margin, 4))


def _share(samples: Iterable[float]) -> Figure:
    figure = _mean(samples)
    return Figure(figure.mean, figure.low, min(figure.high, 1))


def _shared(records: Sequence[Record]) -> Iterable[float]:
    games = sorted((each.scenes for each in records if each.scenes), key=lambda scenes: scenes[0])
    for one, other in pairwise(games):
        if one[0] == other[0]:
            yield len(set(one) & set(other)) / len(set(one))


def _told(games: Sequence[Record]) -> Told:
    endings = [each.ending for each in games if any(each.rescued)]
    own = (scene.startswith(f"{each.story}.") for each in games for scene in each.middle)
    return Told(
        games=len(games),
        rescued=_share(fmean(each.rescued) for each in games),
        own_scenes=_share(own),
        unlocked=_mean(each.unlocked for each in games),
        came_back=_mean(each.came_back for each in games),
        even_odds=_share(even for each in games for even in each.even_odds),
        decisions_by_all=_mean(each.decisions_by_all for each in games),
        longest_idle=_mean(each.longest_idle for each in games),
        endings={name: _share(e == name for e in endings) for name in sorted(set(endings))},
    )


def _fired(records: Sequence[Record]) -> dict[str, dict[str, Fired]]:
    def total(rule: str, part: str) -> Fired:
        times = [each.fired[rule][part] for each in records]
        return Fired(sum(times), sum(map(bool, times)))

    rules = records[0].fired if records else {}
    return {rule: {part: total(rule, part) for part in parts} for rule, parts in rules.items()}


def _faults(records: Sequence[Record]) -> list[Fault]:
    broken = sorted((each for each in records if each.script), key=lambda each: -len(each.script))
    causes = [each.fault or "the game stalled" for each in broken]
    scripts = dict(zip(causes, (each.script for each in broken), strict=True))
    return [
        Fault(what, games, "\n".join(scripts[what]) + "\n")
        for what, games in Counter(causes).most_common()
    ]
