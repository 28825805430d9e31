"""Plain text for reports. Widths are in a terminal's cells."""

import csv
import io
from collections.abc import Collection, Iterable, Sequence

from rich.cells import cell_len, chop_cells

from mmos_tui.model.text import printable
from mmos_tui.model.ticks import TENTHS, TimeScale


def moment(tick: int, times: TimeScale = TENTHS) -> str:
    return f"{times.format(tick)} (tick {tick})" if times.tick_seconds else f"tick {tick}"


def duration(times: TimeScale, ticks: int) -> str:
    return f"{number(times.seconds(ticks))} s" if times.tick_seconds else plural(ticks, "tick")


def who(name: str, actor: int | None) -> str:
    return "the world" if actor is None else f"{name} #{actor}".strip()


def number(value: float, sign: str = "") -> str:
    digits = 0 if abs(value) >= 1000 else 1 if abs(value) >= 10 else 2
    text = f"{value:{sign},.{digits}f}"
    text = text.rstrip("0").removesuffix(".") if digits else text
    return "0" if text in ("+0", "-0") else text


def plural(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def padded(text: str, width: int, right: bool = False) -> str:
    gap = " " * (width - cell_len(text))
    return gap + text if right else text + gap


def table(rows: Sequence[Sequence[str]], left: Collection[int] = (0,)) -> list[str]:
    """Lay out rows in columns. Those numbered in `left` are aligned left, and the rest right."""
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    return [
        "  ".join(padded(cell, widths[i], i not in left) for i, cell in enumerate(row)).rstrip()
        for row in cells
    ]


def csv_lines(rows: Iterable[Sequence[object]]) -> list[str]:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_csv_cell, row) for row in rows)
    return text.getvalue().removesuffix("\n").split("\n")


def _csv_cell(value: object) -> object:
    """An apostrophe stops a spreadsheet from taking a user's text for a formula."""
    if value is None or isinstance(value, int | float):
        return value
    text = printable(str(value))
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def wrapped(text: str, width: int, indent: str = "") -> list[str]:
    """Lines after the first begin with `indent`."""
    lines: list[str] = []
    for word in printable(text).split():
        for piece in chop_cells(word, max(2, width - len(indent))):
            if lines and cell_len(lines[-1]) + 1 + cell_len(piece) <= width:
                lines[-1] += f" {piece}"
            else:
                lines.append(indent + piece if lines else piece)
    return lines or [""]
