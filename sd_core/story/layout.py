"""Lays the book out: its cast, its chapters, and the days within them."""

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
    phrase,
    term,
)
from sd_core.api.gender import type_of
from sd_core.api.model import Tally
from sd_core.api.spoilers import covered
from sd_core.api.truths import shown, truth_of
from sd_core.story.book import Book, Chapter, Day, Passage, Portrait
from sd_core.story.passages import Passages
from sd_core.story.pictures import portraits, uri_of
from sd_core.text.spans import plain


class _Placed(NamedTuple):
    chapter: str
    tally: Tally
    passage: Passage
    is_described: bool
    """It is a risk, and its player said what they tried."""


class Layout:
    def __init__(self, chronicle: Chronicle) -> None:
        self._campaign, self._entries = chronicle.campaign, chronicle.entries
        self._present, self._passages = chronicle.present, Passages(chronicle)
        self._word = self._passages.word
        self._is_prose = "prose" in chronicle.options
        self._by_day = chronicle.settings.get("chapters") == "day"
        self._tallies: list[Tally] = []
        self._latest: dict[tuple[str, int], Entry] = {}
        """By its kind and its survivor, each arrival and each end."""
        self._uri_of, portrayals = partial(uri_of, chronicle), list[Entry]()
        for entry in self._entries:
            self._tallies.append(entry.tally)
            if entry.kind in ("Joined", "Portrayed"):
                portrayals.append(entry)
            if entry.kind in ("Joined", "Died", "Destroyed"):
                self._latest[entry.kind, entry.fields["survivor"]] = entry
        self._portraits = portraits(portrayals)

    def book(self) -> Book:
        campaign, word = self._campaign, self._word
        finished = campaign.phase is Phase.OVER
        subtitle = ("whole" if finished else "so_far") + ("" if campaign.has_zm else "_no_zm")
        tallies = groupby([*self._tallies, campaign.tally])
        return Book(
            title=campaign.title or word("game"),
            subtitle=word(subtitle, days=campaign.day, zm=campaign.zombie_master.name),
            cast=[self._portrait(survivor) for survivor in campaign.survivors],
            chapters=self._chapters(),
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
        if self._is_prose:
            placed = list(_without_narrated_rolls(placed, has_zm=self._campaign.has_zm))
        return [
            Chapter(title, [self._day(title, list(day)) for _, day in groupby(its, _day_of)])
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
                yield _Placed(chapter, entry.tally, passage, bool(entry.fields.get("description")))

    def _day(self, chapter: str, placed: Sequence[_Placed]) -> Day:
        word, tally, passages = self._word, placed[0].tally, [each.passage for each in placed]
        if chapter in (word("prologue"), word("afterwards")):
            return Day("", "", passages)
        key, security = "tally" if tally.security is None else "sheltered", tally.security or 0
        standing = word(key, clock=tally.clock, supplies=tally.supplies, security=security)
        mark = "" if self._by_day else word("day", day=tally.day)
        return Day(mark, "" if self._is_prose else standing, passages)

    def _portrait(self, survivor: Survivor) -> Portrait:
        arrival, death = (self._latest.get((kind, survivor.id)) for kind in ("Joined", "Died"))
        campaign, present = self._campaign, self._present
        key = "book.role" if survivor.player else "book.npc"
        role = phrase(key, type=type_of(survivor), player=campaign.owner(survivor))
        day = death.tally.day if death else campaign.day
        turned = survivor.status is Status.DEAD and death and death.event(Died).turned
        walks = turned and ("Destroyed", survivor.id) not in self._latest
        return Portrait(
            survivor.name,
            plain(present(role)),
            present(covered(arrival.fields["journal"], arrival.spoilers)) if arrival else (),
            survivor.status,
            self._word(f"fate.{Status.ZOMBIE if walks else survivor.status}", day=day),
            present(_how(death)) if death else (),
            self._portraits.get(survivor.id),
        )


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
