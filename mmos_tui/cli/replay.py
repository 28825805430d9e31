"""`mmos replay`: the app on a recording."""

from typing import Annotated

import typer

from mmos_tui.cli import launch, options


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
    ascii_only: launch.Ascii = False,
    fps: launch.Fps = launch.DEFAULT_FPS,
) -> None:
    """Open the debugger on a recording. The file is never changed."""
    from math import inf

    from mmos_tui.sources.live.reloading import Reloader
    from mmos_tui.sources.opening import replay_session

    start = launch.Start.read(at, select, speed, break_on)
    session = replay_session(file, timeline, options.read_brain(brain), follow)
    if follow:
        session.clock.set(speed=inf)
    start.apply(session)
    launch.need_terminal()
    if brain:
        Reloader(session)
    if follow and not at:
        session.run()
    launch.run_app(session, ascii_only, fps)
