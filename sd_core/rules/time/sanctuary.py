"""Finding a sanctuary, and giving it up."""

from collections.abc import Iterator

from sd_core.api import (
    TABLE,
    Choice,
    Event,
    Outcome,
    Refusal,
    Search,
    ShelterSought,
    Step,
    When,
    command,
    hookimpl,
    phrase,
    place_in,
    seeking_group,
)
from sd_core.api.moves.survival import end_attack
from sd_core.api.settings import SHELTER_TARGET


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
