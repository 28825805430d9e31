"""A progress bar on standard error, for terminals only."""

import sys
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from time import monotonic
from typing import TypeVar

T = TypeVar("T")

_REDRAW_SECONDS = 0.1


@contextmanager
def progress(
    label: str, total: int, hidden: bool = False, has_bar: bool = True
) -> Iterator[Callable[[int], None]]:
    """Yields a function to tell how much is done. It is cheap enough to call on every tick."""
    if hidden or not sys.stderr.isatty():
        yield lambda done: None
        return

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
        *[BarColumn()] * has_bar,
        TaskProgressColumn(),
        TimeRemainingColumn(),
        console=Console(stderr=True),
        auto_refresh=False,  # a thread would not be safe in a process that forks
        transient=True,
        redirect_stdout=False,
    )
    task, drawn_at = display.add_task(label, total=total), 0.0

    def show(done: int) -> None:
        nonlocal drawn_at
        if monotonic() - drawn_at >= _REDRAW_SECONDS:
            drawn_at = monotonic()
            display.update(task, completed=done, refresh=True)

    with display:
        yield show


def finish(work: Generator[int, None, T], label: str, first: int, last: int) -> T:
    """Run work that yields each tick it reaches, and return its result."""
    with progress(label, last - first) as show:
        while True:
            try:
                show(next(work) - first)
            except StopIteration as end:
                result: T = end.value
                return result
