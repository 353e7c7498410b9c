"""Takes someone's words and names out of stored values. It does no I/O.

A rule repeats words as whole values of its phrases, so only whole values are replaced. What another
person wrote is never changed, even if it is the same.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Set
from contextlib import suppress
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from sd_core.api import Campaign, DiaryWritten, Entry, Words, joined
from sd_core.api.history import PROSE
from sd_core.api.words import SOMEONE, Brief, Listing, Name, Phrase, Retold, Series, texts_in
from sd_core.engine.step.undo_points import Replay, UndoPoint
from sd_core.text.spans import Span, Text, excerpt, plain
from sd_core.text.spelling import without_isolation

BLANK = "…"
_PAGES = ("DiaryWritten", "SealedPage")


def key_of(text: str) -> str:
    """A rule may tidy the spaces of what it repeats, and drop its full stop."""
    return " ".join(without_isolation(text).split()).rstrip(".! ")


def keys_of(texts: Iterable[str]) -> frozenset[str]:
    return frozenset(map(key_of, texts)) - {""}


def passages_of(entry: Entry) -> list[str]:
    """The words of its author that a rule may have repeated elsewhere."""
    if entry.kind == "TruthRecorded":
        return list(texts_in(entry.retold))
    truth = entry.fields["truth"] if entry.kind in _PAGES else None
    return [truth] if truth else list(entry.typed)


class Eraser(Struct, frozen=True, kw_only=True):
    """What is to go. Texts are given by their `key_of`."""

    present: Callable[[Words], Text]
    passages: Set[str] = frozenset()
    kept_by_rules: Set[str] = frozenset()
    """Those of the passages that the campaign itself may hold, such as the name of a place."""
    truths: Set[str] = frozenset()
    """These go from the pages that marked them too."""
    names: Set[str] = frozenset()
    accounts: Set[str] = frozenset()
    phrases: Set[str] = frozenset()
    """The keys of what a person's own rules say."""
    renamed: Mapping[int, str] = {}
    """The new names of survivors."""

    def own_entry(self, entry: Entry) -> Entry | None:
        """For an entry that its author takes back. None if nothing is left of it."""
        if entry.kind in PROSE:
            return None
        eraser = replace(self, passages=self.passages | keys_of(entry.typed))
        erased = eraser.entry(replace(entry, typed=(), spoilers=()))
        return erased if erased.result or erased.dice else None

    def entry(self, entry: Entry) -> Entry:
        """For an entry that may only repeat the words."""
        if entry.kind in _PAGES and key_of(entry.fields["truth"] or "") in self.truths:
            entry = _without_truth(entry)
        # A page's own words are in its fields. What was told of it may repeat its truth.
        is_prose = entry.kind in PROSE and entry.kind not in _PAGES
        theirs = self.passages if is_prose else keys_of(entry.typed) - self.truths
        eraser = replace(self, passages=self.passages - theirs, names=self.names - theirs)
        fields = {name: eraser._field(name, value) for name, value in entry.fields.items()}
        erased = replace(entry, fields=fields)
        if not entry.words:
            result, detail = eraser._as_told(entry.result), eraser._as_told(entry.detail)
            return erased if is_prose else replace(erased, result=result, detail=detail)
        first, second = (eraser.words(each, is_prose=is_prose) for each in entry.words)
        if (first, second) == entry.words:
            return erased
        return replace(
            erased,
            words=(first, second),
            result=self._told(first),
            detail=self._told(second),
            typed=tuple(each for each in entry.typed if key_of(each) not in self.truths),
            spoilers=entry.spoilers if entry.typed else (),
        )

    def words(self, words: Words, *, is_prose: bool = False) -> Words:
        match words:
            case str() | Span():
                return self._piece(words)
            case Name():
                name = self.renamed.get(words.survivor)
                is_theirs = self.names & keys_of([words.name, words.first_name])
                return Name(words.survivor, name or BLANK) if is_theirs else words
            case Phrase() if words.key in self.phrases:
                return BLANK
            case Phrase():
                return self._phrase(words, is_prose=is_prose)
            case Series() | Listing():
                parts = tuple(self.words(part) for part in words.parts)
                is_empty = parts != words.parts and not any(
                    each not in ("", BLANK) for each in parts
                )
                return BLANK if is_empty else replace(words, parts=parts)
            case Brief():
                return replace(words, words=self.words(words.words))
            case Retold() if (inner := self.words(words.words)) != words.words:
                return inner
        return words

    def campaign(self, campaign: Campaign) -> None:
        campaign.truths = [
            each for each in campaign.truths if key_of(each.text) not in self.kept_by_rules
        ]
        campaign.title = self._value(campaign.title, "")
        if campaign.sanctuary:
            campaign.sanctuary.name = self._value(campaign.sanctuary.name, "")
        for slot in campaign.slots.values():
            slot.data = self._value(slot.data, BLANK)

    def point(self, point: UndoPoint) -> UndoPoint:
        point = with_snapshots(point, self.campaign)
        point.seen = [(audience, self.words(words)) for audience, words in point.seen]
        if point.risk and key_of(point.risk.description) in self.passages:
            point.risk, point.spoilers = replace(point.risk, description=""), ()
        point.revised = point.revised and self.entry(replace(point.revised, typed=()))
        point.secret = point.secret and self._replay(point.secret)
        if point.amendment:
            point.amendment.carried = [self._replay(each) for each in point.amendment.carried]
        return point

    def text(self, text: Text) -> Text:
        """Without the names, in text whose phrases are not known any more."""
        return tuple(
            replace(
                span,
                text=_blanked(span.text, self.names),
                mention=self._mention(span),
                speaker=_blanked(span.speaker, self.names),
            )
            for span in text
        )

    def _piece(self, piece: str | Span) -> Words:
        key = key_of(piece if isinstance(piece, str) else piece.text)
        if key in self.names or (isinstance(piece, Span) and piece.mention in self.accounts):
            return SOMEONE
        return BLANK if key in self.passages else piece

    def _phrase(self, words: Phrase, *, is_prose: bool) -> Words:
        values = dict(words.values)
        for name, value in words.values.items():
            if not isinstance(value, int):
                eraser = Eraser(present=self.present, accounts=self.accounts)
                values[name] = (eraser if is_prose and name == "text" else self).words(value)
        was_only_the_words = values != words.values and list(values.values()) == [BLANK]
        return "" if was_only_the_words else Phrase(words.key, values)

    def _field(self, name: str, value: Any) -> Any:
        if not isinstance(value, str) or name in ("text", "truth", "outcome", "used"):
            return value
        if name == "modifiers":
            return _blanked(value, self.names)
        return "" if key_of(value) in self.passages or key_of(value) in self.names else value

    def _value(self, value: Any, blank: str) -> Any:
        match value:
            case str() if value in self.accounts or key_of(value) in self.kept_by_rules:
                return blank
            case list():
                return [self._value(each, blank) for each in value]
            case dict():
                return {
                    k: self._value(v, blank) for k, v in value.items() if k not in self.accounts
                }
        return value

    def _replay(self, replay: Replay) -> Replay:
        call, typed = replay.call, " ".join(replay.call.text.split())
        if (text := _blanked(typed, self.passages)) != typed:
            call = replace(call, text=text, emphasis="", formatted=(), later=())
        return replace(replay, call=call, headline=self.words(replay.headline))

    def _as_told(self, text: Text) -> Text:
        """Release 1 kept only the text."""
        spans = self.text(text)
        return tuple(replace(span, text=_blanked(span.text, self.passages)) for span in spans)

    def _told(self, words: Words) -> Text:
        with suppress(KeyError):
            return self.present(joined([words]))
        # Its plugin is no longer installed.
        return (Span(BLANK),)

    def _mention(self, span: Span) -> str:
        return "" if span.mention in self.accounts else span.mention


def with_snapshots(point: UndoPoint, change: Callable[[Campaign], object]) -> UndoPoint:
    """A copy of the point, with that change made to each game that it holds."""

    def changed(snapshot: bytes) -> bytes:
        change(campaign := msgspec.json.decode(snapshot, type=Campaign))
        return msgspec.json.encode(campaign)

    amendment = point.amendment and replace(point.amendment, basis=changed(point.amendment.basis))
    return replace(point, before=changed(point.before), amendment=amendment)


def _blanked(text: str, pieces: Iterable[str]) -> str:
    for piece in sorted((each for each in pieces if each in text), key=len, reverse=True):
        text = re.sub(rf"(?<!\w){re.escape(piece)}(?!\w)", BLANK, text)
    return text


def _without_truth(entry: Entry) -> Entry:
    page = entry.event(DiaryWritten)
    text, truth = page.formatted or (Span(page.text),), page.truth or ""
    while truth.strip(BLANK) and (start := plain(text).find(truth)) >= 0:
        text = (*excerpt(text, 0, start), Span(BLANK), *excerpt(text, start + len(truth)))
    formatted = msgspec.to_builtins(text if page.formatted else ())
    changes = {"text": plain(text), "truth": None, "formatted": formatted}
    return replace(entry, fields=entry.fields | changes)
