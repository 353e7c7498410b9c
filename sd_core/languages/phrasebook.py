"""The English phrases of all that is installed, with the admin's `wording` file on top."""

from collections.abc import Mapping, Sequence
from copy import copy

from sd_core.api import Command, Variant, require_known
from sd_core.languages.presenter import Presenter
from sd_core.text.spelling import nearest
from sd_core.text.templates import values_in

# Any plugin may add keys to these sections, and it may not be installed.
_SHARED_SECTIONS = {"commands", "modifiers", "settings", "gear_words", "gear_names", "deeds"}


class Phrasebook:
    def __init__(
        self,
        wording: Mapping[str, str],
        variants: Sequence[Variant],
        reworded: Mapping[str, str],
        *,
        strict: bool = False,
    ) -> None:
        """`wording` belongs to no rule. Of two rules that share a key, the first has it."""
        self.variants = variants
        self.english = dict(wording)
        """The phrases as the rules have them, without the admin's."""
        for variant in reversed(variants):
            self.english.update(variant.wording)
        self.warnings: list[str] = []
        """A line for each key of the admin's that nothing has."""
        self._reworded = self._known(reworded)
        self.present = Presenter(self.english | self._reworded, self.find, strict=strict)
        self._wordings = {variant.name: variant.wording for variant in variants}
        self._owners = {id(each): variant.name for variant in variants for each in variant.commands}
        self.own_help: Mapping[str, str] = {}
        """That of a campaign's own commands. Another rule's translation would not fit it."""

    def including(self, more: Sequence[Variant]) -> "Phrasebook":
        """With one campaign's own rules. It shares the catalogue, so it is small."""
        other, new = copy(self), {each.name: each for each in more}
        other.variants = [*(each for each in self.variants if each.name not in new), *more]
        other.present = self.present.finding(other.find)
        other._wordings = self._wordings | {each.name: each.wording for each in more}
        other._owners = self._owners | {id(c): each.name for each in more for c in each.commands}
        other.own_help = dict(self.own_help) | {
            command.help_key: each.wording[command.help_key]
            for each in more
            for command in each.commands
            if each.source
        }
        return other

    def find(self, key: str, language: str = "en") -> str | None:
        """A phrase that a rule keeps outside its wording, such as a card of a deck."""
        found = (each.find_phrase(key, language) for each in self.variants if each.find_phrase)
        return next((template for template in found if template is not None), None)

    def template(self, key: str, rules: Sequence[str], language: str = "en") -> str:
        """If two rules have help for the same word, that of the one in `rules` is used."""
        if key not in self._reworded:
            for name in rules:
                if key in self._wordings.get(name, ()):
                    return self._wordings[name][key]
        return self.present.catalogue.get(key) or self.find(key, language) or ""

    def about(self, command: Command) -> str:
        return self.template(command.help_key, [self._owners.get(id(command), "")]) or command.name

    def is_disputed(self, key: str) -> bool:
        """Whether two rules that are never both on have different help under this key."""
        return len({each.wording[key] for each in self.variants if key in each.wording}) > 1

    def _known(self, reworded: Mapping[str, str]) -> dict[str, str]:
        """Raises `Problem` for a value that a phrase does not have, which players would see."""
        sections = {key.partition(".")[0] for key in self.english} - _SHARED_SECTIONS
        known = dict(reworded)
        for key, template in reworded.items():
            if key in self.english:
                for name in values_in(template):
                    require_known(name, values_in(self.english[key]), "value", f"wording: {key}")
            elif key.partition(".")[0] in sections:
                guess = nearest(key, self.english)
                hint = f' Did you mean "{guess}"?' if guess else ""
                self.warnings.append(f'wording: the unknown phrase "{key}" is ignored.{hint}')
                del known[key]
        return known
