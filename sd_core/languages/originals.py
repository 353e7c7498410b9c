"""All the English that a language translates, by key: phrases, and what the rules declare."""

import re
from collections.abc import Iterable, Iterator

from sd_core.api import Command, Variant
from sd_core.text.durations import UNITS

WORDS = "words."
"""`words.KIND.WORD` lists the ways to type a word, with commas. The first is the one shown."""
SHOWN_ONLY = ("attachment", "fate")
"""The kinds of word that nobody types."""
USAGE, EXAMPLES = "usage.", "examples."
"""These keys end in their English text."""
_TEXT = re.compile(r"(?<![@\w])[^\W\d]")
_NUMBERS = (
    "half one two three four five six seven eight nine ten twelve fifteen twenty thirty forty"
    " quarter of one-and-a-half"
)

DURATION_WORDS = {f"{WORDS}unit.{word}": word for word in (*UNITS, *_NUMBERS.split())}


def originals(variants: Iterable[Variant]) -> dict[str, str]:
    """Of two rules with the same key, the first has it."""
    texts: dict[str, str] = {}
    for variant in variants:
        for key, text in (*variant.wording.items(), *_declared(variant)):
            texts.setdefault(key, text)
    return texts


def word_of(key: str) -> tuple[str, str] | None:
    """The kind and the English word, if the key is that of a typed word."""
    kind, _, word = key.removeprefix(WORDS).partition(".")
    return (kind, word) if key.startswith(WORDS) and word else None


def ways_in(text: str) -> list[str]:
    return [" ".join(way.split()) for way in text.split(",") if way.strip()]


def _declared(variant: Variant) -> Iterator[tuple[str, str]]:
    words = [
        *(("type", each.name, each.aliases) for each in variant.types),
        *(("gear", each.word, each.aliases) for each in variant.gear),
        *(("modifier", each.word, each.aliases) for each in variant.modifiers),
        *(("setting", each.key, ()) for each in variant.settings),
        *(("value", word, ()) for each in variant.settings for word in each.words),
        *([("rule", variant.name, ())] if variant.about else []),
    ]
    for kind, word, aliases in words:
        yield f"{WORDS}{kind}.{word}", ", ".join([word, *filter(str.isalpha, aliases)])
    for command in variant.commands:
        # Of `fix gear`, only `gear` is this command's own word.
        own = [name.rpartition(" ")[2] for name in (command.name, *command.aliases)]
        yield f"{WORDS}command.{command.name}", ", ".join(own)
        yield from lines_to_type(command)


def lines_to_type(command: Command) -> Iterator[tuple[str, str]]:
    """Its usage, and the examples that have text of their own."""
    if command.usage:
        yield USAGE + command.usage, command.usage
    for example in command.examples:
        if _TEXT.search(example.removeprefix(f"/{command.name}")):
            yield EXAMPLES + example, example
