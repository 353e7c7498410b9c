"""`/roll`: dice with no rules attached."""

import re

from sd_core.api import TABLE, Refusal, Step, When, Who, command, lines, phrase
from sd_core.spelling import fold, isolated

_MOST_DICE = 100
_MOST_SIDES = 1000
_MOST_BONUS = 1_000_000
_DICE = re.compile(r"(?P<count>-?\d+)? ?d ?(?P<sides>-?\d+)(?: ?(?P<bonus>[+-] ?\d+))?[ .,;!?]*")


@command("roll", "[NdM±K]", who=Who.ANYONE, when=When.ALWAYS, examples=["/roll", "/roll 2d6+1"])
def roll(step: Step, text: str) -> None:
    assert step.sender
    found = _DICE.fullmatch(fold(text).strip(" .!?") or "d6")
    if not found:
        raise Refusal("roll.unreadable", typed=text[:30])
    # Only 20 digits are read. A longer number is too large either way.
    count, sides, bonus = (
        int((found[part] or default).replace(" ", "")[:20])
        for part, default in (("count", "1"), ("sides", ""), ("bonus", "0"))
    )
    if not (1 <= count <= _MOST_DICE and 1 <= sides <= _MOST_SIDES):
        raise Refusal("limit.dice", dice=_MOST_DICE, sides=f"{_MOST_SIDES:,}")
    if abs(bonus) > _MOST_BONUS:
        raise Refusal("limit.bonus", most=f"{_MOST_BONUS:,}")
    faces = step.roll(count, sides)
    shift = f"{bonus:+}" if bonus else ""
    words = lines(
        phrase(
            "roll.total",
            player=isolated(step.sender.name),
            total=sum(faces) + bonus,
            dice=f"{count}d{sides}{shift}",
        ),
        " ".join([*map(str, faces), shift]).strip() if count > 1 or bonus else "",
    )
    step.answer(words, to=None if step.private else TABLE)
