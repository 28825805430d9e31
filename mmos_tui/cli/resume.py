"""`mmos resume`: the app on a live run that was saved as it went."""

from datetime import datetime
from typing import TYPE_CHECKING, Annotated

import typer

from mmos_tui.cli import launch, options
from mmos_tui.export.origin import Origin
from mmos_tui.model.errors import InputError
from mmos_tui.model.text import printable

if TYPE_CHECKING:
    from mmos_tui.history.saved_runs import SavedRun


def resume(
    run: Annotated[
        str | None, typer.Argument(metavar="[RUN]", help="A number or name from --list.")
    ] = None,
    list_runs: Annotated[bool, typer.Option("--list", help="List the saved runs.")] = False,
    timeline: options.TimelineId = None,
    brain: options.BrainFile = None,
    break_on: launch.BreakFlags = None,
    director: launch.DirectorFlag = None,
    colors: launch.Colors = None,
    ascii_only: launch.Ascii = False,
    fps: launch.Fps = launch.DEFAULT_FPS,
) -> None:
    """Reopen the newest live run where it stopped."""
    from mmos_tui.history.saved_runs import list_saved_runs, runs_folder
    from mmos_tui.sources.live.reloading import Reloader
    from mmos_tui.sources.opening import reading_session, resumed_session

    runs = list_saved_runs()
    if list_runs:
        lines = [f"{number:2}  {_summary(saved)}" for number, saved in enumerate(runs, 1)]
        print(*map(printable, lines or ["No run is saved."]), sep="\n")
        return
    if not runs:
        raise InputError(printable(f"No run is saved in {runs_folder()}. Start one with: mmos"))
    named = [saved for n, saved in enumerate(runs, 1) if run in (None, str(n), saved.name)]
    if not named:
        raise InputError(printable(f'There is no run "{run}". See: mmos resume --list'))
    start = launch.Start.read(break_on=break_on, director=director, paused=True)
    user_brain = options.read_brain(brain)
    if break_on:
        start.rehearse(reading_session(named[0].open(newest_segments=2), user_brain))
    launch.need_terminal()
    session = resumed_session(named[0], timeline, user_brain)
    if user_brain:
        Reloader(session)
    start.apply(session)
    launch.run_app(session, ascii_only, fps, colors, Origin(brain=brain))


def _summary(saved: "SavedRun") -> str:
    when = f"{saved.name}  saved {datetime.fromtimestamp(saved.saved_at):%b %d %H:%M}"
    try:
        journal = saved.open(newest_segments=2)
    except InputError as error:
        return f"{when}  {error}"
    timeline, header = journal.timeline(), journal.header
    origin = "a feed" if header.is_feed else f"seed {journal.seed}"
    state = "  (still open)" if saved.is_live else ""
    return f"{when}  {header.world}, {origin}, to {timeline.times.format(timeline.newest)}{state}"
