"""The sections in which stats are shown, by `mmos stats` and by the app alike."""

from typing import NamedTuple

from mmos_tui.analysis.report_text import table
from mmos_tui.analysis.stats.scan import Stats
from mmos_tui.model.text import printable
from mmos_tui.model.ticks import TimeScale
from mmos_tui.model.words import duration, number, plural, who

_BAR_CELLS = 20
_MOST_ROWS = 12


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
    return [section for section in shown if section.rows]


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


def _shortened(section: Section) -> Section:
    """A feed can have any number of intents."""
    extra = len(section.rows) - _MOST_ROWS
    if extra <= 3:
        return section
    last = Row(f"and {extra:,} more", [""] * len(section.headings), 0)
    return section._replace(rows=[*section.rows[:_MOST_ROWS], last])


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
