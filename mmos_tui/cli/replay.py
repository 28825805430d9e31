"""`mmos replay`: the app on a recording."""

from typing import Annotated

import typer

from mmos_tui.cli import launch, options
from mmos_tui.export.origin import Origin


def replay(
    file: options.RecordingFile,
    follow: Annotated[
        bool, typer.Option("--follow", help="Keep up with a file that is still being written.")
    ] = False,
    timeline: options.TimelineId = None,
    brain: options.BrainFile = None,
    at: options.AtTime = None,
    select: launch.Select = None,
    speed: launch.Speed = None,
    break_on: launch.BreakFlags = None,
    director: launch.DirectorFlag = None,
    colors: launch.Colors = None,
    ascii_only: launch.Ascii = False,
    fps: launch.Fps = launch.DEFAULT_FPS,
) -> None:
    """Open the debugger on a recording. The file is never changed."""
    from math import inf

    from mmos_tui.sources.live.reloading import Reloader
    from mmos_tui.sources.opening import replay_session

    session = replay_session(file, timeline, options.read_brain(brain), follow)
    # A recording opens paused, so the user has a moment in mind unless it is being followed.
    times = session.journal.game.times
    start = launch.Start.read(
        at, select, speed, break_on, director=director, paused=not follow, times=times
    )
    if follow:
        session.clock.set(speed=inf)
    start.apply(session)
    launch.need_terminal()
    if brain:
        Reloader(session)
    if follow and not at:
        session.run()
    origin = Origin() if follow else Origin(recording=file, brain=brain)
    launch.run_app(session, ascii_only, fps, colors, origin)
