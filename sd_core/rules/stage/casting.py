"""`/cast`: the ZM prepares people, and everyone looks up those whom they may know."""

import re

from sd_core.api import (
    TABLE,
    Ask,
    Reader,
    Refusal,
    Report,
    Step,
    When,
    Who,
    Words,
    brief,
    command,
    joined,
    lines,
    phrase,
    tidy_name,
)
from sd_core.api.commands import Which
from sd_core.api.events import THE_CHAIR
from sd_core.api.words import formatted
from sd_core.rules.stage import cast
from sd_core.rules.stage.cast import Member, Prepared
from sd_core.rules.survivors.sheets import portrait_of, take_portrait
from sd_core.rules.table.lists import require_at_most

_MOST_PREPARED, _MOST_NOTES, _LONGEST_NOTE, _GLIMPSE = 100, 10, 1000, 80
_NAME_AND_NOTE = re.compile(r"[:：\n]|\s[—–-]\s")


def _only_reads(step: Step, text: str) -> bool:
    return not (_NAME_AND_NOTE.search(text) or _to_remove(step, text))


def _to_remove(step: Step, text: str) -> str:
    reader = Reader(text[:200])
    return reader.rest() if step.vocabulary.means(reader.take().key, "remove") else ""


@command(
    "cast",
    "[NAME[: note]]",
    who=Who.ANYONE,
    when=When.CAMPAIGN,
    which=Which.WRITING,
    only_reads=_only_reads,
    prose=True,
    acts=False,
    examples=["/cast", "/cast Okafor: she lies about the boat", "/cast remove Okafor"],
)
def cast_command(step: Step, text: str) -> None:
    name, *note = _NAME_AND_NOTE.split(text, maxsplit=1)
    if not text:
        _list(step)
    elif note:
        _prepare(step, tidy_name(name), note[0].strip())
    elif unwanted := _to_remove(step, text):
        _remove(step, tidy_name(unwanted))
    else:
        _show(step, tidy_name(name))


def _list(step: Step) -> None:
    members = [m for m in cast.known_here(step) if m.notes or not cast.is_survivor(step, m.name)]
    rows = [joined([_heading(each), brief(_notes(each), _GLIMPSE)]) for each in members]
    how = phrase("cast.how") if step.is_zm else ""
    step.answer(lines(phrase("cast.heading" if rows else "cast.none"), *rows, how))


def _show(step: Step, name: str) -> None:
    if name and _is_backstage(step) and not cast.fitting(step, name, cast.known_here(step)):
        if not step.picture(alone=True):
            raise Ask(phrase("cast.what_note", name=name), completes=f"/cast {name}:")
        _prepare(step, name, "")
        return
    member = _the_one(step, name)
    portrait = None if step.is_zm and _portray(step, member) else portrait_of(step, member.name)
    step.answer(lines(_heading(member), _notes(member)), picture=portrait)


def _portray(step: Step, member: Member) -> bool:
    return take_portrait(step, member.name, member.name, TABLE if member.is_met else THE_CHAIR)


def _prepare(step: Step, name: str, note: str) -> None:
    _require_backstage(step)
    if not name:
        raise Refusal("cast.how")
    require_at_most(_LONGEST_NOTE, note)
    members = cast.known_here(step)
    member = cast.exactly(name, members) or Member(name)
    if not member.notes and sum(bool(each.notes) for each in members) >= _MOST_PREPARED:
        raise Refusal("cast.full", most=_MOST_PREPARED)
    if len(member.notes) >= _MOST_NOTES:
        raise Refusal("cast.many_notes", name=member.name, most=_MOST_NOTES)
    words = formatted(step.as_typed(note)) if note else ""
    step.keep(Prepared(member.name, note), Report(member.name, words), to=THE_CHAIR)
    step.answer(phrase("cast.noted" if member.is_met else "cast.prepared", name=member.name))
    _portray(step, member)


def _remove(step: Step, name: str) -> None:
    _require_backstage(step)
    member = _the_one(step, name)
    for entry in member.notes + ([] if member.is_met else cast.portraits_of(step, member)):
        step.erase(entry)
    step.answer(phrase("cast.notes_removed" if member.is_met else "cast.removed", name=member.name))


def _the_one(step: Step, name: str) -> Member:
    members = cast.fitting(step, name, cast.known_here(step))
    if len(members) != 1:
        raise Refusal("cast.unknown", typed=name)
    return members[0]


def _is_backstage(step: Step) -> bool:
    return step.is_zm and step.private


def _require_backstage(step: Step) -> None:
    if not _is_backstage(step):
        raise Refusal("cast.backstage")


def _heading(member: Member) -> Words:
    return phrase("cast.met" if member.is_met else "cast.unmet", name=member.name)


def _notes(member: Member) -> Words:
    return lines(*(entry.retold_detail for entry in member.notes))
