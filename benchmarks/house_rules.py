"""A risk with 20 house rules on, beside one with none."""

from benchmarks.figures import in_turn, ratio
from benchmarks.games import Game

RULE = """
[house_rules.rule-{0}]
about = "A rule that looks at every risk."
[[house_rules.rule-{0}.triggers]]
on = "risk"
if = {1}
then = {{ supplies = 1 }}
say = "Something useful turns up."
"""
# One of the first two fires at nearly every risk.
CONDITIONS = ['{ outcome = "success" }', '{ outcome = "failure" }', *['{ gear = "gun" }'] * 18]


async def measure(folder):
    config = "".join(RULE.format(*each) for each in enumerate(CONDITIONS))
    ruled = Game(folder / "ruled", *(f"on rule-{number}" for number in range(20)), config=config)
    samples = in_turn(600, ruled.risk, Game(folder / "plain").risk)
    return [ratio("A step with 20 house rules", *samples, "with none", most=1.5)]
