"""One campaign as a file: its own TinyDB database, with more tables for its history and undo."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct
from tinydb import TinyDB

from sd_core.api import Campaign, Entry, Event
from sd_core.api.events import Said, kind_of
from sd_core.api.model import Player, StoredSlot, Survivor, Truth
from sd_core.config.problem import Problem
from sd_core.config.sections import read_section, require_known
from sd_core.engine.step.undo_points import UndoPoint
from sd_core.runtime.admin.inspection import flaws
from sd_core.runtime.store.migrations import FORMAT, migrate_export
from sd_core.runtime.store.tables import (
    open_tables,
    read_campaign,
    write_campaign,
)
from sd_core.runtime.system.files import read_text, replacing

_APPLICATION = "shotgun-diaries"
_EVENTS = {each.__name__: each for each in Event.__subclasses__() if kind_of(each) == each.__name__}
"""Only the core's events are checked. A plugin's may come from another version of that plugin."""

Count = Annotated[int, Meta(ge=0, le=2**53)]


class _Header(Struct):
    application: str
    format: Annotated[int, Meta(ge=1)]
    steps: Count


class _Slot(StoredSlot, kw_only=True):
    name: str


class Logged(Struct):
    step: Count
    entry: Entry


_SHAPES: dict[str, Any] = {
    "export": Annotated[list[_Header], Meta(min_length=1, max_length=1)],
    "campaign": Annotated[list[Campaign], Meta(min_length=1, max_length=1)],
    "players": list[Player],
    "survivors": list[Survivor],
    "truths": list[Truth],
    "slots": list[_Slot],
    "history": list[Logged],
    "moments": list[UndoPoint],
}


@dataclass
class Export:
    campaign: Campaign
    steps: int
    history: list[Logged]
    undo_points: list[UndoPoint]


def write_export(export: Export, path: Path) -> None:
    header = _Header(_APPLICATION, FORMAT, export.steps)
    with replacing(path) as draft, TinyDB(draft, indent=1) as database:
        database.table("export").insert(msgspec.to_builtins(header))
        write_campaign(database, export.campaign)
        database.table("moments").insert_multiple(msgspec.to_builtins(export.undo_points))
        database.table("history").insert_multiple(msgspec.to_builtins(export.history))


def read_export(path: Path) -> Export:
    """Raises a `Problem` that names the first fault in the file."""
    text = read_text(path)
    try:
        export = _read(_tables(text))
        if flaw := next(_flaws(export), None):
            raise Problem(f"{flaw}.")
    except Problem as problem:
        raise Problem(f"{path} cannot be imported: {problem}") from None
    return export


def _tables(text: str) -> dict[str, dict[str, Any]]:
    """Rows come in the order of their ids, whatever an editor made of it."""
    try:
        tables = msgspec.json.decode(text, type=dict[str, dict[int, dict[str, Any]]])
    except msgspec.ValidationError as error:
        raise Problem(f"it is not a TinyDB database ({error}).") from None
    except (msgspec.DecodeError, RecursionError) as error:
        raise Problem(f"it is not JSON, or is cut short ({error}).") from None
    return {name: {str(n): rows[n] for n in sorted(rows)} for name, rows in tables.items()}


def _read(tables: dict[str, dict[str, Any]]) -> Export:
    header: dict[str, Any] = next(iter(tables.get("export", {}).values()), {})
    if header.get("application") != _APPLICATION:
        raise Problem("it was not written by `shotgun-diaries export`.")
    if isinstance(version := header.get("format"), int) and version > FORMAT:
        raise Problem(
            f"it has format {version}, and this release reads up to {FORMAT}. "
            "Upgrade shotgun-diaries."
        )
    for name in tables:
        require_known(name, _SHAPES, "table", "top level")
    if missing := [name for name in _SHAPES if name not in tables]:
        raise Problem(f'the table "{missing[0]}" is missing.')
    database = open_tables(tables)
    if isinstance(version, int) and 1 <= version < FORMAT:
        try:
            migrate_export(database, version)
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise Problem(f"it is not a sound export of format {version} ({error!r}).") from None
    rows = {
        name: read_section([dict(row) for row in database.table(name)], shape, name)
        for name, shape in _SHAPES.items()
    }
    campaign = read_campaign(database)
    return Export(campaign, rows["export"][0].steps, rows["history"], rows["moments"])


def _flaws(export: Export) -> Iterator[str]:
    campaign = export.campaign
    if not re.fullmatch(r"[0-9a-z]{1,40}", campaign.id):
        yield "the campaign's id must be of small letters and digits"
    yield from flaws(campaign)
    for index, logged in enumerate(export.history):
        if logged.step > export.steps:
            yield f"history[{index}] is of step {logged.step}, after the last"
        yield from (f"in history[{index}], {flaw}" for flaw in _flaws_of(logged.entry, campaign))
    for index, moment in enumerate(export.undo_points):
        if not 0 < moment.number <= export.steps:
            yield f"moments[{index}] is of step {moment.number}, which was never taken"
        if not _can_store(moment):
            yield f"moments[{index}] holds a number that is too large"
        if moment.risk:
            absent = _absent("survivor", _survivors_in(moment.risk), len(campaign.survivors))
            yield from (f"in moments[{index}], {flaw}" for flaw in absent)
        for state in (moment.before, *([moment.amendment.basis] if moment.amendment else [])):
            yield from (f"in moments[{index}], {flaw}" for flaw in _flaws_then(state, campaign.id))


def _can_store(moment: UndoPoint) -> bool:
    try:
        msgspec.msgpack.encode(moment)
    except OverflowError:
        return False
    return True


def _flaws_of(entry: Entry, campaign: Campaign) -> Iterator[str]:
    """A void or lasting entry may name people whom `/undo` has since removed."""
    try:
        event = entry.event(_EVENTS.get(entry.kind, Event))
    except msgspec.ValidationError as error:
        yield f"the fields are not those of {entry.kind} ({error})"
        return
    if not (entry.void or entry.lasting or isinstance(event, Said)):
        players = [entry.actor, getattr(event, "player", None), *entry.audience.players]
        yield from _absent("player", filter(None, players), len(campaign.players))
        yield from _absent("survivor", _survivors_in(event), len(campaign.survivors))


def _survivors_in(event: Event) -> Iterator[int]:
    for name in ("survivor", "opponent"):
        if (number := getattr(event, name, None)) is not None:
            yield number
    for name in ("seekers", "caught"):
        yield from getattr(event, name, ())


def _absent(kind: str, ids: Iterable[int], count: int) -> Iterator[str]:
    return (f"there is no {kind} {each}" for each in ids if not 1 <= each <= count)


def _flaws_then(state: bytes, campaign_id: str) -> Iterator[str]:
    try:
        earlier = msgspec.json.decode(state, type=Campaign)
    except ValueError:
        yield "the earlier state cannot be read"
        return
    if earlier.id != campaign_id:
        yield "the earlier state is that of another campaign"
    yield from flaws(earlier)
