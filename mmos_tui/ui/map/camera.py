"""Which part of the world each cell of the map shows."""

from __future__ import annotations

from dataclasses import dataclass, replace
from math import floor

import numpy as np
from numpy.typing import NDArray

from mmos_tui.game.board import Board
from mmos_tui.model.motion import Point, Tile
from mmos_tui.ui.map.canvas import Cell
from mmos_tui.ui.scene import Zoom

# Scrolling repaints every cell, so the camera jumps, and only once its subject is near an edge.
_EDGE_SHARE = 0.2
_FIGHT_SCALES = 2.0, 1.0  # rows for each tile, the closest first
_LABEL_COLUMNS = 6  # on each side of a fight
_ROOM_TO_MOVE = 1.5  # tiles that a new fight must have to spare
_LARGEST_TILE_ROWS = 3  # a small board from a feed is enlarged, up to this

Disc = tuple[Point, float]  # an actor's place, and the radius to keep in view around it


@dataclass(frozen=True)
class Camera:
    """Converts between points on a board and the cells of the map panel."""

    columns: int = 0
    rows: int = 0
    x_scale: float = 1.0  # cells for each tile
    y_scale: float = 1.0
    left: int = 0  # in cells, from the board's corner
    top: int = 0
    is_far: bool = False  # whether a map is so shrunk that details would only be clutter
    is_on_a_fight: bool = False

    def cell_of(self, point: Point) -> Cell:
        return floor(point[0] * self.x_scale) - self.left, floor(point[1] * self.y_scale) - self.top

    def point_at(self, column: int, row: int) -> Point:
        return (column + self.left + 0.5) / self.x_scale, (row + self.top + 0.5) / self.y_scale

    def tile_at(self, column: int, row: int) -> Tile:
        x, y = self.point_at(column, row)
        return floor(x), floor(y)

    def shows(self, cell: Cell) -> bool:
        return 0 <= cell[0] < self.columns and 0 <= cell[1] < self.rows

    def points(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """The centre of each cell, in tiles, as a row of x and a column of y."""
        xs = (np.arange(self.columns) + self.left + 0.5) / self.x_scale
        ys = (np.arange(self.rows) + self.top + 0.5) / self.y_scale
        return xs[None, :], ys[:, None]

    def moved(self, columns: int, rows: int) -> Camera:
        return replace(self, left=self.left + columns, top=self.top + rows)

    def aimed(
        self, columns: int, rows: int, board: Board, zoom: Zoom, subjects: list[Point]
    ) -> Camera:
        """Holds still while the first subject is well inside the view, and the rest are in it."""
        world = board.size
        x_scale, y_scale = _scales(columns, rows, board, zoom)
        middle = self.point_at(self.columns // 2, self.rows // 2) if self.columns else None
        camera = replace(self, columns=columns, rows=rows, x_scale=x_scale, y_scale=y_scale)
        camera = replace(camera, is_far=y_scale < 1 and not board.is_blank, is_on_a_fight=False)
        if camera != self:
            x, y = subjects[0] if subjects else middle or (world[0] / 2, world[1] / 2)
            camera = replace(
                camera, left=int(x * x_scale - columns / 2), top=int(y * y_scale - rows / 2)
            )
        xs, ys = (
            [p[axis] * scale for p in subjects] for axis, scale in enumerate((x_scale, y_scale))
        )
        return replace(
            camera,
            left=_start(camera.left, columns, world[0] * x_scale, xs),
            top=_start(camera.top, rows, world[1] * y_scale, ys),
        )

    def on_fight(self, columns: int, rows: int, board: Board, discs: list[Disc]) -> Camera:
        """Centre on the fighters, of whom the first matters most, even beyond the board's edge.

        It holds still for as long as they are in view, and within a fight it never zooms in.
        """
        if _scales(columns, rows, board, "normal")[1] >= _FIGHT_SCALES[0]:
            return self.aimed(columns, rows, board, "normal", [])  # it is all in view, and large
        is_under_way = self.is_on_a_fight and (columns, rows) == (self.columns, self.rows)
        scales = [s for s in _FIGHT_SCALES if s <= self.y_scale or not is_under_way]
        # One who is far off does not keep the camera from those who are at it.
        for count in range(len(discs), 0, -1):
            xs, ys = ([at[i] + by for at, r in discs[:count] for by in (-r, r)] for i in (0, 1))
            width, height = 2 * (max(xs) - min(xs)), max(ys) - min(ys)
            slack = 0 if is_under_way else _ROOM_TO_MOVE
            fitting = (
                s
                for s in scales
                if (width + 2 * slack) * s + 2 * _LABEL_COLUMNS <= columns
                and (height + slack) * s + 1 <= rows
            )
            if scale := next(fitting, None):
                break
        camera = replace(self, columns=columns, rows=rows, is_far=False, is_on_a_fight=True)
        camera = replace(camera, x_scale=2 * (scale or scales[-1]), y_scale=scale or scales[-1])
        (left, top), (right, bottom) = map(camera.cell_of, ((min(xs), min(ys)), (max(xs), max(ys))))
        margin = min(_LABEL_COLUMNS, (columns - right + left) // 2 - 1)
        is_held = margin <= left and right < columns - margin and top >= 0 and bottom < rows
        column, row = camera.cell_of(discs[0][0])
        is_near = abs(column - columns / 2) < columns / 4 and abs(row - rows / 2) < rows / 4
        if camera == self and (is_held or (is_near and not scale)):
            return camera
        return camera.moved((left + right + 1 - columns) // 2, (top + bottom + 1 - rows) // 2)


def _scales(columns: int, rows: int, board: Board, zoom: Zoom) -> tuple[float, float]:
    """A cell is twice as tall as it is wide, so a tile is square when it is two cells wide."""
    width, height = board.size
    fitting = min(columns / width / 2, rows / height)
    if zoom == "closest":
        return max((6.0, 3.0), _scales(columns, rows, board, "close"))
    if fitting >= 1:
        usual = 1 if board.world else min(int(fitting), _LARGEST_TILE_ROWS)
        y_scale = float(2 * usual if zoom == "close" else usual)
        return 2 * y_scale, y_scale
    if zoom == "close":
        return 2.0, 1.0
    if zoom == "normal" and not board.is_blank:
        return 2.0 if 2 * width <= columns else 1.0, 1.0
    y_scale = min(1.0, rows / height, columns / width)
    return min(columns / width, 2 * y_scale), y_scale


def _start(start: int, span: int, world: float, subjects: list[float]) -> int:
    """Where the view begins along one axis. All the arguments are in cells."""
    if world <= span + 1e-6:
        return -int((span - world) / 2 + 1e-6)
    if subjects:
        edge = span * _EDGE_SHARE
        low, high = min(subjects), max(subjects)
        if high - low > span - 2 * edge:
            low = high = subjects[0]
        is_inside = start + edge <= subjects[0] <= start + span - edge
        if not (is_inside and start <= low and high < start + span):
            start = int((low + high - span) / 2 + 0.5)
    return max(0, min(start, int(world + 0.999) - span))
