"""A rectangle of cells that the map is drawn on, and how it becomes lines of styled text."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from rich.cells import cell_len
from rich.color import Color
from rich.segment import Segment
from rich.style import Style

from mmos_tui.model.text import printable
from mmos_tui.ui.ink import Line
from mmos_tui.ui.map.looks import DARK, Thing, Tint
from mmos_tui.ui.map.paint import Palette, rgb
from mmos_tui.ui.terminal import RGB
from mmos_tui.world.map.terrain import Mask

Cell = tuple[int, int]  # column and row

BOLD, UNDERLINE = 1, 2
_TINT_SHARE = 0.2
_CHANNELS = np.array([1 << 16, 1 << 8, 1], np.int64)
SHADE = ord("░")


class Canvas:
    """Glyphs, inks and backgrounds ("papers"), indexed [row, column]. Drawing outside is ignored.

    Whatever must stay legible claims its cells, and text is written only where nothing has.
    """

    def __init__(self, tiles: NDArray[np.void], palette: Palette) -> None:
        self.tiles, self.palette = tiles, palette
        self.glyphs, self.inks, self.papers = tiles["ch"], tiles["fg"], tiles["bg"]
        self.rows, self.columns = tiles.shape
        self.emphasis = np.zeros(tiles.shape, np.uint8)
        self.claimed: Mask = np.zeros(tiles.shape, np.bool_)

    def copy(self) -> Canvas:
        copy = Canvas(self.tiles.copy(), self.palette)
        copy.claimed[:] = self.claimed
        return copy

    def holds(self, cell: Cell) -> bool:
        return 0 <= cell[0] < self.columns and 0 <= cell[1] < self.rows

    def is_free(self, cell: Cell, length: int = 1) -> bool:
        """Whether that many cells from this one rightwards are on the canvas, and unclaimed."""
        column, row = cell
        is_inside = self.holds(cell) and column + length <= self.columns
        return is_inside and 1 not in self.claimed[row, column : column + length].tobytes()

    def put(self, cell: Cell, thing: Thing, claims: bool = False) -> None:
        """Replace the glyph, and keep the ground's colour behind it."""
        if self.holds(cell):
            at = cell[::-1]
            self.glyphs[at], self.inks[at] = ord(thing.glyph), thing.ink
            self.claimed[at] |= claims

    def light(self, cell: Cell, paper: RGB, ink: RGB = DARK) -> None:
        if self.holds(cell):
            at = cell[::-1]
            if self.glyphs[at] == SHADE:
                self.glyphs[at] = ord(" ")
            self.papers[at], self.inks[at] = paper, ink
            self.emphasis[at] |= BOLD

    def glow(self, cell: Cell, colour: RGB, radius: float, strength: float) -> None:
        """Cast light on the ground around a cell. Only true colour can show it."""
        if self.palette != "truecolor":
            return
        # A cell is twice as tall as it is wide.
        across, down = np.arange(self.columns) - cell[0], 2 * (np.arange(self.rows) - cell[1])
        shares = strength * (1 - np.hypot(across[None, :], down[:, None]) / radius)
        lit = shares > 0
        self._blend(lit, colour, shares[lit][:, None])

    def tint(self, where: Mask, tint: Tint) -> None:
        if self.palette == "truecolor":
            self._blend(where, tint.colour, _TINT_SHARE)
        elif self.palette == "256":
            self.papers[where] = tint.flat
        else:
            edge = _edge(where) & ~self.claimed
            self.glyphs[edge], self.inks[edge] = ord(tint.glyph), tint.colour

    def write(
        self, text: str, starts: Iterable[Cell], ink: RGB, emphasis: int = 0
    ) -> tuple[int, slice] | None:
        """Write from the first of those cells that has room. Returns the row and columns used."""
        # A cell holds one character, so a wide one would shift the rest of its row.
        if any(cell_len(glyph) != 1 for glyph in printable(text)):
            return None
        for column, row in starts:
            # It keeps a cell clear on each side, or it would read as one word with its neighbour.
            end = column + len(text)
            left, right = max(0, column - 1), min(self.columns, end + 1)
            if column >= 0 and end <= self.columns and self.is_free((left, row), right - left):
                self.glyphs[row, left:right] = ord(" ")
                span = row, slice(column, end)
                self.glyphs[span], self.inks[span] = [ord(glyph) for glyph in printable(text)], ink
                self.emphasis[span], self.claimed[span] = emphasis, True
                return span
        return None

    def to_lines(self, known: dict[bytes, Line]) -> tuple[list[Line], dict[bytes, Line]]:
        """Its rows as text, and a cache of them. Pass that in next time to reuse unchanged rows."""
        pens = self.inks @ _CHANNELS << 26 | self.papers @ _CHANNELS << 2 | self.emphasis
        lines, cache = [], {}
        for glyphs, row in zip(np.ascontiguousarray(self.glyphs, "<u4"), pens, strict=True):
            key = glyphs.tobytes() + row.tobytes()
            if (line := known.get(key)) is None:
                text = glyphs.tobytes().decode("utf-32-le")
                cuts = [0, *(np.flatnonzero(row[1:] != row[:-1]) + 1).tolist()]
                texts = [text[start:end] for start, end in pairwise([*cuts, None])]
                line = list(map(_segment, texts, row[cuts].tolist()))
            lines.append(line)
            cache[key] = line
        return lines, cache

    def _blend(self, where: Mask, colour: RGB, share: float | NDArray[np.float64]) -> None:
        papers = self.papers[where]
        self.papers[where] = papers + (np.array(colour) - papers) * share


@lru_cache(maxsize=4096)
def _segment(text: str, pen: int) -> Segment:
    """A busy map has thousands of these, and few different ones."""
    return Segment(text, _style(pen))


@lru_cache(maxsize=4096)
def _style(pen: int) -> Style:
    ink, paper = (Color.from_rgb(*rgb(part & 0xFFFFFF)) for part in (pen >> 26, pen >> 2))
    return Style(color=ink, bgcolor=paper, bold=bool(pen & BOLD), underline=bool(pen & UNDERLINE))


def _edge(area: Mask) -> Mask:
    padded = np.pad(area, 1, mode="edge")
    return area & ~(padded[:-2, 1:-1] & padded[2:, 1:-1] & padded[1:-1, :-2] & padded[1:-1, 2:])
