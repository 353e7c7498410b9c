"""The languages that are installed. Each is loaded when it is first used."""

import logging
from collections.abc import Collection, Sequence
from copy import copy

from msgspec import Struct

from sd_core.api import Problem
from sd_core.api.reading.vocabulary import word_key
from sd_core.languages.folders import Folder, Header, headers
from sd_core.languages.language import Language, Translation
from sd_core.languages.phrasebook import Phrasebook

ENGLISH = Language.code

log = logging.getLogger(__name__)


class LanguageOptions(Struct, frozen=True):
    folders: Sequence[Folder] = ()
    """Of two that translate a key, the later wins."""
    default: str = ENGLISH
    """A code or a name."""
    ascii_platforms: Collection[str] = ()
    """Where only ASCII commands can be tapped."""


class Library:
    def __init__(self, phrases: Phrasebook, options: LanguageOptions) -> None:
        self.phrases, self.options = phrases, options
        self._loaded: dict[str, Language] = {}
        self._shared = self
        self.faults: list[str] = []
        """Those of the languages' headers."""
        others = headers(options.folders, self.faults)
        others.pop(ENGLISH, None)
        self.headers = {ENGLISH: Header(Language.name), **dict(sorted(others.items()))}
        """By code, with English first."""
        self.default = self.named(options.default) or ENGLISH
        _warn(self.faults)
        for warning in phrases.warnings:
            log.warning("%s", warning)

    def __getitem__(self, code: str) -> Language:
        """The default for an empty code, or for a language that is no longer installed."""
        if code not in self._loaded:
            if self._shared is not self:
                self._loaded[code] = self._shared[code].including(self.phrases)
            elif code == ENGLISH:
                self._loaded[code] = Language(self.phrases)
            elif code and code in self.headers:
                self._loaded[code] = translation = self.load(code)
                _warn(translation.faults)
            else:
                self._loaded[code] = self[self.default]
        return self._loaded[code]

    def means(self, text: str, word: str) -> bool:
        """As `Vocabulary.means`, in any of the languages."""
        return any(self[code].vocabulary().means(text, word) for code in self.headers)

    def including(self, phrases: Phrasebook) -> "Library":
        """For a campaign with rules of its own."""
        other = copy(self)
        other.phrases, other._loaded = phrases, {}
        return other

    def load(self, code: str) -> Translation:
        return Translation(self.phrases, code, self.headers[code], self.options.folders)

    def required(self, text: str, where: str) -> str:
        """As `named`, for what an admin has written."""
        if not (code := self.named(text)):
            known = (
                f'{where}: there is no language "{text}". These exist: {", ".join(self.headers)}.'
            )
            raise Problem(" ".join([known, *self.faults]))
        return code

    def named(self, text: str) -> str | None:
        """The code of the language with that name or tag. `pt` and `pt-PT` find `pt-BR`."""
        key = word_key(text[:100])
        base = key.partition(" ")[0]
        if base == ENGLISH or not key:
            return ENGLISH if key else None
        for code, header in self.headers.items():
            if key in map(word_key, (code, header.name, *header.also)):
                return code
        return next((code for code in self.headers if word_key(code).split()[:1] == [base]), None)


def _warn(faults: Sequence[str]) -> None:
    if faults:
        log.warning("A language has a fault. `shotgun-diaries check` has more. %s", faults[0])
