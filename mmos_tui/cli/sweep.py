"""`mmos sweep`: run many seeds."""

import os
import shutil
import sys
from contextlib import redirect_stdout, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mmos_tui.cli import options
from mmos_tui.cli.output import answer, check_targets, tell
from mmos_tui.cli.progress import progress
from mmos_tui.cli.signals import StopSignal, catching_stop
from mmos_tui.model.errors import InputError

if TYPE_CHECKING:
    from mmos_tui.analysis.sweep.grid import Variant
    from mmos_tui.analysis.sweep.jobs import Job, Result
    from mmos_tui.world.world import World

Seeds = Annotated[
    str, typer.Option("--seeds", metavar="A..B", help="Which seeds, such as 7, 1..100 or 1..5,9.")
]
Vary = Annotated[
    list[str] | None,
    typer.Option(
        "--vary",
        metavar="NAME=A,B,C",
        help="Compare a setting's values with the first. Also a range, as in NAME=0..5:0.5, "
        "or brain files, as in brain=built-in,mine.py. Repeatable.",
    ),
]
Measures = Annotated[
    list[str] | None,
    typer.Option(
        "--measure",
        metavar="NAME=STAT(..)",
        help="Take a figure from each run, such as 'length=mean(fight.seconds)' or "
        "'big=max(hit.damage where actor == 1)'. Repeatable.",
    ),
]
PlotFile = Annotated[
    Path | None, typer.Option("--plot", metavar="FILE", help="Draw the plot as a .png or .svg.")
]
Workers = Annotated[
    int | None,
    typer.Option("--jobs", metavar="N", help="How many processes; by default one for each core."),
]
Scheduler = Annotated[
    str | None, typer.Option("--scheduler", metavar="ADDRESS", help="Run on a Dask cluster.")
]
AsCsv = Annotated[bool, typer.Option("--csv", help="Print CSV, with a row for each run.")]


def sweep(
    world: options.WorldName,
    seeds: Seeds = "1..20",
    duration: options.Duration = "10m",
    rule: options.RuleFlags = None,
    vary: Vary = None,
    brain: options.BrainFile = None,
    until: options.Until = None,
    count: options.CountFlags = None,
    measure: Measures = None,
    plot: PlotFile = None,
    force: options.Force = False,
    workers: Workers = None,
    scheduler: Scheduler = None,
    as_json: options.AsJson = False,
    as_csv: AsCsv = False,
) -> None:
    """Run many seeds, and compare settings or brains by their outcomes."""
    from mmos_tui.analysis.sweep import grid, plots
    from mmos_tui.analysis.sweep.jobs import plan_jobs
    from mmos_tui.analysis.sweep.seeds import parse_seeds
    from mmos_tui.analysis.trial import read_question
    from mmos_tui.cli.sweep_report import SweepReport
    from mmos_tui.cli.sweep_text import report_lines
    from mmos_tui.game.builtin.game import BuiltInGame

    _check_flags(workers, scheduler, as_json and as_csv)
    ticks, chosen = options.read_time(duration, "--for"), parse_seeds(seeds)
    axes = grid.read_axes(vary or [])
    variants = grid.combinations(axes)
    brain_files = [_brain_file(brain, variant) for variant in variants]
    worlds = [_varied_world(world, rule or [], variant.rules) for variant in variants]
    question = read_question(
        ticks,
        until or (),
        count or (),
        measure or (),
        game=BuiltInGame(worlds[0]),
        has_brain=any(brain_files),
        warn=tell,
    )
    if plot:
        plots.check_plot_file(plot)
        check_targets({"--plot": plot}, [], force)
    brains = {path: options.read_brain(path) for path in dict.fromkeys(brain_files)}
    options.check_brains(worlds, *brains.values())
    setups = [(each, brains[path]) for each, path in zip(worlds, brain_files, strict=True)]
    jobs = plan_jobs(setups, chosen, question)
    with catching_stop() as stop:
        results = _gather(jobs, workers, scheduler, stop)

    place = {seed: index for index, seed in enumerate(chosen)}
    results.sort(key=lambda result: (place[result.seed], result.variant))
    name, params = worlds[0].name, [own.defaults if own else {} for _, own in setups]
    report = SweepReport(
        world, name, rule or [], axes, brain_files, question, results, bool(stop.signal), params
    )
    failures = report.failure_lines()
    for line in failures:
        tell(line)
    if stop.signal:
        tell(f"Stopped after {len(results):,} of {len(jobs):,} runs.")
    if as_json or as_csv:
        lines = report.as_json() if as_json else report.as_csv()
    else:
        has_colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
        lines = report_lines(report, shutil.get_terminal_size((100, 24)).columns, has_colour)
    unmatched = bool(until) and not any(r.summary and r.summary.match for r in results)
    status = 2 if failures else 1 if unmatched else 0
    if plot:
        try:
            plots.write_plots(report.plots(), f"{report.heading}. Means, with 95% intervals.", plot)
        except InputError as error:  # the results are still worth printing
            tell(str(error))
            status = 2
    answer(lines, stop.status or status)


def _check_flags(workers: int | None, scheduler: str | None, two_formats: bool) -> None:
    if two_formats:
        raise InputError("Give --json or --csv, not both.")
    if workers is not None and not 1 <= workers <= 1024:
        raise InputError(f"--jobs must be from 1 to 1024, not {workers}.")
    if scheduler is not None and workers is not None:
        raise InputError("--jobs has no effect with --scheduler: the cluster has its own workers.")
    if scheduler is not None and not scheduler.strip():
        raise InputError("--scheduler needs an address, such as tcp://HOST:8786.")


def _brain_file(fixed: Path | None, variant: "Variant") -> Path | None:
    from mmos_tui.analysis.sweep.grid import BRAIN, BUILT_IN

    if (label := variant.labels.get(BRAIN)) is None:
        return fixed
    if fixed:
        raise InputError("Give --brain or --vary brain=..., not both.")
    return None if label in (BUILT_IN, "none") else Path(label.strip('"')).expanduser()


def _varied_world(world: str, fixed: list[str], own: list[str]) -> "World":
    from mmos_tui.world.file.report import relabelled

    try:
        return options.read_world(world, [*fixed, *own])
    except InputError as error:
        raise InputError(relabelled(str(error), own, "--vary")) from None


def _gather(
    jobs: "list[Job]", workers: int | None, scheduler: str | None, stop: StopSignal
) -> "list[Result]":
    from mmos_tui.analysis.sweep.pools import core_count, sweep_here, sweep_on_cluster

    results: list[Result] = []

    def pulse() -> None:
        show(len(results))
        if stop.signal:
            raise KeyboardInterrupt

    with (
        progress("Sweeping", len(jobs)) as show,
        redirect_stdout(sys.stderr),
        suppress(KeyboardInterrupt),
    ):
        if scheduler is None:
            stream = sweep_here(jobs, workers or core_count(), pulse)
        else:
            stream = sweep_on_cluster(jobs, scheduler, pulse, tell)
        for result in stream:
            results.append(result)  # one by one, so that an interruption keeps them
    return results
