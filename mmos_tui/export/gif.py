"""Writes a GIF frame by frame. Each frame holds only the cells that changed, in its own palette.

Pillow's `save_all` would keep every frame in memory, so only its encoder of one frame is used.
"""

import struct
from typing import BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image

from mmos_tui.export.encoder import Encoder
from mmos_tui.export.raster import CellMasks, Pixels, blend, changed_cells
from mmos_tui.export.typeface import ink_and_paper
from mmos_tui.ui.terminal import RGB, Grid

_SHADES = 6  # between paper and ink, with both: more would not be seen, and would pack worse
_COLOURS = 255  # and one that is transparent
_LONGEST_DELAY_MS = 655_350
_LOOP_FOR_EVER = b"!\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"


class _Patch(NamedTuple):
    """One frame of the GIF: the rectangle around the changed cells, and where it goes."""

    image: Image.Image
    offset: tuple[int, int]


class GifEncoder(Encoder):
    """Writes a GIF that loops for ever."""

    def __init__(self, file: BinaryIO, masks: CellMasks) -> None:
        self._file, self._masks = file, masks
        self._shown: Grid = []
        self._patch: _Patch | None = None  # written once it is known how long it stays
        self._ms = 0

    def show(self, grid: Grid, ms: int) -> None:
        if not self._shown:
            size = len(grid[0]) * self._masks.width, len(grid) * self._masks.height
            self._file.write(b"GIF89a" + struct.pack("<HHBBB", *size, 0x70, 0, 0) + _LOOP_FOR_EVER)
        if changed := changed_cells(self._shown, grid):
            self._write_patch()
            self._patch, self._shown = self._draw(grid, changed), grid
        self._ms += ms

    def finish(self) -> None:
        self._write_patch()
        self._file.write(b";")

    def _draw(self, grid: Grid, changed: list[tuple[int, int]]) -> _Patch:
        numbers: dict[tuple[RGB, RGB], int] = {}
        pair_of = [numbers.setdefault(ink_and_paper(grid[y][x]), len(numbers)) for x, y in changed]
        shares = np.array([self._masks.at(grid[y], x) for x, y in changed], np.int32)
        # A tone is one shade of one pair of colours.
        tones = np.array(pair_of)[:, None, None] * _SHADES + (shares * (_SHADES - 1) + 127) // 255
        pairs = np.array(list(numbers), np.uint8)
        steps = np.linspace(0, 255, _SHADES).astype(np.uint8)
        colours = blend(pairs[:, :1], pairs[:, 1:], steps).reshape(-1, 3)
        palette, index_of = _palette(colours, np.bincount(tones.ravel(), minlength=len(colours)))

        xs, ys = np.array(changed).T
        left, top, (_, height, width) = int(xs.min()), int(ys.min()), shares.shape
        rows, columns = ys.max() - top + 1, xs.max() - left + 1
        pixels = np.zeros((rows, height, columns, width), np.uint8)
        pixels[ys - top, :, xs - left, :] = index_of[tones] + 1
        image = Image.fromarray(pixels.reshape(rows * height, columns * width))
        image.putpalette(bytes(3) + palette.tobytes())
        return _Patch(image, (left * width, top * height))

    def _write_patch(self) -> None:
        if self._patch:
            is_whole = self._patch.image.getextrema()[0] != 0
            parts = GifImagePlugin.getdata(
                self._patch.image,
                self._patch.offset,
                duration=min(self._ms, _LONGEST_DELAY_MS),
                disposal=1,
                include_color_table=True,
                **({} if is_whole else {"transparency": 0}),
            )
            self._file.writelines(parts)
            parts.clear()  # Pillow keeps this list on a class, which is slow to be collected
        self._ms = 0


def _palette(colours: Pixels, counts: NDArray[np.intp]) -> tuple[Pixels, Pixels]:
    """A palette, and the place in it for each colour. It is exact if there is room.

    It takes real colours, the most missed first. Averages would make flat ground shimmer.
    """
    wide, weights = colours.astype(np.int64), counts.astype(np.int64)
    errors = np.full(len(colours), 3 * 256**2)
    index_of = np.zeros(len(colours), np.uint8)
    chosen: list[int] = []
    while len(chosen) < _COLOURS and (missed := errors * weights).any():
        chosen.append(int(missed.argmax()))
        distances = ((wide - wide[chosen[-1]]) ** 2).sum(axis=1)
        index_of[distances < errors] = len(chosen) - 1
        errors = np.minimum(errors, distances)
    return colours[chosen], index_of
