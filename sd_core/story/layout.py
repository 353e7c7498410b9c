"""Lays the book out: its chapters, the days within them, and the order of their passages."""

from base64 import b64encode
from bisect import bisect
from collections.abc import Iterator, Sequence
from itertools import chain, groupby
from typing import NamedTuple

from sd_core.api import Campaign, Chronicle, Entry, Outcome, Phase, Section
from sd_core.api.model import Tally
from sd_core.api.moves.truths import shown, truth_of
from sd_core.api.pictures import Picture
from sd_core.story.book import Appendix, Book, Chapter, Day, Passage
from sd_core.story.passages import Passages, is_bookkeeping, place_of
from sd_core.story.people import People
from sd_core.text.spans import plain

_HEADING = Passage("note", ())
"""Holds the place of a chapter in which nothing has happened yet."""


class _Placed(NamedTuple):
    place: tuple[int, int]
    chapter: str
    day: int
    passage: Passage
    is_lost: bool = False
    """It is a risk whose outcome is the ZM's to tell."""


class Layout:
    def __init__(self, chronicle: Chronicle) -> None:
        self._chronicle, self._campaign = chronicle, chronicle.campaign
        self._passages = Passages(chronicle)
        self._word = self._passages.word
        self._is_prose = "prose" in chronicle.options
        self._by_day = chronicle.settings.get("chapters") == "day"
        self._names: dict[str, str] = {}
        """Of chapters, by their titles."""

    def book(self) -> Book:
        campaign, word, first_day = self._campaign, self._word, _first_day(self._chronicle)
        people, tallies = People(self._chronicle, self._passages), list[Tally]()
        for entry in self._chronicle.entries:
            people.add(entry)
            if entry.tally.day >= first_day:
                tallies.append(entry.tally)
        finished = campaign.phase is Phase.OVER
        subtitle = ("whole" if finished else "so_far") + ("" if campaign.has_zm else "_no_zm")
        days = campaign.day - first_day + 1
        return Book(
            title=campaign.title or word("game"),
            subtitle=word(subtitle, days=days, zm=campaign.zombie_master.name),
            cast=[people.portrait(survivor) for survivor in campaign.survivors],
            chapters=self._chapters(),
            met=list(people.met()),
            endings=[people.ending(survivor, first_day) for survivor in campaign.survivors],
            appendices=[self._appendix(section) for section in self._chronicle.sections()],
            truths=[
                (truth.number, (shown(truth),), campaign.survivor(truth.author).name)
                for truth in campaign.truths
            ],
            tallies=[] if self._is_prose else [t for t, _ in groupby([*tallies, campaign.tally])],
            finished=finished,
            word=word,
            uri_of=self._uri_of,
        )

    def _chapters(self) -> list[Chapter]:
        in_order = sorted(self._placed(), key=lambda each: each.place)
        # The cause of a fright is told after its checks, and is read before them.
        scenes = (sorted(its, key=_is_a_note) for _, its in groupby(in_order, _scene_of))
        placed = list(_without_pictures_captioned_later([*chain.from_iterable(scenes)]))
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
        # The step at which each chapter or day began, for words that belong earlier.
        past: list[tuple[int, str, int]] = []
        for entry in self._chronicle.entries:
            if entry.kind == "SessionBegan":
                chapter, has_begun = word("session", session=entry.fields["session"]), True
            elif entry.kind == "CampaignEnded":
                chapter, is_over = word("afterwards"), True
            if self._by_day and has_begun and not is_over:
                chapter = word("day", day=entry.tally.day)
            if not past or past[-1][1:] != (chapter, entry.tally.day):
                past.append((entry.step, chapter, entry.tally.day))
            place = place_of(entry)
            then = past[max(bisect(past, place[0], key=lambda each: each[0]) - 1, 0)][1:]
            if entry.kind == "SessionBegan":
                self._names[chapter] = entry.fields.get("title") or self._names.get(chapter, "")
                yield _Placed(place, *then, _HEADING)
            # The cast has those who were there from the start.
            is_founder = entry.kind == "Joined" and not has_begun
            if is_founder or (page and _repeats(entry, page, self._campaign)):
                continue
            if not (passage := self._passages.of(entry)):
                continue
            page = entry if passage.kind == "diary" else None
            if passage.kind == "event" and plain(passage.text) == word("afterwards"):
                # A rule's epilogue has the last chapter's title, so the chapter starts there.
                chapter, is_over = word("afterwards"), True
            else:
                is_lost = entry.fields.get("outcome") in (Outcome.FAILURE, Outcome.NO_DICE)
                yield _Placed(place, *then, passage, is_lost)

    def _days(self, chapter: str, placed: Sequence[_Placed]) -> list[Day]:
        word = self._word
        has_no_mark = self._by_day or chapter in (word("prologue"), word("afterwards"))
        days = [
            Day(
                "" if has_no_mark else word("day", day=day),
                [each.passage for each in its if each.passage is not _HEADING],
            )
            for day, its in groupby(placed, lambda each: each.day)
        ]
        return [day for day in days if day.passages] or days[:1]

    def _appendix(self, section: Section) -> Appendix:
        """As an image, a drawing can run and load nothing."""
        present = self._chronicle.present
        drawing = _as_uri("image/svg+xml", section.svg.encode())
        return Appendix(plain(present(section.title)), present(section.words), drawing)

    def _uri_of(self, picture: Picture) -> str:
        return _as_uri("image/jpeg", self._chronicle.jpeg_of(picture))


def _as_uri(media_type: str, content: bytes | None) -> str:
    """Each picture is inside the file, so that the book loads nothing."""
    return f"data:{media_type};base64,{b64encode(content).decode()}" if content else ""


def _first_day(chronicle: Chronicle) -> int:
    """The ZM may set the day before anything happens."""
    for entry in chronicle.entries:
        if entry.kind == "Ticked" or not (entry.kind == "Joined" or is_bookkeeping(entry)):
            return min(entry.tally.day - (entry.kind == "Ticked"), chronicle.campaign.day)
    return chronicle.campaign.day


def _is_a_note(placed: _Placed) -> bool:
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
            scene = following.place, page.chapter, page.day
            while end < len(placed) and _scene_of(placed[end]) == scene:
                end += 1
            placed[at:end] = [*placed[at + 1 : end], page]


def _scene_of(placed: _Placed) -> tuple[tuple[int, int], str, int]:
    return placed.place, placed.chapter, placed.day


def _without_narrated_rolls(placed: Sequence[_Placed], *, has_zm: bool) -> Iterator[_Placed]:
    """A risk that nobody narrated keeps its line, or the story would have a hole."""
    following = [*(each.passage for each in placed[1:]), _HEADING]
    for each, told in zip(placed, following, strict=False):
        # With no ZM a rule narrates, but its words do not replace those that a player wrote.
        by_rule = told.kind == "event" and not (has_zm or each.passage.lead)
        # What the ZM says after a success may be about another's failure.
        by_person = told.kind == "narration" and (told.voice or each.is_lost or not has_zm)
        if each.passage.kind != "roll" or not (by_person or by_rule):
            yield each
