"""One language, ready for use: what it says, and what it reads."""

from collections.abc import Sequence
from copy import copy
from functools import partial

from msgspec.structs import replace

from sd_core.api import Call, Command
from sd_core.api.reading.vocabulary import Vocabulary
from sd_core.languages import folders
from sd_core.languages.faults import fault_in
from sd_core.languages.folders import HEADER, Folder, Header, Line
from sd_core.languages.grammar import Grammar
from sd_core.languages.lexicon import Lexicon
from sd_core.languages.originals import DURATION_WORDS, EXAMPLES, originals, ways_in, word_of
from sd_core.languages.phrasebook import Phrasebook
from sd_core.languages.presenter import Presenter
from sd_core.languages.translator import Translator
from sd_core.languages.typed_lines import TypedLines
from sd_core.text.durations import UNITS
from sd_core.text.inflection import stemmers


class Language:
    """English. A `Translation` is any other."""

    code, name = "en", "English"

    def __init__(self, phrases: Phrasebook) -> None:
        self._phrases = phrases
        self._lexicon = Lexicon(phrases.variants, phrases.present.catalogue)
        self.texts: dict[str, str] = {}
        """The translations that are in force, by key."""
        self.lines = TypedLines(self._lexicon.ways, self.texts)
        self.present: Presenter = phrases.present
        self.present_in_ascii: Presenter = phrases.present
        """For a platform where only ASCII commands can be tapped."""
        self._typed = self._offered = self._lexicon.vocabulary()

    def including(self, phrases: Phrasebook) -> "Language":
        """For a campaign with rules of its own. No file is read again."""
        other, find = copy(self), partial(phrases.find, language=self.code)
        other._phrases = phrases
        other.present = self.present.finding(find)
        other.present_in_ascii = self.present_in_ascii.finding(find)
        return other

    def vocabulary(self, *, offered: bool = False) -> Vocabulary:
        """A choice that was `offered` is written in English, so there English words win."""
        return self._offered if offered else self._typed

    def read(self, call: Call, *, offered: bool = False) -> Call:
        """The call under its English name. The rest of it is to be read in this language."""
        name = self._typed.english("command", call.name) if self.texts else call.name
        return replace(call, name=name or call.name, language=self.code, offered=offered)

    def template(self, key: str, rules: Sequence[str]) -> str:
        return self._translated(key) or self._phrases.template(key, rules, self.code)

    def about(self, command: Command) -> str:
        return self._translated(command.help_key) or self._phrases.about(command)

    def _translated(self, key: str) -> str | None:
        return None if key in self._phrases.own_help else self.texts.get(key)

    def examples(self, command: Command) -> list[str]:
        return [self.texts.get(EXAMPLES + each, each) for each in command.examples]

    def aliases(self, command: Command) -> Sequence[str]:
        """Its names other than the one that is shown."""
        own = self._lexicon.ways.get(("command", command.name))
        return own[1:] if own else command.aliases


class Translation(Language):
    """What is wrong in its files is left out, and listed in `faults`."""

    def __init__(
        self, phrases: Phrasebook, code: str, header: Header, places: Sequence[Folder]
    ) -> None:
        super().__init__(phrases)
        self.code, self.name = code, header.name
        self.faults: list[str] = []
        self.unknown: list[Line] = []
        """Keys that nothing here has. They may be for a plugin or platform that is not in use."""
        self.grammar = Grammar(code)
        self.notes: list[str] = []
        """Clashes that cost the bot's own files a word. An admin has nothing to mend there."""
        lines = self._sound_lines(places)
        self.texts.update((line.key, str(line.text)) for line in lines)
        self._lexicon.release(filter(None, map(word_of, self.texts)))
        # Of two words that clash, the admin's stays.
        for line in sorted(lines, key=lambda line: line.shipped):
            if word := word_of(line.key):
                clashes = self._lexicon.add(*word, ways_in(self.texts[line.key]))
                report = self.notes if line.shipped else self.faults
                report += (f"{line.path}: {line.key}: {clash}" for clash in clashes)
        for kind, forms in header.feminine.items():
            self._lexicon.add("feminine", kind, forms)
        for unit in UNITS:
            self._lexicon.add("unit", unit, self.grammar.names_of(unit))
        inflection = header.inflection
        if inflection.stemmer and inflection.stemmer not in (known := stemmers()):
            self.faults.append(f"{code}/{HEADER}: stemmer: write one of these: {', '.join(known)}.")
            inflection = replace(inflection, stemmer="")
        self._typed = replace(self._lexicon.vocabulary(header.ordinary), inflection=inflection)
        self._offered = replace(self._lexicon.vocabulary(english_first=True), inflection=inflection)
        find = partial(phrases.find, language=code)
        translator = partial(
            Translator, phrases.present, self.texts, find, self.grammar, self.lines
        )
        self.present, self.present_in_ascii = translator(), translator(ascii_commands=True)

    def _sound_lines(self, places: Sequence[Folder]) -> list[Line]:
        """Of two for one key, that of the later folder."""
        phrases = self._phrases
        english = DURATION_WORDS | originals(phrases.variants) | phrases.english
        sound: dict[str, Line] = {}
        for line in folders.lines_of(self.code, places, self.faults):
            # The bot's translation of its own help would not fit a plugin's command.
            if line.shipped and phrases.is_disputed(line.key):
                continue
            if (original := english.get(line.key) or phrases.find(line.key)) is None:
                self.unknown.append(line)
            elif fault := fault_in(line.key, line.text, original, self.grammar):
                self.faults.append(f"{line.path}: {line.key}: {fault}")
            else:
                sound[line.key] = line
        return list(sound.values())
