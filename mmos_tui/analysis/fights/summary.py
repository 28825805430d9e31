"""Sums up fights in groups, such as by species."""

from collections import Counter, defaultdict

from mmos_tui.analysis.distribution import Distribution
from mmos_tui.query.fights.rows import MEASURED, FightRow

GROUPINGS = (
    "species",
    "outcome",
    "started_by",
    "attacker_level",
    "defender_level",
    "defender_name",
)
STATISTICS = ("mean", "min", "p10", "median", "p90", "max")


class Group:
    """The fights that share one value of the grouping field."""

    def __init__(self) -> None:
        self.outcomes: Counter[str] = Counter()
        self.values = {name: Distribution() for name in MEASURED}

    @property
    def fights(self) -> int:
        return self.outcomes.total()

    def as_json(self) -> dict[str, object]:
        spreads = {
            name: {statistic: values.statistic(statistic) for statistic in STATISTICS}
            for name, values in self.values.items()
        }
        return {"fights": self.fights, "outcomes": dict(self.outcomes.most_common()), **spreads}


class FightSummary:
    """Takes fights one at a time, and keeps only the totals of each group."""

    def __init__(self, by: str) -> None:
        self.by = by
        self._groups: dict[str | int | None, Group] = defaultdict(Group)

    def add(self, row: FightRow) -> None:
        group = self._groups[getattr(row, self.by)]
        group.outcomes[row.outcome] += 1
        for name, values in group.values.items():
            values.add(getattr(row, name))

    @property
    def groups(self) -> dict[str | int | None, Group]:
        """Levels in order, and anything else with the commonest first."""
        keys = sorted(self._groups, key=lambda key: (key is None, key))
        if not self.by.endswith("_level"):
            keys.sort(key=lambda key: -self._groups[key].fights)
        return {key: self._groups[key] for key in keys}
