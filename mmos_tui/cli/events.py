"""`mmos events`: print a recording's events."""

import sys
from typing import Annotated

import typer

from mmos_tui.cli import options
from mmos_tui.model.errors import InputError
from mmos_tui.model.ticks import NEVER


def events(
    file: options.RecordingFile,
    where: Annotated[
        str | None, typer.Option("--where", metavar="EXPR", help="Only the events that match.")
    ] = None,
    start: Annotated[str, typer.Option("--from", metavar="TIME", help="The first moment.")] = "0",
    end: Annotated[
        str | None, typer.Option("--to", metavar="TIME", help="The last moment.")
    ] = None,
    timeline_id: options.TimelineId = None,
) -> None:
    """Print a recording's events as JSON Lines."""
    from mmos_tui.analysis.trial import read_condition
    from mmos_tui.model.as_json import json_lines
    from mmos_tui.query.reading import matching_pages

    first = options.read_time(start, "--from")
    last = NEVER if end is None else options.read_time(end, "--to")
    if first > last:
        raise InputError("--from is later than --to.")
    journal = options.read_journal(file)
    timeline, has_brain = journal.timeline(timeline_id), bool(journal.brains)
    condition = None if where is None else read_condition(where, "--where", has_brain)
    if first > timeline.newest or last < timeline.oldest:
        print(
            f"The recording holds {timeline.spans_in_words()}, and none of that range.",
            file=sys.stderr,
        )
    for page in matching_pages(journal, timeline, condition, first, last):
        sys.stdout.buffer.write(json_lines(page.events))
