"""The part of the map that stays as it is until the camera moves or the board changes."""

from collections.abc import Iterator
from itertools import islice, product

import numpy as np

from mmos_tui.model.motion import centre
from mmos_tui.ui.map import ground, looks
from mmos_tui.ui.map.camera import Camera
from mmos_tui.ui.map.canvas import SHADE, Canvas, Cell
from mmos_tui.ui.map.ground import Kind, Landscape
from mmos_tui.ui.map.paint import Palette, rgb
from mmos_tui.world.world import World

_NAME_OFFSETS = sorted(
    product(range(-12, 13, 2), range(-3, 4)), key=lambda by: by[0] ** 2 + (2 * by[1]) ** 2
)
_SPOTS_FOR_A_NAME = 12
# How far from the middle of the view each step of dusk begins, and the light that each step has.
_DUSK_FROM, _LIGHT = (0.55, 0.68, 0.8, 0.95), (1.0, 0.85, 0.68, 0.52, 0.4)
_NIGHT = np.array([10, 12, 16])
_DUSK_INKS = {ground.WATERS: 0x00005F, (Kind.GRASS, Kind.FOREST): 0x005F00, (Kind.SAND,): 0x5F5F00}
_DENSE = Kind.FOREST, Kind.HILL, Kind.MOUNTAIN
_SPECKLED = Kind.GRASS, Kind.SAND, Kind.ROAD
_GRID_COLUMNS, _GRID_ROWS = 6, 3  # between the dots that show a blank map's movement


class Backdrop:
    """The ground, zones and places in a camera's view, and the spots where names could stand."""

    def __init__(
        self, landscape: Landscape, camera: Camera, palette: Palette, has_shades: bool
    ) -> None:
        self.board, self.camera = landscape.board, camera
        self.xs, self.ys = camera.points()
        self._tiles = np.floor(self.xs).astype(np.intp), np.floor(self.ys).astype(np.intp)
        self.kinds = landscape.kinds_at(*self._tiles)
        self._is_water = np.isin(self.kinds, ground.WATERS)
        # Each name, with the cells that it could start from, best first.
        self.names: list[tuple[str, list[Cell]]] = []

        columns = np.arange(camera.columns)[None, :] + camera.left
        rows = np.arange(camera.rows)[:, None] + camera.top
        tiles = ground.ground_tiles(palette, self.board.looks, has_shades)
        self.canvas = Canvas(tiles[(self.kinds, *ground.textures_at(columns, rows))], palette)
        if self.board.is_blank:
            self.canvas.glyphs[(columns % _GRID_COLUMNS == 0) & (rows % _GRID_ROWS == 0)] = ord("·")
        elif self.board.world is None:
            self._draw_lone_cells_once(landscape)

    def light_the_middle(self) -> None:
        """For a fight. The light belongs to the camera, so no cell changes as the fighters move."""
        canvas, (rows, columns) = self.canvas, self.kinds.shape
        across = (np.arange(columns)[None, :] + 0.5) / columns * 2 - 1
        down = (np.arange(rows)[:, None] + 0.5) / rows * 2 - 1
        dusk = np.digitize(np.hypot(across, down * 0.85), _DUSK_FROM)
        # Specks of grass and sand would be taken for the dots of a ring.
        is_speck = np.isin(self.kinds, _SPECKLED) & ~canvas.claimed & (canvas.glyphs != SHADE)
        is_odd = (np.arange(columns)[None, :] + np.arange(rows)[:, None]) % 2 == 1
        if self.camera.y_scale > 1:  # eight trees to a tile would outshout the actors
            is_speck |= np.isin(self.kinds, _DENSE) & is_odd & ~canvas.claimed
        canvas.glyphs[is_speck] = ord(" ")
        if canvas.palette == "truecolor":
            light = np.array(_LIGHT)[dusk][:, :, None]
            canvas.papers[:] = _NIGHT + (canvas.papers - _NIGHT) * light
            canvas.inks[:] = canvas.papers + (canvas.inks.astype(int) - canvas.papers) * light * 0.7
        elif canvas.palette == "256":
            is_dark = (dusk > 2) & ~canvas.claimed
            canvas.papers[is_dark], canvas.inks[is_dark] = rgb(0x080808), rgb(0x444444)
            for kinds, ink in _DUSK_INKS.items():
                canvas.inks[is_dark & np.isin(self.kinds, kinds)] = rgb(ink)
        else:  # there is no darker ink, so there is less of it
            canvas.glyphs[(dusk > 2) & is_odd & ~canvas.claimed] = ord(" ")

    def add_zones(self, world: World) -> None:
        (columns, rows), (width, height) = self._tiles, self.board.size
        numbers = world.land.zone_numbers[
            np.clip(rows, 0, height - 1), np.clip(columns, 0, width - 1)
        ]
        numbers[self._is_water | (self.kinds == Kind.VOID)] = 0
        for number in np.unique(numbers[numbers > 0]).tolist():
            zone, where = world.spec.zones[number - 1], numbers == number
            self.canvas.tint(where, looks.PVP if zone.pvp else looks.ZONES[number % 2])
            rows, columns = np.nonzero(where)
            name = f"{zone.name} {zone.levels[0]}-{zone.levels[1]}{' PvP' if zone.pvp else ''}"
            if not self.camera.is_far and rows.size > len(name):
                middle = int(columns.mean()), int(rows.mean())
                self.names.append((name, self._spots_across(middle, len(name), (0, -1, 1, -2, 2))))

    def add_places(self, world: World) -> None:
        camera = self.camera
        for place in world.land.places:
            cell = camera.cell_of(place.at)
            if place.kind == "inn" and camera.shows(cell) and not camera.is_far:
                self.canvas.glow(cell, looks.LAMPLIGHT, radius=6, strength=0.3)
            if not camera.is_far or place.kind in ("inn", "dock"):
                self.canvas.put(cell, looks.PLACES[place.kind], claims=True)

    def add_place_names(self, world: World) -> None:
        camera = self.camera
        for named in world.spec.islands if camera.is_far else world.spec.settlements:
            if camera.shows(cell := camera.cell_of(centre(named.at))):
                spots = list(islice(self._spots_on_water(cell, len(named.name)), _SPOTS_FOR_A_NAME))
                # From afar the land is too crowded for a name to stay legible on it.
                if not (camera.is_far or camera.is_on_a_fight):
                    spots += self._spots_across(cell, len(named.name), (-2, 2, -1, 1))
                self.names.append((named.name, spots))

    def _spots_on_water(self, cell: Cell, length: int) -> Iterator[Cell]:
        """On water a name hides nothing, and only boats disturb it."""
        for dx, dy in _NAME_OFFSETS:
            left = cell[0] + dx + (int(np.sign(dx)) - 1) * (length // 2)
            row = cell[1] + dy
            is_free = self.canvas.is_free((left - 1, row), length + 2)
            if is_free and self._is_water[row, left - 1 : left + length + 1].all():
                yield left, row

    def _spots_across(self, middle: Cell, length: int, rows: tuple[int, ...]) -> list[Cell]:
        left = max(0, min(middle[0] - length // 2, self.camera.columns - length))
        return [(left, middle[1] + down) for down in rows]

    def _draw_lone_cells_once(self, landscape: Landscape) -> None:
        """Close up, a wall fills all its tile's cells, but a key or a door should not repeat."""
        if self.camera.x_scale < 2:
            return
        columns, rows = self._tiles
        is_lone = self.kinds >= ground.FIRST_CUSTOM
        for dx, dy in ((1, 0), (-1, 0), (0, 1), (0, -1)):
            is_lone &= landscape.kinds_at(columns + dx, rows + dy) != self.kinds
        camera = self.camera
        middle_columns = np.floor((columns + 0.5) * camera.x_scale) - camera.left
        middle_rows = np.floor((rows + 0.5) * camera.y_scale) - camera.top
        is_middle = (middle_columns == np.arange(camera.columns)[None, :]) & (
            middle_rows == np.arange(camera.rows)[:, None]
        )
        self.canvas.glyphs[is_lone & ~is_middle] = ord(" ")
