"""Simulated time: ticks, seconds, and how people write them."""

import re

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


def parse_time(text: str) -> int:
    """Return the tick for `90`, `90s`, `10m`, `1h30m`, `1924t` or `03:12.4`."""
    written = text.strip().lower()
    if match := _TICKS.fullmatch(written):
        return int(match[1] or match[2])
    if written and (match := _CLOCK.fullmatch(written) or _UNITS.fullmatch(written)):
        hours, minutes, seconds = (float(part or 0) for part in match.groups())
        return to_ticks(hours * 3600 + minutes * 60 + seconds)
    raise InputError(f'"{text}" is not a time. Write 90, 90s, 10m, 1h30m, 1924t or 03:12.4.')


def format_time(tick: int) -> str:
    """Return `03:12.4`, or `1:03:12.4` from one hour on."""
    seconds, tenths = divmod(tick, TICKS_PER_SECOND)
    minutes, seconds = divmod(seconds, 60)
    hours, minutes = divmod(minutes, 60)
    return f"{f'{hours}:' if hours else ''}{minutes:02}:{seconds:02}.{tenths}"
