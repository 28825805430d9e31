"""A sweep's results as a table, JSON or CSV."""

import csv
import io
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import asdict

from mmos_tui.analysis.outcomes import OUTCOMES
from mmos_tui.analysis.report_text import moment, number, plural, table
from mmos_tui.analysis.sweep.jobs import Result
from mmos_tui.analysis.sweep.spread import Change, Interval, Overview, Spread, overviews
from mmos_tui.analysis.trial import Question
from mmos_tui.cli.output import json_text, opening, watch_words
from mmos_tui.model.text import printable, printable_lines
from mmos_tui.model.ticks import format_time
from mmos_tui.world.file.load import parse_rule

_FAILURES_LISTED = 10


@dataclass
class SweepReport:
    world: str  # as the command line named it
    name: str
    rules: list[str]
    varied: list[list[str]]  # for each variant, the rule that sets it apart, if any
    brain: Path | None
    question: Question
    results: list[Result]
    interrupted: bool

    def __post_init__(self) -> None:
        settings = [parse_rule(rule) for own in self.varied for rule in own]
        self._setting = settings[0][0] if settings else None
        self._values = [value for _, value in settings] or [None]
        self._labels = [own[0].partition("=")[2] if own else "" for own in self.varied]
        self._counted = [name for name, _ in self.question.counts]
        self._overviews = overviews(self.results, len(self.varied))

    def as_json(self) -> list[str]:
        def run(result: Result) -> dict[str, object]:
            value, command = self._values[result.variant], self._command(result)
            return {"value": value, **result.fields(), "command": command}

        pairs = zip(self._values, self._overviews, strict=True)
        document = {
            "world": self.name,
            "ticks": self.question.ticks,
            "vary": self._setting,
            "interrupted": self.interrupted,
            "runs": [run(result) for result in self.results],
            "summary": [{"value": value, **asdict(overview)} for value, overview in pairs],
        }
        return [json_text(document)]

    def as_csv(self) -> list[str]:
        counts = [f"count_{name}" for name in self._counted]
        columns = ["seed", "value", "ticks", *OUTCOMES, *counts, "match_tick", "error", "command"]
        text = io.StringIO()
        writer = csv.DictWriter(text, columns, lineterminator="\n")
        writer.writeheader()
        for result in self.results:
            row: dict[str, object] = {"seed": result.seed, "value": self._values[result.variant]}
            if run := result.summary:
                row |= {"ticks": run.ticks, **run.outcomes}
                row |= zip(counts, run.counts.values(), strict=True)
                row["match_tick"] = run.match and run.match["tick"]
            row |= {"error": _gist(result.error or ""), "command": self._command(result)}
            writer.writerow({column: _cell(value) for column, value in row.items()})
        return [text.getvalue().removesuffix("\n")]

    def as_text(self) -> list[str]:
        seeds = len({result.seed for result in self.results})
        limit = "at most " * bool(self.question.until) + format_time(self.question.ticks)
        lines = [printable(f"{self.name}: {plural(seeds, 'seed')}, {limit} each")]
        if self.results:
            lines += ["", *self._run_table()]
        if any(overview.runs for overview in self._overviews):
            lines += ["", *(self._effect_table() if self._setting else self._spread_table())]
        return [*lines, "", *self._match_lines()] if self.question.until else lines

    def failure_lines(self) -> list[str]:
        """The first in full, and the others in brief."""
        failed = [result for result in self.results if result.error]
        lines: list[str] = []
        for result in failed[:_FAILURES_LISTED]:
            error = str(result.error)
            why = printable(_gist(error)) if lines else printable_lines(error)
            lines.append(f"{self._title(result)} failed: {why}")
            if command := self._command(result):
                lines.append(f"  {command}")
        if len(failed) > _FAILURES_LISTED:
            lines.append(f"{plural(len(failed) - _FAILURES_LISTED, 'more run')} failed.")
        return lines

    def _run_table(self) -> list[str]:
        names = [*OUTCOMES, *(f"count {name}" for name in self._counted)]
        rows = [["seed", *["value"] * bool(self._setting), *names]]
        for result in self.results:
            run, cells = result.summary, ["failed", *["-"] * (len(names) - 1)]
            if run:
                cells = [number(value) for value in (*run.outcomes.values(), *run.counts.values())]
            label = [self._labels[result.variant]] * bool(self._setting)
            rows.append([str(result.seed), *label, *cells])
        return table(rows, left=())

    def _spread_table(self) -> list[str]:
        rows = [["", "mean", "95% interval", "min", "median", "max"]]
        for name, spread in _spreads(self._overviews[0]).items():
            extremes = map(number, (spread.min, spread.median, spread.max))
            rows.append([name, number(spread.mean), _between(spread.interval), *extremes])
        return table(rows)

    def _effect_table(self) -> list[str]:
        rows = [["", "value", "mean", "95% interval", "change", "95% interval", "seeds"]]
        columns = [_spreads(overview) for overview in self._overviews]
        for name in max(columns, key=len):
            for index, (label, spreads) in enumerate(zip(self._labels, columns, strict=True)):
                cells = ["-", "", "", "", ""]
                if spread := spreads.get(name):
                    cells = [number(spread.mean), _between(spread.interval)]
                    cells += _change_cells(spread.change)
                rows.append(["" if index else name, label, *cells])
        heading = f"{self._setting}: each change is against {self._labels[0]}, on the same seeds."
        return [printable(heading), *table(rows, left=(0, 6))]

    def _match_lines(self) -> list[str]:
        lines = []
        for result in self.results:
            if result.summary and (match := result.summary.match):
                lines += [f"{self._title(result)} matches at {moment(match['tick'])}:"]
                lines += [f"  {self._command(result)}"]
        for own, overview in zip(self.varied, self._overviews, strict=True):
            share = f"{overview.matched:,} of {plural(overview.runs, 'seed')}"
            lines.append(printable(f"--until matched in {' with '.join([share, *own])}."))
        return lines

    def _title(self, result: Result) -> str:
        return printable(" with ".join([f"Seed {result.seed}", *self.varied[result.variant]]))

    def _command(self, result: Result) -> str | None:
        match = result.summary.match if result.summary else None
        at = (match["tick"], match.get("actor")) if match else result.failed_at
        rules = [*self.rules, *self.varied[result.variant]]
        return opening(watch_words(self.world, result.seed, rules, self.brain), *at) if at else None


def _spreads(overview: Overview) -> dict[str, Spread]:
    return overview.outcomes | {f"count {name}": each for name, each in overview.counts.items()}


def _between(interval: Interval, sign: str = "") -> str:
    return " to ".join(number(end, sign) for end in interval) if interval else "-"


def _change_cells(change: Change | None) -> list[str]:
    if change is None:
        return ["", "", ""]
    seeds = f"{change.better} better, {change.worse} worse"
    if change.better is None:
        seeds = f"{change.higher} higher, {change.lower} lower"
    return [number(change.mean, "+"), _between(change.interval, "+"), seeds]


def _gist(error: str) -> str:
    """The first line of a message, and the last of its traceback."""
    first, *rest = error.split("\n")
    return " ".join([first, *rest[-1:]])


def _cell(value: object) -> object:
    """A spreadsheet would take some text for a formula."""
    if value is None or isinstance(value, int | float):
        return value
    text = printable(str(value))
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
