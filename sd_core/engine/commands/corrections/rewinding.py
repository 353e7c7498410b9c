"""Turns a campaign back for `/undo` and `/amend`, and runs the later secret steps again."""

from collections.abc import Iterator
from itertools import islice

from msgspec import Struct, structs

from sd_core.api import Ask, Audience, Refusal, Words, brief, phrase
from sd_core.api.moves.waits import end_wait
from sd_core.engine.step.calls import find, without_label
from sd_core.engine.step.context import Dice
from sd_core.engine.step.draft import Draft
from sd_core.engine.step.undo_points import Replay, UndoPoint, restore, snapshot


def stop_awaiting_narrators(step: Draft, point: UndoPoint) -> None:
    for player in point.narrators:
        end_wait(step, player)


def rewind_to(step: Draft, state: bytes) -> None:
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


def run_again(step: Draft, secret: Replay, state: bytes) -> bytes | None:
    """Runs a secret step again on that state, silently. If it no longer fits, the ZM is told."""
    context = structs.replace(
        step.context,
        sender=secret.sender,
        mentions=secret.mentions,
        private=secret.private,
        confirmed=True,
        attached=None,
        replied_attached=None,
        dice=_SameDice(iter(secret.faces), iter(secret.draws), step.context.dice),
    )
    again = Draft(context, restore(state, step.campaign))
    again.named = dict(secret.named)
    again.read(secret.call)
    if _still_works(again, secret):
        return snapshot(again.settle())
    step.answer(phrase("undo.secret_lost", what=quoted(secret.headline)), to=Audience())
    step.corrections.voided.append(secret.number)
    step.corrections.forgotten.append(secret.number)
    return None


def _still_works(again: Draft, secret: Replay) -> bool:
    if not all(map(again.campaign.find_survivor, secret.named.values())):
        return False
    try:
        if found := find(again.rules, secret.call, again.vocabulary, addressed=False):
            found[0].run(again, without_label(again, *found))
    except (Refusal, Ask):
        return False
    # If the step now has public events, it is no longer the same secret step.
    again.settle()
    return found is not None and not again.events


def quoted(headline: Words) -> Words:
    return brief(headline, 120) if headline else "…"
