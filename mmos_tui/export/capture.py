"""Records the live app into the file that `:record` names, in the format of its suffix."""

from __future__ import annotations

import shlex
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from itertools import count
from pathlib import Path
from time import monotonic

from textual import events

from mmos_tui.export.cast import LiveCast
from mmos_tui.export.limits import FRAME_MS, LARGEST, check_length
from mmos_tui.export.origin import Origin
from mmos_tui.export.output import Output
from mmos_tui.export.transcript import Transcript
from mmos_tui.history.format.segment import check_free
from mmos_tui.model.errors import InputError
from mmos_tui.model.text import printable
from mmos_tui.ui.app import MmosApp
from mmos_tui.ui.terminal import Grid, Painter
from mmos_tui.ui.terminal.cells import BLANK

Clock = Callable[[], float]

_SUFFIXES = ".cast", ".gif", ".mp4", ".demo"


class LiveCapture:
    """A recording of the screen, a script of what the user does, or both."""

    def __init__(
        self,
        origin: Origin,
        app: MmosApp,
        path: Path | None,
        force: bool,
        clock: Clock = monotonic,
    ) -> None:
        self.path, self._origin = path or _free_name(), origin
        suffix, script = self.path.suffix.lower(), self.path.with_suffix(".demo")
        if suffix not in _SUFFIXES:
            formats = f"{', '.join(_SUFFIXES[:-1])} or {_SUFFIXES[-1]}"
            raise InputError(printable(f"Cannot record {self.path}: name a {formats}."))
        check_free(self.path, force)
        app.workbench.dismiss_card()
        self._session, self._marked = app.session, list(app.session.bookmarks)
        self._screen: LiveCast | _Film | None = None
        self._script: Transcript | None = None
        if suffix == ".demo":
            self._script = Transcript(app, origin, self.path, clock)
        elif suffix != ".cast":
            self._screen = _Film(Output(self.path, force), clock)
        else:
            painter = Painter(app.colours, glyphs=app.glyphs)  # the colours that the user sees
            self._screen = LiveCast(self.path, app.size, painter, force, clock)
            if not script.exists():  # --force was about the cast, and this may be handwritten
                self._script = Transcript(app, origin, script, clock)

    def show(self, grid: Grid) -> None:
        if self._script:
            self._script.notice_changes()
        if self._screen:
            self._screen.show(grid)
        if isinstance(self._screen, LiveCast):
            for bookmark in self._session.bookmarks:
                if bookmark not in self._marked:
                    self._screen.mark(bookmark.name)
            self._marked = list(self._session.bookmarks)

    def before_input(self, event: events.Event | str) -> None:
        if self._script:
            self._script.before_input(event)

    def after_input(self) -> None:
        if self._script:
            self._script.after_input()

    def finish(self) -> str:
        try:
            screen = self._screen.finish() if self._screen else None
        finally:
            script = self._script.finish() if self._script else None
        if self._script is None:
            is_cast = isinstance(self._screen, LiveCast)
            hint = f" Play it with: asciinema play {shlex.quote(str(self.path))}" if is_cast else ""
            return printable(f"Saved {screen}.{hint}")
        command = self._origin.demo_command(self._script.path)
        return printable(f"Saved {screen or script}. For a GIF (or .mp4), run: {command}")


def _free_name() -> Path:
    names = (Path(f"mmos-{number}.cast") for number in count(1))
    return next(path for path in names if not (path.exists() or path.with_suffix(".demo").exists()))


class _Film:
    """Samples the screen at the frame rate, and encodes in a thread so that no key waits."""

    def __init__(self, output: Output, clock: Clock) -> None:
        self._output, self._clock, self._began = output, clock, clock()
        self._stack = ExitStack()
        self._stack.enter_context(output.writing())
        self._worker = ThreadPoolExecutor(1)
        self._job: Future[None] | None = None  # the latest
        self._grid: Grid = []  # what is on the screen, which is encoded once its length is known
        self._size: tuple[int, int] | None = None
        self._ms = 0  # given to the worker

    def show(self, grid: Grid) -> None:
        # While the worker is busy, frames are dropped, and the next one lasts longer.
        if self._job is None or self._job.done():
            if self._job and self._job.exception():
                raise InputError("The recording has stopped.")  # `finish` gives the cause
            self._encode(self._elapsed_ms())
        self._size = self._size or (min(len(grid[0]), LARGEST[0]), min(len(grid), LARGEST[1]))
        self._grid = _fitted(grid, *self._size)
        check_length(self._ms, self._output.suffix, "The recording has stopped.")

    def finish(self) -> str:
        with self._stack, self._worker:
            if self._job:
                self._job.result()
            self._encode(max(self._elapsed_ms(), self._ms + FRAME_MS))
            if self._job is None:
                raise InputError("The recording ended before its first frame.")
            self._job.result()
        return self._output.summary

    def _elapsed_ms(self) -> int:
        return int((self._clock() - self._began) * 1000) // FRAME_MS * FRAME_MS

    def _encode(self, until_ms: int) -> None:
        if self._grid and until_ms > self._ms:
            self._job = self._worker.submit(self._output.show, self._grid, until_ms - self._ms)
            self._ms = until_ms


def _fitted(grid: Grid, columns: int, rows: int) -> Grid:
    """A copy of that size, since a film cannot follow a terminal that is resized."""
    padded = [*grid[:rows], *[[]] * (rows - len(grid))]
    return [[*row[:columns], *[BLANK] * (columns - len(row))] for row in padded]
