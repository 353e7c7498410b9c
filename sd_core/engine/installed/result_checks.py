"""Checks what rules hand back, so that nothing is stored that could not be read again."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import wraps
from typing import Any

import msgspec
import pluggy

from sd_core.api import Call, Campaign, Choice, Player, Pool
from sd_core.text.spans import plain

_ONE: dict[str, type] = {"make_pool": Pool, "survivor_state": Mapping, "campaign_state": Mapping}
_MANY = {"offers": Choice, "panel": Choice, "awaited": Player}
_RULES_OFF = re.compile(r"\W{0,9}rules\s+off\b", re.IGNORECASE)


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
    return (
        all(player.id == n for n, player in enumerate(players, 1))
        and all(survivor.id == n for n, survivor in enumerate(survivors, 1))
        and _within([campaign.zm, campaign.host, *(s.player for s in survivors)], len(players))
        and _within(_survivors_named(campaign), len(survivors))
    )


def _survivors_named(campaign: Campaign) -> Iterator[int | None]:
    yield from (player.active for player in campaign.players)
    yield from (truth.author for truth in campaign.truths)
    yield from campaign.deaths
    yield from campaign.sanctuary.fallen if campaign.sanctuary else ()
    yield from campaign.attack.caught if campaign.attack else ()


def _within(ids: Iterable[int | None], most: int) -> bool:
    return all(0 <= each <= most for each in ids if each)


def check_results(manager: pluggy.PluginManager, rule: str, plugins: Iterable[object]) -> None:
    """From now on a hook of these plugins that returns the wrong type raises `BrokenRule`.

    Their parsers are not shown `/rules off`, so that none can take it for something else.
    """
    own = {id(plugin) for plugin in plugins}
    for name in ("parse", *_ONE, *_MANY):
        for each in getattr(manager.hook, name).get_hookimpls():
            if id(each.plugin) in own and not (each.wrapper or each.hookwrapper):
                each.function = _checking(each.function, name, rule)


def _checking(function: Callable[..., object], hook: str, rule: str) -> Callable[..., object]:
    @wraps(function)
    def checked(*arguments: Any) -> object:
        if hook == "parse" and arguments and _RULES_OFF.match(plain(arguments[0])):
            return None
        if (result := function(*arguments)) is None:
            return None
        if hook in _MANY and isinstance(result, Iterable):
            result = list(result)
        if not _has_right_type(hook, result):
            raise BrokenRule(rule)
        return result

    return checked


def _has_right_type(hook: str, result: object) -> bool:
    if hook in _MANY:
        return isinstance(result, list) and all(isinstance(each, _MANY[hook]) for each in result)
    if hook in _ONE:
        return isinstance(result, _ONE[hook])
    try:
        read_back(result, Call)
    except (ValueError, TypeError):
        return False
    return isinstance(result, Call)
