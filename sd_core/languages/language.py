"""One language, ready for use: what it says, and what it reads."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from msgspec.structs import replace

from sd_core.api import Call, Command, Variant
from sd_core.api.vocabulary import Vocabulary
from sd_core.languages import folders
from sd_core.languages.faults import fault_in
from sd_core.languages.folders import Folder, Header, Line
from sd_core.languages.lexicon import Lexicon
from sd_core.languages.originals import DURATION_WORDS, EXAMPLES, originals, ways_in, word_of
from sd_core.languages.presenter import Presenter
from sd_core.languages.translator import Translator
from sd_core.languages.typed_lines import TypedLines

if TYPE_CHECKING:
    from sd_core.engine.installed.registry import Registry


class Language:
    """English. A `Translation` is any other."""

    code, name = "en", "English"

    def __init__(self, registry: "Registry") -> None:
        self._registry = registry
        self._lexicon = Lexicon(registry.everything, registry.present.catalogue)
        self.texts: dict[str, str] = {}
        """The translations that are in force, by key."""
        self.lines = TypedLines(self._lexicon.ways, self.texts)
        self.present: Presenter = registry.present
        self.present_in_ascii: Presenter = registry.present
        """For a platform where only ASCII commands can be tapped."""
        self._typed = self._offered = self._lexicon.vocabulary()

    def vocabulary(self, *, offered: bool = False) -> Vocabulary:
        """A choice that was `offered` is written in English, so there English words win."""
        return self._offered if offered else self._typed

    def read(self, call: Call, *, offered: bool = False) -> Call:
        """The call under its English name. The rest of it is to be read in this language."""
        name = self._typed.english("command", call.name) if self.texts else call.name
        return replace(call, name=name or call.name, language=self.code, offered=offered)

    def template(self, key: str, rules: Sequence[str]) -> str:
        return self.texts.get(key) or self._registry.template(key, rules, self.code)

    def about(self, command: Command) -> str:
        return self.texts.get(command.help_key) or self._registry.about(command)

    def examples(self, command: Command) -> list[str]:
        return [self.texts.get(EXAMPLES + each, each) for each in command.examples]

    def aliases(self, command: Command) -> Sequence[str]:
        """Its names other than the one that is shown."""
        own = self._lexicon.ways.get(("command", command.name))
        return own[1:] if own else command.aliases


class Translation(Language):
    """What is wrong in its files is left out, and listed in `faults`."""

    def __init__(
        self, registry: "Registry", code: str, header: Header, places: Sequence[Folder]
    ) -> None:
        super().__init__(registry)
        self.code, self.name = code, header.name
        self.faults: list[str] = []
        self.unknown: list[Line] = []
        """Keys that nothing here has. They may be for a plugin or platform that is not in use."""
        self.grammar = folders.grammar_of(code, places, self.faults)
        # An admin's words come first, then a plugin's: in a collision, the bot's own give way.
        for line in sorted(self._sound_lines(places), key=lambda line: line.shipped):
            self.texts[line.key] = text = str(line.text)
            if word := word_of(line.key):
                faults = self._lexicon.add(*word, ways_in(text))
                self.faults += (f"{line.path}: {line.key}: {fault}" for fault in faults)
        for unit, words in self.grammar.unit_words.items():
            self._lexicon.add("unit", unit, words)
        self.notes = self._lexicon.notes
        self._typed = self._lexicon.vocabulary(header.ordinary)
        self._offered = self._lexicon.vocabulary(english_first=True)
        find = partial(registry.find_phrase, language=code)
        translator = partial(
            Translator, registry.present, self.texts, find, self.grammar, self.lines
        )
        self.present, self.present_in_ascii = translator(), translator(ascii_commands=True)

    def _sound_lines(self, places: Sequence[Folder]) -> list[Line]:
        """Of two for one key, that of the later folder."""
        registry = self._registry
        english = DURATION_WORDS | originals(registry.everything) | registry.english
        taken = set(_taken_by_plugins(registry.everything))
        sound: dict[str, Line] = {}
        for line in folders.lines_of(self.code, places, self.faults):
            if line.shipped and line.key in taken:
                continue
            if (original := english.get(line.key) or registry.find_phrase(line.key)) is None:
                self.unknown.append(line)
            elif fault := fault_in(line.key, line.text, original, self.grammar):
                self.faults.append(f"{line.path}: {line.key}: {fault}")
            else:
                sound[line.key] = line
        return list(sound.values())


def _taken_by_plugins(variants: Sequence[Variant]) -> Iterator[str]:
    """The bot's keys that a plugin has other words for. The bot's translations do not fit those."""
    ours = originals(each for each in variants if each.shipped)
    for variant in (each for each in variants if not each.shipped):
        yield from (key for key, text in variant.wording.items() if ours.get(key, text) != text)
