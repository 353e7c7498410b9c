"""Finds the roll that a narration tells of. When several roll at once, it is not the latest."""

from collections.abc import Iterator
from itertools import islice

from msgspec import Struct

from sd_core.api import Entry, RiskTaken, Step, Survivor

_ROLLS_BACK = 50


class Subject(Struct, frozen=True):
    """What a narration is about."""

    roller: Survivor | None = None
    """The sender's survivor in that roll, who may not be active now."""
    place: tuple[int, int] | None = None
    """Before the next roll, if there has been one. See `Narrated.place`."""


def subject_of(step: Step, *, is_named: bool) -> Subject:
    """The roll that the message replies to, or else the latest that named its sender."""
    place = None
    for roll in _latest_rolls(step) if is_named or (step.replied and step.replied.is_roll) else ():
        parties = roll.fields["survivor"], roll.fields.get("opponent")
        own = [s for s in step.campaign.survivors if s.id in parties and step.owns(s)]
        if _is_meant(step, roll, is_own=bool(own)):
            return Subject(own[0] if own else None, place)
        place = roll.step - 1, 1
    return Subject()


def _latest_rolls(step: Step) -> Iterator[Entry]:
    return islice((each for each in step.history(RiskTaken) if each.audience.public), _ROLLS_BACK)


def _is_meant(step: Step, roll: Entry, *, is_own: bool) -> bool:
    """A roll that was tapped has no source. The ZM may be telling of all the rolls so far."""
    if not (replied := step.replied) or not replied.is_roll:
        return is_own or step.is_zm
    if any(each.kind == roll.kind and not each.void for each in step.entries_from(replied.source)):
        return roll.source == replied.source
    return replied.roller in (None, roll.fields["survivor"])
