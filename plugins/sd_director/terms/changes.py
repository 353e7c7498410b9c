"""What a card can change in the story: its people, what is remembered, and what comes next."""

from collections.abc import Iterable, Iterator

from sd_core.api import (
    Applied,
    Effect,
    Situation,
    Words,
    phrase,
)
from sd_director.terms.here import here


class Becomes(Effect, frozen=True):
    """One of the cast is in this state from now on."""

    person: str
    state: str
    start: str
    words: Words

    def describe(self) -> Words:
        return self.words

    def fits(self, situation: Situation) -> bool:
        return here(situation).game.story.people.get(self.person, self.start) != self.state

    def apply(self, situation: Situation) -> Iterator[Applied]:
        if self.fits(situation):
            story = here(situation).game.story
            story.people[self.person], story.last_met[self.person] = self.state, story.played
            yield Applied(self.words)


class Unspoken(Effect, frozen=True):
    """It shows only in what comes later."""

    what: str

    def describe(self) -> Words:
        return ""


class StrangerIs(Unspoken, frozen=True):
    """The stranger whom the card is about is `helped`, `left` or `gone` from now on."""

    def describe(self) -> Words:
        return phrase("director.aim.helps") if self.what == "helped" else ""

    def apply(self, situation: Situation) -> Iterable[Applied]:
        now = here(situation)
        if stranger := now.cast.get("stranger") or now.cast.get("left") or now.cast.get("helped"):
            now.game.story.strangers[stranger] = self.what
        return ()


class Remember(Unspoken, frozen=True):
    def apply(self, situation: Situation) -> Iterable[Applied]:
        doers = here(situation).game.story.flags.setdefault(self.what, [])
        doers += [each.id for each in situation.concerned if each.id not in doers]
        return ()


class Next(Unspoken, frozen=True):
    def apply(self, situation: Situation) -> Iterable[Applied]:
        here(situation).game.story.next = self.what
        return ()
