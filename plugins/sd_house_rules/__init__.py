"""House rules, which are written as data. Nothing in them is ever run as code."""

import tomllib
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from sd_core.api import Form, Mistake, Variant, hookimpl, load_wording, phrase, written
from sd_house_rules.actions import commands_of, help_key
from sd_house_rules.explaining import sentences
from sd_house_rules.form import RuleReader, counters_of
from sd_house_rules.playing import Hooks

_WORDING = load_wording(__file__)
_PARTS = ("counters", "types", "gear", "actions", "settings")


@hookimpl
def variants(config: Mapping[str, Any]) -> list[Variant]:
    """An admin's rule, or a plugin's, replaces a shipped one of the same name."""
    shipped = tomllib.loads(Path(__file__).with_name("shipped.toml").read_text("utf-8"))
    own = Form.by_word(dict(config), "house_rules")
    tables = shipped["house_rules"] | own
    lent = {name: counters_of(name, table) for name, table in tables.items()}
    readers = [RuleReader(name, table, lent) for name, table in tables.items()]
    for reader in readers:
        # Braces in a rule with no counters may be meant as text, so only `check` objects to them.
        if reader.strays and reader.rule.counters:
            raise reader.strays[0]
    # A shipped rule is not checked, or a plugin with one of its commands would stop the bot.
    return [
        each if each.name in own else replace(each, gives_way=True, check=None)
        for each in map(_variant, readers)
    ]


def read_variant(name: str, table: object, others: Iterable[Variant] = ()) -> Variant:
    """One rule from its TOML table, or a `Problem`. It may require `others`, for their counters.

    What it says of other rules is checked by its `Variant.check`.
    """
    [word] = Form.by_word({name: table}, "house_rules")
    reader = RuleReader(word, table, {each.name: each.counters for each in others})
    if reader.strays:
        raise reader.strays[0]
    return _variant(reader)


class _OwnRules:
    """Implements `OwnForm`."""

    kind, last_resort = "rule", True
    most_bytes = 120_000
    """A rule's meaning depends on the others, so they are all read again while the tables wait."""

    def split(self, tables: dict[str, Any], file: str) -> Mapping[str, object]:
        named = tables.pop("house_rules") if isinstance(tables.get("house_rules"), dict) else {}
        for key, value in tables.items():
            if not isinstance(value, dict) or key in _PARTS:
                raise Mistake("mistake.no_rule", key=key[:40])
            if key in named:
                raise Mistake("mistake.half_prefixed", key=key[:40])
        rules = Form.by_word(named | tables, "")
        # In `[jam]` and then `[[jams.triggers]]`, one of the names is a slip.
        idle = [name for name, rule in rules.items() if _is_idle(rule)]
        if 0 < len(idle) < len(rules):
            raise Mistake("mistake.no_parts", idle[0])
        return rules

    def compile(self, name: str, part: object) -> object:
        return part

    def read(
        self, name: str, compiled: object, others: Sequence[Variant], *, on: bool
    ) -> Sequence[Variant]:
        return [read_variant(name, compiled, others)]


def _is_idle(table: object) -> bool:
    return isinstance(table, dict) and table.keys() <= {"about"}


def _variant(reader: RuleReader) -> Variant:
    rule, commands = reader.rule, commands_of(reader.rule)
    return Variant(
        name=rule.name,
        about=written(rule.about) if rule.about else phrase("house.about"),
        requires=rule.requires,
        values=rule.settings,
        counters=rule.counters,
        types=rule.types,
        gear=rule.gear,
        commands=commands,
        explode=rule.explode,
        wording={
            **{each.help_key: each.name for each in commands},
            **_WORDING,
            **{written(text).key: text for text in rule.texts},
            **{help_key(each.word): each.about or each.word for each in rule.actions},
            **{f"words.counter.{each.name}": each.name for each in rule.counters},
        },
        hooks=[Hooks(rule)],
        check=reader.check,
        inspect=lambda: map(str, reader.strays),
        parts=rule.parts,
        form=_OwnRules(),
        sentences=lambda: sentences(rule),
        source={"house_rules": {rule.name: rule.table}},
    )
