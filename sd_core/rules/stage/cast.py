"""The cast: people outside the party, who speak and never roll.

They live in the history, and not in the campaign. So nothing that counts, lists or completes
survivors can see them, and the history decides who may know of each.
"""

import re
from collections.abc import Iterable, Sequence

from msgspec import Struct

from sd_core.api import (
    TABLE,
    Entry,
    Event,
    Narrated,
    Reader,
    Report,
    Step,
    Survivor,
    phrase,
    tidy_name,
)
from sd_core.api.events import Portrayed
from sd_core.api.reading.names import Names
from sd_core.api.reading.reader import LONGEST_NAME, name_key
from sd_core.rules.table.lists import private_history

_MOST_WORDS = 5
"""In a name. What is longer is a sentence that happens to have a colon."""
_LABEL = re.compile(rf"([^:：\n!?]{{1,{LONGEST_NAME}}})[:：](?![)(/]|(?<=\d:)\d)[*_]*\s*")


class Prepared(Event, frozen=True):
    """The ZM's note on someone. The table never reads it."""

    name: str
    text: str


class Introduced(Event, frozen=True):
    """Someone outside the party has spoken for the first time."""

    name: str


class Member(Struct):
    name: str
    entries: list[Entry] = []
    """Oldest first."""

    @property
    def is_met(self) -> bool:
        return any(entry.kind == Introduced.__name__ for entry in self.entries)

    @property
    def notes(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.kind == Prepared.__name__]


class Label(Struct, frozen=True):
    """`NAME:` or `as NAME:`, whoever that may be."""

    name: str
    words: int
    """Where the words start."""
    has_as: bool


def known_here(step: Step) -> list[Member]:
    """Those whom an answer to this command may name."""
    return _members(step.history(Prepared, Introduced))


def known_to_sender(step: Step) -> list[Member]:
    """For the ZM in a room too, these include some whom the table has not met."""
    return _members(private_history(step, Prepared, Introduced))


def _members(entries: Iterable[Entry]) -> list[Member]:
    members: dict[tuple[str, ...], Member] = {}
    for entry in reversed(list(entries)):
        name = entry.fields["name"]
        members.setdefault(name_key(name), Member(name)).entries.append(entry)
    return list(members.values())


def exactly(name: str, members: Iterable[Member]) -> Member | None:
    return next((each for each in members if name_key(each.name) == name_key(name)), None)


def fitting(step: Step, name: str, members: Sequence[Member]) -> list[Member]:
    """Whom it names, as it would a survivor: in part too, or with an article or an ending."""
    if member := exactly(name, members):
        return [member]
    parts = [Survivor(id=n, name=each.name, type="", player=None) for n, each in enumerate(members)]
    return [members[each.id] for each in _wholly(Names(parts, {}, {}, step.vocabulary), name)]


def _wholly(names: Names, text: str) -> list[Survivor]:
    match = names.find(reader := Reader(text))
    return match.fitting if match and match.following == len(reader.words) else []


def read_label(step: Step, text: str) -> Label | None:
    """None too if it is a survivor's. A part of their name yields to a whole one of the cast."""
    if not (found := _LABEL.match(text)):
        return None
    reader = Reader(found[1])
    has_as = step.vocabulary.take("modifier", reader) == "as" and bool(reader)
    name = tidy_name((reader.rest() if has_as else found[1]).strip("*_ "))
    if not 0 < len(Reader(name).words) <= _MOST_WORDS or is_survivor(step, name):
        return None
    if _wholly(step.names, name) and not exactly(name, known_to_sender(step)):
        return None
    return Label(name, found.end(), has_as)


def is_survivor(step: Step, name: str) -> bool:
    return any(name_key(each.name) == name_key(name) for each in step.campaign.survivors)


def introduce(step: Step, member: Member) -> None:
    """Follows each speech. After their first, the table knows them."""
    if not member.is_met:
        step.keep(Introduced(member.name), Report(member.name), to=TABLE)
        for hidden in portraits_of(step, member)[:1]:
            report = Report(phrase("portrait.kept", name=member.name), picture=hidden.picture)
            step.keep(Portrayed(member.name), report, to=TABLE)


def portraits_of(step: Step, member: Member) -> list[Entry]:
    """Newest first, all that the sender may know of."""
    return [e for e in private_history(step, Portrayed) if e.fields["of"] == member.name]


def forget_the_silenced(step: Step, erased: Sequence[Entry]) -> None:
    """The table has not met someone all of whose words are struck."""
    for name in {entry.fields.get("voice") for entry in erased} - {None, ""}:
        gone = {entry.id for entry in erased}
        if all(e.fields.get("voice") != name or e.id in gone for e in step.history(Narrated)):
            for entry in list(step.history(Introduced, Portrayed)):
                if entry.audience.public and name in (
                    entry.fields.get("name"),
                    entry.fields.get("of"),
                ):
                    step.erase(entry)
