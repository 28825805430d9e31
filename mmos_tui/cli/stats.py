"""`mmos stats`: sum up where the time went, and what came of it."""

import sys
from typing import Annotated

import typer

from mmos_tui.cli import options
from mmos_tui.cli.output import answer, json_text
from mmos_tui.cli.progress import finish
from mmos_tui.model.errors import InputError
from mmos_tui.model.text import printable

Select = Annotated[
    str | None,
    typer.Option("--select", metavar="ACTOR", help="Only this actor, by its id or its name."),
]


def stats(
    file: options.RecordingFile,
    select: Select = None,
    timeline_id: options.TimelineId = None,
    as_json: options.AsJson = False,
) -> None:
    """Sum up time by intent, gold, XP, deaths and levels."""
    from mmos_tui.analysis.stats.scan import gather_stats
    from mmos_tui.analysis.stats.tables import stats_lines
    from mmos_tui.debug.playhead import Playhead

    journal = options.read_journal(file)
    timeline, actor = options.read_timeline(journal, timeline_id), None
    if select is not None:
        try:
            actor = Playhead(journal, timeline, timeline.newest).find_in_run(select)
        except InputError as error:
            raise InputError(f"--select: {error}") from None
        view = journal.game.view(timeline.frame(timeline.newest), actor)
        if view and not view.is_principal and not select.strip().lstrip("#").isdecimal():
            note = f"This is {view.name} #{actor}. For another of that name, give its id."
            print(printable(note), file=sys.stderr)
    work = gather_stats(journal, timeline, actor)
    found = finish(work, "Summing up", timeline.oldest, timeline.newest)
    answer([json_text(found)] if as_json else stats_lines(found, journal.game.times), 0)
