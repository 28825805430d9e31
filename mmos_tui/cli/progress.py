"""A progress bar on standard error, for terminals only."""

import sys
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from time import monotonic
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from rich.progress import Progress

T = TypeVar("T")

_REDRAW_SECONDS = 0.1
_QUIET_SECONDS = 0.5


class ProgressBar:
    """Call it to say how much is done. That is cheap enough to do on every tick."""

    def __init__(self, display: "Progress | None") -> None:
        self._display = display
        self._next_draw = 0.0

    def __call__(self, done: int) -> None:
        if self._display and monotonic() >= self._next_draw:
            self._next_draw = monotonic() + _REDRAW_SECONDS
            self._display.update(self._display.task_ids[0], completed=done)
            self._display.start()
            self._display.refresh()

    def make_way(self) -> None:
        """Clear the bar for other output. It comes back once that has paused for a moment."""
        if self._display:
            self._next_draw = monotonic() + _QUIET_SECONDS
            if self._display.live.is_started:
                self._display.stop()


@contextmanager
def progress(
    label: str, total: int, hidden: bool = False, has_bar: bool = True
) -> Iterator[ProgressBar]:
    """Without `has_bar` it shows only figures, which are all ASCII."""
    is_shown = sys.stderr.isatty() and not hidden
    bar = ProgressBar(_display(label, total, has_bar) if is_shown else None)
    try:
        yield bar
    finally:
        bar.make_way()


def finish(work: Generator[int, None, T], label: str, first: int, last: int) -> T:
    """Run work that yields each tick it reaches, and return its result."""
    with progress(label, abs(last - first)) as show:
        while True:
            try:
                show(abs(next(work) - first))
            except StopIteration as end:
                result: T = end.value
                return result


def _display(label: str, total: int, has_bar: bool) -> "Progress":
    from rich.console import Console
    from rich.progress import (
        BarColumn,
        Progress,
        TaskProgressColumn,
        TextColumn,
        TimeRemainingColumn,
    )

    display = Progress(
        TextColumn("{task.description}", markup=False),
        *([BarColumn()] if has_bar else []),
        TaskProgressColumn(),
        TimeRemainingColumn(),
        console=Console(stderr=True, no_color=True),  # some terminals have no colour
        auto_refresh=False,  # a thread would not be safe in a process that forks
        transient=True,
        redirect_stdout=False,
    )
    display.add_task(label, total=total)
    return display
