"""Which tiles belong together: connected ground, and the inside of a polygon."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from mmos_tui.model.motion import Point
from mmos_tui.world.map.terrain import Mask

Labels = NDArray[np.int32]


def label(mask: Mask) -> Labels:
    """Number the side-by-side connected parts of a mask from 1, in reading order. 0 is outside."""
    starts = mask.copy()
    starts[:, 1:] &= ~mask[:, :-1]
    runs = np.cumsum(starts, dtype=np.int32).reshape(mask.shape) * mask
    joined = mask[1:] & mask[:-1] & (starts[1:] | starts[:-1])
    parent = list(range(int(runs.max()) + 1))

    def root(run: int) -> int:
        while parent[run] != run:
            parent[run] = parent[parent[run]]
            run = parent[run]
        return run

    for above, below in zip(runs[:-1][joined].tolist(), runs[1:][joined].tolist(), strict=True):
        low, high = sorted((root(above), root(below)))
        parent[high] = low
    _, numbers = np.unique([root(run) for run in range(len(parent))], return_inverse=True)
    labels: Labels = numbers.astype(np.int32)[runs]
    return labels


def fill_polygon(labels: Labels, corners: Sequence[Point], number: int) -> None:
    """Give that number to each tile whose centre is inside the polygon."""
    if len(corners) < 3:
        return
    left, top = (max(0, int(min(corner[axis] for corner in corners))) for axis in (0, 1))
    right, bottom = (max(0, int(max(corner[axis] for corner in corners)) + 1) for axis in (0, 1))
    box = labels[top:bottom, left:right]
    ys = np.arange(box.shape[0]) + top + 0.5
    # Each edge flips its rows from the first tile at or past it; an odd count of flips is inside.
    flips = np.zeros((box.shape[0], box.shape[1] + 1), np.bool_)
    for (x1, y1), (x2, y2) in zip(corners, [*corners[1:], corners[0]], strict=True):
        rows = np.flatnonzero((y1 > ys) != (y2 > ys))
        if rows.size:
            crossings = x1 + (ys[rows] - y1) * (x2 - x1) / (y2 - y1)
            columns = np.ceil(crossings - left - 0.5).astype(np.intp)
            flips[rows, np.minimum(np.maximum(columns, 0), box.shape[1])] ^= True
    box[np.logical_xor.accumulate(flips, axis=1)[:, :-1]] = number
