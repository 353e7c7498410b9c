"""What a rule must be like before it may stand beside the others. Each fault is a `ValueError`."""

from collections.abc import Iterable

from sd_core.api import API_VERSION, Variant
from sd_core.api.model import CLOCK_TIMER
from sd_core.engine.library import WORDING
from sd_core.engine.presenter import Presenter
from sd_core.engine.rulebook import by_word, manager_for, rule_name
from sd_core.spelling import bare


def vet(variant: Variant, others: Iterable[Variant]) -> None:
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
    manager_for(variant.hooks)
    _vet_wording(variant, others)


def _vet_wording(variant: Variant, others: Iterable[Variant]) -> None:
    """Phrases share one catalogue, so no key may mean two things."""
    catalogues = {"referee": dict(WORDING)}
    for other in others:
        catalogues.setdefault(other.name, {}).update(other.wording)
    own = variant.wording.keys() - _help_keys(variant)
    for rule, catalogue in catalogues.items():
        for key in sorted(own & catalogue.keys()):
            if catalogue[key] != variant.wording[key]:
                raise ValueError(
                    f'its phrase "{key}" would change the words of "{rule}". '
                    f'Start its keys with "{variant.name}."'
                )
    known = {
        key: text for each in (*catalogues.values(), variant.wording) for key, text in each.items()
    }
    try:
        for about in (variant.about, *(kind.about for kind in variant.types)):
            Presenter(known)(about)
    except KeyError as key:
        raise ValueError(f'the wording of "{variant.name}" has no phrase {key}') from None


def _help_keys(variant: Variant) -> set[str]:
    """These are read from the rule in force, and two that claim one word are never both on."""
    return {
        *(command.help_key for command in variant.commands),
        *(f"modifiers.{modifier.word}" for modifier in variant.modifiers),
        *(f"gear_words.{gear.word}" for gear in variant.gear),
        *(f"settings.{setting.key}" for setting in variant.settings),
    }
