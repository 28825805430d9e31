"""Summary statistics of a stream of numbers."""

from collections import Counter
from collections.abc import Callable
from statistics import fmean

import numpy as np

STATISTICS: dict[str, Callable[[list[float]], float]] = {
    "mean": fmean,
    "median": lambda values: float(np.median(values)),
    "sum": sum,
    "min": min,
    "max": max,
    "p10": lambda values: float(np.percentile(values, 10)),
    "p90": lambda values: float(np.percentile(values, 90)),
}


class Distribution:
    """Counts how often each value comes, to three decimals.

    While it collects, its memory grows only with the number of different values.
    """

    def __init__(self) -> None:
        self._counts: Counter[float] = Counter()

    def __len__(self) -> int:
        return self._counts.total()

    def add(self, value: float | None) -> None:
        if value is not None:
            self._counts[round(value, 3)] += 1

    def statistic(self, name: str) -> float | None:
        """One of `STATISTICS`. With no values, only the sum has an answer."""
        if not self._counts:
            return 0 if name == "sum" else None
        return round(STATISTICS[name](sorted(self._counts.elements())), 6)
