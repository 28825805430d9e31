"""`mmos feed`: the app on another game's feed."""

from __future__ import annotations

import os
import shlex
from contextlib import closing
from functools import partial
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperCommand

from mmos_tui.cli import feed_flags, launch, options
from mmos_tui.cli.importing import nothing_usable, record_the_rest
from mmos_tui.cli.output import check_targets, tell
from mmos_tui.cli.signals import catching_stop
from mmos_tui.model.errors import InputError
from mmos_tui.model.text import printable

if TYPE_CHECKING:
    from mmos_tui.debug.session import Session
    from mmos_tui.sources.feed.intake import Intake

_USAGE = "Write mmos feed -- COMMAND to start a game, mmos feed FILE, or GAME | mmos feed -"
_QUIET_SECONDS = 1.0  # after this long with no tick, mmos says what it is waiting for
_PRELOAD_SECONDS = 0.3  # a feed that ends within this time is played from its start, as a log is
_WIND_UP_SECONDS = 1.0


class FeedCommand(TyperCommand):
    """Keeps what follows `--` apart, since that is a command to start and not a file."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if "--" in args:
            split = args.index("--")
            args, ctx.meta["game"] = args[:split], args[split + 1 :]
        return super().parse_args(ctx, args)


def feed(
    ctx: typer.Context,
    files: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="FILE | - | -- COMMAND",
            help="A log or a table, - for a pipe, or -- and the command that starts your game.",
            show_default=False,
        ),
    ] = None,
    follow: Annotated[
        bool, typer.Option("--follow", help="Keep reading a file that is still being written.")
    ] = False,
    fields: feed_flags.Fields = None,
    snapshots: feed_flags.Snapshots = None,
    episodes: feed_flags.Episodes = False,
    up: feed_flags.Up = None,
    prefix: feed_flags.Prefix = True,
    decimal: feed_flags.Decimal = None,
    record: options.RecordFile = None,
    force: options.Force = False,
    paused: launch.Paused = False,
    select: launch.Select = None,
    speed: launch.Speed = None,
    break_on: launch.BreakFlags = None,
    director: Annotated[
        bool, typer.Option("--director/--no-director", help="Let mmos choose whom to follow.")
    ] = False,
    colors: launch.Colors = None,
    ascii_only: launch.Ascii = False,
    fps: launch.Fps = launch.DEFAULT_FPS,
) -> None:
    """Open the debugger on your own game, which prints one JSON object a line.

    The smallest useful line is {"tick": 7, "id": "orc", "x": 1, "y": 2, "state": "flee"}.
    A game that prints {"type": "wait"} after each tick, and then reads a line, can be paused and
    stepped.
    """
    from mmos_tui.history.format.segment import Segment
    from mmos_tui.history.saved_runs import RunFolder, run_cap_bytes
    from mmos_tui.sources.feed.intake import Intake
    from mmos_tui.sources.feed.opening import open_input, refuse_snapshots
    from mmos_tui.sources.feed.started_game import StartedGame

    command, path = ctx.meta.get("game"), _chosen_file(files or [], ctx.meta.get("game"), follow)
    start = launch.Start.read(speed=speed, break_on=break_on, director=director)
    reading = feed_flags.feed_options(fields, snapshots, episodes, up, prefix, decimal)
    _rehearse(start)
    run_cap_bytes()  # refuses a bad setting before the game is started
    if record:
        check_targets({"--record": record}, [path] if path else [], force)

    def open_files() -> tuple[RunFolder, Segment | None]:
        file = Segment.create(record, force) if record else None
        is_log = not intake.input.is_live and str(path) != "-"
        return RunFolder.create(made_from=path if is_log else None), file

    if path is None:
        refuse_snapshots(reading)
        launch.need_terminal()
    source = open_input(path, follow, reading) if path else StartedGame(command or [])
    intake = Intake(source, open_files, reading)
    with closing(intake.input):
        _read_keys_from_the_terminal()
        launch.need_terminal()
        _await_first_tick(intake, path)
        session = _open_session(intake, start, select, paused)
        wind_up = partial(_wind_up, session, is_recorded=record is not None)
        launch.run_app(session, ascii_only, fps, colors, wind_up=wind_up)


def _chosen_file(files: list[Path], command: list[str] | None, follow: bool) -> Path | None:
    """Returns None if there is a game to start."""
    if len(files) > 1 and command is None:
        words = printable(shlex.join(map(str, files)))
        raise InputError(f"Give one file. To start a game, write: mmos feed -- {words}")
    if bool(files) == bool(command) or command == []:
        raise InputError(f"Give either a game or a file. {_USAGE}")
    if command and follow:
        raise InputError("--follow is for a file. A game that mmos starts is always followed.")
    return files[0] if files else None


def _rehearse(start: launch.Start) -> None:
    """Try the flags on an empty feed, so that a mistake is found before the game is started."""
    from mmos_tui.debug.session import Session
    from mmos_tui.history.journal import Journal
    from mmos_tui.history.recorder import Recorder, SegmentStore
    from mmos_tui.model.entities import Setup
    from mmos_tui.model.frame import Frame
    from mmos_tui.sources.file import FileSource

    journal = Journal.begin_feed("")
    timeline = Recorder(journal, SegmentStore()).begin_episode(Frame(0, {0: Setup()}), "")
    start.rehearse(Session(FileSource(journal, None), timeline, 0))


def _read_keys_from_the_terminal() -> None:
    """With the feed on standard input, the keys come from the terminal that shows the app."""
    if not os.isatty(0) and os.isatty(1):
        try:
            terminal = os.open(os.ttyname(1), os.O_RDWR | os.O_NOCTTY)
        except PermissionError:  # after su, the terminal's own file belongs to another user
            terminal = os.open("/dev/tty", os.O_RDWR)
        os.dup2(terminal, 0)
        os.close(terminal)


def _await_first_tick(intake: Intake, path: Path | None) -> None:
    """The app needs a tick to show. Until there is one, the game's own output is passed on."""
    reader, game, tell_at = intake.reader, intake.game, monotonic() + _QUIET_SECONDS
    reader.on_problem = tell
    if intake.input.is_live:
        reader.on_log = tell
    with catching_stop() as stop:
        while not (reader.tick_count or intake.is_over or stop.signal):
            intake.take(0, patience=0.05)
            if monotonic() > tell_at and intake.input.is_live:
                tell_at = float("inf")
                tell("Waiting for the first tick to end, with a later tick or a wait line.")
                tell("Press Ctrl-C to give up.")
            if game and game.stall_words:
                tell(game.stall_words)
                game = None
    if stop.signal:
        raise typer.Exit(stop.status)
    reader.on_problem = reader.on_log = lambda text: None
    if reader.recorder is None:
        raise nothing_usable(intake, path)
    reader.recorder.flush()  # makes its files, or says why not before the app opens
    deadline = monotonic() + _PRELOAD_SECONDS
    while not (intake.is_over or intake.is_in_lockstep) and monotonic() < deadline:
        intake.take(0, patience=0.02)


def _open_session(intake: Intake, start: launch.Start, select: str | None, paused: bool) -> Session:
    from mmos_tui.sources.feed.control import feed_session

    session = feed_session(intake, select)
    start.apply(session)
    if matches := session.tester.matches(session.breakpoints.tests):
        session.stop_on(matches, 0)
    elif not paused:
        session.run(keep_up=start.speed is None)
    return session


def _wind_up(session: Session, is_recorded: bool) -> None:
    """Record what had arrived but was not yet read, and say how the game ended if it failed."""
    from mmos_tui.history.format.segment import StorageError
    from mmos_tui.sources.feed.source import FeedSource

    assert isinstance(session.source, FeedSource)
    intake = session.source.intake  # a fork or a restart replaces the first
    if intake.input.is_live:
        deadline = monotonic() + _WIND_UP_SECONDS
        while not intake.is_over and monotonic() < deadline:
            intake.take(0, patience=0.05)
    if is_recorded and not intake.is_over:
        tell("Adding the rest of the feed to the recording. Press Ctrl-C to leave it out.")
        try:
            record_the_rest(intake)
        except StorageError as error:
            tell(f"{error} The rest of the feed is left out.")
    if intake.input.is_live and not intake.input.is_over:
        tell("mmos had fallen behind the game, so the end of the feed is not saved.")
    intake.finish()
    if intake.has_failed:
        said = intake.reader.last_output
        tell(f"{intake.input.end_words}{' Its last output was:' if said else ''}")
        for text in said:
            tell(f"  {text}")
