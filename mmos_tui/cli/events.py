"""`mmos events`: print a recording's events."""

import sys
from typing import Annotated

import typer

from mmos_tui.cli import options
from mmos_tui.cli.output import tell
from mmos_tui.cli.progress import progress
from mmos_tui.model.errors import about


def events(
    file: options.RecordingFile,
    where: Annotated[
        str | None,
        typer.Option(
            "--where",
            metavar="EXPR",
            help="Print only the events that meet a condition, such as death.",
        ),
    ] = None,
    start: options.FromTime = None,
    end: options.ToTime = None,
    timeline_id: options.TimelineId = None,
) -> None:
    """Print a recording's events, one JSON object on each line."""
    from mmos_tui.model.as_json import json_lines
    from mmos_tui.query.checking import check_condition
    from mmos_tui.query.reading import matching_pages

    journal = options.read_journal(file)
    timeline = options.read_timeline(journal, timeline_id)
    first, last = options.read_range(start, end, timeline.times)
    condition = None
    if where is not None:
        with about("--where"):
            condition, warning = check_condition(
                where, journal.game, has_brain=bool(journal.brains), timeline=timeline
            )
        if warning:
            tell(f"Warning: --where: {warning}")
    if first > timeline.newest or last < timeline.oldest:
        tell(f"The recording holds {timeline.spans_in_words()}, and none of that range.")
    first, last = max(first, timeline.oldest), min(last, timeline.newest)
    # Output that goes to a pipe may well reach the terminal too, through jq or the like.
    is_to_file = sys.stdout.seekable() and not sys.stdout.isatty()
    with progress("Searching", last - first) as bar:
        for page in matching_pages(journal, timeline, condition, first, last):
            if page.events:
                if not is_to_file:
                    bar.make_way()
                sys.stdout.buffer.write(json_lines(page.events))
                sys.stdout.buffer.flush()
            bar(page.last - first)
