"""What the commands that open the app share: their flags, the way in, and the way out."""

from __future__ import annotations

import os
import shlex
import sys
from contextlib import closing
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Annotated

import typer

from mmos_tui.cli import options
from mmos_tui.cli.progress import progress
from mmos_tui.cli.signals import catching_stop
from mmos_tui.model.errors import InputError
from mmos_tui.model.text import printable

if TYPE_CHECKING:
    from pathlib import Path

    from mmos_tui.debug.session import Session
    from mmos_tui.ui.casting import CastWriter

DEFAULT_FPS = 20

Select = Annotated[
    str | None, typer.Option("--select", metavar="ACTOR", help="An id, or a name or part of one.")
]
Speed = Annotated[str | None, typer.Option("--speed", metavar="X", help="From 0.25 to 64, or max.")]
BreakFlags = Annotated[
    list[str] | None,
    typer.Option("--break", metavar="EXPR", help="Stop on each event that matches. Repeatable."),
]
Ascii = Annotated[bool, typer.Option("--ascii", help="Draw with nothing but ASCII.")]
Fps = Annotated[
    int, typer.Option("--fps", metavar="N", min=1, max=60, help="The most frames a second.")
]


@dataclass(frozen=True)
class Start:
    """Where a session begins, as the flags say."""

    tick: int | None
    select: str | None
    speed: float | None
    breakpoints: list[str]

    @staticmethod
    def read(
        at: str | None = None,
        select: str | None = None,
        speed: str | None = None,
        break_on: list[str] | None = None,
    ) -> Start:
        from mmos_tui.debug.clock import parse_speed

        tick = None if at is None else options.read_time(at, "--at")
        return Start(tick, select, None if speed is None else parse_speed(speed), break_on or [])

    def rehearse(self, session: Session) -> None:
        """On a session in memory, so that a mistake is found before any file is made."""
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
            head.selected = head.find(self.select)
        session.clock.set(speed=self.speed)
        for text in self.breakpoints:
            add_breakpoint(session, text)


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


def run_app(session: Session, ascii_only: bool, fps: int) -> None:
    from mmos_tui.sources.live.pdb import refuse_breakpoint
    from mmos_tui.ui.app import MmosApp

    if os.environ.get("PYTHONBREAKPOINT") != "0":
        sys.breakpointhook = refuse_breakpoint
    _prepare_for_the_worst(session)
    app = MmosApp(session, fps=fps, ascii_only=ascii_only, open_cast=_open_cast)
    try:
        app.run()
    finally:
        with closing(session.source):
            if not app.is_ending:
                app.save_before_exit()
    if app.return_code:
        raise typer.Exit(app.return_code)
    if session.source.is_resumable:
        print("Come back to this moment with: mmos resume", file=sys.stderr)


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


def _open_cast(path: Path, columns: int, rows: int, force: bool) -> CastWriter:
    from mmos_tui.export.cast import LiveCast

    return LiveCast(path, columns, rows, force)
