"""Checks what rules hand back, so that nothing is stored that could not be read again."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, pairwise
from typing import Any

import msgspec
import pluggy

from sd_core.api import Call, Campaign, Choice, Counter, Player, Pool, Variant
from sd_core.engine.installed.managers import manager_for

_FIRST = {"parse": Call, "make_pool": Pool}
_MANY = {"offers": Choice, "panel": Choice, "awaited": Player, "traits": str, "counters": Counter}
_RESULTS: dict[str, type] = _FIRST | _MANY | {"survivor_state": Mapping, "campaign_state": Mapping}


class TooSlow(BaseException):
    """Interrupts a rule that has run too long. `except Exception` does not catch it."""


class BrokenRule(TypeError):
    """A rule has handed back something of the wrong type."""

    def __init__(self, rule: str | None) -> None:
        """`rule` is None if it could be any of several."""
        super().__init__(f"the rule {rule or 'that ran'} has made a value of the wrong type")
        self.rule = rule


def read_back(value: object, shape: Any) -> None:
    """Raises `ValueError` or `TypeError` unless the value can be stored and read as `shape`."""
    msgspec.json.decode(msgspec.json.encode(value), type=shape)


def require_sound(campaign: Campaign) -> None:
    read_back(campaign, Campaign)
    if not has_sound_ids(campaign):
        raise ValueError("the campaign refers to a player or survivor who is not there")


def has_sound_ids(campaign: Campaign) -> bool:
    """Whether every player and survivor that it refers to is there."""
    players, survivors = campaign.players, campaign.survivors
    ids = {survivor.id for survivor in survivors}
    return (
        all(player.id == n for n, player in enumerate(players, 1))
        and all(one < other for one, other in pairwise([0, *(s.id for s in survivors)]))
        and _within([campaign.zm, campaign.host, *(s.player for s in survivors)], len(players))
        and all(each in ids for each in _survivors_named(campaign) if each)
    )


def _survivors_named(campaign: Campaign) -> Iterator[int | None]:
    yield from (player.active for player in campaign.players)
    yield from (truth.author for truth in campaign.truths)
    yield from campaign.deaths
    yield from campaign.sanctuary.fallen if campaign.sanctuary else ()
    yield from campaign.attack.caught if campaign.attack else ()


def _within(ids: Iterable[int | None], most: int) -> bool:
    return all(0 <= each <= most for each in ids if each)


def check_results(manager: pluggy.PluginManager, rules: Iterable[Variant]) -> None:
    """From now on a hook that returns the wrong type raises `BrokenRule`."""

    def after(outcome: pluggy.Result[Any], hook: str, _: object, given: Mapping[str, Any]) -> None:
        if hook not in _RESULTS or outcome.exception:
            return
        try:
            outcome.force_result(_checked(hook, outcome.get_result()))
        except BrokenRule:
            # pluggy does not say whose result is whose, so each rule is asked again, alone.
            at_fault = (rule.name for rule in rules if _is_at_fault(rule, hook, given))
            raise BrokenRule(next(at_fault, None)) from None

    manager.add_hookcall_monitoring(before=lambda *_: None, after=after)


def _is_at_fault(rule: Variant, hook: str, given: Mapping[str, Any]) -> bool:
    try:
        _checked(hook, getattr(manager_for(rule.hooks).hook, hook)(**given))
    except BrokenRule:
        return True
    return False


def _checked(hook: str, result: Any) -> Any:
    """All that one call of the hook returned, with each generator run to its end."""
    if hook in _FIRST:
        values = [] if result is None else [result]
    elif hook in _MANY:
        if not all(isinstance(each, Iterable) for each in result):
            raise BrokenRule(None)
        result = [list(each) for each in result]
        values = list(chain.from_iterable(result))
    else:
        values = result
    if not all(isinstance(each, _RESULTS[hook]) for each in values):
        raise BrokenRule(None)
    if isinstance(result, Call):
        try:
            read_back(result, Call)
        except (ValueError, TypeError):
            raise BrokenRule(None) from None
    return result
