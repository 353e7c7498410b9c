"""Checks a rule's declaration when it is loaded. Each fault is a `ValueError`."""

import sys
from collections.abc import Iterable
from typing import Any

from sd_core.api import API_VERSION, Slot, Variant
from sd_core.api.model import CLOCK_TIMER
from sd_core.engine.installed.managers import manager_for
from sd_core.engine.installed.registry import WORDING
from sd_core.engine.installed.rulebook import by_word, rule_name
from sd_core.languages.presenter import Presenter
from sd_core.text.spelling import bare


def validate(variant: Variant, others: Iterable[Variant]) -> None:
    if variant.api > API_VERSION:
        raise ValueError(f"it needs API version {variant.api}, and this release has {API_VERSION}")
    if variant.name != rule_name(variant.name):
        raise ValueError(f'the rule "{variant.name}" should be named "{rule_name(variant.name)}"')
    if CLOCK_TIMER in variant.timers:
        raise ValueError(f'the timer "{CLOCK_TIMER}" is the game\'s own')
    declared = variant.commands, variant.gear, variant.modifiers, variant.types
    for word in (word for each in declared for word in by_word(each)):
        if word != bare(word):
            raise ValueError(f'nobody could type "{word}": declare it as "{bare(word)}"')
    if variant.hooks:
        manager_for(variant.hooks)
    _validate_wording(variant, others)


def require_own_slots(package: str, earlier: Iterable[str]) -> None:
    """Two slots of one name would read each other's data. Each package must have been imported."""
    own = {slot.name: slot for slot in slots_in(package)}
    for other in earlier:
        for slot in slots_in(other):
            if own.get(name := slot.name, slot) is not slot:
                raise ValueError(f'its slot "{name}" has the name of one in {other}. Rename it')


def slots_in(package: str) -> list[Slot[Any]]:
    """A rule does not list its slots, so they are looked for in the modules of its package."""
    modules = [each for name, each in sys.modules.items() if name.partition(".")[0] == package]
    return [v for each in modules for v in vars(each).values() if issubclass(type(v), Slot)]


def _validate_wording(variant: Variant, others: Iterable[Variant]) -> None:
    """Phrases share one catalogue, so no key may mean two things."""
    known = dict(WORDING)
    own = variant.wording.keys() - _help_keys(variant)
    for other in (Variant(name="referee", about="", wording=WORDING), *others):
        known.update(other.wording)
        for key in sorted(own & other.wording.keys()):
            if other.wording[key] != variant.wording[key]:
                raise ValueError(
                    f'its phrase "{key}" would change the words of "{other.name}". '
                    f'Start its keys with "{variant.name}."'
                )
    present = Presenter(known | dict(variant.wording), strict=True)
    try:
        for about in (variant.about, *(kind.about for kind in variant.types)):
            present.check(about)
    except KeyError as key:
        raise ValueError(f'the wording of "{variant.name}" has no phrase {key}') from None


def _help_keys(variant: Variant) -> set[str]:
    """Two rules may share these keys, because rules that claim one word are never both on."""
    return {
        *(command.help_key for command in variant.commands),
        *(f"modifiers.{modifier.word}" for modifier in variant.modifiers),
        *(f"gear_words.{gear.word}" for gear in variant.gear),
        *(f"settings.{setting.key}" for setting in variant.settings),
    }
