"""The cast: people outside the party, who speak and never roll.

They live in the history, and not in the campaign. So nothing that counts, lists or completes
survivors can see them, and the history decides who may know of each.
"""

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
)
from sd_core.api.events import Portrayed
from sd_core.api.reading.names import Names
from sd_core.api.reading.reader import name_key
from sd_core.rules.table.lists import private_history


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
    return [members[each.id] for each in wholly(Names(parts, {}, {}, step.vocabulary), name)]


def wholly(names: Names, text: str) -> list[Survivor]:
    match = names.find(reader := Reader(text))
    return match.fitting if match and match.following == len(reader.words) else []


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
