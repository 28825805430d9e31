"""A measured figure, its two targets, and the table that shows them."""

from statistics import quantiles
from typing import NamedTuple

HEADING = "| Measure | Result | At least | Aim | Verdict |\n|---|---|---|---|---|"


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


def percentile_95(values):
    return quantiles(values, n=20, method="inclusive")[-1]
