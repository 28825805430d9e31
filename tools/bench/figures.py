"""A measured figure, its two targets, and the table that shows them."""

from statistics import quantiles
from typing import NamedTuple

MB = 1e6
FLAT = 1.05
HEADING = "| Measure | Result | Required | Aim | Verdict |\n|---|---|---|---|---|"


class Figure(NamedTuple):
    measure: str
    result: str
    at_least: str = ""
    aim: str = ""
    verdict: str = "not measured"

    def __str__(self):
        return f"| {' | '.join(self)} |"


def verdict(is_enough, is_aim=False):
    if not is_enough:
        return "**falls short**"
    return "meets the aim" if is_aim else "enough"


def at_most(measure, value, unit, limit, aim=None, detail="", digits=1):
    """A figure of which less is better."""
    return Figure(
        measure,
        f"{value:.{digits}f}{unit}" + (f" ({detail})" if detail else ""),
        f"{limit:g}{unit} at most",
        "" if aim is None else f"{aim:g}{unit}",
        verdict(value <= limit, aim is not None and value <= aim),
    )


def at_least(measure, value, unit, limit, aim=None, detail="", digits=1):
    """A figure of which more is better."""
    return Figure(
        measure,
        f"{value:.{digits}f}{unit}" + (f" ({detail})" if detail else ""),
        f"{limit:g}{unit}",
        "" if aim is None else f"{aim:g}{unit}",
        verdict(value >= limit, aim is not None and value >= aim),
    )


def flat_memory(measure, early_bytes, late_bytes):
    """A process's size after ten times the work, against its size before."""
    ratio = late_bytes / early_bytes
    result = f"{ratio:.2f}× ({late_bytes / MB:.0f} MB against {early_bytes / MB:.0f})"
    return Figure(measure, result, "1.2× at most", "flat", verdict(ratio <= 1.2, ratio <= FLAT))


def percentile_95(values):
    return quantiles(values, n=20, method="inclusive")[-1]
