"""The screen as rows of cells, and how styled text becomes cells."""

import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from rich.cells import cell_len, split_graphemes
from rich.color import Color, blend_rgb
from rich.color_triplet import ColorTriplet
from rich.segment import Segment
from rich.style import Style
from rich.terminal_theme import MONOKAI

from mmos_tui.model.text import printable
from mmos_tui.ui.terminal.marks import is_spacing_mark

RGB = tuple[int, int, int]


class Cell(NamedTuple):
    """One column of one row. The colours are as styled: `reverse` has not swapped them."""

    text: str = " "
    """A character with its marks, or "" in the second half of one that takes two columns."""
    foreground: RGB = (208, 208, 208)
    background: RGB = (0, 0, 0)
    bold: bool = False
    italic: bool = False
    underline: bool = False
    strike: bool = False
    reverse: bool = False

    @property
    def is_second_half(self) -> bool:
        return not self.text


Row = Sequence[Cell]
Grid = Sequence[Row]
BLANK = Cell()


def grid_text(grid: Grid) -> str:
    """Return the characters of a grid, one line a row."""
    return "\n".join("".join(cell.text for cell in row) for row in grid)


def cells_of(segments: Iterable[Segment], width: int) -> list[Cell]:
    """Return exactly `width` cells, none of which holds a control character."""
    cells: list[Cell] = []
    for text, style, control in segments:
        if not control:
            cells += _styled(text, style)
    if len(cells) > width and cells[width].is_second_half:
        cells[width - 1] = cells[width - 1]._replace(text=" ")
    return cells[:width] + [BLANK] * (width - len(cells))


def splice(row: Row, x: int, cells: Sequence[Cell]) -> Row:
    """Return the row with `cells` at `x`. A wide character that is cut in two becomes a space."""
    end = x + len(cells)
    result = [*row[:x], *cells, *row[end:]]
    if x and row[x].is_second_half:
        result[x - 1] = row[x - 1]._replace(text=" ")
    if end < len(row) and row[end].is_second_half:
        result[end] = row[end]._replace(text=" ")
    return result


@lru_cache(maxsize=4096)
def _styled(text: str, style: Style | None) -> tuple[Cell, ...]:
    return tuple(map(_cells_in(style).__getitem__, _columns(text)))


def _columns(text: str) -> Sequence[str]:
    """Split text into what each column holds, at the widths that Rich laid it out with."""
    if text.isascii() and text.isprintable():
        return text
    columns: list[str] = []
    for start, end, width in split_graphemes(text)[0]:
        if not width:
            continue
        # Terminals disagree on the width of joined emoji, so only the first is kept.
        base = printable(text[start])
        whole = base + "".join(filter(_is_accent, text[start + 1 : end]))
        if is_spacing_mark(base) and columns and columns[-1].strip():
            columns[-1:] = columns[-1] + whole, ""  # they are shaped together, so drawn together
        else:
            columns += [whole, *["" if cell_len(base) == 2 else " "] * (width - 1)]
    return columns


def _is_accent(character: str) -> bool:
    is_variation_selector = "\ufe00" <= character <= "\ufe0f"
    return unicodedata.category(character).startswith("M") and not is_variation_selector


class _SharedCells(dict[str, Cell]):
    """The cells of one look, by text. Sharing them lets rows be compared by identity."""

    def __init__(self, look: Cell) -> None:
        self._attributes = look[1:]

    def __missing__(self, text: str) -> Cell:
        cell = self[text] = Cell(text, *self._attributes)
        return cell


_shared_cells = lru_cache(maxsize=4096)(_SharedCells)


@lru_cache(maxsize=4096)
def _cells_in(style: Style | None) -> _SharedCells:
    if style is None:
        return _shared_cells(BLANK)
    foreground = _triplet(style.color, BLANK.foreground)
    background = _triplet(style.bgcolor, BLANK.background)
    if style.dim:
        foreground = blend_rgb(background, foreground, 0.66)
    flags = style.bold, style.italic, style.underline, style.strike, style.reverse
    return _shared_cells(Cell(" ", foreground[:], background[:], *map(bool, flags)))


def _triplet(colour: Color | None, default: RGB) -> ColorTriplet:
    if colour is None or colour.is_default:
        return ColorTriplet(*default)
    return colour.get_truecolor(MONOKAI)
