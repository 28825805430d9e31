"""Simulated time: ticks, seconds, and how people write them."""

import re
from dataclasses import dataclass
from math import ceil, log10

from mmos_tui.model.errors import InputError

TICKS_PER_SECOND = 10
TICK_SECONDS = 1 / TICKS_PER_SECOND
NEVER = 2**53

_NUMBER = r"(\d{1,12}(?:\.\d*)?|\.\d+)"
_TICKS = re.compile(r"(\d{1,14}) ?t|tick (\d{1,14})")
_UNITS = re.compile(rf"(?:{_NUMBER} ?h ?)?(?:{_NUMBER} ?m ?)?(?:{_NUMBER} ?s?)?")
_CLOCK = re.compile(r"(?:(\d{1,9}):(?=[0-5]?\d:))?(\d{1,9}):([0-5]\d(?:\.\d*)?)")


def to_ticks(seconds: float) -> int:
    return round(seconds * TICKS_PER_SECOND)


def to_seconds(ticks: int) -> float:
    return ticks / TICKS_PER_SECOND


@dataclass(frozen=True, slots=True)
class TimeScale:
    """How long a game's ticks are. For a game that does not say, times are written in ticks."""

    tick_seconds: float | None

    @property
    def ticks_per_second(self) -> float:
        """The pace of the clock at a speed of 1."""
        return 1 / (self.tick_seconds or TICK_SECONDS)

    def ticks(self, seconds: float) -> int:
        return round(seconds * self.ticks_per_second)

    def seconds(self, ticks: int) -> float:
        return ticks / self.ticks_per_second

    def parse(self, text: str) -> int:
        """Return the tick for `90`, `90s`, `10m`, `1h30m`, `1924t` or `03:12.4`."""
        written = text.strip().lower()
        if match := _TICKS.fullmatch(written):
            return int(match[1] or match[2])
        if self.tick_seconds is None:
            if _TICKS.fullmatch(f"{written}t"):
                return int(written)
            raise InputError(
                f'"{text}" is not a tick. This game gives no tick_seconds, so write 90 or 90t.'
            )
        if written and (match := _CLOCK.fullmatch(written) or _UNITS.fullmatch(written)):
            hours, minutes, seconds = (float(part or 0) for part in match.groups())
            return self.ticks(hours * 3600 + minutes * 60 + seconds)
        raise InputError(f'"{text}" is not a time. Write 90, 90s, 10m, 1h30m, 1924t or 03:12.4.')

    def format(self, tick: int) -> str:
        """Return `03:12.4`, `1:03:12.4` from one hour on, or `1924t` if a tick has no length."""
        if self.tick_seconds is None:
            return f"{tick}t"
        # Short ticks need more decimals, or two of them would read alike.
        digits = max(1, ceil(-log10(self.tick_seconds) - 1e-9))
        exact = (n for n in range(digits, 4) if round(self.tick_seconds, n) == self.tick_seconds)
        digits = next(exact, digits)  # a quarter of a second is not 0.2
        seconds, fraction = divmod(round(self.seconds(tick) * 10**digits), 10**digits)
        minutes, seconds = divmod(seconds, 60)
        hours, minutes = divmod(minutes, 60)
        return f"{f'{hours}:' if hours else ''}{minutes:02}:{seconds:02}.{fraction:0{digits}}"


# The built-in game's scale. Code that also serves feeds uses `Game.times`.
TENTHS = TimeScale(TICK_SECONDS)
parse_time, format_time = TENTHS.parse, TENTHS.format
