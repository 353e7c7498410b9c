"""`/undo` and `/amend`. In a room they act as if secret steps had not happened, and keep them."""

from collections.abc import Iterator
from itertools import islice

from msgspec import Struct, structs

from sd_core.api import (
    TABLE,
    Ask,
    Audience,
    Choice,
    Phase,
    Reader,
    Refusal,
    Undone,
    When,
    Who,
    Words,
    brief,
    command,
    phrase,
    term,
)
from sd_core.engine.commanding import find
from sd_core.engine.context import Dice, StepContext
from sd_core.engine.draft import Draft
from sd_core.engine.undo_points import Amendment, Replay, restore, snapshot

DEEPEST_UNDO = 20


@command("undo", who=Who.ZM, when=When.CAMPAIGN, host=True)
def undo(step: Draft[StepContext], text: str) -> None:
    points = step.context.past.undo_points(step.campaign.id)
    if step.campaign.phase is Phase.OVER and not step.campaign.has_zm:
        raise Refusal("undo.over")
    sees_secrets = step.private and step.is_zm
    steps = [each for each in points if each.is_step and (sees_secrets or not each.secret)]
    if not steps:
        raise Refusal("undo.nothing", depth=DEEPEST_UNDO)
    undone = steps[-1]
    later = [each for each in points if each.number > undone.number]
    for audience, headline in undone.seen or [(Audience() if undone.secret else TABLE, "")]:
        key = "undo.amendment" if undone.amendment else "undo.done"
        step.answer(phrase(key, what=_quoted(headline)), to=audience)
    step.skip_undo()
    corrections = step.corrections
    corrections.voided.append(undone.number)
    corrections.restored += [undone.amendment.of] if undone.amendment else []
    corrections.forgotten.append(undone.number)
    state = undone.before
    for point in later:
        if point.secret and (after := _again(step, point.secret, state)):
            corrections.rewritten.append(structs.replace(point, before=state))
            state = after
        elif undone.secret:
            # This is a risk with no roll. It must stay amendable, or the table would notice.
            corrections.rewritten.append(structs.replace(point, before=state))
        else:
            corrections.forgotten.append(point.number)
    if not undone.secret:
        step.withdraw("amend")
    _go_on_from(step, state)
    step.emit(Undone(), None, to=Audience() if undone.secret else TABLE)


@command(
    "amend",
    "MODIFIERS",
    who=Who.ZM,
    modifiers=True,
    examples=["/amend gun", "/amend alone, supplies 1"],
)
def amend(step: Draft[StepContext], text: str) -> None:
    points = step.context.past.undo_points(step.campaign.id)
    latest = next((each for each in reversed(points) if not each.secret), None)
    if not latest or not latest.risk:
        raise Refusal("amend.too_late")
    if not Reader(text):
        gear = [("gear", word) for word, each in step.rules.gear.items() if word == each.word]
        choices = [
            Choice(term(kind, word), "/amend", step.player, topic="amend", arguments=word)
            for kind, word in [("modifier", "plain"), *gear]
        ]
        raise Ask(phrase("amend.how", modifiers=latest.risk.modifiers or "plain"), choices)
    earlier = latest.amendment or Amendment(latest.number, latest.before, [])
    basis, step.spoilers = earlier.basis, latest.spoilers
    since = [each.secret for each in points if each.number > latest.number and each.secret]
    step.answer(phrase("amend.done"), to=TABLE)
    _go_on_from(step, basis)
    step.rules.hook.retake(step=step, taken=latest.risk, modifiers=text)
    state, carried = snapshot(step.settle()), []
    for secret in (*earlier.carried, *since):
        if after := _again(step, secret, state):
            state = after
            carried.append(secret)
    _go_on_from(step, state)
    step.corrections.voided.append(latest.number)
    step.corrections.amendment = Amendment(latest.number, basis, carried)


def _go_on_from(step: Draft[StepContext], state: bytes) -> None:
    step.rewind(restore(state, step.settle()))
    for timer in step.campaign.timers.values():
        if timer.due <= step.now and not timer.lasting:
            timer.due = step.now + timer.length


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
        if found := find(again.rules, secret.call, addressed=False):
            found[0].run(again, found[1])
    except (Refusal, Ask):
        return False
    # If the step now has public events, it is no longer the same secret step.
    return found is not None and not again.events


def _quoted(headline: Words) -> Words:
    return brief(headline, 120) if headline else "…"
