"""One generated island, and where things can stand on it. Tiles count from its plot's corner."""

from functools import reduce
from math import ceil, sqrt

import numpy as np
import tcod.path
from numpy.typing import NDArray

from mmos_tui.model.motion import Point, Tile
from mmos_tui.world.generate import relief
from mmos_tui.world.generate.dice import Dice
from mmos_tui.world.generate.layout import Plot
from mmos_tui.world.map.ground import Ground
from mmos_tui.world.map.regions import label
from mmos_tui.world.map.terrain import Mask, walkable

_TWO_VILLAGES_FROM = 1100  # tiles of ground
_TILES_PER_VILLAGE = 2500  # on a great island, which gets more of them inland
_MOST_VILLAGES = 32
_ROAD_COST = np.array([0, 0, 3, 6, 4, 6, 1], np.int32)  # in the order of Ground


class Isle:
    """An island's terrain, with its villages, docks and roads, and a home half and a wild half."""

    def __init__(self, plot: Plot, dice: Dice) -> None:
        self.plot, self.dice = plot, dice
        self.terrain = relief.island(plot.width, plot.height, dice)
        self.ground = walkable(self.terrain)
        self.area = int(self.ground.sum())
        self._ys, self._xs = np.ogrid[: plot.height, : plot.width]
        columns = np.nonzero(self.ground.any(axis=0))[0]
        self._west, self._east = int(columns[0]), int(columns[-1]) + 1
        self._border = int(np.searchsorted(self.ground.sum(axis=0).cumsum(), self.area * 0.5))
        self.home_is_west = dice.below(2) == 0
        self.home: Mask = self.ground & ((self._xs < self._border) == self.home_is_west)
        # A cost that varies from tile to tile makes the roads wind.
        self._road_costs = (5 + 4 * relief.noise_field(plot.width, plot.height, 9, dice)).astype(
            np.int32
        )
        self.villages: list[Tile] = []
        self.docks: list[Tile] = []  # of the first villages
        self._settle()

    def on_map(self, tile: Tile) -> Tile:
        return tile[0] + self.plot.left, tile[1] + self.plot.top

    def squared_distance(self, tiles: list[Tile]) -> NDArray[np.int64]:
        """From each tile of the plot to the nearest of those."""
        each = ((self._xs - x) ** 2 + (self._ys - y) ** 2 for x, y in tiles)
        nearest: NDArray[np.int64] = reduce(np.minimum, each)
        return nearest

    def scatter(self, mask: Mask, count: int, gap: float) -> list[Tile]:
        """Up to `count` tiles of a mask, at least `gap` from each other."""
        reach = ceil(gap)
        dy, dx = np.ogrid[-reach : reach + 1, -reach : reach + 1]
        disc = dx * dx + dy * dy < gap * gap
        taken = np.zeros((self.plot.height + 2 * reach, self.plot.width + 2 * reach), np.bool_)
        found: list[Tile] = []
        for x, y in self.dice.tiles(mask):
            if len(found) == count:
                break
            if not taken[y + reach, x + reach]:
                found.append((x, y))
                taken[y : y + 2 * reach + 1, x : x + 2 * reach + 1] |= disc
        return found

    def outline(self, *, west: bool) -> tuple[Point, ...]:
        """A polygon that follows the coast around one half of the island."""
        left, right = (self._west, self._border) if west else (self._border, self._east)
        step = max(3, ceil((right - left) / 8))
        tops, bottoms = [], []
        for x in (*range(left, right, step), right):
            rows = np.nonzero(self.ground[:, max(left, x - step) : min(right, x + step)].any(1))[0]
            tops.append((x, int(rows[0])))
            bottoms.append((x, int(rows[-1]) + 1))
        return tuple((float(x), float(y)) for x, y in map(self.on_map, tops + bottoms[::-1]))

    def _settle(self) -> None:
        water = self.terrain == Ground.WATER
        # The plot's corner is always open sea, and comes first in reading order.
        shore = self.ground & relief.beside(label(water) == 1)
        roomy = ~relief.beside(relief.beside(~self.ground))
        halves = [self.home, self.ground & ~self.home]
        for half in halves if self.area >= _TWO_VILLAGES_FROM else halves[:1]:
            dock = max(self.dice.tiles(shore & half)[:16], key=self._harbour_worth)
            steps = self._costs_from(dock, self.ground.astype(np.int32))
            # The best site is a short walk from the dock, about six tiles off, on open ground.
            misfit = np.abs(self.squared_distance([dock]) - 6**2) + 3 * np.minimum(steps, 1000)
            misfit[~roomy] += 60
            misfit[~half] += 60
            misfit[~self.ground | (steps == 0)] += 10**6
            y, x = divmod(int(misfit.argmin()), self.plot.width)
            self.docks.append(dock)
            self.villages.append((x, y))
        for village, dock in zip(self.villages, self.docks, strict=True):
            self._clear_greens([village])
            self._pave(village, dock)
        if len(self.villages) == 2:
            self._pave(*self.villages)
        if (wanted := min(self.area // _TILES_PER_VILLAGE, _MOST_VILLAGES)) > 2:
            gap = 0.75 * sqrt(self.area / wanted)
            apart = self.squared_distance(self.villages) > gap * gap
            self.villages += self.scatter(roomy & apart, wanted - 2, gap)
            self._clear_greens(self.villages)

    def _clear_greens(self, villages: list[Tile]) -> None:
        green = self.squared_distance(villages) <= 10
        self.terrain[green & np.isin(self.terrain, (Ground.FOREST, Ground.HILL))] = Ground.GRASS

    def _harbour_worth(self, tile: Tile) -> float:
        """Higher in a bay, and towards one end of the island, which leaves the middle to mobs."""
        x, y = tile
        shelter = self.ground[max(0, y - 4) : y + 5, max(0, x - 7) : x + 8].sum() / (9 * 15)
        return float(shelter) + 0.9 * abs(x - self._border) / (self._east - self._west)

    def _costs_from(self, tile: Tile, cost: NDArray[np.int32]) -> NDArray[np.int32]:
        total = np.full(cost.shape, np.iinfo(np.int32).max, np.int32)
        total[tile[1], tile[0]] = 0
        tcod.path.dijkstra2d(total, cost, 1, 0, out=total)
        return total

    def _pave(self, start: Tile, end: Tile) -> None:
        costs = self._costs_from(end, _ROAD_COST[self.terrain] * np.maximum(self._road_costs, 1))
        road = tcod.path.hillclimb2d(costs, (start[1], start[0]), True, False)
        self.terrain[road[:, 0], road[:, 1]] = Ground.ROAD
