"""One campaign as a file: its own TinyDB database, with its history, pictures and undo points."""

import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct
from tinydb import TinyDB

from sd_core.api import Campaign, Entry, Event
from sd_core.api.events import Said, kind_of
from sd_core.api.model import FORGOTTEN, Player, StoredSlot, Survivor, Truth
from sd_core.config.problem import Problem
from sd_core.config.sections import read_section, require_known
from sd_core.engine.installed import own_rules
from sd_core.engine.step.undo_points import UndoPoint
from sd_core.runtime.admin.inspection import flaws
from sd_core.runtime.admin.table_files import TableFile, read_tables, write_tables
from sd_core.runtime.store.damage import UNREADABLE
from sd_core.runtime.store.migrations import FORMAT, migrate_export
from sd_core.runtime.store.pictures import LARGEST_PICTURE, id_of
from sd_core.runtime.store.tables import Tables, open_tables, read_campaign, write_campaign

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


class _Picture(Struct):
    id: str
    jpeg: Annotated[bytes, Meta(max_length=LARGEST_PICTURE)]


class _OwnRule(Struct):
    json: str


_SHAPES: dict[str, Any] = {
    "export": Annotated[list[_Header], Meta(min_length=1, max_length=1)],
    "campaign": Annotated[list[Campaign], Meta(min_length=1, max_length=1)],
    "players": list[Player],
    "survivors": list[Survivor],
    "truths": list[Truth],
    "slots": list[_Slot],
    "moments": list[UndoPoint],
}
"""The tables whose size has a bound."""
_TABLES = (*_SHAPES, "history")
_CHECKED = "checked history"
_BATCH = 500
_CONTROLS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")
_MOST_SEATS_HELD = 1000


@dataclass
class Export:
    campaign: Campaign
    steps: int
    history: Iterable[Logged]
    """It is read as it is needed, once, while its store or file is open."""
    undo_points: list[UndoPoint]
    pictures: Iterable[bytes] = ()
    """These too are read as they are needed."""
    own_rules: Iterable[bytes] = ()


def write_export(export: Export, path: Path) -> None:
    state: Tables = {}
    write_campaign(open_tables(state), export.campaign)
    tables: dict[str, Iterable[object]] = {
        "export": [_Header(_APPLICATION, FORMAT, export.steps)],
        **{name: rows.values() for name, rows in state.items()},
        "moments": export.undo_points,
        "history": export.history,
        "pictures": (_Picture(id_of(jpeg), jpeg) for jpeg in export.pictures),
        "own_rules": (_OwnRule(text.decode()) for text in export.own_rules),
    }
    write_tables(tables, path)


@contextmanager
def read_export(path: Path) -> Iterator[Export]:
    """Checks all of the file first, and raises a `Problem` that names the first fault in it."""
    with ExitStack() as stack:
        try:
            export = _read(stack.enter_context(read_tables(path)))
        except Problem as problem:
            raise Problem(f"{path} cannot be imported: {problem}") from None
        yield export


def _read(file: TableFile) -> Export:
    version = _format_of(file)
    for name in file.names:
        require_known(name, (*_TABLES, "pictures", "own_rules"), "table", "top level")
    if missing := [name for name in _TABLES if name not in file.names]:
        raise Problem(f'the table "{missing[0]}" is missing.')
    state = {name: list(map(_without_controls, file.rows(name))) for name in _SHAPES}
    database = _migrated({**state, "history": []}, version)
    rows = {
        name: read_section([dict(row) for row in database.table(name)], shape, name)
        for name, shape in _SHAPES.items()
    }
    export = Export(read_campaign(database), rows["export"][0].steps, (), rows["moments"])
    _refuse(_flaws(export))
    shown = set[str]()
    for index, row in enumerate(_history(file, state, version)):
        logged = read_section(row, Logged, where := f"history[{index}]")
        if logged.step > export.steps:
            raise Problem(f"{where} is of step {logged.step}, after the last.")
        _refuse(f"in {where}, {flaw}" for flaw in _flaws_of(logged.entry, export.campaign))
        file.put(_CHECKED, index, logged)
        shown.update([picture.id] if (picture := logged.entry.picture) else [])
    for index, row in enumerate(file.rows("pictures")):
        stored = read_section(row, _Picture, where := f"pictures[{index}]")
        if id_of(stored.jpeg) != stored.id:
            raise Problem(f"{where} is damaged: its bytes are not those that were exported.")
    # One that no entry shows could never be erased.
    pictures = (each.jpeg for each in file.rows("pictures", _Picture) if each.id in shown)
    history = file.rows(_CHECKED, Logged)
    return replace(export, history=history, pictures=pictures, own_rules=_own_rules(file, export))


def _own_rules(file: TableFile, export: Export) -> list[bytes]:
    texts = [
        read_section(row, _OwnRule, "own_rules").json.encode() for row in file.rows("own_rules")
    ]
    whole = set(map(own_rules.id_of, texts))
    for name, rule in export.campaign.own_rules.items():
        if rule.id not in whole:
            raise Problem(f'the text of its own rule "{name}" is missing or has been changed.')
    return texts


def _format_of(file: TableFile) -> object:
    header: dict[str, Any] = next(file.rows("export"), {})
    if header.get("application") != _APPLICATION:
        raise Problem("it was not written by `shotgun-diaries export`.")
    if isinstance(version := header.get("format"), int) and version > FORMAT:
        raise Problem(
            f"it has format {version}, and this release reads up to {FORMAT}. "
            "Upgrade shotgun-diaries."
        )
    return version


def _history(file: TableFile, state: dict[str, list[Any]], version: object) -> Iterator[Any]:
    """Each batch is migrated as the history of an export of its own."""
    rows = map(_without_controls, file.rows("history"))
    while batch := list(islice(rows, _BATCH)):
        database = _migrated({**state, "moments": [], "history": batch}, version)
        yield from map(dict, database.table("history"))


def _without_controls(value: Any) -> Any:
    """An editor can put these into a name or a text, where they would steer a terminal."""
    match value:
        case str():
            return _CONTROLS.sub("", value)
        case list():
            return list(map(_without_controls, value))
        case dict():
            return {key: _without_controls(each) for key, each in value.items()}
    return value


def _migrated(tables: dict[str, list[Any]], version: object) -> TinyDB:
    """It works on a copy."""
    numbered = {name: dict(enumerate(rows, start=1)) for name, rows in tables.items()}
    database = open_tables(msgspec.to_builtins(numbered, str_keys=True))
    if isinstance(version, int) and 1 <= version < FORMAT:
        try:
            migrate_export(database, version)
        except UNREADABLE as error:
            raise Problem(f"it is not a sound export of format {version} ({error!r}).") from None
    return database


def _refuse(found: Iterator[str]) -> None:
    if flaw := next(found, None):
        raise Problem(f"{flaw}.")


def _flaws(export: Export) -> Iterator[str]:
    campaign = export.campaign
    if not re.fullmatch(r"[0-9a-z]{1,40}", campaign.id):
        yield "the campaign's id must be of small letters and digits"
    yield from flaws(campaign)
    for index, moment in enumerate(export.undo_points):
        if not 0 < moment.number <= export.steps:
            yield f"moments[{index}] is of step {moment.number}, which was never taken"
        if not _can_store(moment):
            yield f"moments[{index}] holds a number that is too large"
        if moment.risk:
            absent = _absent("survivor", _survivors_in(moment.risk), campaign.survivors)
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
    """An entry that outlasts `/undo` may name people whom that has since removed."""
    try:
        event = entry.event(_EVENTS.get(entry.kind, Event))
    except msgspec.ValidationError as error:
        yield f"the fields are not those of {entry.kind} ({error})"
        return
    named = [entry.actor, getattr(event, "player", None), *entry.audience.players]
    players = [*filter(None, named), *getattr(event, "missed", ())]
    if entry.void or entry.lasting or isinstance(event, Said):
        _hold_seats(campaign, max(players, default=0))
    else:
        yield from _absent("survivor", _survivors_in(event), campaign.survivors)
    yield from _absent("player", players, campaign.players)


def _hold_seats(campaign: Campaign, last: int) -> None:
    """Up to format 2, `/undo` took players away. The next to join must not get their words."""
    for number in range(len(campaign.players) + 1, min(last, _MOST_SEATS_HELD) + 1):
        nobody = Player(id=number, account=f"{FORGOTTEN}{number}", name="?", reads_until=1)
        nobody.away = nobody.gone = True
        campaign.players.append(nobody)


def _survivors_in(event: Event) -> Iterator[int]:
    for name in ("survivor", "opponent", "of"):
        if isinstance(number := getattr(event, name, None), int):
            yield number
    # Not a risk's companions: a secret risk outlasts the `/undo` of their joining.
    for name in ("seekers", "caught", "survivors"):
        yield from getattr(event, name, None) or ()


def _absent(kind: str, ids: Iterable[int], among: Iterable[Player | Survivor]) -> Iterator[str]:
    known = {each.id for each in among}
    return (f"there is no {kind} {each}" for each in ids if each not in known)


def _flaws_then(state: bytes, campaign_id: str) -> Iterator[str]:
    try:
        earlier = msgspec.json.decode(state, type=Campaign)
    except ValueError:
        yield "the earlier state cannot be read"
        return
    if earlier.id != campaign_id:
        yield "the earlier state is that of another campaign"
    yield from flaws(earlier)
