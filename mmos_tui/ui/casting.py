"""Records the live app, as the user sees it, with a writer that the command line hands in."""

from __future__ import annotations

from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Protocol

from mmos_tui.model.errors import InputError
from mmos_tui.ui.scene import Scene
from mmos_tui.ui.terminal import TerminalApp


class CastWriter(Protocol):
    """It stamps each call with the time. Any of them may raise InputError."""

    def write(self, text: str) -> None: ...
    def resize(self, columns: int, rows: int) -> None: ...
    def mark(self, label: str) -> None: ...
    def close(self) -> None: ...


# From a path, columns, rows, and whether an existing file may be replaced.
OpenCast = Callable[[Path, int, int, bool], CastWriter]


class Casting:
    def __init__(self, app: TerminalApp, scene: Scene, open_cast: OpenCast | None) -> None:
        self._app, self._scene, self._open = app, scene, open_cast
        self._writer: CastWriter | None = None
        self._path = Path()

    def toggle(self, path: Path | None = None, force: bool = False) -> str:
        if self._writer and path:
            raise InputError(f"{self._path} is being recorded. Press R to stop that first.")
        if self._writer:
            self.stop()
            return f"Saved the cast. Play it with: asciinema play {self._path}"
        if self._open is None:
            raise InputError("A cast cannot be recorded from inside a demo.")
        free = (path for n in count(1) if not (path := Path(f"mmos-{n}.cast")).exists())
        self._path = path or next(free)
        self._writer = self._open(self._path, *self._app.size, force)
        self._scene.is_casting = True
        self._app.resize_tap = lambda *size: self._use(lambda writer: writer.resize(*size))
        self._app.output_tap = lambda text: self._use(lambda writer: writer.write(text))
        return ""

    def mark(self, label: str) -> None:
        self._use(lambda writer: writer.mark(label))

    def stop(self) -> None:
        writer, self._writer, self._scene.is_casting = self._writer, None, False
        self._app.output_tap = self._app.resize_tap = None
        if writer:
            writer.close()

    def _use(self, action: Callable[[CastWriter], None]) -> None:
        with self._scene.session.reporting(pause=False):
            try:
                if self._writer:
                    action(self._writer)
            except InputError:
                self.stop()
                raise
