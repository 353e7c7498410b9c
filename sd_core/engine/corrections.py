"""`/undo` and `/amend`. In a room they act as if secret steps had not happened, and keep them."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from msgspec import Struct, structs

from sd_core.api import (
    TABLE,
    Ask,
    Audience,
    Choice,
    Event,
    Paused,
    Phase,
    Player,
    Reader,
    Refusal,
    Resumed,
    RiskTaken,
    Survivor,
    Undone,
    When,
    Who,
    Words,
    brief,
    command,
    hookimpl,
    joined,
    named,
    phrase,
    term,
)
from sd_core.api.events import Noted, Whispered
from sd_core.api.waits import await_post, end_wait
from sd_core.engine.commanding import find
from sd_core.engine.context import Dice, StepContext
from sd_core.engine.draft import Draft
from sd_core.engine.rereading import latest_risk_of, not_theirs, put_back, reread
from sd_core.engine.undo_points import Amendment, Replay, UndoPoint, restore, snapshot
from sd_core.spelling import read_number

DEEPEST_UNDO = 20
_TAKE_BACK = "undo.silent_ticks"
"""The topic of the offer to take back the ticks in which nobody spoke."""


@command("undo", "[N]", who=Who.ZM, when=When.CAMPAIGN, host=True, examples=["/undo", "/undo 3"])
def undo(step: Draft[StepContext], text: str) -> None:
    points = step.context.past.undo_points(step.campaign.id)
    if step.campaign.phase is Phase.OVER and not step.campaign.has_zm:
        raise Refusal("undo.over")
    sees_secrets = step.private and step.is_zm
    if not (most := len(_steps(points, sees_secrets=sees_secrets))):
        raise Refusal("undo.nothing", depth=DEEPEST_UNDO)
    step.skip_undo()
    audience = Audience()
    for _ in range(_how_many(text, most)):
        if not (steps := _steps(points, sees_secrets=sees_secrets)):
            break
        points = _take_back(step, steps[-1], points)
        audience = audience if steps[-1].secret else TABLE
    corrections = step.corrections
    corrections.rewritten = [
        each for each in corrections.rewritten if each.number not in corrections.forgotten
    ]
    if audience == TABLE:
        step.withdraw("amend")
    step.emit(Undone(), None, to=audience)


def _steps(points: Sequence[UndoPoint], *, sees_secrets: bool) -> list[UndoPoint]:
    return [each for each in points if each.is_step and (sees_secrets or not each.secret)]


def _how_many(text: str, most: int) -> int:
    """Words with no number, as in `/undo that`, mean one step."""
    if not (typed := next((w.typed for w in Reader(text).words if re.search(r"\d", w.key)), "")):
        return 1
    number = read_number(typed)
    if number is None or not 1 <= number <= most:
        raise Refusal("undo.how_many", most=most)
    return number


def _take_back(
    step: Draft[StepContext], undone: UndoPoint, points: Sequence[UndoPoint]
) -> list[UndoPoint]:
    """Undoes one step, and returns the undo points that are left."""
    for audience, headline in undone.seen or [(Audience() if undone.secret else TABLE, "")]:
        key = "undo.amendment" if undone.amendment else "undo.done"
        step.answer(phrase(key, what=_quoted(headline)), to=audience)
    corrections = step.corrections
    corrections.voided.append(undone.number)
    corrections.restored = [each for each in corrections.restored if each != undone.number]
    corrections.restored += [undone.amendment.of] if undone.amendment else []
    corrections.forgotten.append(undone.number)
    if undone.revised:
        put_back(step, undone.revised)
    state, left = undone.before, [each for each in points if each.number < undone.number]
    for point in (each for each in points if each.number > undone.number):
        after = _again(step, point.secret, state) if point.secret else None
        # Besides secret steps, a risk with no roll stays after a secret undo. It must remain
        # amendable, or the table would notice.
        if after or undone.secret:
            left.append(structs.replace(point, before=state))
            corrections.rewritten.append(left[-1])
            state = after or state
        else:
            corrections.forgotten.append(point.number)
            _excuse_narrators(step, point)
    _go_on_from(step, state)
    _excuse_narrators(step, undone)
    if undone.narrators and (undone.amendment or undone.revised):
        # The risk stands as it was first read, and so does its narrator.
        for player in next((each.narrators for each in reversed(left) if each.risk), ()):
            await_post(step, step.campaign.player(player))
    return left


def _excuse_narrators(step: Draft[StepContext], point: UndoPoint) -> None:
    for player in point.narrators:
        end_wait(step, player)


@hookimpl
def offers(step: Draft[StepContext], event: Event) -> list[Choice] | None:
    """A vote may have closed between the silent ticks, so the steps are counted by their days."""
    if not (isinstance(event, Paused) and event.silent_ticks):
        return None
    first_day = step.campaign.day - event.silent_ticks
    steps = _steps(step.context.past.undo_points(step.campaign.id), sees_secrets=False)
    for count, point in enumerate(reversed(steps), 2):
        if restore(point.before, step.campaign).day <= first_day:
            label = phrase("clock.take_back", ticks=event.silent_ticks)
            return [Choice(label, "/undo", topic=_TAKE_BACK, arguments=str(count))]
    return None


@hookimpl
def after(step: Draft[StepContext]) -> None:
    """After another step, the offer's number would take back the wrong ones."""
    went_on = any(isinstance(each, Resumed | Undone) for each in step.events)
    is_new = any(isinstance(each, Paused) and each.silent_ticks for each in step.events)
    if step.events and not is_new and (went_on or step.campaign.phase is not Phase.PLAYING):
        step.withdraw(_TAKE_BACK)


@command(
    "amend",
    "[NAME] MODIFIERS",
    who=Who.ZM,
    modifiers=True,
    examples=["/amend gun", "/amend alone, supplies 1", "/amend Nadia tool"],
)
def amend(step: Draft[StepContext], text: str) -> None:
    points = step.context.past.undo_points(step.campaign.id)
    latest = next((each for each in reversed(points) if not each.secret), None)
    survivor, modifiers = _whose_risk(step, text, latest)
    if latest and latest.risk and latest.risk.survivor == survivor.id:
        _require_modifiers(step, latest.risk, modifiers)
        _amend_latest(step, latest, modifiers, points)
    else:
        entry = latest_risk_of(step, survivor)
        _require_modifiers(step, entry.event(RiskTaken), modifiers)
        reread(step, entry, modifiers, points)


def _whose_risk(
    step: Draft[StepContext], text: str, latest: UndoPoint | None
) -> tuple[Survivor, str]:
    """By a name, or else by the roll that is replied to, or else by the latest step."""
    reader, rules, campaign = Reader(text), step.rules, step.campaign
    is_modifier = step.vocabulary.take("modifier", Reader(text)) in (*rules.modifiers, *rules.gear)
    if not is_modifier and (survivor := step.names.take(reader)):
        return survivor, reader.prose()
    if step.replied and step.replied.roller and step.replied.roller <= len(campaign.survivors):
        return campaign.survivor(step.replied.roller), text
    if latest and (risk := latest.risk or (latest.revised and latest.revised.event(RiskTaken))):
        return campaign.survivor(risk.survivor), text
    raise Refusal("amend.too_late")


def _require_modifiers(step: Draft[StepContext], taken: RiskTaken, modifiers: str) -> None:
    if Reader(modifiers):
        return
    name = named(step.campaign.survivor(taken.survivor))
    gear = [("gear", word) for word, each in step.rules.gear.items() if word == each.word]
    choices = [
        Choice(
            term(kind, word),
            "/amend",
            step.player,
            topic="amend",
            arguments=joined([name, word], " "),
        )
        for kind, word in [("modifier", "plain"), *gear]
    ]
    raise Ask(phrase("amend.how", modifiers=term("modifiers", taken.modifiers or "plain")), choices)


def _amend_latest(
    step: Draft[StepContext], latest: UndoPoint, modifiers: str, points: Sequence[UndoPoint]
) -> None:
    """Nothing has followed this risk, so it is taken anew, with all that comes of it."""
    assert latest.risk
    earlier = latest.amendment or Amendment(latest.number, latest.before, [])
    basis, step.spoilers = earlier.basis, latest.spoilers
    since = [each.secret for each in points if each.number > latest.number and each.secret]
    step.answer(phrase("amend.done"), to=TABLE)
    _go_on_from(step, basis)
    _excuse_narrators(step, latest)
    step.rules.hook.retake(step=step, taken=latest.risk, modifiers=modifiers)
    campaign, taken = step.campaign, next(e for e in step.events if isinstance(e, RiskTaken))
    was, now = (campaign.survivor(each.survivor) for each in (latest.risk, taken))
    if campaign.owner(was) is not campaign.owner(now):
        raise not_theirs(step, taken)
    state, carried = snapshot(step.settle()), []
    for secret in (*earlier.carried, *since):
        if after := _again(step, secret, state):
            state = after
            carried.append(secret)
    _go_on_from(step, state)
    step.corrections.voided.append(latest.number)
    step.corrections.amendment = Amendment(latest.number, basis, carried)


def _go_on_from(step: Draft[StepContext], state: bytes) -> None:
    current = step.settle()
    step.rewind(restore(state, current))
    _keep_confidants(step, current.players[len(step.campaign.players) :])
    for timer in step.campaign.timers.values():
        if timer.due <= step.now and not timer.lasting:
            timer.due = step.now + timer.length


def _keep_confidants(step: Draft[StepContext], gone: Sequence[Player]) -> None:
    """Whoever has a note or a whisper stays a player, or the next to join would get to read it."""
    campaign, kinds = step.campaign, [Noted.__name__, Whispered.__name__]
    entries = step.context.past.entries(campaign.id, kinds, rolled=False) if gone else ()
    if any(number > len(campaign.players) for each in entries for number in each.audience.players):
        campaign.players += [structs.replace(player, active=None) for player in gone]


class _SameDice(Struct):
    """Gives a replayed step the faces and draws that it had the first time."""

    faces: Iterator[int]
    draws: Iterator[float]
    more: Dice

    def random(self) -> float:
        return next(self.draws, self.more.random())

    def roll(self, dice: int, sides: int) -> list[int]:
        same = list(islice(self.faces, dice))
        return same + self.more.roll(dice - len(same), sides)


def _again(step: Draft[StepContext], secret: Replay, state: bytes) -> bytes | None:
    """Runs a secret step again on that state, silently. If it no longer fits, the ZM is told."""
    context = structs.replace(
        step.context,
        sender=secret.sender,
        mentions=secret.mentions,
        private=secret.private,
        needs_confirmation=False,
        dice=_SameDice(iter(secret.faces), iter(secret.draws), step.context.dice),
    )
    again = Draft(context, restore(state, step.campaign))
    again.named = dict(secret.named)
    again.read(secret.call)
    if _fits(again, secret):
        return snapshot(again.settle())
    step.answer(phrase("undo.secret_lost", what=_quoted(secret.headline)), to=Audience())
    step.corrections.voided.append(secret.number)
    step.corrections.forgotten.append(secret.number)
    return None


def _fits(again: Draft[StepContext], secret: Replay) -> bool:
    if max(secret.named.values(), default=0) > len(again.campaign.survivors):
        return False
    try:
        if found := find(again.rules, secret.call, again.vocabulary, addressed=False):
            found[0].run(again, found[1])
    except (Refusal, Ask):
        return False
    # If the step now has public events, it is no longer the same secret step.
    return found is not None and not again.events


def _quoted(headline: Words) -> Words:
    return brief(headline, 120) if headline else "…"
