"""Keeps what someone covered with a spoiler covered, wherever a rule repeats it."""

from collections.abc import Sequence
from itertools import groupby

from msgspec.structs import replace

from sd_core.api.words import Brief, Listing, Phrase, Retold, Series, Words, joined
from sd_core.text.spans import Span, Style, Text, plain

_SHORTEST_PART = 4
"""A shorter piece of text, such as a die's face, is not taken for part of a spoiler."""
_MOST_PASSAGES = 20
_EDGE = 12


def spoilers_in(text: Text) -> tuple[str, ...]:
    """The covered passages. If there are very many, all of the text counts as one."""
    runs = groupby(text, lambda span: Style.SPOILER in span.styles)
    passages = [plain(tuple(spans)).strip() for is_covered, spans in runs if is_covered]
    passages = passages if len(passages) <= _MOST_PASSAGES else [plain(text)]
    # A rule may tidy the spaces and line breaks of what it repeats.
    tidied = [" ".join(passage.split()) for passage in passages]
    return tuple(dict.fromkeys(filter(None, passages + tidied)))


def covered(words: Words, passages: Sequence[str]) -> Words:
    """The same words, with a spoiler over each place where one of the passages appears."""
    match words:
        case _ if not passages:
            return words
        case str():
            return _covered_text(words, passages)
        case Phrase(values=values):
            inner = {
                k: v if isinstance(v, int) else covered(v, passages) for k, v in values.items()
            }
            return replace(words, values=inner)
        case Series(parts=parts) | Listing(parts=parts):
            return replace(words, parts=tuple(covered(part, passages) for part in parts))
        case Brief() | Retold():
            return replace(words, words=covered(words.words, passages))
    return words


def _covered_text(text: str, passages: Sequence[str]) -> Words:
    if not passages or not text:
        return text
    passage, *others = passages
    if passage in text:
        around = [_covered_text(piece, others) for piece in text.split(passage)]
        return joined([part for each in around for part in (_spoiler(passage), each)][1:], "")
    if _overlaps(text.rstrip("…"), passage):
        return _spoiler(text)
    return _covered_text(text, others)


def _overlaps(text: str, passage: str) -> bool:
    """A rule may repeat only the start or the end of what was typed."""
    if len(text) < _SHORTEST_PART:
        return False
    sizes = range(_SHORTEST_PART, _EDGE + 1)
    return (
        text in passage
        or passage[:_EDGE] in text
        or passage[-_EDGE:] in text
        or any(text.endswith(passage[:n]) or text.startswith(passage[-n:]) for n in sizes)
    )


def _spoiler(text: str) -> Span:
    return Span(text, frozenset({Style.SPOILER}))
