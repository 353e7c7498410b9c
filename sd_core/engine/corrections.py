"""`/undo` and `/amend`. In a room they act as if secret steps had not happened, and keep them."""

from collections.abc import Iterator
from itertools import islice

from msgspec import Struct, structs

from sd_core.api import TABLE, Ask, Audience, Choice, Reader, Refusal, When, Who, command, phrase
from sd_core.api.model import Countdown
from sd_core.api.words import clipped
from sd_core.engine.commanding import find
from sd_core.engine.draft import Draft, restore, snapshot
from sd_core.engine.scene import Amendment, Dice, Replay, Scene
from sd_core.text import Text, plain

DEEPEST_UNDO = 20


@command("undo", who=Who.ZM, when=When.CAMPAIGN)
def undo(step: Draft[Scene], text: str) -> None:
    moments = step.scene.past.moments(step.campaign.id)
    steps = [each for each in moments if each.is_step and (step.private or not each.secret)]
    if not steps:
        raise Refusal("undo.nothing", depth=DEEPEST_UNDO)
    undone = steps[-1]
    later = [each for each in moments if each.number > undone.number]
    for audience, headline in undone.seen or [(Audience() if undone.secret else TABLE, ())]:
        key = "undo.amendment" if undone.amendment else "undo.done"
        step.answer(phrase(key, what=_quoted(headline)), to=audience)
    step.undoable = False
    corrections = step.corrections
    corrections.voided.append(undone.number)
    corrections.restored += [undone.amendment.of] if undone.amendment else []
    corrections.forgotten.append(undone.number)
    state = undone.before
    for moment in later:
        if moment.secret and (after := _again(step, moment.secret, state)):
            corrections.rewritten.append(structs.replace(moment, before=state))
            state = after
        elif undone.secret:
            # A risk with no roll: the table would notice if it could no longer be amended.
            corrections.rewritten.append(structs.replace(moment, before=state))
        else:
            corrections.forgotten.append(moment.number)
    if not undone.secret:
        step.withdraw("amend")
    _go_on_from(step, state)


@command("amend", "MODIFIERS", who=Who.ZM, examples=["/amend gun", "/amend alone, supplies 1"])
def amend(step: Draft[Scene], text: str) -> None:
    moments = step.scene.past.moments(step.campaign.id)
    latest = next((each for each in reversed(moments) if not each.secret), None)
    if not latest or not latest.risk:
        raise Refusal("amend.too_late")
    if not Reader(text):
        words = ["plain", *(word for word, gear in step.rules.gear.items() if word == gear.word)]
        choices = [Choice(word, f"/amend {word}", step.player, topic="amend") for word in words]
        raise Ask(phrase("amend.how", modifiers=latest.risk.modifiers or "plain"), choices)
    earlier = latest.amendment or Amendment(latest.number, latest.before, [])
    basis = earlier.basis
    since = [each.secret for each in moments if each.number > latest.number and each.secret]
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


def _go_on_from(step: Draft[Scene], state: bytes) -> None:
    step.rewind(restore(state, step.campaign.countdown))
    for timer in step.campaign.timers.values():
        if timer.due <= step.now:
            timer.due = step.now + timer.length


class _SameDice(Struct):
    faces: Iterator[int]
    more: Dice

    def roll(self, dice: int, sides: int) -> list[int]:
        same = list(islice(self.faces, dice))
        return same + self.more.roll(dice - len(same), sides)


def _again(step: Draft[Scene], secret: Replay, state: bytes) -> bytes | None:
    """The state with a secret step taken again, in silence. The ZM hears if it does not fit."""
    scene = structs.replace(
        step.scene,
        sender=secret.sender,
        mentions=secret.mentions,
        private=secret.private,
        hasty=False,
        dice=_SameDice(iter(secret.faces), step.scene.dice),
    )
    again = Draft(scene, restore(state, Countdown()))
    again.named, again.emphasis = dict(secret.named), secret.call.emphasis
    if _fits(again, secret):
        return snapshot(again.settle())
    step.answer(phrase("undo.secret_lost", what=_quoted(secret.headline)), to=Audience())
    step.corrections.voided.append(secret.number)
    step.corrections.forgotten.append(secret.number)
    return None


def _fits(again: Draft[Scene], secret: Replay) -> bool:
    if max(secret.named.values(), default=0) > len(again.campaign.survivors):
        return False
    try:
        if found := find(again.rules, secret.call, addressed=False):
            found[0].run(again, found[1])
    except (Refusal, Ask):
        return False
    # A step that the table would now have to hear of is not the same step.
    return found is not None and not again.events


def _quoted(headline: Text) -> str:
    return clipped(" ".join(plain(headline).split()), 120) or "…"
