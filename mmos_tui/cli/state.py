"""`mmos state`: print one frame of a recording."""

from mmos_tui.cli import options
from mmos_tui.cli.output import json_text


def state(
    file: options.RecordingFile, at: options.AtTime = None, timeline_id: options.TimelineId = None
) -> None:
    """Print the frame at a time, or the last one, as JSON."""
    from mmos_tui.game.snapshot import describe_frame

    tick = None if at is None else options.read_time(at, "--at")
    journal = options.read_journal(file)
    timeline = journal.timeline(timeline_id)
    frame = timeline.frame(timeline.newest if tick is None else tick)
    print(json_text(describe_frame(frame, journal.world)))
