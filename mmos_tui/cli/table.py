"""`mmos table`: write a row for each actor on each tick, for DuckDB, pandas or a spreadsheet."""

import shutil
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mmos_tui.cli import options
from mmos_tui.cli.output import check_targets, tell
from mmos_tui.cli.progress import progress
from mmos_tui.model.errors import InputError, about, suggest
from mmos_tui.model.text import printable
from mmos_tui.model.words import plural

if TYPE_CHECKING:
    from mmos_tui.game.description import Game

Out = Annotated[
    str, typer.Argument(metavar="OUT", help="A .parquet or .csv file, or - to print CSV.")
]
Fields = Annotated[
    str | None,
    typer.Option("--fields", metavar="NAMES", help="Only these fields, such as x,y,hp."),
]
Every = Annotated[
    str | None,
    typer.Option("--every", metavar="TIME", help="Only one tick in each such time, such as 1s."),
]
Where = Annotated[
    str | None,
    typer.Option("--where", metavar="EXPR", help="Only the rows that match, such as 'hp < 5'."),
]


def table(
    file: options.RecordingFile,
    out: Out,
    fields: Fields = None,
    every: Every = None,
    where: Where = None,
    start: options.FromTime = None,
    end: options.ToTime = None,
    timeline_id: options.TimelineId = None,
    force: options.Force = False,
) -> None:
    """Write a row for each actor on each tick, as Parquet or CSV."""
    from tempfile import TemporaryDirectory

    from mmos_tui.analysis.table.rows import batches, spaced
    from mmos_tui.analysis.table.writer import TableWriter
    from mmos_tui.history.atomic_write import replacing

    suffix = ".csv" if out == "-" else Path(out).suffix.lower()
    if suffix not in (".csv", ".parquet"):
        raise InputError(printable(f"{out} must end in .parquet or .csv, or be - to print CSV."))
    if out != "-":
        check_targets({"OUT": Path(out)}, [file], force)
    journal = options.read_journal(file)
    game = journal.game
    timelines = journal.episodes() if timeline_id is None else [journal.timeline(timeline_id)]
    first, last = options.read_range(start, end, game.times)
    total = sum(b - a for a, b in options.spans_within(timelines, first, last))
    step = 1 if every is None else options.read_time(every, "--every", game.times)
    if step < 1:
        raise InputError("--every must be at least one tick.")
    names = None if fields is None else _read_fields(fields, game)
    needed = names and ["id", "name", *(name.partition(".")[0] for name in names)]
    test = None
    if where is not None:
        from mmos_tui.query.expressions import ActorExpression

        with about("--where"):
            test = ActorExpression(where, game, 0, is_test=True).value_of

    with TemporaryDirectory(prefix="mmos-table-") as folder:
        writer, done = TableWriter(Path(folder), names, suffix == ".csv"), 0
        with progress("Reading", total) as show:
            for timeline in timelines:
                ticks = spaced(timeline.ticks(first, last), step)
                for batch in batches(game, timeline, ticks, needed, test):
                    writer.add(batch, timeline.episode if len(timelines) > 1 else None)
                    show(done := done + len(batch.ticks) * step)
        if not writer.rows:
            tell("Warning: no actor matches on any tick." if test else "Warning: it has no actors.")
        elif missing := writer.missing_fields():
            tell(printable(f"Warning: --fields: no row has {', '.join(missing)}."))
        if out == "-":
            writer.write(whole := Path(folder, "table.csv"))
            with whole.open("rb") as text:
                shutil.copyfileobj(text, sys.stdout.buffer)
            return
        with replacing(Path(out)) as part:
            columns = writer.write(part)
    seconds = game.times.tick_seconds
    unit = f" A tick is {seconds:.9g} s." if seconds and game.has_open_names else ""
    print(printable(f"Wrote {plural(writer.rows, 'row')} of {columns:,} columns to {out}.{unit}"))


def _read_fields(text: str, game: "Game") -> list[str]:
    names = [name.strip() for name in text.split(",")]
    if not all(names):
        raise InputError("--fields: give names with commas between them, such as x,y,hp.")
    for name in () if game.has_open_names else (name.partition(".")[0] for name in names):
        if name not in game.fields and name != "tick":
            hint = suggest(name, game.fields)
            raise InputError(printable(f'--fields: no actor has a field "{name}".{hint}'))
    return names
