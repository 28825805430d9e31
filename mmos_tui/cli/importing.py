"""`mmos import`: make a recording from another game's feed, with no screen."""

from __future__ import annotations

import os
import shlex
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mmos_tui.cli import feed_flags, options
from mmos_tui.cli.output import answer, check_targets, replay_words, tell
from mmos_tui.cli.progress import progress
from mmos_tui.cli.signals import catching_stop
from mmos_tui.model.errors import InputError
from mmos_tui.model.suffixes import check_suffix
from mmos_tui.model.text import printable
from mmos_tui.model.words import plural

if TYPE_CHECKING:
    from mmos_tui.sources.feed.intake import Intake

_SLICE_SECONDS = 0.1


def import_feed(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="A log or a table, or - for a pipe.")
    ],
    out: Annotated[Path, typer.Argument(metavar="OUT.mmos", help="The recording to make.")],
    fields: feed_flags.Fields = None,
    snapshots: feed_flags.Snapshots = None,
    episodes: feed_flags.Episodes = False,
    up: feed_flags.Up = None,
    prefix: feed_flags.Prefix = True,
    decimal: feed_flags.Decimal = None,
    strict: Annotated[
        bool, typer.Option("--strict", help="Exit with status 2 if any line had a problem.")
    ] = False,
    force: options.Force = False,
) -> None:
    """Make a recording from your own game's log or table, with no screen.

    A bad line is reported with its number and skipped, and every good line is kept.
    """
    from mmos_tui.history.format.segment import Segment
    from mmos_tui.history.recorder import SegmentStore
    from mmos_tui.sources.feed.intake import Intake
    from mmos_tui.sources.feed.opening import open_input

    check_suffix(out, ".mmos")
    check_targets({"OUT.mmos": out}, [file], force)
    reading = feed_flags.feed_options(fields, snapshots, episodes, up, prefix, decimal)
    intake = Intake(
        open_input(file, options=reading),
        lambda: (SegmentStore(Segment.create(out, force)), None),
        reading,
    )
    with closing(intake.input):
        stopped = record_the_rest(intake)
    reader, recorder = intake.reader, intake.reader.recorder
    for words in reader.problems.repeats() + reader.assumptions:
        tell(words)
    if recorder is None:
        raise typer.Exit(stopped) if stopped else nothing_usable(intake, file)
    recorder.close()
    segment = recorder.journal.segments[0]
    has_failed = segment.was_displaced or (strict and reader.problems.line_count)
    reopen = printable(shlex.join(replay_words(segment.path or out)))
    answer([_summary(intake), f"Open it with: {reopen}"], stopped or (2 if has_failed else 0))


def record_the_rest(intake: Intake) -> int:
    """Read a feed to its end, or to a signal. Returns that signal's exit status, or else 0."""
    from mmos_tui.sources.feed.inputs import FileInput

    reader = intake.reader
    file = intake.input if isinstance(intake.input, FileInput) else None
    size = file.size if file else 0
    with catching_stop() as stop, progress("Importing", size, hidden=not size) as bar:

        def interrupt(words: str | None) -> None:
            if words:
                bar.make_way()
                tell(words)

        reader.on_problem = interrupt
        while not intake.is_over:
            intake.take(_SLICE_SECONDS, patience=_SLICE_SECONDS)
            if stop.signal:
                intake.finish()
            if reader.recorder and (intake.is_over or reader.recorder.flush_is_due):
                reader.recorder.flush()
                interrupt(reader.recorder.take_warning())
            if file and not intake.is_over:
                bar(file.position)
    return stop.status


def nothing_usable(intake: Intake, path: Path | None) -> InputError:
    """The error for a feed that has ended without a single line that mmos could use."""
    example = 'A feed has one JSON object a line, such as {"tick": 0, "id": "orc", "x": 1, "y": 2}'
    if path is None:
        return InputError(f"{intake.input.end_words} It printed no usable line. {example}")
    name = "Standard input" if str(path) == "-" else printable(str(path))
    if not intake.reader.line_number:
        return InputError(f"{name} is empty. {example}")
    is_program = path.is_file() and os.access(path, os.X_OK)
    hint = f"\nTo start it as a game, write: mmos feed -- {name}" if is_program else ""
    if not (is_program or intake.reader.problems.by_cause):
        hint = "\nThe object must end its line, and have double quotes, as json.dumps writes it."
        hint += "\nA table needs a header, and commas, semicolons or tabs between its columns."
    if not path.is_file():
        hint = "\nA table, indented JSON or a compressed log must be given as a file."
    return InputError(f"{name} has no usable line. {example}{hint}")


def _summary(intake: Intake) -> str:
    reader = intake.reader
    ticks, actors = plural(reader.tick_count, "tick"), plural(reader.most_actors, "actor")
    episodes = f" in {reader.episode_count:,} episodes" if reader.episode_count > 1 else ""
    bad = reader.problems.line_count
    flaws = f" {plural(bad, 'line')} had a problem." if bad else ""
    lines = plural(reader.line_number, "line")
    return f"Imported {ticks}{episodes} from {lines}, with up to {actors}.{flaws}"
