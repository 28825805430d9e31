"""The ground that a game's actors stand on, as the map draws it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from mmos_tui.model.feed import Look
from mmos_tui.model.motion import Place, Point, Tile, on_ground
from mmos_tui.world.map.ground import Ground

if TYPE_CHECKING:
    from mmos_tui.world.world import World

_GROUND_LOOKS = tuple(Look(ground=ground.name.lower()) for ground in Ground)


@dataclass(frozen=True, eq=False)
class Board:
    """A grid of square tiles. Actor views give their positions in these tiles, with y downwards.

    A game hands out the same object for as long as nothing on it changes.
    """

    terrain: NDArray[np.unsignedinteger[Any]]  # by [y, x], an index into `looks`
    world: World | None = None  # the built-in game's zones, places and names
    looks: tuple[Look, ...] = _GROUND_LOOKS  # an empty `Look()` is blank ground
    # These say where the board lies in the game's own coordinates.
    origin: Point = (0, 0)  # the corner that has the lowest x and y
    cell: float = 1  # the side of one tile
    y_up: bool = False
    up: str | None = None  # the axis that is left out, in a game that has three

    @property
    def size(self) -> tuple[int, int]:
        """Its width and height, in tiles."""
        return self.terrain.shape[1], self.terrain.shape[0]

    @property
    def is_blank(self) -> bool:
        """Whether the game sent no map, so that the board is only a box around its actors."""
        return self.looks == (Look(),)

    def holds(self, tile: Tile) -> bool:
        width, height = self.size
        return 0 <= tile[0] < width and 0 <= tile[1] < height

    def from_game_units(self, place: Place) -> Point:
        """The middle of the tile that holds a point which the game wrote."""
        point = on_ground(place, self.up)
        x, y = ((point[axis] - self.origin[axis]) // self.cell + 0.5 for axis in (0, 1))
        return x, self.size[1] - y if self.y_up else y

    def in_game_units(self, tile: Tile) -> Point:
        """The corner of a tile that has the lowest x and y, as the game would write it."""
        row = self.size[1] - 1 - tile[1] if self.y_up else tile[1]
        return self.origin[0] + tile[0] * self.cell, self.origin[1] + row * self.cell
