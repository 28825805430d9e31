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
    timeline: options.TimelineId = None,
) -> None:
    """Print a recording's events as JSON Lines."""
    from mmos_tui.debug.analysis.plain import json_lines
    from mmos_tui.debug.analysis.reading import matching_pages
    from mmos_tui.debug.analysis.trial import read_condition

    first = options.read_time(start, "--from")
    last = NEVER if end is None else options.read_time(end, "--to")
    if first > last:
        raise InputError("--from is later than --to.")
    journal = options.read_journal(file)
    history, has_brain = journal.history(timeline), bool(journal.brains)
    condition = None if where is None else read_condition(where, "--where", has_brain)
    if first > history.newest or last < history.oldest:
        print(
            f"The recording holds {history.spans_in_words()}, and none of that range.",
            file=sys.stderr,
        )
    for page in matching_pages(journal, history, condition, first, last):
        sys.stdout.buffer.write(json_lines(page.events))
