"""Fights as tables and as CSV."""

from collections.abc import Sequence
from itertools import accumulate

from msgspec.structs import astuple
from rich.cells import cell_len

from mmos_tui.analysis.distribution import Distribution
from mmos_tui.analysis.fights.row import MEASURED, FightRow
from mmos_tui.analysis.fights.summary import STATISTICS, FightSummary, Group
from mmos_tui.analysis.report_text import csv_lines, table, wrapped
from mmos_tui.model.text import printable
from mmos_tui.model.ticks import format_time
from mmos_tui.model.words import number, plural

_NONE = ["No fights."]
_HEADINGS = (
    *("start", "attacker", "lv", "defender", "lv", "seconds", "outcome"),
    *("dealt", "taken", "others", "kited", "spent", "melee", "attacker hp", "defender hp"),
)
_FEWEST_COLUMNS = 7
_KEY = {
    "dealt": "the damage that the attacker did to the defender",
    "taken": "the damage that it took from the defender",
    "others": "the damage that it took from anybody else",
    "kited": "the seconds for which it backed away",
    "spent": "how often its kite budget ran out",
    "melee": "the seconds until the defender's first blow",
}
_SUMMED_UP = (
    "seconds",
    "attacker_damage",
    "defender_damage",
    "attacker_hurt_by_others",
    "defender_hurt_by_others",
    "kite_seconds",
    "exhaustions",
    "first_melee_seconds",
    "defender_hp_before",
    "defender_hp_after",
)


def fights_table(rows: Sequence[FightRow], width: int) -> list[str]:
    """The columns on the right are left out if they do not fit that width."""
    if not rows:
        return _NONE
    cells: list[Sequence[str]] = [_HEADINGS, *map(_cells, rows)]
    widths = [max(map(cell_len, column)) + 2 for column in zip(*cells, strict=True)]
    count = max(_FEWEST_COLUMNS, sum(1 for end in accumulate(widths) if end <= width + 2))
    key = [f"{name} is {_KEY[name]}." for name in _HEADINGS[:count] if name in _KEY]
    if count < len(_HEADINGS):
        key.append("A wider terminal, --csv and --json show more columns.")
    lines = table([row[:count] for row in cells], left=(1, 3, 6))
    return [
        *lines,
        "",
        *wrapped(" ".join([f"{plural(len(rows), 'fight')}.", *key]), min(width, 100)),
    ]


def _cells(row: FightRow) -> list[str]:
    return [
        format_time(row.start),
        f"{row.attacker_name} #{row.attacker}",
        str(row.attacker_level),
        f"{row.defender_name} #{row.defender}",
        str(row.defender_level),
        f"{row.seconds:.1f}",
        row.outcome,
        f"{row.attacker_damage:.0f}",
        f"{row.defender_damage:.0f}",
        f"{row.attacker_hurt_by_others:.0f}",
        f"{row.kite_seconds:.1f}",
        str(row.exhaustions),
        "-" if row.first_melee_seconds is None else f"{row.first_melee_seconds:.1f}",
        f"{row.attacker_hp_before:.0f} → {row.attacker_hp_after:3.0f}",
        f"{row.defender_hp_before:.0f} → {row.defender_hp_after:3.0f}",
    ]


def fights_csv(rows: Sequence[FightRow]) -> list[str]:
    return csv_lines([FightRow.__struct_fields__, *map(astuple, rows)])


def summary_table(summary: FightSummary) -> list[str]:
    """A block for each group. A measure that is 0 in all its fights is left out."""
    rows = [["", *STATISTICS]]
    headings = {}
    for key, group in summary.groups.items():
        headings[len(rows)] = _heading(summary.by, key, group)
        shown = (name for name in _SUMMED_UP if group.values[name].statistic("max"))
        rows += [[f"  {name}", *_spread(group.values[name])] for name in shown]
        rows.append([""] * len(rows[0]))
    if not headings:
        return _NONE
    lines = []
    for index, line in enumerate(table(rows)):
        lines += [printable(headings[index]), line] if index in headings else [line]
    return lines[:-1]


def _heading(by: str, key: object, group: Group) -> str:
    shares = (f"{n / group.fights:.0%} {outcome}" for outcome, n in group.outcomes.most_common(3))
    name = f"{by} {key}" if isinstance(key, int) else key
    return f"{name}: {plural(group.fights, 'fight')} ({', '.join(shares)})"


def _spread(values: Distribution) -> list[str]:
    return [number(values.statistic(name) or 0) for name in STATISTICS]


def summary_csv(summary: FightSummary) -> list[str]:
    """One row for each group, with a column for each outcome and each statistic."""
    groups = summary.groups
    outcomes = sorted({outcome for group in groups.values() for outcome in group.outcomes})
    columns = [(name, statistic) for name in MEASURED for statistic in STATISTICS]
    rows: list[Sequence[object]] = [[summary.by, "fights", *outcomes, *map("_".join, columns)]]
    for key, group in groups.items():
        counts = (group.outcomes[outcome] for outcome in outcomes)
        spreads = (group.values[name].statistic(statistic) for name, statistic in columns)
        rows.append([key, group.fights, *counts, *spreads])
    return csv_lines(rows)
