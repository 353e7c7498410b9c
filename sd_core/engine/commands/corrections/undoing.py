"""`/undo`. In a room it acts as if secret steps had not happened, and keeps them."""

import re
from collections.abc import Sequence

from msgspec import structs

from sd_core.api import (
    TABLE,
    Audience,
    Choice,
    Event,
    Paused,
    Phase,
    Reader,
    Refusal,
    Resumed,
    Undone,
    When,
    Who,
    command,
    hookimpl,
    phrase,
)
from sd_core.api.moves.waits import await_post
from sd_core.api.risk import amendments_topic
from sd_core.engine.commands.chair import record_the_chair
from sd_core.engine.commands.corrections import DEEPEST_UNDO
from sd_core.engine.commands.corrections.rereading import put_back
from sd_core.engine.commands.corrections.rewinding import (
    quoted,
    rewind_to,
    run_again,
    stop_awaiting_narrators,
)
from sd_core.engine.step.draft import Draft
from sd_core.engine.step.undo_points import UndoPoint, restore
from sd_core.text.spelling import read_number

_TAKE_BACK = "undo.silent_ticks"
"""The topic of the offer to take back the ticks in which nobody spoke."""


@command("undo", "[N]", who=Who.ZM, when=When.CAMPAIGN, host=True, examples=["/undo", "/undo 3"])
def undo(step: Draft, text: str) -> None:
    points = step.context.past.undo_points(step.campaign.id)
    if step.campaign.phase is Phase.OVER and not step.campaign.has_zm:
        raise Refusal("undo.over")
    sees_secrets = step.private and step.is_zm
    if not (most := len(_steps(points, sees_secrets=sees_secrets))):
        raise Refusal("undo.nothing", depth=DEEPEST_UNDO)
    step.skip_undo()
    audience, had_zm = Audience(), step.campaign.has_zm
    for _ in range(_how_many(text, most)):
        if not (steps := _steps(points, sees_secrets=sees_secrets)):
            break
        if risk := steps[-1].risk:
            step.withdraw(amendments_topic(risk.survivor))
        points = _take_back(step, steps[-1], points)
        audience = audience if steps[-1].secret else TABLE
    corrections = step.corrections
    corrections.rewritten = [
        each for each in corrections.rewritten if each.number not in corrections.forgotten
    ]
    if step.campaign.has_zm and not had_zm:
        record_the_chair(step)
    for survivor in step.campaign.survivors if audience != TABLE else ():
        step.withdraw(amendments_topic(survivor.id, secret=True))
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


def _take_back(step: Draft, undone: UndoPoint, points: Sequence[UndoPoint]) -> list[UndoPoint]:
    """Undoes one step, and returns the undo points that are left."""
    for audience, headline in undone.seen or [(Audience() if undone.secret else TABLE, "")]:
        key = "undo.amendment" if undone.amendment else "undo.done"
        step.answer(phrase(key, what=quoted(headline)), to=audience)
    corrections = step.corrections
    corrections.voided.append(undone.number)
    corrections.restored = [each for each in corrections.restored if each != undone.number]
    corrections.restored += [undone.amendment.of] if undone.amendment else []
    corrections.forgotten.append(undone.number)
    if undone.revised:
        put_back(step, undone.revised)
    state, left = undone.before, [each for each in points if each.number < undone.number]
    for point in (each for each in points if each.number > undone.number):
        after = run_again(step, point.secret, state) if point.secret else None
        # Besides secret steps, a risk with no roll stays after a secret undo. It must remain
        # amendable, or the table would notice.
        if after or undone.secret:
            left.append(structs.replace(point, before=state))
            corrections.rewritten.append(left[-1])
            state = after or state
        else:
            corrections.forgotten.append(point.number)
            stop_awaiting_narrators(step, point)
    rewind_to(step, state)
    stop_awaiting_narrators(step, undone)
    if undone.narrators and (undone.amendment or undone.revised):
        # The risk stands as it was first read, and so does its narrator.
        for player in next((each.narrators for each in reversed(left) if each.risk), ()):
            await_post(step, step.campaign.player(player))
    return left


@hookimpl
def offers(step: Draft, event: Event) -> list[Choice] | None:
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
def after(step: Draft) -> None:
    """After another step, the offer's number would take back the wrong ones."""
    went_on = any(isinstance(each, Resumed | Undone) for each in step.events)
    is_new = any(isinstance(each, Paused) and each.silent_ticks for each in step.events)
    if step.events and not is_new and (went_on or step.campaign.phase is not Phase.PLAYING):
        step.withdraw(_TAKE_BACK)
