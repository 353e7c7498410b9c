"""All the rules that are installed, and the rulebooks that rooms have made of them."""

import json
from collections.abc import Collection, Mapping, Sequence
from copy import copy
from functools import lru_cache
from traceback import walk_tb

from sd_core.api import (
    Campaign,
    Mistake,
    Problem,
    Refusal,
    Variant,
    Words,
    load_wording,
    require_known,
)
from sd_core.api.model import OwnRule
from sd_core.api.words import rule_term
from sd_core.config import mistakes
from sd_core.engine.installed.managers import hook_functions, manager_for
from sd_core.engine.installed.own_rules import Latest, TextOf, cause_of
from sd_core.engine.installed.rulebook import Rulebook, find_clash
from sd_core.languages.library import LanguageOptions, Library
from sd_core.languages.phrasebook import Phrasebook
from sd_core.text.spans import plain

WORDING = load_wording(__file__) | load_wording(mistakes.__file__)
_MOST_REGISTRIES, _MOST_COMPILED = 32, 100


class Registry:
    """Every installed rule, with its phrases and its files."""

    def __init__(
        self,
        always: Sequence[Variant],
        installed: Sequence[Variant],
        translation: Mapping[str, str] = {},
        *,
        strict: bool = False,
        languages: LanguageOptions | None = None,
        foreign: Collection[str] = (),
    ) -> None:
        """Raises `Problem` if a rule refers to something that is not there."""
        self.always = always
        self.foreign = foreign
        """The rules of other packages: the suspects for a fault that cannot be traced."""
        self.zm_rule = next((variant.name for variant in installed if variant.replaces_zm), None)
        """The rule that is offered to a table with nobody to be its ZM."""
        ordered = sorted(installed, key=lambda variant: not variant.base)
        self._install({variant.name: variant for variant in ordered})
        everything = self.everything
        self.phrases = Phrasebook(WORDING, everything, translation, strict=strict)
        self.present = self.phrases.present
        self.languages = Library(self.phrases, languages or LanguageOptions())
        self._compiled: Latest[object] = Latest(_MOST_COMPILED)
        self.files = {name: make for each in everything for name, make in each.files.items()}
        for variant in self.installed.values():
            self._check(variant, everything)

    def _install(self, installed: dict[str, Variant]) -> None:
        always, self.installed = self.always, installed
        self.everything = [*always, *installed.values()]
        self.forms = {each.form.kind: each.form for each in self.everything if each.form}
        self._latest: Latest[Registry] = Latest(_MOST_REGISTRIES)
        self.shared = self
        """The one with no campaign's own rules."""
        self.faults: Mapping[str, Words] = {}
        """Of a campaign's own rules that are left out."""
        self._rulebook = lru_cache(256)(lambda names: Rulebook(always, installed, names))

    def of(self, campaign: Campaign, text_of: TextOf) -> "Registry":
        """The installed rules, with that campaign's own and no other's."""
        shared, own = self.shared, campaign.own_rules
        if not own:
            return shared
        key = tuple((name, each.id, name in campaign.rules) for name, each in own.items())
        return shared._latest.get(key, lambda: shared._read(campaign, text_of))

    def remember(self, name: str, rule: OwnRule, compiled: object, size: int) -> None:
        """Spares `of` the compiling of this text."""
        self._compiled.get((name, rule.kind, rule.id), lambda: (compiled, size))

    def including(self, more: Sequence[Variant]) -> "Registry":
        """A copy in which these replace any of their names. Raises `Problem` as a new one does."""
        other = copy(self)
        other._install(self.installed | {each.name: each for each in more})
        other.phrases = self.phrases.including(more)
        other.present = other.phrases.present
        other.languages = self.languages.including(other.phrases)
        for variant in more:
            other._check(variant, other.everything)
        return other

    def rulebook(self, names: Sequence[str]) -> Rulebook:
        return self._rulebook(tuple(names))

    def switched_on(self, names: Sequence[str], name: str) -> list[str]:
        """The rules with one more, which replaces the base if it is one. Refuses a clash."""
        new = self.installed[name]
        if new.base:
            names = [each for each in names if not self._is_base(each)]
        names = [each for each in names if each != name]
        rules = [name, *names] if new.base else [*names, name]
        for other in self.rulebook(names).variants:
            both = {"rule": rule_term(name), "other": rule_term(other.name)}
            if other.name in new.conflicts or name in other.conflicts:
                raise Refusal("rules.conflict", **both)
            if new.replaces_zm and other.replaces_zm:
                raise Refusal("rules.two_zms", **both)
            if clash := find_clash(new, [other]):
                key = "rules.clash" if other.name in names else "rules.clash_with_game"
                raise Refusal(key, **both, what=clash.what)
        self.require_all(rules)
        return rules

    def require_all(self, names: Sequence[str]) -> None:
        for variant in self.rulebook(names).variants:
            for needed in variant.requires:
                if needed not in names:
                    raise Refusal(
                        "rules.requires",
                        rule=rule_term(variant.name),
                        needed=rule_term(needed),
                    )

    def checked_rules(self, names: Sequence[str], where: str) -> list[str]:
        """A list from the configuration, in the order of a campaign's."""
        for name in names:
            require_known(name, self.installed, "rule", where)
        bases = [name for name in dict.fromkeys(names) if self._is_base(name)]
        if len(bases) != 1:
            known = ", ".join(filter(self._is_base, self.installed))
            raise Problem(f"{where} needs exactly one base ruleset, out of: {known}.")
        rules: list[str] = []
        try:
            for name in dict.fromkeys([*bases, *names]):
                rules = self.switched_on(rules, name)
        except Refusal as refusal:
            raise Problem(f"{where}: {plain(self.present(refusal.words))}") from None
        return rules

    def culprit(self, error: BaseException, names: Sequence[str]) -> str | None:
        """The rule whose hook or command is deepest in the error's traceback."""
        owners = {
            getattr(function, "__code__", None): variant.name
            for variant in map(self.installed.__getitem__, self.rulebook(names).names)
            for function in (
                *hook_functions(manager_for(variant.hooks)),
                *(command.run for command in variant.commands),
            )
        }
        running = [frame.f_code for frame, _ in walk_tb(error.__traceback__)]
        return next((owners[code] for code in reversed(running) if code in owners), None)

    def _read(self, campaign: Campaign, text_of: TextOf) -> tuple["Registry", int]:
        """A rule with a mistake is left out, as if it were not installed."""
        texts = {name: text_of(campaign.id, each.id) for name, each in campaign.own_rules.items()}
        registry, waiting = self.including(()), list(texts)
        faults: dict[str, Words] = {}
        # One may require another that was added later.
        while waiting:
            faults = {}
            for name in waiting:
                try:
                    registry = registry._with_own(campaign, name, texts[name])
                except Problem as fault:
                    faults[name] = cause_of(fault)
            waiting = list(faults) if len(faults) < len(waiting) else []
        registry.shared, registry.faults = self, faults
        return registry, sum(len(text or b"") for text in texts.values())

    def _with_own(self, campaign: Campaign, name: str, text: bytes | None) -> "Registry":
        rule = campaign.own_rules[name]
        if not (text and (form := self.forms.get(rule.kind))):
            raise Mistake("mistake.unreadable", name=name)
        if any(each.name == name and not each.source for each in self.everything):
            raise Mistake("mistake.name_taken", name=name)
        others = [each for each in self.everything if each.name != name]
        compiled = self._compiled.get(
            (name, rule.kind, rule.id), lambda: (form.compile(name, json.loads(text)), len(text))
        )
        return self.including(form.read(name, compiled, others, on=name in campaign.rules))

    def _is_base(self, name: str) -> bool:
        return name in self.installed and self.installed[name].base

    def _check(self, variant: Variant, everything: Sequence[Variant]) -> None:
        # Of two settings with one key, the rule's own counts, and then the first.
        own_last = (*reversed(everything), variant)
        settings = {setting.key: setting for each in own_last for setting in each.settings}
        where = f"{variant.name}.settings"
        for key, text in variant.values.items():
            require_known(key, settings, "setting", where)
            try:
                settings[key].read(text)
            except Refusal:
                takes = plain(self.present(settings[key].range))
                mistake = Mistake("mistake.setting", where, setting=key, takes=takes, text=text)
                mistake.values["takes"] = settings[key].range
                raise mistake from None
        if variant.check:
            variant.check(everything)
