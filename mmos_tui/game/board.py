"""The ground that a game's actors stand on, as the map draws it."""

from dataclasses import dataclass

from mmos_tui.world.map.terrain import Terrain
from mmos_tui.world.world import World


@dataclass(frozen=True, eq=False)
class Board:
    """A grid of tiles. A game hands out the same object for as long as nothing on it changes."""

    terrain: Terrain
    world: World | None = None  # the built-in game's zones, places and names
