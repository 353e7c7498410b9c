"""The book's pages about people: who they were, whom they met, and what became of them."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from sd_core.api import (
    Chronicle,
    Died,
    Entry,
    Outcome,
    Status,
    Survivor,
    Words,
    brief,
    covered,
    joined,
    phrase,
    term,
)
from sd_core.api.pictures import Picture
from sd_core.api.reading.gender import type_of
from sd_core.api.words import formatted
from sd_core.story.book import Ending, Portrait
from sd_core.story.passages import Passages
from sd_core.text.spans import Text, excerpt, plain

_LONGEST_QUOTE = 160


@dataclass
class _Life:
    """What the history tells of one survivor."""

    first_day: int = 1
    last_day: int = 1
    """That of the latest entry about them."""
    background: Words = ""
    risks: int = 0
    made: int = 0
    pages: int = 0
    boldest: Entry | None = None
    """Of the risks that were described and came off, the one with the fewest dice."""
    last_words: Entry | None = None
    death: Entry | None = None
    is_destroyed: bool = False

    def add(self, entry: Entry) -> None:
        fields, self.last_day = entry.fields, entry.tally.day
        match entry.kind:
            case "Joined":
                self.first_day = entry.tally.day
                self.background = covered(fields["journal"], entry.spoilers)
            case "BackgroundWritten":
                self.background = covered(fields["text"], entry.spoilers)
            case "RiskTaken" if dice := len(fields["faces"]):
                self.risks += 1
                self.made += (made_it := fields["outcome"] in (Outcome.SUCCESS, Outcome.FEAR))
                is_bolder = not self.boldest or dice <= len(self.boldest.fields["faces"])
                if made_it and fields["description"] and is_bolder:
                    self.boldest = entry
            case "Said" | "DiaryWritten" | "SealedPage":
                self.pages += entry.kind == "DiaryWritten"
                self.last_words = entry if fields["text"] else self.last_words
            case "Died":
                self.death = entry
            case "Destroyed":
                self.is_destroyed = True

    def deeds(self, first_day: int, last_day: int) -> Iterator[Words]:
        """A sentence for each. `first_day` is that of the story."""
        yield phrase("book.did.days", days=max(last_day - max(self.first_day, first_day) + 1, 1))
        if self.made:
            yield phrase("book.did.risks", risks=self.risks, made=self.made)
        elif self.risks:
            yield phrase("book.did.in_vain", risks=self.risks)
        if self.pages:
            yield phrase("book.did.pages", pages=self.pages)
        if entry := self.boldest:
            deed = covered(entry.fields["description"], entry.spoilers)
            yield phrase("book.did.boldest", day=entry.tally.day, deed=brief(deed, _LONGEST_QUOTE))


class People:
    def __init__(self, chronicle: Chronicle, passages: Passages) -> None:
        self._campaign, self._present = chronicle.campaign, chronicle.present
        self._passages = passages
        self._lives: dict[int, _Life] = defaultdict(_Life)
        self._first_words: dict[str, Entry] = {}
        self._pictures: dict[int | str, Picture | None] = {}

    def add(self, entry: Entry) -> None:
        """Entries come oldest first."""
        fields = entry.fields
        if isinstance(survivor := fields.get("survivor"), int):
            self._lives[survivor].add(entry)
        if (npc := self._passages.npc_speaking(entry)) and fields["text"]:
            self._lives[npc].last_words = entry
        if entry.kind == "Narrated" and fields.get("voice"):
            self._first_words.setdefault(fields["voice"], entry)
        if entry.kind == "Portrayed":
            self._pictures[fields["of"]] = entry.picture

    def portrait(self, survivor: Survivor) -> Portrait:
        key = "role" if survivor.player else "npc"
        player = self._campaign.owner(survivor)
        from_the_cast = None if survivor.player else self._pictures.get(survivor.name)
        return Portrait(
            survivor.name,
            self._passages.word(key, type=type_of(survivor), player=player),
            self._present(self._lives[survivor.id].background),
            self._pictures.get(survivor.id) or from_the_cast,
        )

    def met(self) -> Iterator[Portrait]:
        party = {survivor.name for survivor in self._campaign.survivors}
        for name, entry in self._first_words.items():
            if name not in party:
                met = self._passages.word("met_on", day=entry.tally.day)
                words = self._quoted(self._passages.words_of(entry))
                yield Portrait(name, met, words, self._pictures.get(name))

    def ending(self, survivor: Survivor, first_day: int) -> Ending:
        life = self._lives[survivor.id]
        day = life.death.tally.day if life.death else self._campaign.day
        turned = survivor.status is Status.DEAD and life.death and life.death.event(Died).turned
        fate = Status.ZOMBIE if turned and not life.is_destroyed else survivor.status
        last_day = life.last_day if survivor.status is Status.RETIRED else day
        words = self._passages.words_of(life.last_words) if life.last_words else ()
        return Ending(
            survivor.name,
            survivor.status,
            self._passages.word(f"fate.{fate}", day=day),
            self._present(_how(life.death)) if life.death else (),
            self._present(joined(life.deeds(first_day, last_day), " ")),
            self._quoted(excerpt(words, plain(words).rfind("\n") + 1)),
        )

    def _quoted(self, words: Text) -> Text:
        return self._passages.quoted(self._present(brief(formatted(words), _LONGEST_QUOTE)))


def _how(death: Entry) -> Words:
    """A rule's cause of death has a translation. A person's words are shown as they are."""
    how = death.event(Died).how
    return covered(how, death.spoilers) if death.spoilers else term("fate", how)
