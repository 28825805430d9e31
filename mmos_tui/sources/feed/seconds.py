"""Turns a game's times, in seconds, into whole ticks."""

from contextlib import suppress
from datetime import UTC, datetime
from math import gcd

_MICRO, _MILLI, _SECOND = 10**3, 10**6, 10**9  # in nanoseconds
_CALENDAR = 10**8 * _SECOND  # a later time is a date, since no game runs for three years


def is_in_milliseconds(time: object) -> bool:
    """Whether it is a date as Java and JavaScript give it. As seconds it would be 30,000 years."""
    return isinstance(time, int | float) and 1e12 <= time < 1e13


def nanoseconds(time: object) -> int | None:
    """For a number of seconds, or a date or a time of day in ISO form. Anything else gives None."""
    if type(time) is str:
        with suppress(ValueError):
            date = datetime.fromisoformat(f"1970-01-01T{time}" if time[2:6:3] == "::" else time)
            time = date.replace(tzinfo=date.tzinfo or UTC).timestamp()
    if not isinstance(time, int | float) or type(time) is bool or not abs(time) < 1e15:
        return None
    if is_in_milliseconds(time):
        return round(time * 1e3) * _MICRO
    # In a large number, the last digits are only noise.
    return round(time * _SECOND) if abs(time) < 1e6 else round(time * 1e6) * _MICRO


class Seconds:
    """Finds the longest tick on which each moment falls. Until then, a tick is a microsecond."""

    def __init__(self) -> None:
        self.origin, self._step = 0, _MICRO
        self._earliest: int | None = None
        self._last = self._fine_step = self._micro_step = 0
        self._is_fine = False  # whether two moments were less than a microsecond apart

    @property
    def tick_seconds(self) -> float:
        return self._step / _SECOND

    def tick(self, moment: int) -> int:
        return (moment - self.origin + self._step // 2) // self._step

    def see(self, moment: int) -> None:
        self._earliest = moment if self._earliest is None else min(self._earliest, moment)
        self._is_fine |= 1 < abs(moment - self._last) < _MICRO
        self._last, self._fine_step = moment, gcd(self._fine_step, moment)
        self._micro_step = gcd(self._micro_step, (moment + _MICRO // 2) // _MICRO * _MICRO)

    def fit(self) -> None:
        step = (self._fine_step if self._is_fine else self._micro_step) or _SECOND
        if step % _MILLI:  # the clock shows more than three decimals only for a tick this short
            step = max(10**power for power in range(6) if step % 10**power == 0)
        self._step = step if step < _CALENDAR else gcd(step, _SECOND)  # a lone date is no step
        if self._earliest and not 0 <= self._earliest < _CALENDAR:
            self.origin = self._earliest
