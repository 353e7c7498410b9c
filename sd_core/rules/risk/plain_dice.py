"""`/roll`: dice with no rules attached."""

import re
from collections.abc import Iterable, Sequence

from sd_core.api import TABLE, Choice, Refusal, Step, When, Who, command, joined, lines, phrase
from sd_core.api.commands import Which
from sd_core.api.words import formatted
from sd_core.text.dice_notation import Term, read_sum
from sd_core.text.spelling import bare, isolated

_MOST_DICE = 100
_MOST_SIDES = 1000
_MOST_BONUS = 1_000_000
_ENDLESS_NUMBER = re.compile(r"\d{100}")
_LABEL_FIRST = re.compile(r"(?P<label>\D{1,100}?)[\s:,]+(?P<dice>\d*[dwдк]\d.*)", re.IGNORECASE)


@command(
    "roll",
    "[DICE] [what for]",
    who=Who.ANYONE,
    when=When.ALWAYS,
    which=Which.NONE,
    examples=["/roll", "/roll 2d6+1", "/roll 1d20+1d4 dodge the truck"],
)
def roll(step: Step, text: str) -> None:
    assert step.sender
    if not (read := read_sum(_dice_first(step, text) if bare(text) else "d6")):
        if _ENDLESS_NUMBER.search(text):
            raise _too_many()
        risk = [] if any(map(str.isdigit, text)) else _the_risk(step, text)
        raise Refusal("roll.unreadable", typed=text[:30]).offering(*risk)
    terms, label = read
    _check_limits(terms)
    rolled = [step.roll(abs(t.count), t.sides) if t.sides else [abs(t.count)] for t in terms]
    total = sum(sum(r) if t.count > 0 else -sum(r) for t, r in zip(terms, rolled, strict=True))
    dice = (f"{abs(t.count)}d{t.sides}" if t.sides else str(abs(t.count)) for t in terms)
    result = phrase(
        "roll.total", player=isolated(step.sender.name), total=total, dice=_signed(terms, dice, "")
    )
    faces = _signed(terms, (" ".join(map(str, each)) for each in rolled), " ")
    purpose = phrase("risk.deed", text=formatted(step.as_typed(label))) if label else ""
    words = lines(joined([result, purpose], " "), faces if faces != str(total) else "")
    choices = [] if bare(text) else _the_risk(step, "")
    step.answer(words, choices, to=None if step.private else TABLE)


def _dice_first(step: Step, text: str) -> str:
    """`Lily: 2d6` is `2d6 Lily`, and `3 dice` is `3d6`."""
    count, _, things = text.partition(" ")
    if count.isdecimal() and step.vocabulary.means(things, "dice"):
        return f"{count}d6"
    found = _LABEL_FIRST.fullmatch(text)
    return f"{found['dice']} {found['label']}" if found and not read_sum(text) else text


def _the_risk(step: Step, text: str) -> list[Choice]:
    """When a ZM says "roll", they mean the game's own roll."""
    player = step.player
    if not (player and step.campaign.in_session) or step.is_zm or player.away:
        return []
    can_act = any(each.in_play for each in step.campaign.survivors_of(player))
    return [Choice(phrase("roll.as_a_risk"), "/risk", player, arguments=text)] if can_act else []


def _check_limits(terms: Sequence[Term]) -> None:
    dice = [(abs(term.count), term.sides) for term in terms if term.sides is not None]
    fits = all(count >= 1 and 1 <= sides <= _MOST_SIDES for count, sides in dice)
    adds_dice = any(term.count > 0 and term.sides for term in terms)
    if not (fits and adds_dice) or sum(count for count, _ in dice) > _MOST_DICE:
        raise _too_many()
    if any(abs(term.count) > _MOST_BONUS for term in terms):
        raise Refusal("limit.bonus", most=f"{_MOST_BONUS:,}")


def _too_many() -> Refusal:
    return Refusal("limit.dice", dice=_MOST_DICE, sides=f"{_MOST_SIDES:,}")


def _signed(terms: Sequence[Term], parts: Iterable[str], gap: str) -> str:
    """The parts, each but the first after its term's sign."""
    signs = ("-" if term.count < 0 else "+" for term in terms)
    return gap.join(sign + part for sign, part in zip(signs, parts, strict=True)).removeprefix("+")
