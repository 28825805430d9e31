"""Summary statistics of a stream of numbers."""

from collections import Counter
from collections.abc import Callable
from math import floor


class Distribution:
    """Counts how often each value comes, to three decimals.

    Its memory grows with the number of different values, not with the length of the stream.
    """

    def __init__(self) -> None:
        self._counts: Counter[float] = Counter()

    def __len__(self) -> int:
        return self._counts.total()

    def add(self, value: float | None) -> None:
        if value is not None:
            self._counts[round(value, 3)] += 1

    def total(self) -> float:
        return sum(value * count for value, count in self._counts.items())

    def percentile(self, share: float) -> float:
        """Interpolates between the two nearest values, as numpy and pandas do."""
        rank = share * (len(self) - 1)
        below, above = self._at_rank(floor(rank)), self._at_rank(floor(rank) + 1)
        return below + (above - below) * (rank % 1)

    def statistic(self, name: str) -> float | None:
        """One of `STATISTICS`. With no values, only the sum has an answer."""
        if not self._counts:
            return 0 if name == "sum" else None
        return round(STATISTICS[name](self), 6)

    def _at_rank(self, rank: int) -> float:
        for value in sorted(self._counts):
            rank -= self._counts[value]
            if rank < 0:
                break
        return value


STATISTICS: dict[str, Callable[[Distribution], float]] = {
    "mean": lambda values: values.total() / len(values),
    "median": lambda values: values.percentile(0.5),
    "sum": Distribution.total,
    "min": lambda values: values.percentile(0),
    "max": lambda values: values.percentile(1),
    "p10": lambda values: values.percentile(0.1),
    "p90": lambda values: values.percentile(0.9),
}
