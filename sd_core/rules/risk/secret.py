"""A player's risk in private is between them and the ZM, until one of them tells the table."""

from collections.abc import Sequence
from zlib import crc32

from msgspec.structs import replace

from sd_core.api import (
    TABLE,
    Audience,
    Choice,
    Reader,
    Refusal,
    Report,
    Risk,
    RiskTaken,
    Step,
    command,
    hookimpl,
    lines,
    phrase,
    privately,
)
from sd_core.api.telling import SECRET


def is_secret(step: Step) -> bool:
    return step.private and step.campaign.has_zm and not (step.is_zm or step.by_rule)


def audience_of(step: Step, risk: Risk) -> Audience:
    if not is_secret(step):
        return TABLE
    # Each needs a name of its own, since telling one must not open another.
    latest = next(step.history(RiskTaken), None)
    name = crc32(f"{step.now} {latest and latest.id}".encode())
    return privately(step.campaign.owner(risk.survivor), secret=f"risk.{name:08x}")


def tell_in_secret(
    step: Step, taken: RiskTaken, report: Report, to: Audience, offers: Sequence[Choice]
) -> None:
    survivor, topic = step.campaign.survivor(taken.survivor), _topic(taken.survivor)
    step.withdraw(topic)
    tell = Choice(phrase("secret_risk.tell"), "/reveal", topic=topic, arguments=survivor)
    report = replace(report, next=phrase("secret_risk.who_knows"))
    step.emit(taken, report, to=to, choices=[tell, *offers])


@hookimpl(tryfirst=True)
def take_over(step: Step, command: str, text: str) -> None:
    """It asks before the rule that runs the game can roll."""
    if command == "risk" and step.private and not step.campaign.has_zm and Reader(text):
        step.confirm(phrase("secret_risk.no_zm"), phrase("secret_risk.roll_openly"), always=True)


@command("reveal", "[NAME]", private=True, examples=["/reveal", "/reveal Nadia"])
def reveal(step: Step, text: str) -> None:
    campaign, (named, _) = step.campaign, step.survivors(text)
    untold = (
        entry
        for entry in step.history(RiskTaken)
        if not entry.audience.admits(None, campaign)
        and (not named or entry.fields["survivor"] == named[0].id)
    )
    if not (entry := next(untold, None)):
        raise Refusal("secret_risk.none")
    step.reveal(entry.audience.secret)
    step.withdraw(_topic(entry.fields["survivor"]))
    told = lines(phrase("secret_risk.told"), entry.retold)
    step.announce(Report(told, entry.retold_detail), to=TABLE, aside=True)


def _topic(survivor: int) -> str:
    return f"{SECRET}risk.{survivor}"
