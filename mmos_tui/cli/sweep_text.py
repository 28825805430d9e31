"""A sweep's results as tables and plots for a person to read."""

from collections.abc import Callable

from mmos_tui.analysis.report_text import table, wrapped
from mmos_tui.analysis.sweep.plots import terminal_lines
from mmos_tui.analysis.sweep.spread import Change, Interval
from mmos_tui.cli.sweep_report import SweepReport, spreads
from mmos_tui.model.text import printable
from mmos_tui.model.words import moment, number, plural, signed
from mmos_tui.query.totals import OUTCOMES

_MOST_RUNS_LISTED = 30
_MOST_WITH_OUTCOMES = 4  # variants


def report_lines(report: SweepReport, width: int, has_colour: bool) -> list[str]:
    lines = [report.heading]
    if len(report.results) > _MOST_RUNS_LISTED:
        lines += [f"--csv and --json list each of the {len(report.results):,} runs."]
    elif report.results:
        lines += ["", *_run_table(report)]
    if any(overview.runs for overview in report.overviews):
        lines += ["", *(_effect_table(report, width) if report.axes else _spread_table(report))]
        for plot in report.plots().values() if report.axes else ():
            lines += ["", *terminal_lines(plot, width, has_colour)]
    return [*lines, "", *_match_lines(report)] if report.question.until else lines


def _axis_headings(report: SweepReport) -> list[str]:
    names = [axis.name for axis in report.axes]
    short = [name.rpartition(".")[2] for name in names]
    return short if len(set(short)) == len(short) else names


def _run_table(report: SweepReport) -> list[str]:
    names = [*OUTCOMES, *(f"count {name}" for name in report.counted), *report.measured]
    rows = [["seed", *_axis_headings(report), *names]]
    for result in report.results:
        cells = ["failed", *["-"] * (len(names) - 1)]
        if run := result.summary:
            values = (*run.outcomes.values(), *run.counts.values(), *result.measures.values())
            cells = ["-" if value is None else number(value) for value in values]
        rows.append([str(result.seed), *report.variants[result.variant].labels.values(), *cells])
    return table(rows, left=())


def _spread_table(report: SweepReport) -> list[str]:
    rows = [["", "mean", "95% interval", "min", "median", "max"]]
    for name, spread in spreads(report.overviews[0]).items():
        extremes = map(number, (spread.min, spread.median, spread.max))
        rows.append([name, number(spread.mean), _between(spread.interval), *extremes])
    return table(rows)


def _effect_table(report: SweepReport, width: int) -> list[str]:
    """An outcome is left out if it is 0 in every run, or would bury the user's own figures."""
    is_crowded = len(report.variants) > _MOST_WITH_OUTCOMES and (report.counted or report.measured)
    rows = [
        ["", *_axis_headings(report), "mean", "95% interval", "change", "95% interval", "seeds"]
    ]
    columns = [spreads(overview) for overview in report.overviews]
    for name in dict.fromkeys(name for column in columns for name in column):
        own = [column.get(name) for column in columns]
        if name in OUTCOMES and (is_crowded or not any(each and each.max for each in own)):
            continue
        for index, (variant, spread) in enumerate(zip(report.variants, own, strict=True)):
            cells = ["-", "", "", "", ""]
            if spread:
                cells = [number(spread.mean), _between(spread.interval)]
                cells += _change_cells(spread.change)
            rows.append(["" if index else name, *variant.labels.values(), *cells])
    heading = f"Each change is against {' and '.join(report.variants[0].words)}, on the same seeds."
    return [*wrapped(heading, width), *table(rows, left=(0, len(rows[0]) - 1))]


def _match_lines(report: SweepReport) -> list[str]:
    lines = []
    for result in report.results:
        if result.summary and (match := result.summary.match):
            lines += [f"{report.title(result)} matches at {moment(match['tick'])}:"]
            lines += [f"  {report.command(result)}"]
    for variant, overview in zip(report.variants, report.overviews, strict=True):
        share = f"{overview.matched:,} of {plural(overview.runs, 'seed')}"
        where = f" with {' and '.join(variant.words)}" if variant.words else ""
        lines.append(printable(f"--until matched in {share}{where}."))
    return lines


def _between(interval: Interval, written: Callable[[float], str] = number) -> str:
    return " to ".join(map(written, interval)) if interval else "-"


def _change_cells(change: Change | None) -> list[str]:
    if change is None:
        return ["", "", ""]
    seeds = f"{change.better} better, {change.worse} worse"
    if change.better is None:
        seeds = f"{change.higher} higher, {change.lower} lower"
    return [signed(change.mean), _between(change.interval, signed), seeds]
