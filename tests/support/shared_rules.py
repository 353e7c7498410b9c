"""Tests that add no rule, language or wording share one registry, as a running bot's rooms do.

Reading the rules, languages and decks again would take longer than most tests.
"""

import pytest

from sd_core.engine.installed.registry import Registry
from sd_core.runtime.app import config, plugins
from sd_core.runtime.app.commands import ALWAYS_ON

_load_variants = plugins.load_variants
_shipped, _registries = [], {}


def _as_shipped():
    points = plugins.installed(plugins.VARIANTS).values()
    return config.ALWAYS_ON is ALWAYS_ON and all(each.module.startswith("sd_") for each in points)


def load_variants(sections, *others, **named):
    if not _as_shipped() or sections.keys() & plugins.installed(plugins.VARIANTS):
        return _load_variants(sections, *others, **named)
    if not _shipped:
        _shipped.append(_load_variants(sections, *others, **named))
    return plugins.Found(*(part.copy() for part in _shipped[0]))


def registry(always, installed, wording, **options):
    languages = options["languages"]
    own_languages = any(not each.shipped and each.path.exists() for each in languages.folders)
    same_rules = _as_shipped() and _shipped and installed == _shipped[0].rules
    if own_languages or wording or not same_rules:
        return Registry(always, installed, wording, **options)
    of_platforms = frozenset(always[-1].wording)
    key = (of_platforms, options["strict"], languages.default)
    if key not in _registries:
        _registries[key] = Registry(always, installed, wording, **options)
    return _registries[key]


@pytest.fixture(autouse=True, scope="session")
def _shared_rules():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(plugins, "load_variants", load_variants)
        patch.setattr(config, "Registry", registry)
        yield
