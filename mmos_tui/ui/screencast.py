"""The app's side of `:record`: it passes screens and input to a capture, and shows the badge."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Protocol

from textual import events

from mmos_tui.debug.session import Session
from mmos_tui.model.errors import InputError
from mmos_tui.ui import theme
from mmos_tui.ui.ink import ink
from mmos_tui.ui.terminal.cells import Grid, cells_of, splice

_BADGE = "● REC "


class _App(Protocol):
    session: Session

    def send_changes(self) -> None: ...
    def call_later(self, callback: Callable[[], None]) -> bool: ...


class Capture(Protocol):
    """A recording of the app that is under way. Any method may raise InputError."""

    path: Path

    def show(self, grid: Grid) -> None:
        """The screen may have changed."""

    def before_input(self, event: events.Event | str) -> None:
        """The app is about to handle a key, a paste, the mouse, or an action from the palette."""

    def after_input(self) -> None:
        """The app has handled it."""

    def finish(self) -> str:
        """Complete the files, and return a message that says what was saved."""


# Starts a capture of the app, into a file or the next free name. The flag allows replacing a file.
StartCapture = Callable[[Any, Path | None, bool], Capture]


class Screencast:
    """Starts and stops a capture. Captures live in `export`, so the command line hands one in."""

    def __init__(self, app: _App, start: StartCapture | None) -> None:
        self._app, self._start = app, start
        self._capture: Capture | None = None
        self.saved_at_exit = ""  # about the last capture: printed, its command can be copied

    def toggle(self, path: Path | None = None, force: bool = False) -> str:
        """Start or stop, and return the message to show."""
        if self._capture and path:
            raise InputError(f"{self._capture.path} is being recorded. Press R to stop that first.")
        self._app.call_later(self._app.send_changes)  # the badge is no widget, so nothing else does
        if self._capture:
            return self._finish()
        if self._start is None:
            raise InputError("The screen cannot be recorded from inside a demo.")
        self._capture = self._start(self._app, path, force)
        return ""

    def close(self) -> None:
        """The app is ending."""
        self._finish()

    def outgoing_rows(self, rows: Grid) -> Grid:
        """Record a screen, and return it with the badge, which only the terminal gets."""
        if self._capture:
            with self._stopping_on_error():
                self._capture.show(rows)
        if self._capture is None or len(rows[0]) <= len(_BADGE):
            return rows
        badge = cells_of([ink(_BADGE, theme.badge(theme.RED))], len(_BADGE))
        return [splice(rows[0], 0, badge), *rows[1:]]

    def before_input(self, event: events.Event | str) -> None:
        if self._capture and isinstance(event, events.InputEvent | events.Paste | str):
            with self._stopping_on_error():
                self._capture.before_input(event)

    def after_input(self) -> None:
        if self._capture:
            with self._stopping_on_error():
                self._capture.after_input()

    def _finish(self) -> str:
        capture, self._capture = self._capture, None
        if capture:
            self.saved_at_exit = capture.finish()
        return self.saved_at_exit

    @contextmanager
    def _stopping_on_error(self) -> Iterator[None]:
        """Keep what was recorded so far, and let the app go on."""
        try:
            yield
        except InputError as error:
            session = self._app.session
            with session.reporting(pause=False):
                session.say(f"{error} {self._finish()}", "warning")
