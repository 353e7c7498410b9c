"""All the rules that are installed, and the rulebooks that rooms have made of them."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from traceback import walk_tb

from sd_core.api import Command, Problem, Refusal, Variant, load_wording, require_known
from sd_core.engine.presenter import Presenter, values_in
from sd_core.engine.rulebook import Rulebook, claims, hook_functions, manager_for
from sd_core.text import plain

WORDING = load_wording(__file__)
_SHARED_SECTIONS = {"commands", "modifiers", "settings", "gear_words"}


class Library:
    def __init__(
        self,
        always: Sequence[Variant],
        installed: Iterable[Variant],
        translation: Mapping[str, str] = {},
    ) -> None:
        """Raises `Problem` if a rule refers to something that is not there."""
        self.always = always
        ordered = sorted(installed, key=lambda variant: not variant.base)
        self.installed = {variant.name: variant for variant in ordered}
        everything = [*always, *self.installed.values()]
        catalogue = dict(WORDING)
        for variant in reversed(everything):
            catalogue.update(variant.wording)
        _check_translation(translation, catalogue)
        self.present = Presenter(catalogue | dict(translation))
        self._translation = translation
        self._owners = {id(c): v.name for v in self.installed.values() for c in v.commands}
        self._rulebook = lru_cache(256)(lambda names: Rulebook(always, self.installed, names))
        for variant in self.installed.values():
            self._check(variant, everything)

    def rulebook(self, names: Sequence[str]) -> Rulebook:
        return self._rulebook(tuple(names))

    def switched_on(self, names: Sequence[str], name: str) -> list[str]:
        """The rules with one more, which replaces the base if it is one. Refuses a clash."""
        new = self.installed[name]
        if new.base:
            names = [each for each in names if not self._is_base(each)]
        rules = [name, *names] if new.base else [*names, name]
        for other in self.rulebook(names).variants:
            if other.name in new.conflicts or name in other.conflicts:
                raise Refusal("rules.conflict", rule=name, other=other.name)
            if shared := claims(new) & claims(other):
                key = "rules.clash" if other.name in names else "rules.clash_with_game"
                raise Refusal(key, rule=name, other=other.name, what=min(shared))
        self.require_all(rules)
        return rules

    def require_all(self, names: Sequence[str]) -> None:
        for variant in self.rulebook(names).variants:
            for needed in variant.requires:
                if needed not in names:
                    raise Refusal("rules.requires", rule=variant.name, needed=needed)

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
        """The rule whose hook or command was the innermost to be running."""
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

    def about(self, command: Command) -> str:
        return self.template(command.help_key, [self._owners.get(id(command), "")]) or command.name

    def template(self, key: str, names: Sequence[str]) -> str:
        """Where two rules explain the same word, the one among `names` is heard."""
        if key not in self._translation:
            for name in names:
                if name in self.installed and key in self.installed[name].wording:
                    return self.installed[name].wording[key]
        return self.present.catalogue.get(key, "")

    def _is_base(self, name: str) -> bool:
        return name in self.installed and self.installed[name].base

    def _check(self, variant: Variant, everything: Sequence[Variant]) -> None:
        settings = {setting.key: setting for each in everything for setting in each.settings}
        where = f'The rule "{variant.name}"'
        for key, text in variant.values.items():
            require_known(key, settings, "setting", where)
            try:
                settings[key].read(text)
            except Refusal:
                takes = plain(self.present(settings[key].range))
                raise Problem(f'{where}: {key} takes {takes}, not "{text}".') from None
        if variant.check:
            variant.check(everything)


def _check_translation(translation: Mapping[str, str], catalogue: Mapping[str, str]) -> None:
    """A section that nothing here has may be for a plugin or a platform that is not in use."""
    sections = {key.partition(".")[0] for key in catalogue} - _SHARED_SECTIONS
    for key, template in translation.items():
        if key.partition(".")[0] in sections:
            require_known(key, catalogue, "phrase", "wording")
        for name in values_in(template) if key in catalogue else ():
            require_known(name, values_in(catalogue[key]), "value", f"wording: {key}")
