"""`mmos run`: simulate with no screen."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, BinaryIO

import typer

from mmos_tui.cli import options, output
from mmos_tui.cli.progress import progress
from mmos_tui.cli.signals import StopSignal, catching_stop
from mmos_tui.model.errors import InputError
from mmos_tui.model.suffixes import check_suffix
from mmos_tui.model.text import printable
from mmos_tui.model.ticks import format_time
from mmos_tui.model.words import moment, number, plural, who

if TYPE_CHECKING:
    from mmos_tui.analysis.trial import Trial
    from mmos_tui.sources.live.brains import UserBrain
    from mmos_tui.sources.live.runner import Runner
    from mmos_tui.world.world import World

EventsFile = Annotated[
    str | None,
    typer.Option(
        "--events", metavar="FILE", help="Write the events as JSON lines. With -, print them."
    ),
]


def run(
    world: options.WorldName,
    duration: options.Duration = "10m",
    seed: options.Seed = None,
    rule: options.RuleFlags = None,
    brain: options.BrainFile = None,
    until: options.Until = None,
    count: options.CountFlags = None,
    events: EventsFile = None,
    record: options.RecordFile = None,
    force: options.Force = False,
    as_json: options.AsJson = False,
) -> None:
    """Run a world with no screen, and print a summary."""
    from mmos_tui.analysis.trial import Trial, deciding, read_question
    from mmos_tui.game.builtin.game import BuiltInGame
    from mmos_tui.sources.live.brains import BrainFault

    ticks = options.read_time(duration, "--for")
    loaded = options.read_world(world, rule)
    question = read_question(
        ticks,
        until or (),
        count or (),
        game=BuiltInGame(loaded),
        has_brain=brain is not None,
        warn=output.tell,
    )
    seed = options.read_seed(seed, loaded)
    _check_files(events, record, [Path(world), *filter(None, [brain])], force)
    user_brain = options.read_brain(brain)
    options.check_brains([loaded], user_brain)
    reopen = output.replay_words(record, None, brain) if record else None
    reopen = reopen or output.watch_words(world, seed, rule or (), brain)

    with ExitStack() as stack:
        stop = stack.enter_context(catching_stop())
        trial = Trial(
            stack.enter_context(_runner(loaded, seed, user_brain, record, force)), question
        )
        out = None if events is None else stack.enter_context(_events_file(events))
        stack.enter_context(redirect_stdout(sys.stderr))  # for a brain that prints
        show = stack.enter_context(progress("Running", question.ticks, hidden=events == "-"))
        try:
            _drive(trial, out, stop, show)
        except BrainFault as fault:
            command = output.opening(reopen, trial.tick, deciding(fault))
            raise InputError(f"{fault}\nOpen the last whole tick with: {command}") from None

    file = trial.runner.recorder.journal.segments[-1] if trial.runner.recorder else None
    is_displaced = file is not None and file.was_displaced
    if file and file.path:
        reopen = output.replay_words(file.path, None, brain)
    opens = output.opening(reopen, trial.match.tick, trial.match.actor) if trial.match else None
    status = stop.status or (2 if is_displaced else 1 if until and trial.match is None else 0)
    if events == "-":
        sys.stderr.writelines(f"{line}\n" for line in _match_lines(trial, opens))
        raise typer.Exit(status)
    output.answer(_report(trial, opens, bool(stop.signal), as_json), status)


def _check_files(events: str | None, record: Path | None, inputs: list[Path], force: bool) -> None:
    if record == Path("-"):
        raise InputError("--record needs the name of a file: a recording cannot be piped.")
    targets = {"--record": record} if record else {}
    if events is not None and events != "-":
        targets["--events"] = Path(events)
        check_suffix(Path(events), ".jsonl")
    output.check_targets(targets, filter(Path.is_file, inputs), force)


@contextmanager
def _runner(
    world: "World", seed: int, brain: "UserBrain | None", record: Path | None, force: bool
) -> "Iterator[Runner]":
    """Start a run. If it is recorded, all of it is put on disk however the block ends."""
    from mmos_tui.history.format.segment import Segment, StorageError
    from mmos_tui.history.journal import Journal
    from mmos_tui.history.recorder import Recorder, SegmentStore
    from mmos_tui.sources.live.runner import Runner

    if record is None:
        yield Runner.start(world, seed, brain)
        return
    store = SegmentStore(Segment.create(record, force))
    recorder = Recorder(Journal.begin(world, seed), store, tell=output.tell)
    runner = Runner.start(world, seed, brain, recorder)
    try:
        try:
            recorder.flush()
            yield runner
        finally:
            recorder.flush()
    except StorageError as error:
        stopped = f"The run stopped at {format_time(runner.frame.tick)}"
        raise InputError(f"{error} {stopped}, and the file holds as much as fitted.") from None
    finally:
        recorder.close()


@contextmanager
def _events_file(name: str) -> Iterator[BinaryIO]:
    if name == "-":
        yield sys.stdout.buffer
        return
    try:
        with Path(name).open("wb") as file:
            yield file
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(printable(f"Cannot write {name}: {error.strerror}.")) from None


def _drive(
    trial: "Trial", out: BinaryIO | None, stop: StopSignal, show: Callable[[int], None]
) -> None:
    from mmos_tui.model.as_json import json_lines

    while not (trial.is_over or stop.signal):
        events = trial.step()
        if out and events:
            try:
                out.write(json_lines(events))
            except BrokenPipeError:
                if trial.runner.recorder is None:
                    raise
                out = None  # the reader has had enough, but the recording is still wanted
        show(trial.tick)


def _report(trial: "Trial", opens: str | None, interrupted: bool, as_json: bool) -> list[str]:
    from msgspec.structs import asdict

    from mmos_tui.analysis.report_text import table

    summary, name = trial.summary(), trial.runner.world.name
    if as_json:
        extras = {"command": opens, "interrupted": interrupted}
        return [output.json_text({"world": name, **asdict(summary), **extras})]
    length = f"{format_time(summary.ticks)} ({plural(summary.ticks, 'tick')})"
    heading = f"{name}, seed {summary.seed}: {'stopped after ' if interrupted else ''}{length}"
    lines = [printable(f"{heading}, {plural(summary.events, 'event')}"), ""]
    rows = [(outcome, number(value)) for outcome, value in summary.outcomes.items()]
    rows += [(f"  {intent}", number(times)) for intent, times in summary.intents.items()]
    rows += [(f"count {counted}", number(times)) for counted, times in summary.counts.items()]
    ending = _match_lines(trial, opens)
    return [*lines, *table(rows), *(["", *ending] if ending else [])]


def _match_lines(trial: "Trial", opens: str | None) -> list[str]:
    from mmos_tui.model.as_json import event_words
    from mmos_tui.query.reading import name_in

    if not trial.question.until:
        return []
    if (event := trial.match) is None:
        return [f"--until never matched in {format_time(trial.tick)}."]
    actor = who(name_in(trial.runner.frame, event.actor), event.actor)
    found = f"Matched at {moment(event.tick)}: {actor}, {event_words(event)}"
    return [printable(found), f"Open it with: {opens}"]
