"""What gear costs besides supplies. A risk that cannot be paid for is refused before any die."""

from collections.abc import Generator

from sd_core.api import Pool, Price, Risk, Situation, Step, hookimpl
from sd_core.api.numbers import Number


def prices_of(pool: Pool) -> list[Price]:
    total: dict[Number, int] = {}
    for number, amount in (cost for gear in pool.counted_gear for cost in gear.costs):
        total[number] = total.get(number, 0) + amount
    return [Price(*each) for each in total.items()]


@hookimpl(wrapper=True)
def modify_pool(step: Step, risk: Risk, pool: Pool) -> Generator[None, object, object]:
    """It waits until every rule has had its say on the gear."""
    results = yield
    for price in prices_of(pool) if pool.gear and not pool.needless else ():
        price.require(Situation(step, [risk.survivor]))
        pool.notes.append(price.describe())
    return results
