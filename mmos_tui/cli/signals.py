"""Lets a long command save its work when it is told to stop."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass


@dataclass
class StopSignal:
    signal: int = 0

    @property
    def status(self) -> int:
        """The exit status by which a shell reports that signal, or 0 if none came."""
        return self.signal and 128 + self.signal


@contextmanager
def catching_stop() -> Iterator[StopSignal]:
    """Notes the first Ctrl-C, SIGTERM or SIGHUP. A second one has its usual effect."""
    stop = StopSignal()
    wanted = signal.SIGINT, signal.SIGTERM, signal.SIGHUP
    # One that is ignored, as under nohup, stays so.
    usual = {n: handler for n in wanted if (handler := signal.getsignal(n)) != signal.SIG_IGN}

    def restore() -> None:
        for number, handler in usual.items():
            signal.signal(number, handler)

    def note(number: int, frame: object) -> None:
        stop.signal = number
        restore()

    for number in usual:
        signal.signal(number, note)
    try:
        yield stop
    finally:
        restore()
