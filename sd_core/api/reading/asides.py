"""Tells a post's story from its asides. Each language's files say which labels mark one.

An aside in brackets ends with them. Any other ends with its paragraph, or at a label such as `IC:`.
"""

import re
from bisect import bisect
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from sd_core.api.reading.vocabulary import Vocabulary, word_key
from sd_core.text.spans import Text, plain, without
from sd_core.text.spelling import UNSEEN

_PADDING = rf"[ \t\u00a0*_>{UNSEEN}]{{0,9}}"
_LABEL = r"[^\W\d_]{1,20}(?:[ -][^\W\d_]{1,20}){0,2}"
_SENTENCE = rf"(?:^|(?<=[.!?…\"”»*)] )){_PADDING}"
_OPENING = re.compile(
    rf"(?P<doubled>(?<![\w(])[(（]{{2}})|{_SENTENCE}(?P<slashes>[/／]{{2}})"
    rf"|^{_PADDING}(?P<slash>/[ \u00a0])"
    rf"|(?P<bracket>[(\[（])[*_ ]{{0,3}}(?=(?P<inside>{_LABEL})(?P<closed>[*_ ]{{0,3}}[:：)\]）])?)"
    rf"|{_SENTENCE}(?=(?P<label>{_LABEL})(?P<colon>[*_ ]{{0,3}}[:：])?)",
    re.M,
)
_PARAGRAPH_END = re.compile(
    rf"\n[ \t\r]{{0,80}}(?=\n)"
    rf"|(?:\n|(?<=[.!?…] ))[^\w\n]{{0,9}}(?P<label>{_LABEL})[*_ ]{{0,3}}[:：]"
)
_ENCLOSING = re.compile(r"(?<![:;])[()（）]|[\[\]]|\n[ \t\r]{0,80}(?=\n)")
_PAIR = re.compile(r"[)）]{2,}")
_END_TAG = re.compile(rf"\[/(?P<label>{_LABEL})\]")
_SUBSTANCE = re.compile(rf"[^\s*_>.:{UNSEEN}]")
_SPACES = re.compile(r"[ \t]*")
_STARTS_A_LINE = re.compile(rf"^{_PADDING}\Z", re.M)


class _Labels(NamedTuple):
    ooc: frozenset[str]
    aside: frozenset[str]
    in_character: frozenset[str]
    ending: frozenset[str]
    """Those that end an aside: `IC:`, a page's `truth:`, and the fields of a sheet."""


def story_in(text: Text, vocabulary: Vocabulary) -> Text:
    """The text without its asides, and with its styles. It is empty if nothing else is there."""
    ooc, aside, in_character, truth = (
        frozenset(vocabulary.values.get(word, [word]))
        for word in ("ooc", "aside", "in_character", "truth")
    )
    ending = in_character.union(truth, vocabulary.meanings.get("label", ()))
    return _story_in(tuple(text), _Labels(ooc, ooc | aside, in_character, ending))


# Each rule's `talk` is given the whole post, so up to six of them ask about it in a row.
@lru_cache(maxsize=1)
def _story_in(text: Text, labels: _Labels) -> Text:
    if not (cuts := list(_asides(plain(text), labels))):
        return text
    story = without(text, cuts)
    return story if _SUBSTANCE.search(plain(story)) else ()


def _asides(whole: str, labels: _Labels) -> Iterator[tuple[int, int]]:
    at, last_pair = 0, max(whole.rfind("))"), whole.rfind("））"))
    end_tags = [t.end() for t in _END_TAG.finditer(whole) if word_key(t["label"]) in labels.aside]
    for found in _OPENING.finditer(whole):
        if (start := found.start()) < at:
            continue
        if found["doubled"] and last_pair > start and (pair := _PAIR.search(whole, start)):
            at = pair.end()
        elif found["inside"] and _opens(labels, found["inside"], found["closed"]):
            at = _enclosed_end(found, end_tags, labels)
        elif _opens_a_paragraph(found, labels):
            at = _paragraph_end(whole, found.end(), labels)
        elif at and found["colon"] and word_key(found["label"]) in labels.in_character:
            at = found.end("colon")
        else:
            continue
        if whole[start - 1 : start] == " " and whole.startswith((".", ",", "!", "?"), at):
            start -= 1
        spaces = None if whole[start - 1 : start].strip() else _SPACES.match(whole, at)
        yield start, spaces.end() if spaces else at


def _opens_a_paragraph(found: re.Match[str], labels: _Labels) -> bool:
    if found["doubled"]:
        # In mid-line, `((` alone is a sad face.
        return bool(_STARTS_A_LINE.search(found.string, max(found.start() - 9, 0), found.start()))
    if found["label"]:
        return _opens(labels, found["label"], found["colon"])
    return bool(found["slashes"] or found["slash"])


def _enclosed_end(found: re.Match[str], end_tags: list[int], labels: _Labels) -> int:
    """`(OOC: …)` holds its words. `[ooc]` stands before them, and may have an end tag."""
    if not (found["closed"] or "").endswith((")", "]", "）")):
        return _bracket_end(found.string, found.start())
    if (tag := bisect(end_tags, found.start())) < len(end_tags):
        return end_tags[tag]
    return _paragraph_end(found.string, found.end(), labels)


def _opens(labels: _Labels, words: str, punctuation: str | None) -> bool:
    """A label such as `off` is an everyday word too, so it needs its colon or its brackets."""
    if punctuation and word_key(words) in labels.aside:
        return True
    return word_key(words.replace("-", " ").partition(" ")[0]) in labels.ooc


def _paragraph_end(whole: str, start: int, labels: _Labels) -> int:
    for found in _PARAGRAPH_END.finditer(whole, start):
        if not found["label"] or word_key(found["label"]) in labels.ending:
            return found.start()
    return len(whole)


def _bracket_end(whole: str, start: int) -> int:
    """Brackets may nest. One that is never closed ends with its paragraph."""
    depth = 0
    for found in _ENCLOSING.finditer(whole, start):
        if found[0].isspace():
            return found.start()
        if not (depth := depth + (1 if found[0] in "([（" else -1)):
            return found.end()
    return len(whole)
