"""What the commands that open the app share: their flags, the way in, and the way out."""

from __future__ import annotations

import os
import shlex
import sys
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from mmos_tui.cli import options
from mmos_tui.cli.output import tell
from mmos_tui.cli.progress import progress
from mmos_tui.cli.signals import catching_stop
from mmos_tui.export.origin import Origin
from mmos_tui.model.errors import InputError
from mmos_tui.model.text import printable
from mmos_tui.model.ticks import TENTHS, TimeScale

if TYPE_CHECKING:
    from collections.abc import Callable
    from pathlib import Path

    from mmos_tui.debug.session import Session
    from mmos_tui.ui.app import MmosApp
    from mmos_tui.ui.screencast import Capture

DEFAULT_FPS = 20

Select = Annotated[
    str | None,
    typer.Option(
        "--select", metavar="ACTOR", help="Select an actor, by its id, its name or a part of that."
    ),
]
Speed = Annotated[
    str | None,
    typer.Option("--speed", metavar="X", help="The speed of the clock, from 0.25 to 64, or max."),
]
BreakFlags = Annotated[
    list[str] | None,
    typer.Option("--break", metavar="EXPR", help="Stop on each event that matches. Repeatable."),
]
Ascii = Annotated[bool, typer.Option("--ascii", help="Draw with nothing but ASCII.")]
Fps = Annotated[
    int,
    typer.Option(
        "--fps", metavar="N", min=1, max=60, help="Draw at most this many frames a second."
    ),
]
Colors = Annotated[
    Literal["truecolor", "256", "16", "none"] | None,
    typer.Option("--colors", help="How many colours to use. By default mmos asks the terminal."),
]
Paused = Annotated[bool, typer.Option("--paused", help="Start with the clock stopped.")]
DirectorFlag = Annotated[
    bool | None,
    typer.Option(
        "--director/--no-director",
        help="Let mmos choose whom to follow. It does unless you choose an actor or a moment.",
        show_default=False,
    ),
]


@dataclass(frozen=True)
class Start:
    """Where a session begins, as the flags say."""

    tick: int | None
    select: str | None
    speed: float | None
    breakpoints: list[str]
    director: bool = False

    @staticmethod
    def read(
        at: str | None = None,
        select: str | None = None,
        speed: str | None = None,
        break_on: list[str] | None = None,
        *,
        director: bool | None = False,
        paused: bool = False,
        times: TimeScale = TENTHS,
    ) -> Start:
        """With `director` None, it is on unless another flag chooses an actor or a moment."""
        from mmos_tui.debug.clock import parse_speed

        tick = None if at is None else options.read_time(at, "--at", times)
        if director is None:
            director = not (at or select or break_on or paused)
        pace = None if speed is None else parse_speed(speed)
        return Start(tick, select, pace, break_on or [], director)

    def rehearse(self, session: Session) -> None:
        """Try the flags on a session in memory, to find a mistake before any file is made."""
        replace(self, tick=None, select=None if self.tick else self.select).apply(session)

    def apply(self, session: Session) -> None:
        from mmos_tui.debug.commands.stopping import add_breakpoint

        head = session.head
        if self.tick is not None:
            is_replay = session.source.end_words is not None
            if is_replay:
                head.timeline.frame(self.tick)  # which says what the recording holds, if not that
            notice = session.notice
            session.seek(self.tick)
            if session.task:
                _prepare_for_the_worst(session)
                _simulate(session, self.tick)
            head.previous, session.notice = None, session.notice or notice
            if head.view is None or not (is_replay or self.select):
                head.select_opening()
        if self.select:
            head.selected = head.find_in_run(self.select)
        session.clock.set(speed=self.speed)
        for text in self.breakpoints:
            add_breakpoint(session, text)
        if self.director:
            session.director.turn_on()


def _simulate(session: Session, tick: int) -> None:
    # With no bar the progress is all ASCII, as --ascii promises.
    with catching_stop() as stop, progress("Simulating", tick, has_bar=False) as show:
        while session.task and not stop.signal:
            session.advance(0, 0.05)
            show(session.head.tick)
    if stop.signal:
        session.save()
        raise typer.Exit(stop.status)


def need_terminal() -> None:
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()):
        raise InputError(
            "The app needs a terminal. Over SSH, use ssh -t. To run with no screen: mmos run"
        )
    if os.environ.get("TERM") == "dumb":
        raise InputError("The app needs a terminal that can move its cursor, and TERM is dumb.")


def run_app(
    session: Session,
    ascii_only: bool,
    fps: int,
    colors: Colors = None,
    origin: Origin = Origin(),  # noqa: B008 (a named tuple cannot change)
    welcome: bool = False,
    wind_up: Callable[[], None] = lambda: None,
) -> None:
    """Open the app, and save the run when it closes.

    `welcome` allows the first launch's note. `wind_up` may add ticks once the source is closed.
    """
    from mmos_tui.cli.leaving import save_and_leave
    from mmos_tui.history.format.segment import StorageError
    from mmos_tui.sources.live.pdb import refuse_breakpoint
    from mmos_tui.ui.app import MmosApp

    if os.environ.get("PYTHONBREAKPOINT") != "0":
        sys.breakpointhook = refuse_breakpoint
    _prepare_for_the_worst(session)
    app = MmosApp(
        session,
        fps=fps,
        ascii_only=ascii_only,
        colours=colors,
        welcome=welcome,
        start_capture=partial(_start_capture, origin),
    )
    try:
        app.run()
    finally:
        # A full disk is reported below, with what it has cost.
        with suppress(StorageError), closing(session.source):
            if not app.is_ending:
                app.save_before_exit()
        if app.screencast.saved_at_exit:
            tell(app.screencast.saved_at_exit)
        wind_up()
        status = save_and_leave(session, is_quiet=bool(app.return_code))
    if status := app.return_code or status:
        raise typer.Exit(status)


def _prepare_for_the_worst(session: Session) -> None:
    """A brain can hang so that the process has to be killed. The run must outlive that."""
    from mmos_tui.sources.live.source import LiveSource
    from mmos_tui.sources.live.watchdog import advise_on_death

    source = session.source
    if isinstance(source, LiveSource) and source.brain and source.run:
        with session.reporting():
            session.save()
            command = shlex.join(["mmos", "resume", "--brain", str(source.brain.path)])
            advise_on_death(printable(f"Mend it, and then carry on with: {command}"))


def _start_capture(origin: Origin, app: MmosApp, path: Path | None, force: bool) -> Capture:
    from mmos_tui.export.capture import LiveCapture

    return LiveCapture(origin, app, path, force)
