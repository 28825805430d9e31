"""`mmos state`: print one frame of a recording."""

from mmos_tui.cli import options
from mmos_tui.cli.output import json_text


def state(
    file: options.RecordingFile, at: options.AtTime = None, timeline_id: options.TimelineId = None
) -> None:
    """Print the frame at a time, or the last one, as JSON."""
    journal = options.read_journal(file)
    tick = None if at is None else options.read_time(at, "--at", journal.game.times)
    timeline = options.read_timeline(journal, timeline_id)
    frame = timeline.frame(timeline.newest if tick is None else tick)
    print(json_text(journal.game.state(frame)))
