"""Makes the records of a finished step: its entries in the history, and its undo point."""

import re
from typing import Any

import msgspec
from msgspec import structs

from sd_core.api import TABLE, Audience, Call, Entry, Event, Joined, Report, RiskTaken, Words
from sd_core.api.events import ANONYMOUS, NarratorNamed, kind_of
from sd_core.api.history import PROSE
from sd_core.api.words import texts_in
from sd_core.engine.step.draft import Draft
from sd_core.engine.step.undo_points import Replay, UndoPoint, snapshot
from sd_core.text.parts import without_parts

_KEYWORD, _LETTER = re.compile(r"[a-z0-9_.-]+"), re.compile(r"[^\W\d]")


def entries(draft: Draft) -> list[Entry]:
    anonymous = any(isinstance(event, ANONYMOUS) for event in draft.events)
    actor, spoilers = None if anonymous else draft.player, _spoilers(draft)
    return [
        Entry(
            **_content(draft, each.event, each.report),
            spoilers=spoilers,
            typed=() if anonymous else _typed(draft, each.event, each.report),
            audience=each.audience,
            dice=each.dice,
            actor=actor.id if actor else None,
            at=draft.now,
            tally=each.tally,
            lasting=each.lasting,
            picture=each.report.picture,
            source="" if anonymous else draft.source,
        )
        for each in draft.emissions
        if each.event and each.report and each.audience and each.tally
    ]


def rewritten(draft: Draft) -> list[Entry]:
    return [
        structs.replace(
            entry,
            **_content(draft, event, report),
            # A risk that is read again keeps its description, and so what was covered in it.
            spoilers=entry.spoilers if isinstance(event, RiskTaken) else _spoilers(draft),
            # An entry that becomes something else has no author left who could strike it.
            picture=entry.picture if kind_of(type(event)) == entry.kind else None,
        )
        for entry, event, report in draft.effects.rewritten
    ]


def _content(draft: Draft, event: Event, report: Report) -> dict[str, Any]:
    present, campaign = draft.context.registry.present, draft.campaign
    fields = msgspec.to_builtins(event)
    return {
        "kind": kind_of(type(event)),
        "fields": fields,
        "result": without_parts(present(report.result, campaign)),
        "detail": without_parts(present(report.detail, campaign)),
        "words": (report.result, report.detail),
    }


def _typed(draft: Draft, event: Event, report: Report) -> tuple[str, ...]:
    """Finds the sender's own words in any event, so that no rule has to say where they are."""
    if kind_of(type(event)) in PROSE or not draft.sender:
        return ()
    if isinstance(event, Joined):
        return (event.journal,) if event.journal else ()
    campaign, typed = draft.campaign, " ".join(draft.typed.split())
    fields = (value for name, value in structs.asdict(event).items() if name != "modifiers")
    texts = [
        *(text for text in fields if isinstance(text, str) and not _KEYWORD.fullmatch(text)),
        *texts_in(report.result),
        *texts_in(report.detail),
    ]
    names = {each.name for each in campaign.players} | {each.name for each in campaign.survivors}
    own = (text for text in texts if _LETTER.search(text) and " ".join(text.split()) in typed)
    return tuple(dict.fromkeys(text for text in own if text not in names))


def _spoilers(draft: Draft) -> tuple[str, ...]:
    """Text with its own styles needs none. A copy here would outlive `/strike`."""
    is_prose = any(hasattr(each.event, "formatted") for each in draft.emissions)
    return () if is_prose else draft.spoilers


def undo_point(draft: Draft, call: Call | None, entries: list[Entry]) -> UndoPoint | None:
    """None if there is nothing to undo or amend."""
    risk = next((event for event in draft.events if isinstance(event, RiskTaken)), None)
    amendment = draft.corrections.amendment
    rolled = any(entry.dice for entry in entries)
    revised = next((e for e, new, _ in draft.effects.rewritten if isinstance(new, RiskTaken)), None)
    is_step = rolled or bool(amendment or revised) or snapshot(draft.campaign) != draft.before
    if not draft.campaign.id or not (is_step or risk):
        return None
    seen: dict[Audience, Words] = {}
    silent = {kind_of(type(each.event)) for each in draft.emissions if each.event and each.silent}
    # What the step told names it better than what it only kept.
    for entry in sorted(entries, key=lambda entry: entry.kind in silent):
        if not entry.lasting:
            seen.setdefault(entry.audience, entry.retold)
    point = UndoPoint(
        number=draft.context.number,
        before=draft.before,
        seen=list(seen.items()),
        is_step=is_step,
        risk=risk,
        amendment=amendment,
        spoilers=draft.spoilers if risk else (),
        narrators=tuple(each.player for each in draft.events if isinstance(each, NarratorNamed)),
        revised=revised,
    )
    is_public = any(entry.audience == TABLE for entry in entries)
    if call and draft.sender and not is_public and (seen or draft.private):
        point.secret = Replay(
            point.number,
            call,
            draft.sender,
            dict(draft.mentions),
            draft.private,
            draft.named,
            draft.faces,
            next(iter(seen.values()), ""),
            draft.draws,
        )
    return point
