"""The interface of everything that turns screens into a file, and two general encoders."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import BinaryIO

from mmos_tui.export.limits import screens_in
from mmos_tui.ui.terminal import Grid

# Shares of a minute's bytes. The rest is a margin for the frame that goes over the allowance.
_STEADY_SHARE, _BURST_SHARE = 0.75, 0.15


class Encoder(ABC):
    """Takes the screens of an export in order, each as a grid of cells."""

    def mark(self, label: str) -> None:  # noqa: B027
        """Name the moment of the next grid, in a format that has markers."""

    @abstractmethod
    def show(self, grid: Grid, ms: int) -> None:
        """Show a grid for that long. Every grid of a moving picture has the same size."""

    @abstractmethod
    def finish(self) -> None: ...


class StillEncoder(Encoder):
    """Draws the last grid that it was shown."""

    def __init__(self, draw: Callable[[Grid], None]) -> None:
        self._draw = draw
        self._grid: Grid = []

    def show(self, grid: Grid, ms: int) -> None:
        self._grid = grid

    def finish(self) -> None:
        self._draw(self._grid)


class FrameDropper(Encoder):
    """Drops frames while a file grows too fast, but never the last one or one with a marker."""

    def __init__(self, encoder: Encoder, file: BinaryIO, bytes_a_minute: int) -> None:
        """The bytes are those of a screen of the default size. A larger one gets more."""
        self._encoder, self._file, self._bytes_a_minute = encoder, file, bytes_a_minute
        self._allowed_bytes = float("inf")
        self._marks: list[str] = []
        self._shown: Grid = []
        self._held: tuple[Grid, int, list[str]] | None = None  # it may turn out to be the last

    def mark(self, label: str) -> None:
        self._marks.append(label)

    def show(self, grid: Grid, ms: int) -> None:
        self._pass_on(is_last=False)
        self._held, self._marks = (grid, ms, self._marks), []

    def finish(self) -> None:
        self._pass_on(is_last=True)
        self._encoder.finish()

    def _pass_on(self, is_last: bool) -> None:
        if self._held is None:
            return
        grid, ms, marks = self._held
        a_minute, written = self._bytes_a_minute * screens_in(grid), self._file.tell()
        self._allowed_bytes = min(self._allowed_bytes, written + a_minute * _BURST_SHARE)
        if is_last or marks or written <= self._allowed_bytes:
            self._shown = grid
        for label in marks:
            self._encoder.mark(label)
        self._encoder.show(self._shown, ms)
        self._allowed_bytes += a_minute * _STEADY_SHARE * ms / 60_000
