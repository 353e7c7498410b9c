"""House rules that are written in the configuration. Nothing in them is ever evaluated."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sd_core.api import Gear, SurvivorType, Variant, hookimpl, load_wording, phrase, written
from sd_house_rules.form import HouseRule, check_words, read_rules
from sd_house_rules.triggers import Triggers

_WORDING = load_wording(__file__)


@hookimpl
def variants(config: Mapping[str, Any]) -> list[Variant]:
    """An admin's rule replaces a shipped one of the same name."""
    shipped = tomllib.loads(Path(__file__).with_name("shipped.toml").read_text("utf-8"))
    rules = read_rules(shipped["house_rules"]) | read_rules(config)
    return [_variant(name, rule) for name, rule in rules.items()]


def _variant(name: str, rule: HouseRule) -> Variant:
    texts = [rule.about, *(t.about for t in rule.types.values()), *(t.say for t in rule.triggers)]
    return Variant(
        name=name,
        about=written(rule.about) if rule.about else phrase("house.about"),
        values={key: str(value) for key, value in rule.settings.items()},
        gear=[Gear(word, g.hits_on, g.dice, g.supplies) for word, g in rule.gear.items()],
        types=[
            SurvivorType(word, t.about and written(t.about), t.dice)
            for word, t in rule.types.items()
        ],
        wording=_WORDING | {written(text).key: text for text in texts if text},
        hooks=[Triggers(name, rule.triggers)] if rule.triggers else [],
        check=lambda installed: check_words(name, rule, installed),
    )
