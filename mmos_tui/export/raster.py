"""Draws cells as pixels. Each glyph is drawn once, as a mask that is exactly a cell in size."""

import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from mmos_tui.export import shapes
from mmos_tui.export.typeface import (
    BASELINE,
    CELL_HEIGHT,
    CELL_WIDTH,
    FONT_SIZE,
    font_file,
    ink_and_paper,
)
from mmos_tui.model.errors import InputError
from mmos_tui.model.text import printable
from mmos_tui.ui.terminal import Cell, Grid, Row
from mmos_tui.ui.terminal.marks import is_spacing_mark

Pixels = NDArray[np.uint8]
Font = ImageFont.FreeTypeFont

PNG_SCALE = 2  # sharp on a dense screen too
_NO_CHARACTER = "\uffff"  # every font draws its sign for a missing glyph


class CellMasks:
    """How much ink, from 0 to 255, each pixel of a cell gets."""

    def __init__(self, scale: int, extra_fonts: Sequence[Path] = ()) -> None:
        self._scale = scale
        self.width, self.height = CELL_WIDTH * scale, CELL_HEIGHT * scale
        self.missing: set[str] = set()
        """The characters that no font had."""
        extra = [_load(path, scale) for path in extra_fonts]
        regular, bold = _load(font_file(False), scale), _load(font_file(True), scale)
        self._fonts = {False: [regular, *extra], True: [bold, regular, *extra]}
        self._known: dict[object, Pixels] = {}

    def at(self, row: Row, x: int) -> Pixels:
        cell, start = (row[x - 1], self.width) if row[x].is_second_half else (row[x], 0)
        is_wide = bool(start) or (x + 1 < len(row) and row[x + 1].is_second_half)
        key = cell.text, cell.bold, cell.underline, cell.strike, is_wide
        if key not in self._known:
            self._known[key] = self._draw(cell, 2 if is_wide else 1)
        return self._known[key][:, start : start + self.width]

    def _draw(self, cell: Cell, columns: int) -> Pixels:
        if cell.text in shapes.CORNERS:
            mask = self._corner(*shapes.CORNERS[cell.text])
        elif cell.text.isspace() or shapes.is_shape(cell.text):
            mask = np.zeros((self.height, self.width * columns), np.uint8)
        elif mark := next(filter(is_spacing_mark, cell.text[1:]), None):
            letter, _, rest = cell.text.partition(mark)
            mask = np.hstack([self._letter(part, cell.bold, 1) for part in (letter, mark + rest)])
        else:
            mask = self._letter(cell.text, cell.bold, columns)
        for box in shapes.boxes_of(cell):
            left, top, right, bottom = (int(edge * self._scale + 0.5) for edge in box[:4])
            mask[top:bottom, left * columns : right * columns] = round(255 * box.opacity)
        return mask

    def _letter(self, text: str, bold: bool, columns: int) -> Pixels:
        scale, width = self._scale, self.width * columns
        image = Image.new("L", (width, self.height))
        pen = ImageDraw.Draw(image)
        text, parts = unicodedata.normalize("NFC", text), unicodedata.normalize("NFD", text)
        if not self._font_for(text[0], bold) and all(self._font_for(c, bold) for c in parts):
            text = parts
        for index, character in enumerate(text):
            if (font := self._font_for(character, bold)) is None:
                self.missing.add(character)
                if index == 0:
                    frame = scale, 3 * scale, width - scale - 1, (BASELINE + 1) * scale - 1
                    pen.rectangle(frame, outline=255, width=scale)
                continue
            left, _, right, _ = font.getbbox(character, anchor="ls")
            if (advance := font.getlength(character)) > width + scale:
                font = font.font_variant(size=font.size * width / advance)
                advance = width
            x = (width - advance) / 2 if advance else (width - left - right) / 2
            pen.text((round(x), BASELINE * scale), character, 255, font, anchor="ls")
        return np.array(image)

    def _font_for(self, character: str, bold: bool) -> Font | None:
        return next((font for font in self._fonts[bold] if _has(font, character)), None)

    def _corner(self, dx: int, dy: int) -> Pixels:
        scale, radius = self._scale, shapes.CORNER_RADIUS
        ys, xs = (np.mgrid[: self.height, : self.width] + 0.5) / scale
        # How far each pixel is from the arc's centre, towards the bend.
        u, v = radius - (xs - shapes.MIDDLE_X) * dx, radius - (ys - shapes.MIDDLE_Y) * dy
        away = np.where((u > 0) & (v > 0), np.sqrt(u * u + v * v), np.maximum(u, v)) - radius
        ink: Pixels = (np.clip((0.5 - abs(away)) * scale + 0.5, 0, 1) * 255).astype(np.uint8)
        return ink


def _load(path: Path, scale: int) -> Font:
    try:
        with path.open("rb") as file:
            return Font(file, FONT_SIZE * scale, layout_engine=ImageFont.Layout.BASIC)
    except OSError as error:
        cause = error.strerror or "it is not a TrueType or OpenType font"
        raise InputError(printable(f"Cannot read the font {path}: {cause}.")) from None


def _has(font: Font, character: str) -> bool:
    return bytes(font.getmask(character)) != bytes(font.getmask(_NO_CHARACTER))


def blend(inks: Pixels, papers: Pixels, shares: Pixels) -> Pixels:
    """Colours, with the channels on the last axis. A share of 255 is all ink."""
    share = shares[..., None].astype(np.uint16)
    mixed: Pixels = ((inks * share + papers * (255 - share) + 127) // 255).astype(np.uint8)
    return mixed


def changed_cells(before: Grid, grid: Grid) -> list[tuple[int, int]]:
    """The x and y of each cell that must be drawn again. `before` is empty at the start."""
    return [
        (x, y)
        for y, row in enumerate(grid)
        if not before or row != before[y]
        for x, cell in enumerate(row)
        if not before
        or cell != before[y][x]
        or (cell.is_second_half and row[x - 1] != before[y][x - 1])
    ]


def picture_of(grid: Grid, masks: CellMasks) -> Image.Image:
    strips = []
    for row in grid:
        colours = np.array([ink_and_paper(cell) for cell in row], np.uint8)
        colours = colours.repeat(masks.width, axis=0)
        shares = np.hstack([masks.at(row, x) for x in range(len(row))])
        strips.append(blend(colours[:, 0], colours[:, 1], shares))
    return Image.fromarray(np.vstack(strips))


def write_png(grid: Grid, file: BinaryIO, masks: CellMasks) -> None:
    picture_of(grid, masks).save(file, "PNG", optimize=True)
