"""What a sweep's results come to: the spread of each outcome, and the effect of each value."""

from collections.abc import Iterable, Sequence
from math import sqrt
from statistics import NormalDist, fmean, median, stdev

from msgspec import Struct

from mmos_tui.analysis.sweep.jobs import Result
from mmos_tui.query.totals import OUTCOMES

Interval = tuple[float, float] | None  # 95%, of the mean; None with a single seed

_FEW_DEGREES = (12.706, 4.303, 3.182, 2.776)


class Change(Struct):
    """How a figure differs from that of the first variant, compared seed by seed."""

    mean: float
    interval: Interval
    higher: int
    lower: int
    equal: int
    better: int | None  # None where more is neither better nor worse
    worse: int | None


class Spread(Struct):
    """How one figure varies over the seeds."""

    mean: float
    interval: Interval
    min: float
    median: float
    max: float
    change: Change | None


class Overview(Struct):
    """The figures of all the seeds that finished in one variant."""

    runs: int
    matched: int
    outcomes: dict[str, Spread]
    counts: dict[str, Spread]
    measures: dict[str, Spread | None]  # None if no run had anything to measure


def overviews(results: Iterable[Result], variants: int) -> list[Overview]:
    by_seed: list[dict[int, Result]] = [{} for _ in range(variants)]
    for result in results:
        if result.summary:
            by_seed[result.variant][result.seed] = result
    return [_overview(runs, by_seed[0] if index else {}) for index, runs in enumerate(by_seed)]


def _overview(runs: dict[int, Result], base: dict[int, Result]) -> Overview:
    def spread(group: str, name: str, sense: int = 0) -> Spread:
        values, before = _figures(runs, group, name), _figures(base, group, name)
        steps = [values[seed] - before[seed] for seed in values if seed in before]
        return _spread(list(values.values()), _change(steps, sense) if steps else None)

    first = next(iter(runs.values()), None)
    if first is None or first.summary is None:
        return Overview(0, 0, {}, {}, {})
    return Overview(
        len(runs),
        sum(1 for run in runs.values() if run.summary and run.summary.match),
        {name: spread("outcomes", name, sense) for name, sense in OUTCOMES.items()},
        {name: spread("counts", name) for name in first.summary.counts},
        {
            name: spread("measures", name) if _figures(runs, "measures", name) else None
            for name in first.measures
        },
    )


def _figures(runs: dict[int, Result], group: str, name: str) -> dict[int, float]:
    """One figure by seed, for the seeds that have it."""
    holders = {seed: run if group == "measures" else run.summary for seed, run in runs.items()}
    figures = {seed: getattr(holder, group)[name] for seed, holder in holders.items()}
    return {seed: figure for seed, figure in figures.items() if figure is not None}


def _spread(values: list[float], change: Change | None) -> Spread:
    mean = round(fmean(values), 6)
    return Spread(mean, interval(values), min(values), median(values), max(values), change)


def _change(steps: list[float], sense: int) -> Change:
    higher, lower = sum(step > 0 for step in steps), sum(step < 0 for step in steps)
    better, worse = {1: (higher, lower), -1: (lower, higher), 0: (None, None)}[sense]
    equal = len(steps) - higher - lower
    return Change(round(fmean(steps), 6), interval(steps), higher, lower, equal, better, worse)


def interval(values: Sequence[float]) -> Interval:
    """Student's 95% confidence interval of the mean."""
    if len(values) < 2:
        return None
    mean, margin = fmean(values), _t(len(values) - 1) * stdev(values) / sqrt(len(values))
    return round(mean - margin, 6), round(mean + margin, 6)


def _t(degrees: int) -> float:
    """The 97.5% quantile, to three decimals, by Fisher's expansion. Not worth needing SciPy."""
    if degrees <= len(_FEW_DEGREES):
        return _FEW_DEGREES[degrees - 1]
    z = NormalDist().inv_cdf(0.975)
    return (
        z
        + (z**3 + z) / (4 * degrees)
        + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * degrees**2)
        + (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / (384 * degrees**3)
        + (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / (92160 * degrees**4)
    )
