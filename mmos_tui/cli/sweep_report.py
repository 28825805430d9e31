"""A sweep's results, with what was asked for, as JSON, CSV and plots."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from msgspec.structs import asdict

from mmos_tui.analysis.report_text import csv_lines
from mmos_tui.analysis.sweep.grid import Axis, combinations
from mmos_tui.analysis.sweep.jobs import Result
from mmos_tui.analysis.sweep.plots import Plot, make_plot
from mmos_tui.analysis.sweep.spread import Overview, Spread, overviews
from mmos_tui.analysis.trial import Question
from mmos_tui.cli.output import json_text, opening, watch_words
from mmos_tui.model.text import printable, printable_lines
from mmos_tui.model.ticks import format_time
from mmos_tui.model.words import plural
from mmos_tui.query.totals import OUTCOMES
from mmos_tui.world.file.overrides import parse_rule
from mmos_tui.world.params import Defaults, is_param

_FAILURES_LISTED = 10
_PLOTTED_OUTCOMES = ("xp", "deaths")  # if the user asked for no figure of their own


@dataclass
class SweepReport:
    """All that is known of a finished sweep."""

    world: str  # as the command line named it
    name: str
    rules: list[str]
    axes: list[Axis]
    brains: list[Path | None]  # for each variant
    question: Question
    results: list[Result]
    interrupted: bool
    params: Sequence[Defaults]  # for each variant, those of its brain

    def __post_init__(self) -> None:
        self.variants = combinations(self.axes)
        self.overviews = overviews(self.results, len(self.variants))
        self.counted = [name for name, _ in self.question.counts]
        self.measured = dict(self.question.measures)
        self._values = [
            {axis.name: axis.value(variant.labels[axis.name]) for axis in self.axes}
            for variant in self.variants
        ]

    @property
    def heading(self) -> str:
        seeds = plural(len({result.seed for result in self.results}), "seed")
        limit = "at most " if self.question.until else ""
        return printable(f"{self.name}: {seeds}, {limit}{format_time(self.question.ticks)} each")

    def as_json(self) -> list[str]:
        def run(result: Result) -> dict[str, object]:
            fields = result.fields(self.question)
            return {**self._varied(result.variant), **fields, "command": self.command(result)}

        def summary(variant: int, overview: Overview) -> dict[str, object]:
            fields = asdict(overview)
            if not self.measured:
                del fields["measures"]
            return {**self._varied(variant), **fields}

        names = [axis.name for axis in self.axes]
        document = {
            "world": self.name,
            "ticks": self.question.ticks,
            "vary": names if len(names) > 1 else next(iter(names), None),
            "interrupted": self.interrupted,
            "runs": [run(result) for result in self.results],
            "summary": [summary(*pair) for pair in enumerate(self.overviews)],
        }
        return [json_text(document)]

    def as_csv(self) -> list[str]:
        counts = [f"count_{name}" for name in self.counted]
        measures = [f"measure_{name}" for name in self.measured]
        varied = ["values", *(f"value_{axis.name}" for axis in self.axes)] if self.axes[1:] else []
        columns = ["seed", "value", *varied, "ticks", *OUTCOMES, *counts, *measures]
        columns += ["match_tick", "error", "command"]
        rows: list[list[Any]] = [columns]
        for result in self.results:
            values = self._values[result.variant]
            row: dict[str, object] = {"seed": result.seed, **self._varied(result.variant)}
            row |= {"values": json.dumps(values, default=str)}
            row |= {f"value_{name}": value for name, value in values.items()}
            if run := result.summary:
                row |= {"ticks": run.ticks, **run.outcomes}
                row |= zip(counts, run.counts.values(), strict=True)
                row |= zip(measures, result.measures.values(), strict=True)
                row["match_tick"] = run.match and run.match["tick"]
            row |= {"error": _gist(result.error or ""), "command": self.command(result)}
            rows.append([row.get(column) for column in columns])
        return csv_lines(rows)

    def plots(self) -> dict[str, Plot]:
        """One for each measure and count, or else for the main outcomes."""
        titles = {f"measure {name}": f"{name} = {text}" for name, text in self.measured.items()}
        titles |= {f"count {name}": f"count {name}" for name in self.counted}
        columns = [spreads(overview) for overview in self.overviews]
        return {
            key.removeprefix("measure "): make_plot(
                title,
                self.axes,
                [(v, own.get(key)) for v, own in zip(self.variants, columns, strict=True)],
            )
            for key, title in (titles or {name: name for name in _PLOTTED_OUTCOMES}).items()
        }

    def failure_lines(self) -> list[str]:
        """The first failure in full, and the others in brief."""
        failed = [result for result in self.results if result.error]
        lines: list[str] = []
        for result in failed[:_FAILURES_LISTED]:
            error = str(result.error)
            why = printable(_gist(error)) if lines else printable_lines(error)
            lines.append(f"{self.title(result)} failed: {why}")
            if command := self.command(result):
                lines.append(f"  {command}")
        if len(failed) > _FAILURES_LISTED:
            lines.append(f"{plural(len(failed) - _FAILURES_LISTED, 'more run')} failed.")
        return lines

    def title(self, result: Result) -> str:
        words = " and ".join(self.variants[result.variant].words)
        return printable(f"Seed {result.seed} with {words}" if words else f"Seed {result.seed}")

    def command(self, result: Result) -> str | None:
        """The command that opens the app where that run matched or failed, if it did."""
        match = result.summary.match if result.summary else None
        at = (match["tick"], match.get("actor")) if match else result.failed_at
        rules = [*self.rules, *self.variants[result.variant].rules]
        # Only some of the brains may have a parameter, and `watch` would refuse it for the others.
        own = self.params[result.variant]
        rules = [r for r in rules if not is_param(name := parse_rule(r)[0]) or name in own]
        words = watch_words(self.world, result.seed, rules, self.brains[result.variant])
        return opening(words, *at) if at else None

    def _varied(self, variant: int) -> dict[str, object]:
        values = self._values[variant]
        if len(values) > 1:
            return {"value": None, "values": values}
        return {"value": next(iter(values.values()), None)}


def spreads(overview: Overview) -> dict[str, Spread]:
    """Every figure of one variant, by the name that a table gives it."""
    counts = {f"count {name}": each for name, each in overview.counts.items()}
    measures = {f"measure {name}": each for name, each in overview.measures.items() if each}
    return overview.outcomes | counts | measures


def _gist(error: str) -> str:
    """The first line of a message, and the last of its traceback."""
    first, *rest = error.split("\n")
    return " ".join([first, *rest[-1:]])
