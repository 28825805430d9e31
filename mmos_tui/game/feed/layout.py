"""Lays a game's own coordinates out on the tiles of a board."""

from __future__ import annotations

from dataclasses import dataclass
from math import ceil, floor, log10

import numpy as np

from mmos_tui.game.board import Board
from mmos_tui.model.feed import FeedExtent, FeedHello, FeedMap, FeedMapEdits, Look
from mmos_tui.model.motion import TOLERANCE, Point

_FITTED_TILES = 100  # about the longest side of a blank board whose tiles mmos chooses
_MOST_BLANK_TILES = 1000  # the same, where the game's own cells are the tiles
_MOST_MARGIN_TILES = 250  # how far beyond its map a board reaches, for actors that have left it
_GROWTH_TILES = 4  # a board grows in steps, so that the picture seldom shifts

# What these characters stand for, unless the game's legend says otherwise.
_USUAL_LEGEND = {" ": Look(), ".": Look(glyph="·", color="gray")}


@dataclass(frozen=True, slots=True)
class Layout:
    """Where a board lies in the game's coordinates, and how many tiles it has."""

    origin: Point  # the corner with the lowest x and y
    cell: float
    width: int
    height: int
    y_up: bool
    up: str | None

    @staticmethod
    def around(hello: FeedHello, drawn: FeedMap | None, extent: FeedExtent | None) -> Layout | None:
        """Cover the game's map and the positions outside it. Returns None if there is neither."""
        if drawn is not None:
            return _around_map(hello, drawn, extent)
        if extent is None:
            return None
        cell = _blank_cell(hello.cell, extent)
        (left, right), (low, high) = (
            _steps_around(extent.low[axis] / cell, extent.high[axis] / cell) for axis in (0, 1)
        )
        return Layout(
            (left * cell, low * cell), cell, right - left, high - low, hello.y_up, hello.up
        )

    def place(self, x: float, y: float) -> Point:
        """Turn a position in the game into one on the board, in tiles with y downwards."""
        column, row = (x - self.origin[0]) / self.cell, (y - self.origin[1]) / self.cell
        # On a grid, a position names a whole tile, so it is drawn in the middle of that tile.
        if (column + TOLERANCE) % 1 < 2 * TOLERANCE:
            column += 0.5
        if (row + TOLERANCE) % 1 < 2 * TOLERANCE:
            row += 0.5
        return column, self.height - row if self.y_up else row

    def board(self, drawn: FeedMap | None, edits: FeedMapEdits | None) -> Board:
        codes = np.full((self.height, self.width), ord(" "), np.uint32)
        looks: tuple[Look, ...] = (Look(),)
        terrain = np.zeros(codes.shape, np.uint32)
        if drawn is not None:
            width, height = len(drawn.rows[0]), len(drawn.rows)
            left, low = (round((drawn.origin[i] - self.origin[i]) / self.cell) for i in (0, 1))
            top = self.height - low - height if self.y_up else low
            part = codes[top : top + height, left : left + width]
            part[:] = np.frombuffer("".join(drawn.rows).encode("utf-32-le"), "<u4").reshape(
                height, width
            )
            for column, row, character in edits.cells if edits else ():
                part[row, column] = ord(character)
            used = np.flatnonzero(np.bincount(codes.ravel()))
            legend = _USUAL_LEGEND | drawn.legend
            looks = tuple(_look_of(chr(code), legend) for code in used.tolist())
            terrain = np.searchsorted(used, codes).astype(np.uint32)
        return Board(terrain, None, looks, self.origin, self.cell, self.y_up, self.up)


def _look_of(character: str, legend: dict[str, Look]) -> Look:
    look = legend.get(character, Look(glyph=character))
    is_only_a_color = look.color and not (look.glyph or look.ground)
    return Look(character, look.color) if is_only_a_color else look


def _around_map(hello: FeedHello, drawn: FeedMap, extent: FeedExtent | None) -> Layout:
    cell = hello.cell or 1.0
    corner, sides = [], []
    for axis, tiles in enumerate((len(drawn.rows[0]), len(drawn.rows))):
        start, first, end = drawn.origin[axis], 0, tiles
        if extent is not None:
            lowest = floor((extent.low[axis] - start) / cell)
            highest = floor((extent.high[axis] - start) / cell)
            first = max(-_MOST_MARGIN_TILES, min(0, lowest))
            end = min(tiles + _MOST_MARGIN_TILES, max(tiles, highest + 1))
        corner.append(start + first * cell)
        sides.append(end - first)
    return Layout((corner[0], corner[1]), cell, sides[0], sides[1], hello.y_up, hello.up)


def _blank_cell(given: float | None, extent: FeedExtent) -> float:
    """The game's own cell if the board then has a workable size, or else a round one that fits."""
    span = max(extent.high[0] - extent.low[0], extent.high[1] - extent.low[1])
    own = given or (1.0 if extent.is_grid or span < TOLERANCE else None)
    if own and span / own <= _MOST_BLANK_TILES:
        return own
    least = span / _FITTED_TILES
    power = 10.0 ** floor(log10(least))
    return next(power * factor for factor in (1, 2, 5, 10, 20) if power * factor >= least)


def _steps_around(low: float, high: float) -> tuple[int, int]:
    """The first tile, and the one after the last, of whole steps that hold both positions."""
    step = _GROWTH_TILES
    return floor(low / step) * step, ceil((floor(high + TOLERANCE) + 1) / step) * step
