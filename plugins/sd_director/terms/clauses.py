"""What a deck's `if` can ask of the story, besides what a house rule's can."""

from collections.abc import Callable, Iterator

from sd_core.api import Clause, Range, Situation, Status, Survivor, Words, phrase
from sd_director.terms.here import here

SHARES: dict[str, Callable[[int, int], bool]] = {
    "all": lambda count, of: count == of,
    "most": lambda count, of: 2 * count > of,
    "some": lambda count, of: count > 0,
    "none": lambda count, of: count == 0,
}


class Remembered(Clause, frozen=True):
    """`after` and `unless`: all of these were done by anyone, or none was."""

    flags: tuple[str, ...]
    wanted: bool

    def holds(self, situation: Situation, survivor: Survivor | None) -> bool:
        done = here(situation).game.story.flags
        return all((flag in done) == self.wanted for flag in self.flags)


class Did(Remembered, frozen=True):
    """`did` and `never`: any of these was done by this survivor, or none was."""

    personal = True

    def holds(self, situation: Situation, survivor: Survivor | None) -> bool:
        assert survivor
        now, campaign = here(situation), situation.step.campaign
        own = campaign.survivors_of(campaign.owner(survivor)) if now.whole_player else [survivor]
        doers = {each for flag in self.flags for each in now.game.story.flags.get(flag, ())}
        return any(each.id in doers for each in own) == self.wanted


class StateIs(Clause, frozen=True):
    person: str
    states: tuple[str, ...]
    start: str

    def holds(self, situation: Situation, survivor: Survivor | None) -> bool:
        return here(situation).game.story.people.get(self.person, self.start) in self.states


class Visited(Clause, frozen=True):
    places: tuple[str, ...]

    def holds(self, situation: Situation, survivor: Survivor | None) -> bool:
        return any(each in here(situation).game.story.route for each in self.places)


class CountIs(Clause, frozen=True):
    """`act`, and at the end `rescued`, `lost` and `infected`."""

    word: str
    range: Range

    def holds(self, situation: Situation, survivor: Survivor | None) -> bool:
        game = here(situation).game
        if self.word == "act":
            return game.act in self.range
        rescued = [each for each in game.campaign.survivors if each.status is Status.RESCUED]
        if self.word == "infected":
            return sum(map(game.is_infected, rescued)) in self.range
        return len(rescued if self.word == "rescued" else game.campaign.deaths) in self.range


class Chose(Clause, frozen=True):
    """At a crossroads: how many took one of its choices."""

    key: str
    share: str
    label: Words

    def holds(self, situation: Situation, survivor: Survivor | None) -> bool:
        picks = here(situation).picks
        return SHARES[self.share](picks.count(self.key), len(picks))

    def describe(self) -> Words:
        return phrase(f"director.crossroads.{self.share}", choice=self.label)


def earned(clauses: tuple[Clause, ...]) -> Iterator[set[str]]:
    """For each thing that an earlier choice must have brought about, the facts that would do."""
    for clause in clauses:
        match clause:
            case Did(wanted=True):
                yield set(clause.flags)
            case Remembered(wanted=True):
                yield from ({flag} for flag in clause.flags)
            case StateIs() if clause.start not in clause.states:
                yield {f"{clause.person}={state}" for state in clause.states}
