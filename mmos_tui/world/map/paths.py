"""Straight lines and routes over one kind of surface: land, sea, or all that is not rock."""

from functools import cached_property, lru_cache
from math import inf, trunc

import numpy as np
import tcod.path
from numpy.typing import NDArray

from mmos_tui.model.motion import Point, Tile, centre, tile_of
from mmos_tui.world.map.regions import Labels, label
from mmos_tui.world.map.terrain import Mask

Route = tuple[Point, ...]
Box = tuple[int, int, int, int]  # left, top, right, bottom; the last two are outside it

_Field = NDArray[np.int32]
# For each number of steps from a goal, the tiles that are so far away, as the bits of a number.
_Rings = list[int]

_RING_TILES = 64 * 64
_FAR = np.iinfo(np.int32).max
_CACHED_FIELDS = 1024
_CACHED_FIELD_TILES = 200 * 200
# A way to a mob is asked for when it is weighed, when it is chosen, and when the chase begins.
_CACHED_DETOURS = 64
_ACROSS, _DOWN = ((1, 0), (-1, 0)), ((0, 1), (0, -1))


class Surface:
    """The tiles that something may cross."""

    def __init__(self, mask: Mask) -> None:
        self.mask = mask
        self.height, self.width = mask.shape
        self._open = mask.tobytes()
        blocked = np.zeros((self.height + 1, self.width + 1), np.int32)
        blocked[1:, 1:] = (~mask).cumsum(0, dtype=np.int32).cumsum(1, dtype=np.int32)
        self._blocked_before = blocked.reshape(-1).data
        self._cached_field = lru_cache(_CACHED_FIELDS)(self._field)
        self._cached_detour = lru_cache(_CACHED_DETOURS)(self._detour)

    @cached_property
    def labels(self) -> Labels:
        return label(self.mask)

    @cached_property
    def _flat_labels(self) -> "memoryview[int]":
        return self.labels.reshape(-1).data

    @cached_property
    def boxes(self) -> list[Box]:
        """By the number of a region, the box around it."""
        ys, xs = np.nonzero(self.labels)
        regions = self.labels[ys, xs]
        edges = np.zeros((4, int(self.labels.max()) + 1), np.int64)
        edges[:2] = _FAR
        np.minimum.at(edges[0], regions, xs)
        np.minimum.at(edges[1], regions, ys)
        np.maximum.at(edges[2], regions, xs + 1)
        np.maximum.at(edges[3], regions, ys + 1)
        return [(left, top, right, bottom) for left, top, right, bottom in edges.T.tolist()]

    def region(self, point: Point) -> int:
        """The number of the connected part that holds a point, or 0 if it is off the surface."""
        x, y = point
        if 0 <= x < self.width and 0 <= y < self.height:
            number: int = self._flat_labels[trunc(y) * self.width + trunc(x)]
            return number
        return 0

    def clear(self, a: Point, b: Point) -> bool:
        """Whether the line from `a`, on the map, stays on the surface and cuts no corner."""
        if not (0 <= b[0] < self.width and 0 <= b[1] < self.height):
            return False
        left, top, right, bottom = trunc(a[0]), trunc(a[1]), trunc(b[0]), trunc(b[1])
        if left > right:
            left, right = right, left
        if top > bottom:
            top, bottom = bottom, top
        before, stride = self._blocked_before, self.width + 1
        above, below = top * stride, (bottom + 1) * stride
        if before[below + right + 1] - before[below + left] == (
            before[above + right + 1] - before[above + left]
        ):
            return True  # nothing in the whole rectangle is blocked
        return self._trace(a, b)

    def _trace(self, a: Point, b: Point) -> bool:
        is_open, width = self._open, self.width
        x, y = tile_of(a)
        dx, dy = b[0] - a[0], b[1] - a[1]
        step_x, step_y = (1 if dx > 0 else -1), (width if dy > 0 else -width)
        # How far along the line the next tile edge is, on each axis.
        edge_x = ((x + 1 if dx > 0 else x) - a[0]) / dx if dx else inf
        edge_y = ((y + 1 if dy > 0 else y) - a[1]) / dy if dy else inf
        left_x, left_y = abs(trunc(b[0]) - x), abs(trunc(b[1]) - y)
        index = y * width + x
        while is_open[index]:
            if not left_x and not left_y:
                return True
            cross_x = left_x and (not left_y or edge_x < edge_y + 1e-9)
            cross_y = left_y and (not left_x or edge_y < edge_x + 1e-9)
            if cross_x and cross_y and not (is_open[index + step_x] and is_open[index + step_y]):
                return False
            if cross_x:
                index += step_x
                edge_x += 1 / abs(dx)
                left_x -= 1
            if cross_y:
                index += step_y
                edge_y += 1 / abs(dy)
                left_y -= 1
        return False

    def route(self, start: Point, goal: Point, *, fixed: bool = False) -> Route | None:
        """Waypoints from `start` to `goal`, or None. A `fixed` goal keeps its distance field."""
        if self.clear(start, goal):
            return start, goal
        return self._cached_detour(start, goal, fixed)

    def _detour(self, start: Point, goal: Point, fixed: bool) -> Route | None:
        region = self.region(start)
        if not region or region != self.region(goal):
            return None
        first, last, whole = tile_of(start), tile_of(goal), self.boxes[region]
        if fixed and (whole[2] - whole[0]) * (whole[3] - whole[1]) <= _CACHED_FIELD_TILES:
            return self._descend(start, goal, whole, self._cached_field(last, whole))
        margin = 6 + (abs(first[0] - last[0]) + abs(first[1] - last[1])) // 8
        while True:
            box = (
                max(whole[0], min(first[0], last[0]) - margin),
                max(whole[1], min(first[1], last[1]) - margin),
                min(whole[2], max(first[0], last[0]) + margin + 1),
                min(whole[3], max(first[1], last[1]) + margin + 1),
            )
            if (box[2] - box[0]) * (box[3] - box[1]) <= _RING_TILES:
                if rings := self._rings(last, first, box):
                    return self._descend(start, goal, box, rings)
            else:
                field = self._field(last, box)
                if field[first[1] - box[1] + 1, first[0] - box[0] + 1] != _FAR:
                    return self._descend(start, goal, box, field)
            margin *= 4

    def _field(self, goal: Tile, box: Box) -> _Field:
        """Side-by-side steps to `goal` from each tile in the box, with a closed border."""
        left, top, right, bottom = box
        cost = np.zeros((bottom - top + 2, right - left + 2), np.int8)
        cost[1:-1, 1:-1] = self.mask[top:bottom, left:right]
        # Not tcod's dijkstra2d, which leaks 4 kB a call (seen in 21.2).
        graph = tcod.path.CustomGraph(cost.shape)
        for step in _ACROSS + _DOWN:
            graph.add_edge(step, cost=cost)
        finder = tcod.path.Pathfinder(graph)
        finder.add_root((goal[1] - top + 1, goal[0] - left + 1))
        finder.resolve()
        return finder.distance

    def _rings(self, goal: Tile, start: Tile, box: Box) -> _Rings | None:
        """Like `_field` for a small box, where setting tcod up would cost more than the search."""
        left, top, right, bottom = box
        is_open = np.zeros((bottom - top + 2, right - left + 2), np.bool_)
        is_open[1:-1, 1:-1] = self.mask[top:bottom, left:right]
        stride = is_open.shape[1]
        unseen = int.from_bytes(np.packbits(is_open, bitorder="little").tobytes(), "little")
        ring, wanted = (1 << (y - top + 1) * stride + x - left + 1 for x, y in (goal, start))
        rings = [ring]
        while ring and not ring & wanted:
            unseen ^= ring
            ring = (ring << 1 | ring >> 1 | ring << stride | ring >> stride) & unseen
            rings.append(ring)
        return rings if ring else None

    def _descend(self, start: Point, goal: Point, box: Box, field: _Field | _Rings) -> Route:
        """Walk down a field with our own tie-break, so that no tcod upgrade can change a run."""
        (x, y), (goal_x, goal_y), stride = tile_of(start), tile_of(goal), box[2] - box[0] + 2
        index = (y - box[1] + 1) * stride + x - box[0] + 1
        rings = field if isinstance(field, list) else None
        steps = () if isinstance(field, list) else field.reshape(-1).data
        across_first, down_first = _ACROSS + _DOWN, _DOWN + _ACROSS
        points = [start, centre((x, y))]
        for left in reversed(range(len(rings) - 1 if rings else steps[index])):
            for dx, dy in across_first if abs(goal_x - x) >= abs(goal_y - y) else down_first:
                beside = index + dx + dy * stride
                if rings[left] >> beside & 1 if rings else steps[beside] == left:
                    break
            x, y, index = x + dx, y + dy, beside
            points.append((x + 0.5, y + 0.5))
        points.append(goal)
        return self._straighten(points)

    def _straighten(self, points: list[Point]) -> Route:
        """Keep only the points at which the way has to turn."""
        route, here, last = [points[0]], 0, len(points) - 1
        while here < last:
            seen, stride = here + 1, 16
            while stride:
                ahead = min(seen + stride, last)
                if ahead > seen and self.clear(points[here], points[ahead]):
                    seen = ahead
                else:
                    stride //= 2
            here = seen
            route.append(points[here])
        return tuple(route)
