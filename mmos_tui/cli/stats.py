"""`mmos stats`: sum up where the time went, and what came of it."""

from mmos_tui.cli import options
from mmos_tui.cli.output import answer, json_text
from mmos_tui.cli.progress import finish


def stats(
    file: options.RecordingFile,
    select: options.OneActor = None,
    start: options.FromTime = None,
    end: options.ToTime = None,
    timeline_id: options.TimelineId = None,
    as_json: options.AsJson = False,
) -> None:
    """Sum up time by intent, gold, XP, deaths and levels."""
    from mmos_tui.analysis.stats.scan import gather_stats
    from mmos_tui.analysis.stats.tables import stats_lines

    journal = options.read_journal(file)
    timeline = options.read_timeline(journal, timeline_id)
    actor = options.read_actor(journal, timeline, select)
    first, last = options.read_range(start, end, journal.game.times)
    spans = options.spans_within([timeline], first, last)
    work = gather_stats(journal, timeline, actor, first, last)
    found = finish(work, "Summing up", spans[0][0], spans[-1][1])
    answer([json_text(found)] if as_json else stats_lines(found, journal.game.times), 0)
