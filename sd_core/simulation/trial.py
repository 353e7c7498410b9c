"""`/rules try`: the same games with a rule and without it, told in a few lines."""

from collections.abc import Iterator
from functools import partial
from time import process_time

from msgspec import msgpack
from msgspec.structs import replace

from sd_core.api import Campaign, Words, lines, phrase, term
from sd_core.engine.installed.own_rules import TextOf
from sd_core.engine.installed.registry import Registry
from sd_core.runtime.system.processes import side_by_side
from sd_core.simulation.figures import Summary, summarise
from sd_core.simulation.games import play
from sd_core.simulation.records import Plan, Record

GAMES = 200
LONGEST = 55.0
"""Seconds of the processor's time for each side. What has been played by then is told."""
_PARTY, _MOST_PARTS = 4, 30


def trial(shared: Registry, campaign: Campaign, text_of: TextOf, name: str) -> Words:
    known = shared.of(campaign, text_of)
    rules = [each for each in known.rulebook(campaign.rules).names if each != known.zm_rule]
    others = [n for n in rules if n != name and name not in known.installed[n].requires]
    # The simulated campaigns have no rules of their own, so for them these are installed.
    plans = [
        Plan(tuple(each), "careful", _PARTY, settings=tuple(campaign.settings.items()))
        for each in (dict.fromkeys([*rules, name]), others)
    ]
    own = [shared.of(replace(campaign, rules=list(p.rules)), text_of).including(()) for p in plans]
    played = side_by_side(partial(_play, own[0], plans[0]), partial(_play, own[1], plans[1]))
    records = [msgpack.decode(each, type=list[Record]) for each in played]
    games = min(map(len, records))
    return lines(*_told(name, *map(summarise, plans, (each[:games] for each in records))))


def _play(registry: Registry, plan: Plan) -> bytes:
    start, records = process_time(), []
    for seed in range(GAMES):
        records.append(play(registry, plan, seed))
        if process_time() - start > LONGEST:
            break
    return msgpack.encode(records)


def _told(name: str, tried: Summary, plain: Summary) -> Iterator[Words]:
    rule, broken = term("rule", name), tried.failed + tried.stalled
    if broken < tried.games:
        yield phrase("trial.rescued", rule=rule, tried=_share(tried), plain=_share(plain))
        if tried.rescued.low <= plain.rescued.high and plain.rescued.low <= tried.rescued.high:
            yield phrase("trial.chance")
    if broken:
        yield phrase("trial.broken", games=broken)
    parts = sorted(tried.fired.get(name, {}).items(), key=lambda part: bool(part[1].times))
    for part, fired in parts[:_MOST_PARTS]:
        key = "trial.fired" if fired.times else "trial.never"
        yield phrase(key, part=part, times=fired.times, games=fired.games)
    if len(parts) > _MOST_PARTS:
        yield phrase("trial.more", count=len(parts) - _MOST_PARTS)
    yield phrase("trial.method", games=tried.games, party=_PARTY)


def _share(summary: Summary) -> int:
    return round(100 * summary.rescued.mean)
