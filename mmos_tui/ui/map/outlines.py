"""Draws every outline on the map, in Braille dots: ranges, sight, and users' own shapes."""

from itertools import pairwise
from math import ceil, cos, floor, radians, sin, tau

import numpy as np
from numpy.typing import NDArray

from mmos_tui.game.view import ShapeView
from mmos_tui.model.motion import Point
from mmos_tui.ui.map.camera import Camera
from mmos_tui.ui.map.canvas import Canvas
from mmos_tui.ui.terminal import RGB
from mmos_tui.world.map.terrain import Mask

_ACROSS, _DOWN = 2, 4  # the dots of one cell
_BITS = np.array([[1, 8], [2, 16], [4, 32], [64, 128]])  # of a Braille character, by row and column
_BRAILLE = 0x2800
_DOTS_FOR_EACH_DRAINED = 3
Numbers = NDArray[np.float64]


def draw_outline(
    canvas: Canvas,
    camera: Camera,
    shape: ShapeView,
    ink: RGB,
    share: float = 1.0,
    drained_ink: RGB | None = None,
) -> None:
    """With a `share`, the rest of the way round from the top has only a few dots.

    It works on the dots that are in view, so a shape of any size costs no more than the screen.
    """
    reach = max(shape.radius, max(shape.size) / 2)
    corners = shape.points or [(shape.at[0] + by, shape.at[1] + by) for by in (-reach, reach)]
    xs, ys = zip(*corners, strict=True)
    columns = _cells(min(xs), max(xs), camera.x_scale, camera.left, camera.columns)
    rows = _cells(min(ys), max(ys), camera.y_scale, camera.top, camera.rows)
    if not (columns and rows):
        return
    # Each dot's place in tiles, with a margin of one, so that the view's own edge is no outline.
    x = _dots(columns, _ACROSS, camera.left, camera.x_scale)[None, :]
    y = _dots(rows, _DOWN, camera.top, camera.y_scale)[:, None]
    if shape.kind == "line":
        dots = _along(shape, x[0], y[:, 0])
    else:
        inside = _inside(shape, x - shape.at[0], y - shape.at[1])
        beside = inside[:-2, 1:-1] & inside[2:, 1:-1] & inside[1:-1, :-2] & inside[1:-1, 2:]
        dots = inside[1:-1, 1:-1] & ~beside
    window = slice(rows.start, rows.stop), slice(columns.start, columns.stop)
    if share < 1:
        turned = np.arctan2(x - shape.at[0], shape.at[1] - y)[1:-1, 1:-1] % tau / tau
        _stamp(canvas, window, _thinned(dots, turned) & (turned >= share), drained_ink or ink)
        dots &= turned < share
    _stamp(canvas, window, dots, ink)


def _cells(low: float, high: float, scale: float, start: int, count: int) -> range:
    first, last = (max(-1.0, min(count + 1.0, end * scale - start)) for end in (low, high))
    return range(max(0, floor(first)), min(count, floor(last) + 1))


def _dots(cells: range, each: int, start: int, scale: float) -> Numbers:
    numbers = np.arange(cells.start * each - 1, cells.stop * each + 1)
    places: Numbers = ((numbers + 0.5) / each + start) / scale
    return places


def _inside(shape: ShapeView, x: Numbers, y: Numbers) -> Mask:
    if shape.kind == "rect":
        return (np.abs(x) <= shape.size[0] / 2) & (np.abs(y) <= shape.size[1] / 2)
    gap, heading = np.hypot(x, y), radians(shape.heading % 360)
    inside: Mask = gap <= shape.radius
    if shape.kind == "cone" and shape.angle < 360:
        inside &= x * cos(heading) + y * sin(heading) >= gap * cos(radians(shape.angle / 2))
    return inside


def _along(shape: ShapeView, xs: Numbers, ys: Numbers) -> Mask:
    """Each leg is sampled at every column of dots, or at every row if it is steep."""
    dots = np.zeros((len(ys), len(xs)), np.bool_)

    def in_dots(point: Point) -> Point:
        return (point[0] - xs[0]) / (xs[1] - xs[0]), (point[1] - ys[0]) / (ys[1] - ys[0])

    for start, end in pairwise(map(in_dots, shape.points)):
        is_steep = abs(end[1] - start[1]) > abs(end[0] - start[0])
        (a, b), (c, d) = sorted(point[:: -1 if is_steep else 1] for point in (start, end))
        grid = dots if is_steep else dots.T
        steps = np.arange(len(grid))[max(0, ceil(a - 0.5)) : max(0, floor(c + 0.5) + 1)]
        across = np.round(np.interp(steps, (a, c), (b, d)))
        is_shown = (across >= 0) & (across < grid.shape[1])
        grid[steps[is_shown], across[is_shown].astype(np.intp)] = True
    return dots[1:-1, 1:-1]


def _thinned(dots: Mask, turned: Numbers) -> Mask:
    """Every few dots of a ring, counted from its top so that they hold still as it drains."""
    rows, columns = np.nonzero(dots)
    kept = np.argsort(turned[rows, columns])[::_DOTS_FOR_EACH_DRAINED]
    thinned = np.zeros_like(dots)
    thinned[rows[kept], columns[kept]] = True
    return thinned


def _stamp(canvas: Canvas, window: tuple[slice, slice], dots: Mask, ink: RGB) -> None:
    glyphs = canvas.glyphs[window]
    by_cell = dots.reshape(glyphs.shape[0], _DOWN, glyphs.shape[1], _ACROSS)
    bits = np.einsum("rdca,da->rc", by_cell, _BITS)
    where = (bits > 0) & ~canvas.claimed[window]
    before = np.where(glyphs >> 8 == _BRAILLE >> 8, glyphs, _BRAILLE)  # outlines can cross
    glyphs[where] = (before | bits)[where]
    canvas.inks[window][where] = ink
