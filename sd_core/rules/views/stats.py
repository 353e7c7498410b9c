"""`/stats`: whether the dice are fair, and how each survivor has fared."""

from collections import Counter
from math import erfc, exp, pi, sqrt

from sd_core.api import (
    Outcome,
    Step,
    Survivor,
    When,
    Who,
    Words,
    command,
    joined,
    lines,
    phrase,
)

_ENOUGH_DICE = 30
_RARE = 0.01


@command("stats", who=Who.ANYONE, when=When.CAMPAIGN)
def stats(step: Step, text: str) -> None:
    counts = step.roll_counts()
    faces, records = counts.faces, counts.outcomes
    step.answer(
        lines(
            _fairness(faces),
            *(
                _record(survivor, records[survivor.id])
                for survivor in step.campaign.survivors
                if survivor.id in records
            ),
        )
    )


def _fairness(faces: Counter[int]) -> Words:
    dice = faces.total()
    if not dice:
        return phrase("stats.no_dice")
    expected = dice / 6
    chance = _as_uneven(sum((faces[face] - expected) ** 2 / expected for face in range(1, 7)))
    verdict = "too_few" if dice < _ENOUGH_DICE else "rare" if chance < _RARE else "fair"
    whole, tenths = divmod(round(expected * 10), 10)
    return lines(
        phrase(f"stats.{verdict}", dice=dice, times=round(chance * 100)),
        joined(phrase("stats.face", face=face, count=faces[face]) for face in range(1, 7)),
        phrase("stats.expected", count=phrase("stats.decimal", whole=whole, tenths=tenths)),
    )


def _as_uneven(chi_squared: float) -> float:
    """How often fair dice stray this far: the chi-squared tail, for five degrees of freedom."""
    x = chi_squared
    return erfc(sqrt(x / 2)) + sqrt(2 * x / pi) * exp(-x / 2) * (1 + x / 3)


def _record(name: Survivor, outcomes: Counter[Outcome]) -> Words:
    counts = (phrase(f"stats.{each}", count=outcomes[each]) for each in Outcome if outcomes[each])
    return phrase("stats.record", name=name, risks=outcomes.total(), outcomes=joined(counts, ", "))
