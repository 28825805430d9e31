"""The sections in which stats are shown, by `mmos stats` and by the app alike."""

from collections import Counter
from typing import NamedTuple

from mmos_tui.analysis.report_text import table
from mmos_tui.analysis.stats.scan import Stats
from mmos_tui.model.text import printable
from mmos_tui.model.ticks import TimeScale
from mmos_tui.model.words import duration, number, plural, who
from mmos_tui.query.branch_counts import BranchCount
from mmos_tui.query.ladder import PATH_MARK

_BAR_CELLS = 20
_MOST_ROWS, _MOST_BRANCHES = 12, 40
_BRANCH_TITLES = {
    "decision": "Branches",
    "interrupt": "Interrupts",
    "plan": "Mob branches, at changes of plan",
    "aggro": "Aggro hooks",
}


class Row(NamedTuple):
    label: str
    cells: list[str]
    size: float  # the length of its bar, against the other rows of its section


class Section(NamedTuple):
    """A small table with a bar for each row."""

    title: str
    headings: list[str]
    rows: list[Row]

    def share(self, row: Row) -> float:
        """From 0 to 1. A feed can send a level below zero, which gets no bar."""
        return row.size / max(each.size for each in self.rows) if row.size > 0 else 0.0


def sections(stats: Stats, times: TimeScale) -> list[Section]:
    """Those that have anything to show."""
    time = [
        Row(
            intent,
            [f"{spent.share:.0%}", duration(times, spent.ticks), _count(spent.decisions)],
            spent.ticks,
        )
        for intent, spent in stats.time.items()
    ]
    gold = [
        Row(source, [_count(flow.gained), _count(flow.spent)], flow.gained + flow.spent)
        for source, flow in stats.gold.items()
    ]
    xp = [Row(source, [number(amount)], amount) for source, amount in stats.xp.items()]
    killers = [Row(name, [_count(n)], n) for name, n in stats.deaths_by_killer.items()]
    crowds = [
        Row(plural(size, "attacker"), [_count(n)], n)
        for size, n in stats.deaths_by_attackers.items()
    ]
    if set(stats.deaths_by_attackers) == {0}:  # a feed that reports no blows
        crowds = []
    found = [
        Section("Time by intent", ["share", "time", "chosen"], time),
        Section("Gold by source", ["gained", "spent"], gold),
        Section("XP by source", ["xp"], xp),
        Section("Deaths by killer", ["deaths"], killers),
        Section("Deaths by attackers at the time", ["deaths"], crowds),
    ]
    shown = [*map(_shortened, found), _levels(stats, times)]
    for kind, name in _BRANCH_TITLES.items():
        counts = [count for count in stats.branches if count.kind == kind]
        shown.append(_shortened(_branches(name, counts), _MOST_BRANCHES))
    return [section for section in shown if section.rows]


def _branches(title: str, counts: list[BranchCount]) -> Section:
    """It has only the columns that are known and that differ."""
    figures = {
        "tried": any(count.tried is not None for count in counts),
        "applied": any(count.applied != count.won for count in counts),
        "won": True,
    }
    headings = [figure for figure, is_shown in figures.items() if is_shown]
    # A node of a tree goes by as little of its path as tells it from the others.
    paths = [count.branch.split(PATH_MARK) for count in counts]
    endings = Counter(tuple(path[start:]) for path in paths for start in range(len(path)))
    rows = []
    for count, path in zip(counts, paths, strict=True):
        start = max((n for n in range(len(path)) if endings[tuple(path[n:])] == 1), default=0)
        cells = [f"{getattr(count, figure):,}" for figure in headings]
        rows.append(Row(PATH_MARK.join(path[start:]), cells, count.won))
    return Section(title, headings, rows)


def _levels(stats: Stats, times: TimeScale) -> Section:
    """A row for each sample that differs from the one before."""
    rows = []
    for sample in stats.levels:
        cells = [f"{sample.mean:.1f}", str(sample.min), str(sample.max)]
        rows.append(
            Row(times.format(sample.tick), cells[1:2] if stats.actor else cells, sample.mean)
        )
    rows = [row for i, row in enumerate(rows) if not i or row.cells != rows[i - 1].cells]
    return Section("Levels over time", ["level"] if stats.actor else ["mean", "min", "max"], rows)


def _shortened(section: Section, most: int = _MOST_ROWS) -> Section:
    """A feed can have any number of intents."""
    extra = len(section.rows) - most
    if extra <= 3:
        return section
    last = Row(f"and {extra:,} more", [""] * len(section.headings), 0)
    return section._replace(rows=[*section.rows[:most], last])


def _count(value: int) -> str:
    return f"{value:,}" if value else "-"


def title(stats: Stats, times: TimeScale) -> str:
    subject = "Everybody" if stats.actor is None else who(stats.name or "", stats.actor)
    return (
        f"{subject}, from {times.format(stats.spans[0][0])} to {times.format(stats.spans[-1][1])}"
    )


def stats_lines(stats: Stats, times: TimeScale) -> list[str]:
    lines = [printable(title(stats, times))]
    for section in sections(stats, times):
        rows = [[section.title, *section.headings, ""]]
        for row in section.rows:
            bar = "█" * round(_BAR_CELLS * section.share(row))
            rows.append([f"  {row.label}", *row.cells, bar])
        lines += ["", *table(rows, left=(0, len(rows[0]) - 1))]
    return (
        lines
        if len(lines) > 1
        else [*lines, "", "Nobody decided anything, so there is nothing to sum up."]
    )
