"""Holds the director to its word. It knows only the English labels, and what then happened."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from sd_core.api import Campaign, Status, plain
from sd_core.engine.step.dispatch import Result
from sd_core.simulation.labels import read

FLAWS = ("person", "place", "label")

_SHIFTS = {"supplies": r"([+−]|lose )(\d+) suppl", "clock": r"clock ([+−])(\d+)(?! later)"}
_TOLD_AS = {
    r"(.+) ([+−]\d+)": r"{0} \d+ \({1}\)",
    r"(.+) set to (\d+)": r"{0} {1} ",
    r"a Fear check": r"Fear",
    r"be cut off": r"is cut off",
    r"(?:maybe )?a bite": r"Teeth find|blood on a sleeve",
    r"a wound": r"is badly hurt",
    r"a cure": r"is treated|cured",
    r"any bite shows": r"rolls up",
    r".* your gear": r"loses the",
}
"""The terms that a result tells in other words. Any other it must repeat."""
_NOT_TOLD = re.compile(r"suppl|^clock|sanctuary|duel|tie is|the others$|^getting|^rescue|friend")


def false_premises(state: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """A card in a place, or with a person in a state, that it was not written for."""
    for each in state.get("premises", ()):
        if set(each["written"]).isdisjoint(each["is"]):
            yield each["about"], f"{state['scene']}: for {each['written']}, not {each['is']}"


class Before:
    """How things stood when a choice was taken."""

    def __init__(self, campaign: Campaign) -> None:
        self.tally, self.statuses = campaign.tally, {e.name: e.status for e in campaign.survivors}

    def became(self, status: Status, after: Campaign) -> set[str]:
        now = (each.name for each in after.survivors if each.status is status)
        return {name for name in now if self.statuses.get(name) is Status.ALIVE}


def is_true(label: str, before: Before, result: Result) -> bool:
    """Whether the choice with this label did what it said, before the day went on."""
    terms, start = read(label), before.tally
    today = [each for each in result.entries if each.tally.day == start.day]
    told = "\n".join(plain((*each.result, *each.detail)) for each in result.entries)
    rolls = [each for each in today if each.kind in ("RiskTaken", "ShelterSought")]
    if terms.chance and not rolls:
        # The ruleset has put the search for shelter to a vote.
        return True
    has_failed = bool(terms.chance) and rolls[0].fields["outcome"] == "failure"
    due = [*terms.certain, *(terms.stakes if has_failed else terms.aims)]
    deaths = {f"{name} dies" for name in before.statuses} | {"certain death"}
    dead = [
        name for name in before.became(Status.DEAD, result.campaign) if f"{name} turns" not in told
    ]
    due = [each for each in due if not (dead and each == "a Fear check")]
    found = today[-1].tally.supplies - start.supplies - _shift("supplies", due)
    return (
        terms.chance in told
        and (found == 0 or any("sanctuary" in each for each in due))
        and start.clock + _shift("clock", due) in (each.tally.clock for each in today)
        and len(dead) == len(deaths.intersection(due))
        and ("rescue" not in due or bool(before.became(Status.RESCUED, result.campaign)))
        and all(e in deaths or _NOT_TOLD.search(e) or _is_told(e, told) for e in due)
    )


def _shift(number: str, terms: Sequence[str]) -> int:
    found = re.findall(_SHIFTS[number], ", ".join(terms))
    return sum(int(count) if sign == "+" else -int(count) for sign, count in found)


def _is_told(term: str, told: str) -> bool:
    for words, telling in _TOLD_AS.items():
        found = re.fullmatch(words, term)
        if found and re.search(telling.format(*map(re.escape, found.groups())), told):
            return True
    return term in told
