"""Fear checks, and the moments that call for one."""

import re
from collections.abc import Iterator

from sd_core.api import (
    TABLE,
    Ask,
    Breached,
    Choice,
    Died,
    Event,
    FearChecked,
    Imperilled,
    Outcome,
    Reader,
    Refusal,
    Report,
    RiskTaken,
    Step,
    Survivor,
    When,
    command,
    hookimpl,
    joined,
    listed,
    named,
    phrase,
    require_present,
)

_NUMBER = re.compile(r"[+-]?\b[1-6]\b")


@command(
    "fear",
    "NAMES|all [: reason]",
    when=When.SESSION,
    examples=["/fear all: a face at the window", "/fear Nadia, Rex"],
)
def fear(step: Step, text: str) -> None:
    campaign = step.campaign
    try:
        checked, reason = _who(step, text)
    except Refusal as refusal:
        raise _by_number(step, text) or refusal from None
    if not checked:
        own = [survivor for survivor in campaign.present() if step.is_zm or step.owns(survivor)]
        choices = [Choice(phrase("fear.everyone"), "/fear all", step.player)] if step.is_zm else []
        choices += [Choice(named(each), "/fear", step.player, arguments=each) for each in own]
        raise Ask(phrase("fear.causes"), choices)
    for survivor in checked:
        if not (step.is_zm or step.owns(survivor)):
            raise Refusal("fear.not_yours", name=survivor)
        require_present(campaign, survivor)
    for survivor in sorted(checked, key=lambda survivor: survivor.id):
        [face] = step.roll(1)
        rose = face > survivor.fear
        survivor.fear += rose
        words = phrase(
            "fear.rose" if rose else "fear.held", name=survivor, face=face, fear=survivor.fear
        )
        step.emit(FearChecked(survivor.id, face, rose), Report(words), to=TABLE)
    if reason:
        step.announce(phrase("fear.reason", reason=reason), to=TABLE)


def _who(step: Step, text: str) -> tuple[list[Survivor], str]:
    reader = Reader(text)
    if step.names.find(reader) or not _take_all(step, reader):
        return step.survivors(text)
    if reader and not step.names.is_reason(reader):
        raise step.names.unread(reader, after=step.campaign.present())
    if not step.campaign.present():
        raise Refusal("fear.nobody")
    return step.campaign.present(), reader.prose()


def _by_number(step: Step, text: str) -> Refusal | None:
    """`/fear Rex +1` asks for more Fear, and this command only rolls for it."""
    numbers, found = _NUMBER.findall(text[:100]), step.names.anywhere_in(text[:100])
    if not (step.is_zm and len(numbers) == len(found) == 1):
        return None
    [number], [survivor] = numbers, found
    fixes = [
        Choice(
            joined([phrase("fix.fear", name=survivor), each], ": "),
            "/fix fear",
            step.player,
            arguments=joined([named(survivor), each], " "),
        )
        for each in ([f"+{number}", number] if number.isdigit() else [number])
    ]
    check = Choice(phrase("fear.offer", names=survivor), "/fear", step.player, arguments=survivor)
    return Refusal("fear.no_number").offering(*fixes, check)


def _take_all(step: Step, reader: Reader) -> bool:
    """Reads `all`, `a todos` or `pra todo mundo`."""
    means = step.vocabulary.means
    reader.at += means(reader.peek().key, "before_name")
    for length in (2, 1):
        if means(" ".join(reader.peek(ahead).key for ahead in range(length)), "all"):
            reader.at += length
            return True
    return False


@hookimpl
def offers(step: Step, event: Event) -> Iterator[Choice]:
    campaign = step.campaign
    match event:
        case Died(survivor=dead):
            shaken = campaign.present(campaign.survivor(dead).group)
        case Breached(caught=caught):
            shaken = [survivor for survivor in campaign.present() if survivor.id in caught]
        case RiskTaken(outcome=Outcome.FEAR, survivor=fled):
            shaken = campaign.companions(campaign.survivor(fled))
        case Imperilled(survivor=imperilled):
            shaken = [campaign.survivor(imperilled)]
        case _:
            return
    if shaken and campaign.in_session:
        everyone = len(shaken) > 1 and shaken == campaign.present()
        yield Choice(
            phrase("fear.offer", names=phrase("fear.all") if everyone else listed(shaken)),
            "/fear",
            arguments="all" if everyone else joined(map(named, shaken), ", "),
            for_zm=True,
        )
