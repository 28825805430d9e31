"""`mmos sweep`: run many seeds."""

import re
import sys
from contextlib import redirect_stdout, suppress
from typing import TYPE_CHECKING, Annotated

import typer

from mmos_tui.cli import options
from mmos_tui.cli.output import answer
from mmos_tui.cli.progress import progress
from mmos_tui.cli.signals import StopSignal, catching_stop
from mmos_tui.model.errors import InputError
from mmos_tui.model.text import printable

if TYPE_CHECKING:
    from mmos_tui.analysis.sweep.jobs import Job, Result
    from mmos_tui.world.world import World

# Up to a comma that is outside quotes and brackets.
_VALUE = re.compile(r"""(?:"[^"]*"|\[(?:[^\[\]]|\[[^\[\]]*\])*\]|\{[^}]*\}|[^,])+""")

Seeds = Annotated[str, typer.Option("--seeds", metavar="A..B", help="Such as 7, 1..100 or 1..5,9.")]
Vary = Annotated[
    list[str] | None,
    typer.Option("--vary", metavar="NAME=A,B,C", help="Compare a setting's values with the first."),
]
Workers = Annotated[
    int | None,
    typer.Option("--jobs", metavar="N", help="How many processes; by default one a core."),
]
Scheduler = Annotated[
    str | None, typer.Option("--scheduler", metavar="ADDRESS", help="Run on a Dask cluster.")
]


def sweep(
    world: options.WorldName,
    seeds: Seeds = "1..20",
    duration: options.Duration = "10m",
    rule: options.RuleFlags = None,
    vary: Vary = None,
    brain: options.BrainFile = None,
    until: options.Until = None,
    count: options.CountFlags = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    as_json: options.AsJson = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print one row a run, as CSV.")] = False,
) -> None:
    """Run many seeds, and report the spread of outcomes."""
    from mmos_tui.analysis.sweep.jobs import plan_jobs
    from mmos_tui.analysis.sweep.seeds import parse_seeds
    from mmos_tui.analysis.trial import read_question
    from mmos_tui.cli.sweep_report import SweepReport

    _check_flags(workers, scheduler, as_json and as_csv)
    ticks = options.read_time(duration, "--for")
    question = read_question(ticks, until or (), count or (), has_brain=brain is not None)
    chosen, varied = parse_seeds(seeds), _varied_rules(vary or [])
    worlds = [_varied_world(world, rule or [], own) for own in varied]
    jobs = plan_jobs(worlds, chosen, question, options.read_brain(brain))
    with catching_stop() as stop:
        results = _gather(jobs, workers, scheduler, stop)

    place = {seed: index for index, seed in enumerate(chosen)}
    results.sort(key=lambda result: (place[result.seed], result.variant))
    report = SweepReport(
        world, worlds[0].name, rule or [], varied, brain, question, results, bool(stop.signal)
    )
    failures = report.failure_lines()
    for line in failures:
        _warn(line)
    if stop.signal:
        _warn(f"Stopped after {len(results):,} of {len(jobs):,} runs.")
    unmatched = bool(until) and not any(r.summary and r.summary.match for r in results)
    lines = report.as_json() if as_json else report.as_csv() if as_csv else report.as_text()
    answer(lines, stop.status or (2 if failures else int(unmatched)))


def _check_flags(workers: int | None, scheduler: str | None, two_formats: bool) -> None:
    if two_formats:
        raise InputError("Give --json or --csv, not both.")
    if workers is not None and not 1 <= workers <= 1024:
        raise InputError(f"--jobs must be from 1 to 1024, not {workers}.")
    if scheduler is not None and workers is not None:
        raise InputError("--jobs has no effect with --scheduler: the cluster has its own workers.")
    if scheduler is not None and not scheduler.strip():
        raise InputError("--scheduler needs an address, such as tcp://HOST:8786.")


def _varied_rules(flags: list[str]) -> list[list[str]]:
    """For each world to run, the rule that sets it apart."""
    if not flags:
        return [[]]
    if len(flags) > 1:
        raise InputError("--vary takes one setting. Fix the others with --rule.")
    name, _, written = flags[0].partition("=")
    values = [value.strip() for value in _VALUE.findall(written)]
    if not (name.strip() and values and all(values)):
        example = "mobs.witch.kite_budget=0,2.5,5"
        raise InputError(printable(f"--vary: {flags[0]} is not NAME=A,B,C, such as {example}."))
    if len(set(values)) < len(values):
        raise InputError(printable(f"--vary: {flags[0]} gives a value twice."))
    return [[f"{name.strip()}={value}"] for value in values]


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
            stream = sweep_on_cluster(jobs, scheduler, pulse, _warn)
        for result in stream:
            results.append(result)  # one by one, so that an interruption keeps them
    return results


def _warn(message: str) -> None:
    print(message, file=sys.stderr)
