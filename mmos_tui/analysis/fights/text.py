"""Fights as tables and as CSV."""

from collections.abc import Sequence
from itertools import accumulate

from msgspec.structs import astuple
from rich.cells import cell_len

from mmos_tui.analysis.distribution import Distribution
from mmos_tui.analysis.fights.columns import Figure, figures_of, length_words
from mmos_tui.analysis.fights.summary import STATISTICS, FightSummary, Group
from mmos_tui.analysis.report_text import csv_lines, table, wrapped
from mmos_tui.game.description import Game
from mmos_tui.model.text import printable
from mmos_tui.model.ticks import TimeScale
from mmos_tui.model.words import duration, number, plural, who
from mmos_tui.query.fights.bouts import Bout, Share
from mmos_tui.query.fights.rows import MEASURED, FightRow

_NONE = ["No fights."]
_FEWEST_COLUMNS = 7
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


def fights_table(rows: Sequence[FightRow], game: Game, width: int) -> list[str]:
    """The columns on the right are left out if they do not fit that width."""
    if not rows:
        return _NONE
    figures, length = figures_of(game), "seconds" if game.times.tick_seconds else "ticks"
    headings = ["start", "attacker", "lv", "defender", "lv", length, "outcome"]
    headings += [*(figure.heading for figure in figures), "attacker hp", "defender hp"]
    cells = [headings, *(_cells(row, game.times, figures) for row in rows)]
    widths = [max(map(cell_len, column)) + 2 for column in zip(*cells, strict=True)]
    count = max(_FEWEST_COLUMNS, sum(1 for end in accumulate(widths) if end <= width + 2))
    key = [f"{f.heading} is {f.meaning}." for f in figures if f.heading in headings[:count]]
    if count < len(headings):
        key.append("A wider terminal, --csv and --json show more columns.")
    lines = table([row[:count] for row in cells], left=(1, 3, 6))
    return [
        *lines,
        "",
        *wrapped(" ".join([f"{plural(len(rows), 'fight')}.", *key]), min(width, 100)),
    ]


def _cells(row: FightRow, times: TimeScale, figures: list[Figure]) -> list[str]:
    return [
        times.format(row.start),
        who(row.attacker_name, row.attacker),
        _whole(row.attacker_level),
        who(row.defender_name, row.defender),
        _whole(row.defender_level),
        length_words(row),
        row.outcome,
        *(figure.words(row) for figure in figures),
        f"{_whole(row.attacker_hp_before)} → {_whole(row.attacker_hp_after):>3}",
        f"{_whole(row.defender_hp_before)} → {_whole(row.defender_hp_after):>3}",
    ]


def _whole(value: float | None) -> str:
    return "-" if value is None else f"{value:.0f}"


def bouts_heading(width: int) -> list[str]:
    words = (
        "These are its bouts with more than two in them. A bout is all that it fought without a "
        "break, even against a mob that was after somebody else. Everybody's figures cover only "
        "the time of that bout."
    )
    return ["", *wrapped(words, min(width, 100))]


def bout_lines(bout: Bout, shares: Sequence[Share], times: TimeScale) -> list[str]:
    """Who dealt, took and healed what, with the actor's own side first."""
    span, length = f"{times.format(bout.start)} to {times.format(bout.end)}", bout.end - bout.start
    outcome = bout.outcome if bout.outcome in ("won", "lost") else f"ended ({bout.outcome})"
    rows = [[f"{span}, {outcome} after {duration(times, length)}", "dealt", "taken", "healed", ""]]
    for share in shares:
        name = f"  {'with' if share.side == 'own' else 'against'} {who(share.name, share.actor)}"
        amounts = map(number, (share.dealt, share.taken, share.healed))
        rows.append([name, *amounts, "died" if share.died else ""])
    rows[1][0] = f"  {who(shares[0].name, bout.actor)}"
    return ["", *table(rows)]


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
