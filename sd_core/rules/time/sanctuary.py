"""Finding a sanctuary or being granted one, and giving it up."""

from collections.abc import Iterator

from sd_core.api import (
    TABLE,
    Ask,
    Choice,
    Event,
    Outcome,
    Reader,
    Refusal,
    Search,
    ShelterSought,
    Step,
    When,
    Who,
    command,
    hookimpl,
    phrase,
    place_in,
    seeking_group,
    tidy_name,
    try_the_walls,
)
from sd_core.api.model import Sanctuary
from sd_core.api.moves.survival import end_attack
from sd_core.api.settings import SHELTER_TARGET
from sd_core.rules.survivors.fixes import new_value
from sd_core.text.spelling import read_number


@command("shelter", "[name]", when=When.SESSION, examples=["/shelter the bus depot"])
def shelter(step: Step, text: str) -> None:
    Search(step, step.campaign.present(seeking_group(step))).roll(place_in(step, text))


@hookimpl(tryfirst=True)
def react(step: Step, event: Event) -> None:
    if isinstance(event, ShelterSought) and event.outcome is Outcome.SUCCESS:
        end_attack(step)


@hookimpl
def offers(step: Step, event: Event) -> Iterator[Choice]:
    """Most searches fail, so after a failure the ZM is offered any rule that makes them easier."""
    if isinstance(event, ShelterSought) and event.outcome is Outcome.FAILURE:
        for rule, target in step.rules.would_set(SHELTER_TARGET).items():
            if target < event.hits_on:
                yield Choice(
                    phrase("shelter.easier", target=target),
                    "/rules on",
                    arguments=rule,
                    for_zm=True,
                )


@command("abandon", when=When.SESSION)
def abandon(step: Step, text: str) -> None:
    campaign = step.campaign
    if not campaign.sanctuary:
        raise Refusal("shelter.none")
    if not step.is_zm and not any(
        step.owns(s) and campaign.is_inside(s) for s in campaign.living()
    ):
        raise Refusal("shelter.not_inside")
    place = campaign.sanctuary.name or phrase("shelter.unnamed")
    step.confirm(phrase("shelter.abandon_question", place=place), phrase("shelter.abandon_yes"))
    campaign.sanctuary = None
    step.announce(phrase("shelter.abandoned", place=place), to=TABLE)


@command("fix sanctuary", "N [name]", who=Who.ZM, examples=["/fix sanctuary 4 the mall"])
def fix_sanctuary(step: Step, text: str) -> None:
    campaign, old = step.campaign, step.campaign.sanctuary
    number, name = _number_and_name(text)
    if not (number or (old and name)):
        raise Ask(phrase("shelter.how_secure"), completes=f"/fix sanctuary {name}".strip())
    before = old.security if old else 0
    security = new_value(step, number, "sanctuary", before) if number else before
    name = tidy_name(name) or (old.name if old else "")
    campaign.sanctuary = Sanctuary(name, security, old.fallen if old else [])
    place = name or phrase("shelter.somewhere")
    step.announce(phrase("shelter.granted", place=place, security=security), to=TABLE)
    if not old:
        end_attack(step)
    try_the_walls(step)


def _number_and_name(text: str) -> tuple[str, str]:
    """The number comes first, or else last."""
    reader = Reader(text)
    if read_number(reader.peek().typed) is not None:
        return reader.take().typed, reader.prose()
    if reader and read_number((last := reader.words[-1]).typed) is not None:
        return last.typed, text[: last.start].strip()
    return "", text
