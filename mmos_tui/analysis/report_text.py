"""Plain text for reports. Widths are in a terminal's cells."""

import csv
import io
from collections.abc import Collection, Iterable, Sequence

from rich.cells import cell_len

from mmos_tui.model.text import printable
from mmos_tui.model.wrapping import broken_into_rows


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
    csv.writer(text, lineterminator="\n").writerows(map(csv_cell, row) for row in rows)
    return text.getvalue().removesuffix("\n").split("\n")


def csv_cell(value: object) -> object:
    """An apostrophe stops a spreadsheet from taking a user's text for a formula."""
    if value is None or isinstance(value, int | float):
        return value
    text = printable(str(value))
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def wrapped(text: str, width: int) -> list[str]:
    room = max(2, width)
    return broken_into_rows(printable(text), room, room)
