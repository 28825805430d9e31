"""How large and how long an export can be, and how large and long it was."""

import re
from collections.abc import Sequence, Sized
from pathlib import Path

from mmos_tui.model.errors import InputError
from mmos_tui.model.text import printable
from mmos_tui.model.ticks import TICKS_PER_SECOND

Size = tuple[int, int]  # columns and rows

FRAME_MS = 100
DEFAULT_SIZE = 120, 36
SMALLEST, LARGEST = (40, 12), (300, 100)
BYTES_A_MINUTE = {".cast": 2_000_000, ".gif": 5_000_000, ".mp4": 5_000_000}  # at the default size
LONGEST_GIF_MINUTES, LONGEST_MINUTES = 10, 60
SIMULATED_HOURS = 4  # by a demo, which keeps its run in memory
LAST_TICK = SIMULATED_HOURS * 3600 * TICKS_PER_SECOND


def parse_size(text: str) -> Size:
    match = re.fullmatch(r"([0-9]{1,9}) *[xX×] *([0-9]{1,9})", text.strip())
    if not match:
        raise InputError(printable(f'"{text}" is not a size. Write COLUMNSxROWS, such as 120x36.'))
    columns, rows = int(match[1]), int(match[2])
    if not (SMALLEST[0] <= columns <= LARGEST[0] and SMALLEST[1] <= rows <= LARGEST[1]):
        least, most = ("{}x{}".format(*size) for size in (SMALLEST, LARGEST))
        raise InputError(f"A size is from {least} to {most}, not {columns}x{rows}.")
    return columns, rows


def screens_in(grid: Sequence[Sized]) -> float:
    """How many screens of the default size a grid counts as. A smaller one counts as one."""
    return max(1.0, len(grid[0]) * len(grid) / (DEFAULT_SIZE[0] * DEFAULT_SIZE[1]))


def check_length(ms: float, suffix: str, advice: str) -> None:
    what, minutes = ("A GIF", LONGEST_GIF_MINUTES) if suffix == ".gif" else ("It", LONGEST_MINUTES)
    if ms > minutes * 60_000:
        raise InputError(f"{what} can last at most {minutes} minutes. {advice}")


def summary(path: Path, length: int | str) -> str:
    """Such as `fight.gif (12.4 s, 310 kB)`. A length that is a number is in milliseconds."""
    size = path.stat().st_size
    weight = f"{size / 1e6:.1f} MB" if size >= 999_500 else f"{max(1, round(size / 1000))} kB"
    lasts = f"{length / 1000:,.1f} s" if isinstance(length, int) else length
    return printable(f"{path} ({lasts}, {weight})")
