"""`mmos resume`: the app on a live run that was saved as it went."""

import re
from datetime import datetime
from typing import TYPE_CHECKING, Annotated

import typer

from mmos_tui.cli import launch, options
from mmos_tui.cli.output import tell
from mmos_tui.export.origin import Origin
from mmos_tui.model.errors import InputError
from mmos_tui.model.text import printable
from mmos_tui.model.words import plural

if TYPE_CHECKING:
    from mmos_tui.history.saved_runs import SavedRun


def resume(
    chosen: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[RUN]",
            help="A number or name from --list. --delete takes several, and ranges such as 9-20.",
            show_default=False,
        ),
    ] = None,
    list_runs: Annotated[bool, typer.Option("--list", help="List the saved runs.")] = False,
    delete: Annotated[bool, typer.Option("--delete", help="Delete those saved runs.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Delete without asking.")] = False,
    timeline: options.TimelineId = None,
    brain: options.BrainFile = None,
    break_on: launch.BreakFlags = None,
    director: launch.DirectorFlag = None,
    colors: launch.Colors = None,
    ascii_only: launch.Ascii = False,
    fps: launch.Fps = launch.DEFAULT_FPS,
) -> None:
    """Reopen the newest live run where it stopped."""
    from mmos_tui.history.saved_runs import crowding_words, list_saved_runs, runs_folder
    from mmos_tui.sources.live.reloading import Reloader
    from mmos_tui.sources.opening import reading_session, resumed_session

    runs = list_saved_runs()
    if delete and (list_runs or not chosen):
        raise InputError("Write mmos resume --delete RUN, with a run from: mmos resume --list")
    if list_runs:
        print(*[_line(runs, saved) for saved in runs] or ["No run is saved."], sep="\n")
        if crowding := crowding_words():
            tell(crowding)
        return
    if not runs:
        raise InputError(printable(f"No run is saved in {runs_folder()}. Start one with: mmos"))
    words = ",".join(chosen or ["1"]).split(",")
    named = list(dict.fromkeys(run for word in words for run in _named(runs, word)))
    if delete:
        _delete(runs, named, force)
        return
    if len(named) > 1:
        raise InputError("Name one run to resume. Only --delete takes several.")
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


def _named(runs: "list[SavedRun]", word: str) -> "list[SavedRun]":
    if numbers := re.fullmatch(r"([0-9]{1,6})(?:-([0-9]{1,6}))?", word):
        first, last = int(numbers[1]), int(numbers[2] or numbers[1])
        if 1 <= first <= last <= len(runs):
            return runs[first - 1 : last]
    if found := [saved for saved in runs if saved.name == word]:
        return found
    raise InputError(printable(f'There is no run "{word}". See: mmos resume --list'))


def _delete(runs: "list[SavedRun]", named: "list[SavedRun]", force: bool) -> None:
    """It shows the runs and asks first, since each new run shifts the numbers."""
    if still_open := [saved.name for saved in named if saved.is_live]:
        raise InputError(printable(f"The run {still_open[0]} is still open. Nothing was deleted."))
    print(*(_line(runs, saved) for saved in named), sep="\n")
    count = plural(len(named), "run")
    if not force:
        typer.confirm(f"Delete {count} for good?", abort=True)
    if left := [saved.name for saved in named if not saved.delete()]:
        raise InputError(printable(f"Cannot delete {', '.join(left)} in {named[0].folder.parent}."))
    print(f"Deleted {count}.")


def _line(runs: "list[SavedRun]", saved: "SavedRun") -> str:
    from mmos_tui.history.saved_runs import size_words

    when = f"saved {datetime.fromtimestamp(saved.saved_at):%b %d %H:%M}"
    state = "  (still open)" if saved.is_live else "" if saved.is_disposable else "  (kept)"
    start = f"{runs.index(saved) + 1:2}  {saved.name}  {when}  {size_words(saved.size):>9}"
    return printable(f"{start}  {_contents(saved)}{state}")


def _contents(saved: "SavedRun") -> str:
    try:
        journal = saved.open(newest_segments=2)
    except InputError as error:
        return str(error)
    timeline, header = journal.timeline(), journal.header
    origin = journal.seed_words or "a feed"
    marks = len(journal.view.bookmarks) if journal.view else 0
    marked = f", {plural(marks, 'bookmark')}" if marks else ""
    return f"{header.world}, {origin}, to {timeline.times.format(timeline.newest)}{marked}"
