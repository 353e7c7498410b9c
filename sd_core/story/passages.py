"""Turns each entry of the history into a passage of the book, or into nothing."""

import re
from collections.abc import Callable
from functools import cache

from msgspec import convert

from sd_core.api import (
    Campaign,
    Chronicle,
    DiaryWritten,
    Entry,
    Narrated,
    Outcome,
    RiskTaken,
    Said,
    ShelterSought,
    Words,
    phrase,
    show_faces,
)
from sd_core.api.moves.truths import retold_now, truth_label
from sd_core.api.spoilers import covered
from sd_core.api.words import Phrase, Retold, Series, Value, formatted
from sd_core.story.book import Kind, Passage, Roll
from sd_core.text.spans import Span, Style, Text, excerpt, merged, plain

_KINDS: dict[str, Kind | None] = {
    "CampaignStarted": None,
    "CampaignEnded": None,
    "SessionBegan": None,
    "Ticked": None,
    "Portrayed": None,
    "Introduced": None,
    "BackgroundWritten": None,
    "AttackEnded": None,
    "begin.supplies": None,
    "session.ended": None,
    "clock.bare_twist": None,
    "clock.no_way_in": None,
    "clock.twist_over": None,
    "FearChecked": "note",
    "RiskTaken": "roll",
    "ShelterSought": "roll",
    "AttackBegan": "danger",
    "Breached": "danger",
    "Died": "death",
    "TruthRecorded": "truth",
}
"""By an event's name, or a notice's phrase. What has no kind is a heading or bookkeeping."""
_IN_PROSE = {
    "clock.breach": "book.breach",
    "fear.reason": "book.fright",
    "shelter.granted": "book.shelter",
    "groups.split": "book.split",
    "groups.left": "book.split",
    "groups.split_as": "book.split_as",
    "groups.left_as": "book.split_as",
    "groups.back": "book.regroup",
    "groups.back_inside": "book.regroup",
}
"""What the bot said as a referee, and how the book says it."""
_NO_HIT = 7
_QUOTES = frozenset('"“”„«»')
_SENTENCE = re.compile(r".+?(?:[.!?…](?:\s+|$)|\n|$)|\n")


def is_bookkeeping(entry: Entry) -> bool:
    """Whether it tells nothing of the story, with the dice left out."""
    return bool(entry.fields.get("aside")) or _kind(entry) in (None, "note")


def place_of(entry: Entry) -> tuple[int, int]:
    """Sorted by it, words that were kept or narrated late stand where they belong."""
    place = entry.event(Narrated).place if entry.kind == "Narrated" else None
    return place or (entry.step, 0)


def in_prose(entry: Entry, campaign: Campaign) -> Words:
    if (told := _phrase(entry)) and told.key in _IN_PROSE:
        return Phrase(_IN_PROSE[told.key], told.values)
    return retold_now(entry, campaign)


def words_of(entry: Entry, means: Callable[[str, str], bool]) -> Text:
    """Those of a speech, a narration or a page, with their styles. `truth:` was for the bot."""
    text = convert(entry.fields.get("formatted", ()), Text) or (Span(entry.fields["text"]),)
    label = "truth" in entry.fields and truth_label(plain(text), means)
    return merged((*excerpt(text, 0, label[0]), *excerpt(text, label[1]))) if label else text


def _kind(entry: Entry) -> Kind | None:
    key = _key(entry) if entry.kind == "Notice" else entry.kind
    return _KINDS.get(key, "note" if entry.dice else "event")


class Passages:
    def __init__(self, chronicle: Chronicle) -> None:
        self._campaign, self._present = chronicle.campaign, chronicle.present
        self._means = chronicle.means
        self._faces = cache(self._spelled)
        self._is_prose = "prose" in chronicle.options
        self._npcs = {each.name: each.id for each in self._campaign.survivors if not each.player}

    def of(self, entry: Entry) -> Passage | None:
        if entry.fields.get("aside") or not (passage := self._passage(entry)):
            return None
        passage.picture = entry.picture
        if not entry.audience.public:
            passage.stamp = self.word("sealed" if passage.kind == "diary" else "secret")
        if self._is_prose:
            passage.detail = ()
        return None if self._is_prose and passage.kind == "note" else passage

    def _passage(self, entry: Entry) -> Passage | None:
        match entry.kind:
            case "Narrated":
                return self._narration(entry)
            case "Said":
                return self._speech(entry)
            case "DiaryWritten" | "SealedPage":
                return self._page(entry)
            case "RiskTaken":
                return self._risk(entry)
            case "ShelterSought":
                return self._search(entry)
            case "Joined":
                name = self._name(entry.fields["survivor"])
                return Passage("event", self._say("arrives", name=name))
        return self._news(entry)

    def _news(self, entry: Entry) -> Passage | None:
        kind = _kind(entry)
        if not (kind and (text := self._retold(entry, in_prose(entry, self._campaign)))):
            return None
        if entry.dice and not self._is_prose and entry.kind != "FearChecked":
            return Passage(kind, text, rolls=[self._roll(entry.dice, _NO_HIT, 0, "")])
        detail = "" if _key(entry) in _IN_PROSE else entry.retold_detail
        return Passage(kind, text, detail=self._retold(entry, detail))

    def _narration(self, entry: Entry) -> Passage:
        told = entry.event(Narrated)
        if entry.words:
            voice = self._plain(_value(entry, "name"))
        else:
            voice = "" if told.narrator == self._campaign.zombie_master.name else told.narrator
        if entry.fields.get("voice") or self.npc_speaking(entry):
            return Passage("speech", self.quoted(self.words_of(entry)), voice)
        text = self.words_of(entry)
        if _key(entry) == "voice.acted":
            return Passage("narration", (Span(f"{voice} "), *text))
        return Passage("narration", text, voice)

    def npc_speaking(self, entry: Entry) -> int | None:
        """The survivor to whom the ZM gave this narration, with `NAME:` before it."""
        if not (self._npcs and entry.kind == "Narrated" and _key(entry) == "voice.said"):
            return None
        return self._npcs.get(self._plain(_value(entry, "name")))

    def _speech(self, entry: Entry) -> Passage:
        said = entry.event(Said)
        voice = self._plain(_value(entry, "name")) or said.name
        return Passage("speech", self.quoted(self.words_of(entry)), voice)

    def words_of(self, entry: Entry) -> Text:
        return words_of(entry, self._means)

    def quoted(self, text: Text) -> Text:
        has_marks = not plain(text) or not _QUOTES.isdisjoint(plain(text))
        return text if has_marks else self._say("quoted", text=formatted(text))

    def _page(self, entry: Entry) -> Passage:
        page = entry.event(DiaryWritten)
        name = self._name(page.survivor)
        if page.sealed:
            return Passage("event", self._say("still_sealed", name=name))
        text = _underlined(self.words_of(entry), self._still_true(page))
        return Passage("diary", text, self.word("diary", name=name))

    def _still_true(self, page: DiaryWritten) -> str:
        """As much of the page's truth as `/fix truth` has left."""
        own = (each.text for each in self._campaign.truths if each.author == page.survivor)
        return max((text for text in own if text in (page.truth or "")), key=len, default="")

    def _risk(self, entry: Entry) -> Passage:
        risk = entry.event(RiskTaken)
        rolls = []
        if risk.faces and not self._is_prose:
            rolls.append(self._roll(risk.faces, risk.hits_on, risk.fear, ""))
            if risk.opponent and risk.against:
                rolls.append(self._roll(risk.against, 6, 0, self._name(risk.opponent)))
        told = entry.words[0] if entry.words else ""
        if not (risk.description and isinstance(told, Series)):
            return Passage("roll", _quiet(self._retold(entry, entry.retold)), rolls=rolls)
        outcome = _quiet(self._retold(entry, Retold(told.parts[0], entry.result)))
        lead = self._present(covered(risk.description, entry.spoilers))
        return Passage("roll", outcome, self._name(risk.survivor), rolls=rolls, lead=lead)

    def _search(self, entry: Entry) -> Passage:
        search = entry.event(ShelterSought)
        key = "shelter" if search.outcome is Outcome.SUCCESS else "no_shelter"
        place = covered(search.name, entry.spoilers) or phrase("shelter.somewhere")
        has_dice = search.faces and not self._is_prose
        rolls = [self._roll(search.faces, search.hits_on, 0, "")] if has_dice else []
        return Passage("event", self._say(key, place=place), rolls=rolls)

    def _roll(self, faces: tuple[int, ...], hits_on: int, fear: int, caption: str) -> Roll:
        afraid = [self._faces(faces[:fear], hits_on, fear)] if fear else []
        others = (self._faces((face,), hits_on, 0) for face in faces[fear:])
        return Roll(faces, hits_on, fear, " ".join([*afraid, *others]), caption)

    def _spelled(self, faces: tuple[int, ...], hits_on: int, fear: int) -> str:
        return self._plain(show_faces(faces, hits_on=hits_on, fear=fear))

    def _retold(self, entry: Entry, words: Words) -> Text:
        return _without_help(self._present(covered(words, entry.spoilers))) if words else ()

    def _name(self, survivor: int) -> str:
        return self._campaign.survivor(survivor).name

    def _say(self, key: str, **values: Value) -> Text:
        return self._present(phrase(f"book.{key}", **values))

    def word(self, key: str, **values: Value) -> str:
        return plain(self._say(key, **values))

    def _plain(self, words: Words) -> str:
        return plain(self._present(words))


def _phrase(entry: Entry) -> Phrase | None:
    return entry.words[0] if entry.words and isinstance(entry.words[0], Phrase) else None


def _key(entry: Entry) -> str:
    return told.key if (told := _phrase(entry)) else ""


def _value(entry: Entry, name: str) -> Words:
    """A value of the phrase that told the entry. A name there follows a rename and an `/undo`."""
    value = told.values.get(name, "") if (told := _phrase(entry)) else ""
    return "" if isinstance(value, int) else covered(value, entry.spoilers)


def _quiet(text: Text) -> Text:
    """With nothing in bold, and no second pair of quotation marks around a deed."""
    spans = []
    for span in text:
        words = span.text
        is_quoted = len(words) > 2 and {words[0], words[-1]} <= _QUOTES
        if is_quoted and not _QUOTES.isdisjoint(words[1] + words[-2]):
            words = words[1:-1]
        spans.append(Span(words, span.styles - {Style.BOLD}))
    return merged(spans)


def _without_help(text: Text) -> Text:
    """Drops each sentence that has a command to type."""
    if not _has_command(text):
        return text
    sentences = (excerpt(text, *found.span()) for found in _SENTENCE.finditer(plain(text)))
    return merged(span for each in sentences if not _has_command(each) for span in each)


def _has_command(text: Text) -> bool:
    return any(Style.COMMAND in span.styles for span in text)


def _underlined(page: Text, truth: str) -> Text:
    """If an edit took the truth out of its page, it is left to the list of truths."""
    if not truth or (start := plain(page).rfind(truth)) < 0:
        return page
    end = start + len(truth)
    marked = (Span(s.text, s.styles | {Style.UNDERLINE}) for s in excerpt(page, start, end))
    return (*excerpt(page, 0, start), *marked, *excerpt(page, end))
