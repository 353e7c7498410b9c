"""Taking samples in turn, and writing them as rows of the table."""

from dataclasses import astuple, dataclass
from random import Random
from statistics import median, quantiles
from time import perf_counter


@dataclass
class Row:
    measure: str
    figure: str
    baseline: str = ""
    comparison: str = ""
    target: str = ""
    met: str = ""

    def __str__(self):
        return f"| {' | '.join(astuple(self))} |"


def timed(action):
    start = perf_counter()
    action()
    return perf_counter() - start


def in_turn(rounds, *samplers):
    """A list of samples for each. They alternate, so that the machine's drift cancels."""
    return list(zip(*([sample() for sample in samplers] for _ in range(rounds)), strict=True))


def show(seconds):
    return f"{seconds:.2f} s" if abs(seconds) >= 0.9995 else f"{seconds * 1000:.3g} ms"


def p95(samples):
    return quantiles(samples, n=20, method="inclusive")[-1]


def spread(samples):
    return f"{show(median(samples))} (p95 {show(p95(samples))})"


def verdict(met):
    return "yes" if met else "**no**"


def ratio(measure, ours, baseline, beside, *, most):
    value, low, high = _compare(ours, baseline)
    comparison = f"{value:.2f}× ({low:.2f} to {high:.2f})"
    met = _judge(value, low, high, most)
    return Row(measure, spread(ours), f"{spread(baseline)}, {beside}", comparison, f"{most}×", met)


def waiting(measure, busy, calm, *, most):
    """Replies during a disturbance, of which the longest counts."""
    times, longest = (spread(busy), f"{spread(calm)}, before"), f"longest {show(max(busy))}"
    return Row(measure, *times, longest, f"{most:g} s", verdict(max(busy) < most))


def _compare(ours, baseline):
    """Of the medians, with a 95% interval from resampling the rounds."""
    rounds, chance = list(zip(ours, baseline, strict=True)), Random(0)
    resampled = (zip(*chance.choices(rounds, k=len(rounds)), strict=True) for _ in range(400))
    cuts = quantiles((median(one) / median(other) for one, other in resampled), n=40)
    return median(ours) / median(baseline), cuts[0], cuts[-1]


def _judge(value, low, high, most):
    return verdict(value <= most) + (", within noise" if low <= most < high else "")
