"""The ZM says how things stand, with no roll: the party's sanctuary, and the day."""

from sd_core.api import (
    TABLE,
    Ask,
    Reader,
    Refusal,
    Step,
    Who,
    command,
    phrase,
    tidy_name,
    try_the_walls,
)
from sd_core.api.model import MOST_RANKS, Sanctuary
from sd_core.api.moves.survival import end_attack
from sd_core.rules.survivors.fixes import new_value, tell_of_fix
from sd_core.text.spelling import read_number

_LAST_DAY = 9999


@command("fix sanctuary", "N [name]", who=Who.ZM, examples=["/fix sanctuary 4 the mall"])
def fix_sanctuary(step: Step, text: str) -> None:
    campaign, old = step.campaign, step.campaign.sanctuary
    number, name = _number_and_name(text)
    if any("spoiler" in span.styles for span in step.as_typed(name)):
        raise Refusal("limit.covered_name")
    if not (number or (old and name)):
        raise Ask(phrase("shelter.how_secure"), completes=f"/fix sanctuary {name}".strip())
    before = old.security if old else 0
    security = new_value(step, number, "sanctuary", before, 0, MOST_RANKS) if number else before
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


@command("fix day", "N", who=Who.ZM, examples=["/fix day 92"])
def fix_day(step: Step, text: str) -> None:
    old = step.campaign.day
    step.campaign.day = new_value(step, text, "day", old, 1, _LAST_DAY)
    tell_of_fix(step, phrase("numbers.day"), old, step.campaign.day)
