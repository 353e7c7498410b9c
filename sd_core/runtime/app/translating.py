"""What a translator has left to do: the English of each package, set against one language."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from msgspec import Struct

from sd_core.api import Variant
from sd_core.config.catalogue import load_wording, read_translation
from sd_core.engine.installed.registry import Registry
from sd_core.languages.folders import HEADER, Line
from sd_core.languages.language import Translation
from sd_core.languages.library import ENGLISH, Library
from sd_core.languages.originals import (
    DURATION_WORDS,
    EXAMPLES,
    USAGE,
    lines_to_type,
    originals,
    word_of,
)
from sd_core.languages.phrasebook import Phrasebook
from sd_core.ports import Finding
from sd_core.runtime.app import plugins
from sd_core.text.spelling import nearest

_FOUR_WORDS = re.compile(r"(?:\b[A-Za-z]+ ){3}[A-Za-z]")


class Part(Struct):
    """Texts that are translated in one file."""

    name: str
    path: Path
    total: int
    missing: dict[str, str]
    untouched: list[str]
    """The keys whose text is there, but is still the English sentence."""


class Review(Struct):
    """One language, checked against all that is installed."""

    language: Translation
    parts: list[Part]
    faults: list[str]


def review(registry: Registry, code: str, own_folder: Path) -> Review:
    """The bot's own languages are kept in its packages, and any other in `own_folder`."""
    platforms = _platforms()
    library = _with_platforms(registry, platforms)
    language = library.load(code)
    is_shipped = (plugins.CORE_LANGUAGES / code / HEADER).exists()
    parts, faults = [], [*language.faults]
    for name, folder, texts in _packages(registry, platforms):
        path = (folder if folder and is_shipped else own_folder) / code / f"{name}.toml"
        missing = {key: text for key, text in texts.items() if key not in language.texts}
        parts.append(Part(name, path, len(texts), missing, _untouched(texts, language)))
    faults += (_unknown(line, library.phrases) for line in language.unknown)
    for variant in registry.installed.values():
        parts += _own_files(variant, language, None if is_shipped else own_folder, faults)
    return Review(language, [part for part in parts if part.total], faults)


def findings(registry: Registry) -> Iterator[Finding]:
    """For `check`. What is only missing is no fault here, since English stands in for it."""
    library = _with_platforms(registry, _platforms())
    yield Finding(
        True, f"On offer: {', '.join(library.headers)}. The default is {library.default}."
    )
    yield from (Finding(True, warning) for warning in registry.phrases.warnings)
    yield from (Finding(False, fault) for fault in library.faults)
    for code in (code for code in library.headers if code != ENGLISH):
        language = library.load(code)
        yield from (Finding(False, fault) for fault in language.faults)
        yield from (Finding(True, note) for note in language.notes)
        # The bot's own files may have keys for what is not installed or has been replaced.
        unknown = (line for line in language.unknown if not line.shipped)
        yield from (Finding(False, _unknown(line, registry.phrases)) for line in unknown)


def _untouched(english: Mapping[str, str], language: Translation) -> list[str]:
    """A name, a short label or a line to type may be the same in both languages."""
    return [
        key
        for key, text in english.items()
        if language.texts.get(key) == text
        and not key.startswith((EXAMPLES, USAGE))
        and _FOUR_WORDS.search(text)
    ]


def _platforms() -> dict[str, Mapping[str, str]]:
    return {name: plugins.load_platform(name).wording for name in plugins.platform_names()}


def _unknown(line: Line, phrases: Phrasebook) -> str:
    known = [*phrases.english, *originals(phrases.variants)]
    guess = nearest(line.key, known)
    return f"{line.path}: {line.key}: there is no such key." + (
        f" Did you mean {guess}?" if guess else ""
    )


def _with_platforms(registry: Registry, platforms: Mapping[str, Mapping[str, str]]) -> Library:
    """A translation covers the platforms that this configuration leaves out, too."""
    wording = {key: text for each in platforms.values() for key, text in each.items()}
    phrases = Phrasebook(registry.phrases.english | wording, registry.everything, {})
    return Library(phrases, registry.languages.options)


def _packages(
    registry: Registry, platforms: Mapping[str, Mapping[str, str]]
) -> Iterator[tuple[str, Path | None, dict[str, str]]]:
    """Each part's name, its package's `languages` folder, and the keys that it is first to have."""
    of_platforms = set[str]().union(*platforms.values())
    always_on = {k: text for k, text in originals(registry.always).items() if k not in of_platforms}
    core = always_on | DURATION_WORDS
    words = {key: text for key, text in core.items() if word_of(key)}
    adapters = plugins.installed(plugins.ADAPTERS)
    packages = [
        ("words", plugins.CORE_LANGUAGES, dict(sorted(words.items(), key=_kind))),
        *((name, plugins.CORE_LANGUAGES, texts) for name, texts in _features(registry)),
        *((name, plugins.languages_of(adapters[name]), each) for name, each in platforms.items()),
        *(
            (name, plugins.languages_of(point), originals(plugins.unconfigured(point)))
            for name, point in plugins.installed(plugins.VARIANTS).items()
        ),
        ("config", None, originals(registry.everything)),
    ]
    in_use = {*core, *of_platforms, *registry.phrases.english, *originals(registry.everything)}
    for name, folder, texts in packages:
        yield name, folder, {key: text for key, text in texts.items() if key in in_use}
        in_use.difference_update(texts)


def _features(registry: Registry) -> Iterator[tuple[str, dict[str, str]]]:
    """Each `wording.toml` of the core, by its folder, with the lines to type of its commands."""
    commands = [command for variant in registry.always for command in variant.commands]
    for path in sorted(plugins.CORE_LANGUAGES.parent.rglob("wording.toml")):
        texts = load_wording(str(path))
        own = [command for command in commands if command.help_key in texts]
        yield path.parent.name, texts | dict(line for each in own for line in lines_to_type(each))


def _kind(item: tuple[str, str]) -> str:
    return item[0].split(".")[1]


def _own_files(
    variant: Variant, language: Translation, own_folder: Path | None, faults: list[str]
) -> Iterator[Part]:
    """A rule's own files, such as decks. In `own_folder`, their keys have the rule's prefix."""
    for each in variant.translatable(language.code) if variant.translatable else ():
        sound, wrong = read_translation(each.path, each.texts, language.grammar.forms.values())
        faults += wrong if each.path.exists() else ()
        prefix = each.prefix if own_folder else ""
        missing = {
            prefix + key: text
            for key, text in each.texts.items()
            if key not in sound and each.prefix + key not in language.texts
        }
        path = own_folder / language.code / each.path.name if own_folder else each.path
        english = {each.prefix + key: text for key, text in each.texts.items()}
        yield Part(each.path.stem, path, len(english), missing, _untouched(english, language))
