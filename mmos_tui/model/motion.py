"""Values that change while their actor sleeps. These formulas read no rule."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from math import ceil, sqrt, trunc

from msgspec import Struct

from mmos_tui.model.ticks import NEVER, TICK_SECONDS

Point = tuple[float, float]
Place = tuple[float, ...]  # as a game wrote it, with two coordinates or three
Tile = tuple[int, int]

TOLERANCE = 1e-6


def distance(a: Point, b: Point) -> float:
    # Not math.dist, whose last digit differs between Python versions.
    dx, dy = a[0] - b[0], a[1] - b[1]
    return sqrt(dx * dx + dy * dy)


def on_ground(place: Sequence[float], up: str | None = None) -> Point:
    """Leave out the height. A place with two coordinates is on the ground already."""
    return place[0], place[-1 if up == "y" else 1]


def path_length(points: Sequence[Point]) -> float:
    if len(points) == 2:
        return distance(points[0], points[1])
    length = 0.0
    for a, b in pairwise(points):
        length += distance(a, b)
    return length


def centre(tile: Tile) -> Point:
    return tile[0] + 0.5, tile[1] + 0.5


def tile_of(point: Point) -> Tile:
    return trunc(point[0]), trunc(point[1])


class Walk(Struct, frozen=True, array_like=True, gc=False):
    """A route that is walked at a steady pace, from which the position at any tick follows.

    The actor is at the first point after tick `start`, and at the last from tick `end` on.
    """

    points: tuple[Point, ...]
    start: int = 0
    end: int = 0
    tiles_per_tick: float = 0.0

    @staticmethod
    def standing(point: Point) -> Walk:
        return Walk((point,))

    @staticmethod
    def along(points: tuple[Point, ...], start: int, tiles_per_second: float) -> Walk:
        step = tiles_per_second * TICK_SECONDS
        if step <= 0:
            return Walk.standing(points[0])
        return Walk(points, start, start + (ceil(path_length(points) / step - 1e-9) or 1), step)

    def at(self, tick: int) -> Point:
        points = self.points
        if tick >= self.end:
            return points[-1]
        if tick <= self.start:
            return points[0]
        left = (tick - self.start) * self.tiles_per_tick
        if len(points) == 2:  # most walks are one straight line, which needs no loop
            (x, y), (end_x, end_y) = points
            dx, dy = end_x - x, end_y - y
            length = sqrt(dx * dx + dy * dy)
            if left >= length:
                return points[1]
            share = left / length
            return x + dx * share, y + dy * share
        x, y = points[0]
        for next_x, next_y in points[1:]:
            dx, dy = next_x - x, next_y - y
            length = sqrt(dx * dx + dy * dy)
            if left < length:
                share = left / length
                return x + dx * share, y + dy * share
            left -= length
            x, y = next_x, next_y
        return x, y

    def ahead(self, tick: int) -> list[Point]:
        """The way still to go, starting at the position after `tick`."""
        way = [self.at(tick)]
        if tick < self.end:
            left = (tick - self.start) * self.tiles_per_tick
            for a, b in pairwise(self.points):
                left -= distance(a, b)
                if left < 0:
                    way.append(b)
        return way


class Ramp(Struct, frozen=True, array_like=True, gc=False):
    """A value that holds until tick `start`, then moves steadily until it meets `limit`."""

    value: float
    start: int = 0
    per_tick: float = 0.0
    limit: float = 0.0

    def at(self, tick: int) -> float:
        if tick <= self.start or not self.per_tick:
            return self.value
        value = self.value + self.per_tick * (tick - self.start)
        if (value >= self.limit) == (self.per_tick > 0):
            return self.limit
        return round(value, 9)

    def end(self) -> int:
        """The first tick on which the value is at its limit."""
        if self.value == self.limit:
            return self.start
        if not self.per_tick:
            return NEVER
        return self.start + ceil((self.limit - self.value) / self.per_tick - TOLERANCE)
