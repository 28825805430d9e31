"""What a session has to tell its user: a message, or the progress of long work."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from mmos_tui.model.errors import InputError
from mmos_tui.model.text import printable, printable_lines

Tone = Literal["plain", "hit", "warning", "error"]


class Notice(NamedTuple):
    text: str
    tone: Tone = "plain"


class FailedDecision(NamedTuple):
    actor: int
    tick: int
    branch: str


class Fault(InputError):
    """A user's code or file failed. The message is one line, and `traceback` is the rest."""

    def __init__(
        self, message: str, traceback: str = "", decision: FailedDecision | None = None
    ) -> None:
        super().__init__(message, traceback, decision)
        self.message, self.traceback = printable(message), printable_lines(traceback)
        self.decision = decision

    def __str__(self) -> str:
        return f"{self.message}\n{self.traceback}".rstrip()


@dataclass
class Task:
    """Work that takes a while. It is done in slices, and can be cancelled."""

    label: str
    steps: Iterator[int]  # yields the tick that it has reached
    start: int
    end: int
    reached: int
    needs_the_past: bool = False  # then the cap waits until it has ended

    @property
    def share_done(self) -> float | None:
        """From 0 to 1, or None once the work has passed the last tick that was known."""
        share = (self.reached - self.start) / ((self.end - self.start) or 1)
        return max(0.0, share) if share <= 1 and self.end != self.start else None
