"""`mmos export`: a cast, a GIF, a video or a picture of a recording."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mmos_tui.cli import launch, options
from mmos_tui.cli.output import check_targets, tell
from mmos_tui.cli.progress import progress
from mmos_tui.cli.signals import catching_stop
from mmos_tui.model.errors import InputError
from mmos_tui.model.text import printable

if TYPE_CHECKING:
    from mmos_tui.debug.playhead import Playhead
    from mmos_tui.export.output import Output

OutFile = Annotated[
    Path, typer.Argument(metavar="OUT", help="The file to make: a .cast, .gif, .mp4, .png or .svg.")
]
Fonts = Annotated[
    list[Path] | None,
    typer.Option(
        "--font",
        metavar="FILE",
        help="A font for characters that the bundled one lacks. Repeatable.",
    ),
]
_From = Annotated[str | None, typer.Option("--from", metavar="TIME", help="Start at this moment.")]
_To = Annotated[str | None, typer.Option("--to", metavar="TIME", help="End at this moment.")]
_Size = Annotated[
    str, typer.Option("--size", metavar="COLUMNSxROWS", help="The size of the screen.")
]
_Director = Annotated[
    bool,
    typer.Option("--director", help="Follow whoever is most worth watching, and caption why."),
]


def export(
    file: options.RecordingFile,
    out: OutFile,
    since: _From = None,
    to: _To = None,
    at: options.AtTime = None,
    size: _Size = "120x36",
    select: launch.Select = None,
    speed: launch.Speed = None,
    timeline: options.TimelineId = None,
    director: _Director = False,
    font: Fonts = None,
    force: options.Force = False,
) -> None:
    """Make a cast, a GIF, a video or a picture from a recording."""
    from mmos_tui.export.limits import parse_size
    from mmos_tui.export.replay import export_replay
    from mmos_tui.sources.opening import replay_session

    output, screen = open_output(out, [file], force, font), parse_size(size)
    if at is not None and since is not None:
        raise InputError("Give --at or --from, not both.")
    session = replay_session(file, timeline)
    options.read_timeline(session.journal, timeline)
    times = session.head.game.times
    start = launch.Start.read(at, select, speed, director=director, times=times)
    first = None if since is None else options.read_time(since, "--from", times)
    last = None if to is None else options.read_time(to, "--to", times)
    if session.notice:
        tell(printable(session.notice.text))
    first = start.tick if first is None else first
    if not output.is_still:
        first, last = _kept(session.head, first, last)
    elif last is not None and at is None:
        first = last = _kept(session.head, first, last)[1]
    else:
        shown = session.head.tick if session.journal.view else session.head.timeline.newest
        first = last = shown if first is None else first
    if director:
        session.head.selected = None  # or it would stay with whoever was last looked at
    replace(start, tick=first).apply(session)
    with drawing(output, last - first) as show:
        export_replay(session, last, screen, output, lambda tick: show(tick - first))


def _kept(head: Playhead, first: int | None, last: int | None) -> tuple[int, int]:
    """The part of a range that the recording holds."""
    timeline, format_time = head.timeline, head.game.times.format
    if first is not None and last is not None and last < first:
        raise InputError(f"The range runs backwards: {format_time(first)} to {format_time(last)}.")
    start = timeline.oldest if first is None else first
    end = timeline.newest if last is None else last
    kept = timeline.nearest(start), timeline.nearest(end, backwards=True)
    holds = f"The recording holds {timeline.spans_in_words()}"
    if not start <= kept[0] <= kept[1] <= end:
        raise InputError(f"{holds}, and none of that range.")
    if kept != (start, end):
        tell(f"{holds}, so the range is cut to fit.")
    return kept


def open_output(out: Path, sources: list[Path], force: bool, fonts: list[Path] | None) -> Output:
    from mmos_tui.export.output import Output

    output = Output(out, force, fonts or ())
    check_targets({"OUT": out}, sources, force)
    return output


@contextmanager
def drawing(output: Output, total: int) -> Iterator[Callable[[int], None]]:
    """Shows progress, stops cleanly on a signal, and says what came of it."""
    with catching_stop() as stop, progress("Drawing", total, hidden=not total) as show:

        def show_or_stop(done: int) -> None:
            if stop.signal:
                raise typer.Exit(stop.status)
            show(done)

        yield show_or_stop
    if missing := sorted(output.missing):
        some = " ".join(missing if len(missing) <= 20 else [*missing[:20], "…"])
        tell(printable(f"The font lacks these, which are drawn as empty boxes: {some}"))
        tell("Name a font that has them with --font, or export a .svg or .cast.")
    print(f"Wrote {output.summary}.")
