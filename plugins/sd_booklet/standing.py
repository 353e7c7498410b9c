"""When only Fear dice hit, the player may choose to fail rather than leave the others behind."""

from msgspec import structs

from sd_core.api import (
    TABLE,
    Choice,
    Event,
    FearChecked,
    Imperilled,
    NarratorNamed,
    Outcome,
    Refusal,
    Report,
    RiskRevised,
    RiskTaken,
    ShelterSought,
    Step,
    When,
    command,
    covered,
    end_wait,
    hookimpl,
    joined,
    phrase,
    require_alive,
    revise_risk,
)

_ROLLS = (RiskTaken, ShelterSought, FearChecked)
_TOPIC = "booklet.stand"


@command("stand", when=When.SESSION)
def stand(step: Step, text: str) -> None:
    campaign = step.campaign
    if not campaign.has_zm:
        raise Refusal("stand.no_zm")
    latest = next(step.history(*_ROLLS), None)
    if not latest or latest.fields.get("outcome") != Outcome.FEAR:
        raise Refusal("stand.too_late")
    taken = latest.event(RiskTaken)
    survivor = campaign.survivor(taken.survivor)
    if not (step.owns(survivor) or step.is_zm):
        raise Refusal("who.not_yours", name=survivor)
    require_alive(survivor)
    deed = phrase("risk.deed", text=taken.description) if taken.description else ""
    result = phrase("stand.stood", name=survivor)
    step.announce(Report(result, next=step.for_zm("risk.next.failure")), to=TABLE, aside=True)
    failed = structs.replace(taken, outcome=Outcome.FAILURE)
    report = Report(joined([result, covered(deed, latest.spoilers)], " "), latest.retold_detail)
    revise_risk(step, latest, failed, report)
    end_wait(step, campaign.owner(survivor).id)
    step.emit(NarratorNamed(campaign.zm), None, to=TABLE)
    step.emit(Imperilled(survivor.id), None, to=TABLE)


@hookimpl
def react(step: Step, event: Event) -> None:
    if not (isinstance(event, (*_ROLLS, RiskRevised)) and step.campaign.has_zm):
        return
    step.withdraw(_TOPIC)
    if isinstance(event, RiskTaken) and event.outcome is Outcome.FEAR:
        owner = step.campaign.owner(step.campaign.survivor(event.survivor))
        choice = Choice(phrase("stand.offer"), "/stand", owner, topic=_TOPIC)
        step.answer(phrase("stand.how"), [choice], to=TABLE)
