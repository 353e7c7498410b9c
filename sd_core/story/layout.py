"""Lays the book out: its cast, its chapters, and the days within them."""

from base64 import b64encode
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby
from typing import NamedTuple

from sd_core.api import (
    Campaign,
    Chronicle,
    Died,
    Entry,
    Phase,
    Status,
    Survivor,
    Words,
    brief,
    joined,
    phrase,
    term,
)
from sd_core.api.files import Section
from sd_core.api.model import Tally
from sd_core.api.moves.truths import shown, truth_of
from sd_core.api.reading.gender import type_of
from sd_core.api.spoilers import covered
from sd_core.api.words import formatted
from sd_core.story.book import Acquaintance, Appendix, Book, Chapter, Day, Passage, Portrait
from sd_core.story.deeds import Deeds, words_of
from sd_core.story.passages import Passages, is_bookkeeping
from sd_core.story.pictures import portraits, uri_of
from sd_core.text.spans import plain

_LONGEST_QUOTE = 160
_HEADING = Passage("note", ())
"""Holds the place of a chapter in which nothing has happened yet."""


class _Placed(NamedTuple):
    chapter: str
    tally: Tally
    passage: Passage
    is_described: bool
    """It is a risk, and its player said what they tried."""
    step: int


class Layout:
    def __init__(self, chronicle: Chronicle) -> None:
        self._campaign, self._entries = chronicle.campaign, chronicle.entries
        self._present, self._passages = chronicle.present, Passages(chronicle)
        self._word = self._passages.word
        self._is_prose = "prose" in chronicle.options
        self._by_day = chronicle.settings.get("chapters") == "day"
        self._tallies: list[Tally] = []
        self._latest: dict[tuple[str, int], Entry] = {}
        """By its kind and its survivor, each arrival, background and end."""
        self._deeds: dict[int, Deeds] = defaultdict(Deeds)
        self._first_words: dict[str, Entry] = {}
        self._names: dict[str, str] = {}
        """Of chapters, by their titles."""
        self._sections, self._first_day = chronicle.sections, _first_day(chronicle)
        self._uri_of, portrayals = partial(uri_of, chronicle), list[Entry]()
        for entry in self._entries:
            self._tallies.append(entry.tally)
            if entry.kind in ("Joined", "Portrayed"):
                portrayals.append(entry)
            if entry.kind in ("Joined", "Died", "Destroyed"):
                self._latest[entry.kind, entry.fields["survivor"]] = entry
            if entry.kind in ("Joined", "BackgroundWritten"):
                self._latest["background", entry.fields["survivor"]] = entry
            if isinstance(survivor := entry.fields.get("survivor"), int):
                self._deeds[survivor].add(entry)
            if (npc := self._passages.npc_speaking(entry)) and entry.fields["text"]:
                self._deeds[npc].last_words = entry
            if entry.kind == "Narrated" and entry.fields.get("voice"):
                self._first_words.setdefault(entry.fields["voice"], entry)
        self._portraits = portraits(portrayals)

    def book(self) -> Book:
        campaign, word = self._campaign, self._word
        finished = campaign.phase is Phase.OVER
        subtitle = ("whole" if finished else "so_far") + ("" if campaign.has_zm else "_no_zm")
        tallies = groupby([*(t for t in self._tallies if t.day >= self._first_day), campaign.tally])
        days = campaign.day - self._first_day + 1
        return Book(
            title=campaign.title or word("game"),
            subtitle=word(subtitle, days=days, zm=campaign.zombie_master.name),
            cast=[self._portrait(survivor) for survivor in campaign.survivors],
            chapters=self._chapters(),
            met=list(self._met()),
            appendices=[self._appendix(section) for section in self._sections()],
            truths=[
                (truth.number, (shown(truth),), campaign.survivor(truth.author).name)
                for truth in campaign.truths
            ],
            tallies=[] if self._is_prose else [tally for tally, _ in tallies],
            finished=finished,
            word=word,
            uri_of=self._uri_of,
        )

    def _chapters(self) -> list[Chapter]:
        placed = list(_without_pictures_captioned_later(list(self._placed())))
        # The cause of a fright is told after its checks, and is read before them.
        steps = (list(step) for _, step in groupby(placed, _scene_of))
        placed = [each for step in steps for each in sorted(step, key=_is_note)]
        _put_pages_after_their_scenes(placed, has_zm=self._campaign.has_zm)
        if self._is_prose:
            placed = list(_without_narrated_rolls(placed, has_zm=self._campaign.has_zm))
        return [
            Chapter(title, self._days(title, list(its)), self._names.get(title, ""))
            for title, its in groupby(placed, lambda each: each.chapter)
        ]

    def _placed(self) -> Iterator[_Placed]:
        word = self._word
        chapter, has_begun, is_over = word("prologue"), False, False
        page: Entry | None = None
        for entry in self._entries:
            if entry.kind == "SessionBegan":
                chapter, has_begun = word("session", session=entry.fields["session"]), True
            elif entry.kind == "CampaignEnded":
                chapter, is_over = word("afterwards"), True
            if self._by_day and has_begun and not is_over:
                chapter = word("day", day=entry.tally.day)
            if entry.kind == "SessionBegan":
                self._names[chapter] = entry.fields.get("title") or self._names.get(chapter, "")
                yield _Placed(chapter, entry.tally, _HEADING, False, entry.step)
            # The cast has those who were there from the start.
            if entry.kind == "Joined" and not has_begun:
                continue
            if page and _repeats(entry, page, self._campaign):
                continue
            if not (passage := self._passages.of(entry)):
                continue
            page = entry if passage.kind == "diary" else None
            if passage.kind == "event" and plain(passage.text) == word("afterwards"):
                # A rule's epilogue has the last chapter's title, so the chapter starts there.
                chapter, is_over = word("afterwards"), True
            else:
                is_described = bool(entry.fields.get("description"))
                yield _Placed(chapter, entry.tally, passage, is_described, entry.step)

    def _days(self, chapter: str, placed: Sequence[_Placed]) -> list[Day]:
        days = [self._day(chapter, list(day)) for _, day in groupby(placed, _day_of)]
        return [day for day in days if day.passages] or days[:1]

    def _day(self, chapter: str, placed: Sequence[_Placed]) -> Day:
        word, tally = self._word, placed[0].tally
        passages = [each.passage for each in placed if each.passage is not _HEADING]
        has_no_mark = self._by_day or chapter in (word("prologue"), word("afterwards"))
        return Day("" if has_no_mark else word("day", day=tally.day), passages)

    def _met(self) -> Iterator[Acquaintance]:
        party = {survivor.name for survivor in self._campaign.survivors}
        for name, entry in self._first_words.items():
            if name not in party:
                words = self._present(brief(formatted(words_of(entry)), _LONGEST_QUOTE))
                met, picture = self._word("met_on", day=entry.tally.day), self._portraits.get(name)
                yield Acquaintance(name, met, self._passages.quoted(words), picture)

    def _appendix(self, section: Section) -> Appendix:
        """As an image, a drawing can run and load nothing."""
        drawing = f"data:image/svg+xml;base64,{b64encode(section.svg.encode()).decode()}"
        title, text = plain(self._present(section.title)), self._present(section.words)
        return Appendix(title, text, drawing if section.svg else "")

    def _portrait(self, survivor: Survivor) -> Portrait:
        arrival, death = (self._latest.get((kind, survivor.id)) for kind in ("background", "Died"))
        journal = (arrival.fields.get("journal") or arrival.fields.get("text")) if arrival else ""
        deeds = self._deeds[survivor.id]
        campaign, present = self._campaign, self._present
        key = "book.role" if survivor.player else "book.npc"
        role = phrase(key, type=type_of(survivor), player=campaign.owner(survivor))
        day = death.tally.day if death else campaign.day
        turned = survivor.status is Status.DEAD and death and death.event(Died).turned
        has_left = survivor.status is Status.RETIRED
        from_the_cast = None if survivor.player else self._portraits.get(survivor.name)
        walks = turned and ("Destroyed", survivor.id) not in self._latest
        return Portrait(
            survivor.name,
            plain(present(role)),
            present(covered(journal, arrival.spoilers)) if arrival and journal else (),
            survivor.status,
            self._word(f"fate.{Status.ZOMBIE if walks else survivor.status}", day=day),
            present(_how(death)) if death else (),
            self._portraits.get(survivor.id) or from_the_cast,
            present(joined(deeds.told(self._first_day, deeds.last_day if has_left else day), " ")),
            self._passages.quoted(present(deeds.parting())),
        )


def _first_day(chronicle: Chronicle) -> int:
    """The ZM may set the day before anything happens."""
    for entry in chronicle.entries:
        if entry.kind == "Ticked" or not (entry.kind == "Joined" or is_bookkeeping(entry)):
            return min(entry.tally.day - (entry.kind == "Ticked"), chronicle.campaign.day)
    return chronicle.campaign.day


def _is_note(placed: _Placed) -> bool:
    return placed.passage.kind == "note"


def _repeats(entry: Entry, page: Entry, campaign: Campaign) -> bool:
    """Whether it only says what the page before it shows: that it was written, or its truth."""
    if (entry.source, entry.at) != (page.source, page.at):
        return False
    if entry.kind == "TruthRecorded":
        truth = truth_of(entry, campaign)
        return not truth or truth.text in page.fields["text"]
    return entry.kind == "DiaryWritten" and bool(entry.fields.get("sealed"))


def _without_pictures_captioned_later(placed: Sequence[_Placed]) -> Iterator[_Placed]:
    """A bare picture that was kept as talk, and then given its words in a reply, is shown once."""
    following = [*(each.passage.picture for each in placed[1:]), None]
    for each, next_picture in zip(placed, following, strict=False):
        if not next_picture or each.passage.picture != next_picture or plain(each.passage.text):
            yield each


def _put_pages_after_their_scenes(placed: list[_Placed], *, has_zm: bool) -> None:
    """A page may be written while a roll awaits its narration, or a rule's scene its outcome."""
    for at in reversed(range(len(placed) - 1)):
        page, following = placed[at], placed[at + 1]
        if page.passage.kind != "diary":
            continue
        before = (placed[n].passage.kind for n in reversed(range(at)))
        is_after_roll = next((kind for kind in before if kind != "diary"), None) == "roll"
        kind, end = following.passage.kind, at + 1
        if (is_after_roll and kind == "narration") if has_zm else kind == "event":
            scene = page.chapter, page.tally.day, following.step
            while end < len(placed) and _scene_of(placed[end]) == scene:
                end += 1
            placed[at:end] = [*placed[at + 1 : end], page]


def _scene_of(placed: _Placed) -> tuple[str, int, int]:
    return placed.chapter, placed.tally.day, placed.step


def _without_narrated_rolls(placed: Sequence[_Placed], *, has_zm: bool) -> Iterator[_Placed]:
    """A risk that nobody narrated keeps its line, or the story would have a hole."""
    following = [*(each.passage.kind for each in placed[1:]), None]
    for each, next_kind in zip(placed, following, strict=False):
        # With no ZM a rule narrates, but its words do not replace those that a player wrote.
        by_rule = next_kind == "event" and not (has_zm or each.is_described)
        if each.passage.kind != "roll" or not (next_kind == "narration" or by_rule):
            yield each


def _how(death: Entry) -> Words:
    """A rule's cause of death has a translation. A person's words are shown as they are."""
    how = death.event(Died).how
    return covered(how, death.spoilers) if death.spoilers else term("fate", how)


def _day_of(placed: _Placed) -> int:
    return placed.tally.day
