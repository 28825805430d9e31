"""Plain text for reports. Widths are in a terminal's cells."""

from collections.abc import Collection, Sequence

from rich.cells import cell_len, chop_cells

from mmos_tui.model.text import printable
from mmos_tui.model.ticks import format_time


def moment(tick: int) -> str:
    return f"{format_time(tick)} (tick {tick})"


def who(name: str, actor: int | None) -> str:
    return "the world" if actor is None else f"{name} #{actor}".strip()


def number(value: float, sign: str = "") -> str:
    digits = 0 if abs(value) >= 1000 else 1 if abs(value) >= 10 else 2
    text = f"{value:{sign},.{digits}f}"
    text = text.rstrip("0").removesuffix(".") if digits else text
    return "0" if text in ("+0", "-0") else text


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def padded(text: str, width: int, right: bool = False) -> str:
    gap = " " * (width - cell_len(text))
    return gap + text if right else text + gap


def table(rows: Sequence[Sequence[str]], left: Collection[int] = (0,)) -> list[str]:
    """Columns are set to the right, but for those numbered in `left`."""
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    return [
        "  ".join(padded(cell, widths[i], i not in left) for i, cell in enumerate(row)).rstrip()
        for row in cells
    ]


def wrapped(text: str, width: int, indent: str = "") -> list[str]:
    """Lines after the first begin with `indent`."""
    lines: list[str] = []
    for word in printable(text).split():
        for piece in chop_cells(word, max(2, width - len(indent))):
            if lines and cell_len(lines[-1]) + 1 + cell_len(piece) <= width:
                lines[-1] += f" {piece}"
            else:
                lines.append(indent * bool(lines) + piece)
    return lines or [""]
