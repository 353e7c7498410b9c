"""`/call`: the ZM asks for a roll, and its player makes it with one tap."""

from collections.abc import Iterator

from msgspec import structs

from sd_core.api import (
    HELPLESS,
    TABLE,
    Ask,
    Choice,
    Event,
    Player,
    Reader,
    Risk,
    RiskTaken,
    SessionBegan,
    Step,
    Survivor,
    When,
    Who,
    command,
    hookimpl,
    joined,
    lines,
    mention,
    named,
    phrase,
)
from sd_core.api.moves.waits import end_wait
from sd_core.rules.risk.called import call_for, called, release, topic_of
from sd_core.rules.risk.card import chance_of_a_hit
from sd_core.rules.risk.modifiers import read_risk
from sd_core.rules.risk.pools import spell_out
from sd_core.rules.table.groups import take_group


@command(
    "call",
    "NAMES|all [MODIFIERS] [: what for]",
    who=Who.ZM,
    when=When.SESSION,
    examples=["/call Nadia off-type: the gate", "/call all: hold your breath", "/call none"],
)
def call(step: Step, text: str) -> None:
    if step.vocabulary.means(text, "none"):
        _release_all(step)
        step.announce(phrase("call.off"), to=TABLE, aside=True)
        return
    survivors, terms = _who_and_terms(step, text)
    risks = [_risk_for(step, each, terms) for each in survivors]
    end_wait(step, step.campaign.zm)
    deed = phrase("risk.deed", text=risks[0].description) if risks[0].description else ""
    rows, choices = [joined([phrase("call.heading"), deed], " ")], []
    for risk in risks:
        release(step, risk.survivor)
        call_for(step, risk)
        name, player, pool = risk.survivor, step.campaign.owner(risk.survivor), step.pool(risk)
        chance, sums = chance_of_a_hit(pool), spell_out(risk, pool)
        rows.append(phrase("call.row", player=mention(player), name=name, chance=chance, sums=sums))
        label = phrase("call.roll", name=name, chance=chance)
        arguments = joined([risk.arguments, risk.description], ": ")
        choices.append(Choice(label, "/risk", player, topic=topic_of(name), arguments=arguments))
    step.announce(lines(*rows), to=TABLE, aside=True, choices=choices)


def _who_and_terms(step: Step, text: str) -> tuple[list[Survivor], str]:
    reader, present = Reader(text), step.campaign.present()
    if group := take_group(step, reader):
        able = [each for each in group if each in present and each.type != HELPLESS]
        survivors = [each for each in able if each.player] or able
    elif not (survivors := step.names.take_list(reader)):
        if reader and ":" not in reader.peek().gap:
            raise step.names.unknown(reader, 1)
        survivors = [step.replied_to] if step.replied_to else []
    last = reader.words[reader.at - 1] if reader.at else None
    terms = text[last.start + len(last.typed) :] if last else text
    if not survivors:
        choices = [
            Choice(named(each), "/call", step.player, arguments=joined([named(each), terms], " "))
            for each in present
        ]
        everyone = Choice(phrase("fear.everyone"), "/call all", step.player, arguments=terms)
        if not choices:
            raise Ask(phrase("names.nobody", line="/call"))
        raise Ask(phrase("names.which", line="/call"), [*choices, everyone])
    return survivors, terms


def _risk_for(step: Step, survivor: Survivor, terms: str) -> Risk:
    """The choice names its survivor, and rolls even in a sanctuary, since the ZM has asked."""
    read = read_risk(step, terms, survivor)
    said = (("as", survivor), *(each for each in read.said if each[0] != "as"))
    risk = Risk(survivor, said, read.description)
    return (
        structs.replace(risk, said=(*said, ("anyway", None))) if step.pool(risk).needless else risk
    )


def _release_all(step: Step) -> None:
    for survivor in called(step):
        release(step, survivor)


@hookimpl(trylast=True)
def react(step: Step, event: Event) -> None:
    """Last, so that the other rules can see that a roll was called."""
    # A secret roll must not change whom the table sees awaited.
    if isinstance(event, RiskTaken) and event in step.events:
        release(step, step.campaign.survivor(event.survivor))
    elif isinstance(event, SessionBegan):
        _release_all(step)


@hookimpl
def awaited(step: Step) -> Iterator[Player]:
    return (step.campaign.owner(each) for each in called(step) if each.in_play)
