"""What goes into the book, and in what order, whatever the format."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from typing import Literal

from sd_core.api import (
    Campaign,
    DiaryWritten,
    Died,
    Entry,
    Joined,
    Narrated,
    Phase,
    RiskTaken,
    Said,
    ShelterSought,
    Status,
    Survivor,
    Words,
    joined,
    phrase,
    show_faces,
)
from sd_core.api.model import Tally
from sd_core.api.shelter import show_hits_on
from sd_core.text import Span, Style, Text, plain

Kind = Literal["note", "session", "danger", "death", "roll", "narration", "speech", "diary"]
_KINDS: dict[str, Kind] = {
    "SessionBegan": "session",
    "Breached": "danger",
    "AttackBegan": "danger",
    "Died": "death",
}
_IN_THE_HEADINGS = ("CampaignStarted", "Ticked")
_NEVER_HITS = 7


@dataclass(frozen=True, slots=True)
class Roll:
    faces: tuple[int, ...]
    hits_on: int = _NEVER_HITS
    fear: int = 0
    caption: str = ""


@dataclass(slots=True)
class Passage:
    kind: Kind
    text: Text
    voice: str = ""
    """Who speaks or writes."""
    detail: Text = ()
    rolls: Sequence[Roll] = ()
    secret: bool = False


@dataclass(frozen=True)
class Day:
    number: int
    passages: list[Passage]
    closing: str
    """How things stood when it ended."""


@dataclass(frozen=True)
class Portrait:
    name: str
    role: str
    journal: str
    status: Status
    fate: str
    how: str


@dataclass(frozen=True)
class Book:
    title: str
    subtitle: str
    cast: list[Portrait]
    days: list[Day]
    truths: list[tuple[int, str, str]]
    """Each with its number and its author."""
    tallies: list[Tally]
    """One for each change."""
    finished: bool
    word: Callable[..., str]
    """A phrase of the catalogue's `book` section."""
    spell: Callable[[Roll], str]


class Editor:
    def __init__(self, campaign: Campaign, present: Callable[[Words], Text]) -> None:
        self._campaign, self._present = campaign, present
        # A long campaign says the same few things of thousands of rolls.
        self._terms, self._faces = cache(self._show_terms), cache(self._show_faces)

    def book(self, entries: Sequence[Entry]) -> Book:
        campaign, word = self._campaign, self._word
        finished = campaign.phase is Phase.OVER
        seen = [*(entry.tally for entry in entries), campaign.tally]
        tallies = [tally for tally, _ in groupby(seen)]
        days = {tally.day: tally for tally in tallies}
        passages: dict[int, list[Passage]] = {day: [] for day in days}
        for entry in filter(_is_told, entries):
            passage = self._passage(entry)
            passage.secret = not entry.audience.public
            passages[entry.tally.day].append(passage)
        return Book(
            title=campaign.title or word("game"),
            subtitle=word(
                "whole" if finished else "so_far", days=campaign.day, zm=campaign.zombie_master.name
            ),
            cast=self._cast(entries),
            days=[Day(day, passages[day], self._closing(days[day])) for day in sorted(days)],
            truths=[(t.number, t.text, self._name(t.author)) for t in campaign.truths],
            tallies=tallies,
            finished=finished,
            word=word,
            spell=self._spell,
        )

    def _passage(self, entry: Entry) -> Passage:
        result = self._present(entry.retold)
        match entry.kind:
            case "Narrated":
                told = entry.event(Narrated)
                return Passage("narration", (Span(told.text),), told.narrator)
            case "Said":
                said = entry.event(Said)
                return Passage("speech", (Span(said.text),), said.name)
            case "DiaryWritten":
                page = entry.event(DiaryWritten)
                heading = self._word("diary", name=self._name(page.survivor))
                return Passage("diary", _underlined(page.text, page.truth), heading)
            case "RiskTaken":
                return Passage("roll", result, rolls=self._rolls(entry.event(RiskTaken)))
            case "ShelterSought":
                search = entry.event(ShelterSought)
                roll = Roll(search.faces, search.hits_on, 0, self._terms(search.hits_on))
                return Passage("roll", result, rolls=[roll] if search.faces else [])
            case "Joined":
                return Passage("note", result)
        rolls = [Roll(entry.dice)] if entry.dice else []
        return Passage(
            _KINDS.get(entry.kind, "note"), result, "", self._present(entry.retold_detail), rolls
        )

    def _rolls(self, risk: RiskTaken) -> list[Roll]:
        rolls = [Roll(risk.faces, risk.hits_on, risk.fear, self._terms(risk.hits_on, risk.used))]
        if risk.opponent and risk.against:
            rolls.append(Roll(risk.against, 6, 0, self._name(risk.opponent)))
        return [roll for roll in rolls if roll.faces]

    def _cast(self, entries: Sequence[Entry]) -> list[Portrait]:
        arrivals = (entry.event(Joined) for entry in entries if entry.kind == "Joined")
        journals = {arrival.survivor: arrival.journal for arrival in arrivals}
        deaths = {entry.event(Died).survivor: entry for entry in entries if entry.kind == "Died"}
        return [
            self._portrait(survivor, journals.get(survivor.id, ""), deaths.get(survivor.id))
            for survivor in self._campaign.survivors
        ]

    def _portrait(self, survivor: Survivor, journal: str, death: Entry | None) -> Portrait:
        campaign, status = self._campaign, survivor.status
        role = self._word(
            "role" if survivor.player else "npc",
            type=survivor.type.title(),
            player=campaign.owner(survivor).name,
        )
        fate = self._word(f"fate.{status}", day=death.tally.day if death else campaign.day)
        how = death.event(Died).how if death else ""
        return Portrait(survivor.name, role, journal, status, fate, how)

    def _closing(self, tally: Tally) -> str:
        key = "tally" if tally.security is None else "sheltered"
        security = tally.security or 0
        return self._word(key, clock=tally.clock, supplies=tally.supplies, security=security)

    def _show_terms(self, hits_on: int, gear: str | None = None) -> str:
        return self._plain(joined([gear or "", show_hits_on(hits_on)]))

    def _spell(self, roll: Roll) -> str:
        afraid = (
            [self._faces(roll.faces[: roll.fear], roll.hits_on, roll.fear)] if roll.fear else []
        )
        others = (self._faces((face,), roll.hits_on, 0) for face in roll.faces[roll.fear :])
        return " ".join([*afraid, *others])

    def _show_faces(self, faces: tuple[int, ...], hits_on: int, fear: int) -> str:
        return self._plain(show_faces(faces, hits_on=hits_on, fear=fear))

    def _name(self, survivor: int) -> str:
        return self._campaign.survivor(survivor).name

    def _word(self, key: str, **values: str | int) -> str:
        return self._plain(phrase(f"book.{key}", **values))

    def _plain(self, words: Words) -> str:
        return plain(self._present(words))


def _is_told(entry: Entry) -> bool:
    is_aside = entry.kind == "Notice" and entry.fields.get("aside")
    return not is_aside and entry.kind not in _IN_THE_HEADINGS


def _underlined(page: str, truth: str | None) -> Text:
    if not truth:
        return (Span(page),)
    before, found, after = page.rpartition(truth)
    if not found:
        before, after = f"{page}\n", ""
    return Span(before), Span(truth, frozenset({Style.UNDERLINE})), Span(after)
