"""Turns wall time into ticks, and measures the speed that is really reached."""

from math import inf, isinf

from mmos_tui.model.errors import InputError
from mmos_tui.model.text import printable
from mmos_tui.model.ticks import TICKS_PER_SECOND

SPEEDS = (0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 64.0, inf)
# A virtual clock has no machine to be as fast as, so there max is this.
VIRTUAL_MAX_SPEED = 256.0

_BACKLOG_SECONDS = 0.25  # time owed beyond this is forgiven, not caught up in a rush
_MEASURE_SECONDS = 1.0


def parse_speed(text: str) -> float:
    written = text.strip().lower()
    if written == "max":
        return inf
    try:
        speed = float(written.rstrip("x×"))
    except ValueError:
        speed = 0.0
    if not SPEEDS[0] <= speed <= SPEEDS[-2]:
        raise InputError(printable(f'A speed is from 0.25 to 64, or max, not "{text}".'))
    return speed


def format_speed(speed: float) -> str:
    return "max" if isinf(speed) else f"{speed:g}×"


class Clock:
    """Counts the ticks that are owed as wall time passes."""

    def __init__(self) -> None:
        self.speed = 1.0
        self.ticks_per_second: float = TICKS_PER_SECOND  # at a speed of 1
        self.running = False
        self.reached: float | None = None  # over the last second or so
        self._owed = 0.0
        self._seconds, self._ticks = 0.0, 0

    @property
    def is_behind(self) -> bool:
        return self.running and self.reached is not None and self.reached < 0.9 * self.speed

    @property
    def owes_a_tick(self) -> bool:
        return self.running and self._owed >= 1 - 1e-9

    @property
    def seconds_to_next_tick(self) -> float:
        return (
            max(0.0, 1 - self._owed) / (self.speed * self.ticks_per_second) if self.running else inf
        )

    def set(self, *, running: bool | None = None, speed: float | None = None) -> None:
        self.running = self.running if running is None else running
        self.speed = speed or self.speed
        self.reached, self._owed, self._seconds, self._ticks = None, 0.0, 0.0, 0

    def change_speed(self, faster: bool) -> None:
        if faster:
            self.set(speed=next((s for s in SPEEDS if s > self.speed), SPEEDS[-1]))
        else:
            self.set(speed=next((s for s in reversed(SPEEDS) if s < self.speed), SPEEDS[0]))

    def pass_time(self, seconds: float, is_virtual: bool) -> None:
        if not self.running:
            return
        if is_virtual:
            self._owed += seconds * min(self.speed, VIRTUAL_MAX_SPEED) * self.ticks_per_second
            return
        rate = self.speed * self.ticks_per_second
        most = 1 + rate * _BACKLOG_SECONDS
        self._owed = inf if isinf(rate) else min(self._owed + seconds * rate, most)
        self._seconds += seconds
        # At a low speed one tick more or less would look like falling behind.
        if self._seconds >= max(_MEASURE_SECONDS, 20 / rate):
            self.reached = self._ticks / self.ticks_per_second / self._seconds
            self._seconds, self._ticks = 0.0, 0

    def spend(self, ticks: int = 1) -> None:
        self._owed -= ticks
        self._ticks += ticks

    def forgive(self) -> None:
        """Forget all but one of the ticks that are owed, because there is none to run just now."""
        self._owed = min(self._owed, 1.0)
