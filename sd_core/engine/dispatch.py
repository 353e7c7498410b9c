"""The engine's two doors: `perform` for a command, and `fire` for a deadline."""

import msgspec
from msgspec import Struct, field, structs

from sd_core.api import (
    Ask,
    Audience,
    Call,
    Campaign,
    Entry,
    Outcome,
    Phase,
    Refusal,
    RiskTaken,
    Who,
    phrase,
)
from sd_core.api.events import TABLE, kind_of
from sd_core.api.model import CLOCK_TIMER
from sd_core.engine.commanding import authorise, find
from sd_core.engine.draft import Corrections, Draft, NeedsConfirming, restore, snapshot
from sd_core.engine.replies import Offer, Option, Replies, Reply, compose
from sd_core.engine.scene import Moment, Replay, Scene
from sd_core.text import Text, plain


class Result(Struct):
    accepted: bool | None
    campaign: Campaign
    replies: Replies = field(default_factory=Replies)
    asked: bool = False
    """It only put a question."""
    redrawn: bool = False
    """Its reply replaced a card, which the rate limit may hold up."""
    entries: list[Entry] = []
    moment: Moment | None = None
    corrections: Corrections = field(default_factory=Corrections)
    withdrawn: list[str] = []
    outcome: Outcome | None = None
    error: Exception | None = None
    """A fault in the rules, which the replies own up to."""


def perform(
    scene: Scene, campaign: Campaign, call: Call, *, addressed: bool, anonymous: bool
) -> Result:
    draft = Draft(scene, campaign)
    before, countdown = draft.before, structs.replace(campaign.countdown)
    draft.emphasis = call.emphasis
    try:
        try:
            ran = _run(draft, call, addressed=addressed, anonymous=anonymous)
        except (Refusal, Ask) as stop:
            return _stopped(Draft(scene, restore(before, countdown)), stop, call)
        return _conclude(draft, call) if ran else Result(None, campaign)
    except Exception as error:
        result, reply = _failed(draft, error, restore(before, countdown))
        result.replies.here = reply
        return result


def fire(scene: Scene, campaign: Campaign, timer: str) -> Result:
    """The timer is used up even if a rule fails, or it would fail again at once."""
    waiting = snapshot(campaign)
    if timer == CLOCK_TIMER:
        campaign.countdown.start_afresh()
    else:
        del campaign.timers[timer]
    draft = Draft(scene, campaign)
    before, countdown = draft.before, structs.replace(campaign.countdown)
    try:
        draft.rules.hook.deadline(step=draft, timer=timer)
        result = _conclude(draft, None)
    except Exception as error:
        result, reply = _failed(draft, error, restore(before, countdown))
        result.replies.table = reply
    if result.moment:
        # Undoing the step brings its timer back.
        result.moment.before = waiting
    return result


def _run(draft: Draft[Scene], call: Call, *, addressed: bool, anonymous: bool) -> bool:
    """False if the call is to be left alone."""
    kicked = bool(draft.player and draft.player.kicked) and draft.campaign.phase is not Phase.OVER
    if kicked and not draft.scene.admin:
        return False
    if not (found := find(draft.rules, call, addressed=addressed)):
        return False
    command, text = found
    if kicked and command.who is not Who.ZM_OR_ADMIN:
        return False
    if anonymous:
        raise Refusal("who.anonymous")
    authorise(draft, command)
    # No rule may stand in the way of being turned off.
    take_over = draft.rules.hook.take_over
    if command.name == "rules off" or not take_over(step=draft, command=command.name, text=text):
        command.run(draft, text)
    return True


def _conclude(draft: Draft[Scene], call: Call | None) -> Result:
    draft.settle()
    entries = _entries(draft)
    outcomes = [getattr(event, "outcome", None) for event in draft.events]
    return Result(
        accepted=True,
        campaign=draft.campaign,
        replies=compose(draft),
        entries=entries,
        moment=_moment(draft, call, entries) if draft.undoable else None,
        corrections=draft.corrections,
        withdrawn=draft.withdrawn,
        outcome=next((each for each in reversed(outcomes) if isinstance(each, Outcome)), None),
    )


def _entries(draft: Draft[Scene]) -> list[Entry]:
    actor = draft.player
    return [
        Entry(
            kind=kind_of(type(told.event)),
            fields=msgspec.to_builtins(told.event),
            audience=told.audience,
            result=told.report.result,
            detail=told.report.detail,
            dice=told.dice,
            actor=actor.id if actor else None,
            at=draft.now,
            tally=told.tally,
        )
        for told in draft.told
        if told.event and told.report and told.audience and told.tally
    ]


def _moment(draft: Draft[Scene], call: Call | None, entries: list[Entry]) -> Moment | None:
    risk = next((event for event in draft.events if isinstance(event, RiskTaken)), None)
    amendment = draft.corrections.amendment
    rolled = any(entry.dice for entry in entries)
    is_step = rolled or bool(amendment) or snapshot(draft.campaign) != draft.before
    if not draft.campaign.id or not (is_step or risk):
        return None
    seen: dict[Audience, Text] = {}
    for entry in entries:
        seen.setdefault(entry.audience, entry.result)
    moment = Moment(
        number=draft.scene.number,
        before=draft.before,
        seen=list(seen.items()),
        is_step=is_step,
        risk=risk,
        amendment=amendment,
    )
    if call and draft.sender and TABLE not in seen and (seen or draft.private):
        moment.secret = Replay(
            moment.number,
            call,
            draft.sender,
            dict(draft.mentions),
            draft.private,
            draft.named,
            draft.faces,
            next(iter(seen.values()), ()),
        )
    return moment


def _stopped(draft: Draft[Scene], stop: Refusal | Ask, call: Call) -> Result:
    draft.answer(stop.words, stop.choices)
    replies = compose(draft)
    assert replies.here
    if isinstance(stop, Ask):
        replies.here.completes = stop.completes
    if isinstance(stop, NeedsConfirming) and draft.sender:
        present, owner = draft.scene.library.present, draft.sender.account
        yes = Option(plain(present(stop.yes)), f"/{call.name} {call.text}".strip(), owner)
        no = Option(plain(present(phrase("offer.no"))), "/status", owner)
        replies.here.offers = [Offer([yes, no], confirms=True)]
    return Result(isinstance(stop, Ask), draft.campaign, replies, asked=isinstance(stop, Ask))


def _failed(draft: Draft[Scene], error: Exception, untouched: Campaign) -> tuple[Result, Reply]:
    """Owns up with no help from the hooks, since one of them may be what failed."""
    library = draft.scene.library
    rule = library.culprit(error, draft.campaign.rules)
    reply = Reply(library.present(phrase("fault.rule" if rule else "fault.bot", rule=rule or "")))
    return Result(False, untouched, error=error), reply
