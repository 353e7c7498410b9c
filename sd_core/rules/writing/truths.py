"""Truths: recorded with a page, or afterwards with `/truth` if the page marked none."""

from msgspec import Struct

from sd_core.api import (
    TABLE,
    Ask,
    Choice,
    Event,
    Refusal,
    Report,
    Slot,
    Step,
    Survivor,
    Text,
    Words,
    command,
    phrase,
    plain,
)
from sd_core.api.commands import Which
from sd_core.api.model import Truth
from sd_core.api.moves.truths import shown, with_author
from sd_core.rules.writing.marking import labelled
from sd_core.rules.writing.prose import is_covered, tidy

MOST_TRUTHS = 200


class TruthRecorded(Event, frozen=True):
    """It is apart from its page, which may be sealed."""

    survivor: int
    number: int


class Owed(Struct, omit_defaults=True):
    """The survivors whose latest page earned a truth and marked none."""

    survivors: list[int] = []


_OWED = Slot("writing.owed", Owed)


@command("truth", "TEXT", which=Which.WRITING, examples=["/truth June can set a bone"])
def add_truth(step: Step, text: str) -> None:
    campaign, active = step.campaign, step.active()
    own = [each for each in map(campaign.survivor, step.slot(_OWED).survivors) if step.owns(each)]
    if not own:
        raise Refusal("truth.not_owed", name=active)
    survivor = active if active in own else own[-1]
    if not survivor.alive:
        raise Refusal("truth.too_late", name=survivor)
    if not text:
        raise Ask(phrase("truth.what"), completes="/truth")
    typed = tidy(step.as_typed(text))
    truth = record(step, survivor, labelled(step, typed) or typed)
    forget_what_is_owed(step, survivor)
    keep_in_history(step, truth)
    step.answer(how_to_call_on(truth), to=TABLE)


def is_owed(step: Step) -> bool:
    """Whether the sender may add a truth."""
    owed = map(step.campaign.survivor, step.slot(_OWED).survivors)
    return any(each.alive and step.owns(each) for each in owed)


def record(step: Step, author: Survivor, text: Text) -> Truth:
    campaign = step.campaign
    if len(campaign.truths) >= MOST_TRUTHS:
        raise Refusal("limit.truths", most=MOST_TRUTHS)
    campaign.truths_written += 1
    campaign.truths.append(Truth(campaign.truths_written, plain(text), author.id, is_covered(text)))
    return campaign.truths[-1]


def keep_in_history(step: Step, truth: Truth) -> None:
    report = Report(with_author(truth, step.campaign))
    step.keep(TruthRecorded(truth.author, truth.number), report, to=TABLE, lasting=False)


def owe(step: Step, survivor: Survivor) -> Choice:
    """Returns the choice that records the truth."""
    step.slot(_OWED).survivors.append(survivor.id)
    label, question = phrase("truth.add"), phrase("truth.what")
    return Choice(label, "/truth", step.player, asks=question, topic=_topic(survivor))


def forget_what_is_owed(step: Step, survivor: Survivor) -> None:
    if survivor.id in (owed := step.slot(_OWED).survivors):
        owed.remove(survivor.id)
        step.withdraw(_topic(survivor))


def how_to_call_on(truth: Truth) -> Words:
    return phrase("diary.truth", number=truth.number, text=shown(truth))


def _topic(survivor: Survivor) -> str:
    return f"truth.{survivor.id}"
