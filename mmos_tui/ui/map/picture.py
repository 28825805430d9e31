"""Composes the map on a tcod console: ground, overlays, places, and then actors."""

from __future__ import annotations

from itertools import pairwise, product

import numpy as np
import tcod.console
import tcod.los
from numpy.typing import NDArray
from rich.cells import cell_len

from mmos_tui.model.entities import Actor, Adventurer, Mob
from mmos_tui.model.evidence import Check
from mmos_tui.model.frame import Frame
from mmos_tui.model.motion import Point, centre
from mmos_tui.model.text import printable
from mmos_tui.ui.map import looks
from mmos_tui.ui.map.camera import Camera
from mmos_tui.ui.map.looks import Kind, Thing, Tint
from mmos_tui.ui.terminal import RGB, Colours
from mmos_tui.world.map.terrain import Mask
from mmos_tui.world.world import World

Cell = tuple[int, int]

_TINT_SHARE = 0.2
_WALKABLE = range(Kind.GRASS, Kind.ROAD + 1)
_NAME_OFFSETS = sorted(
    product(range(-12, 13, 2), range(-3, 4)), key=lambda by: by[0] ** 2 + (2 * by[1]) ** 2
)
_NUDGES = ((1, 0), (-1, 0), (0, 1), (0, -1))


def look_of(actor: Actor, world: World) -> Thing:
    if actor.state == "dead":
        return looks.CORPSE
    if isinstance(actor, Mob):
        return Thing(world.mob_glyph(actor.species), looks.MOB_INKS[actor.style], actor.name)
    if actor.state == "sailing":
        return looks.BOAT
    return Thing("@", faction_ink(actor.faction, world), actor.name)


def faction_ink(faction: str, world: World) -> RGB:
    factions = world.spec.factions
    index = factions.index(faction) if faction in factions else len(factions)
    return looks.FACTION_INKS[index % len(looks.FACTION_INKS)]


class Backdrop:
    """All that stays as it is until the camera moves, or a setting changes."""

    def __init__(
        self, world: World, kinds: NDArray[np.uint8], camera: Camera, colours: Colours
    ) -> None:
        self.world, self.camera, self.colours = world, camera, colours
        self.xs, self.ys = camera.points()
        columns, rows = np.floor(self.xs).astype(np.intp), np.floor(self.ys).astype(np.intp)
        self._inside = (
            np.clip(rows + looks.MARGIN, 0, kinds.shape[0] - 1),
            np.clip(columns + looks.MARGIN, 0, kinds.shape[1] - 1),
        )
        self.kinds = kinds[self._inside]
        shades = looks.shades_at(
            np.arange(camera.columns)[None, :] + camera.left,
            np.arange(camera.rows)[:, None] + camera.top,
        )
        self.console = tcod.console.Console(camera.columns, camera.rows)
        self.console.rgb[:] = looks.ground_tiles(colours == "truecolor")[self.kinds, shades]
        self._written: Mask = np.zeros(self.kinds.shape, np.bool_)
        self.is_land: Mask = (self.kinds > Kind.SHALLOWS) & (self.kinds < Kind.COASTAL)

    def tint(self, console: tcod.console.Console, where: Mask, tint: Tint) -> None:
        if self.colours == "truecolor":
            paper = console.bg[where]
            console.bg[where] = paper + (np.array(tint.colour) - paper) * _TINT_SHARE
        elif self.colours == "256":
            console.bg[_edge(where) if tint.is_outline else where] = tint.flat
        else:
            edge = _edge(where)
            console.ch[edge], console.fg[edge] = ord(tint.glyph), tint.colour

    def add_zones(self) -> None:
        numbers = np.pad(self.world.land.zone_numbers, looks.MARGIN)[self._inside] * self.is_land
        zones = self.world.spec.zones
        for number in np.unique(numbers[numbers > 0]).tolist():
            zone, where = zones[number - 1], numbers == number
            self.tint(self.console, where, looks.PVP if zone.pvp else looks.ZONES[number % 2])
            rows, columns = np.nonzero(where)
            name = f"{zone.name} {zone.levels[0]}-{zone.levels[1]}{' PvP' * zone.pvp}"
            if self.camera.y_scale >= 1 and rows.size > len(name):
                self._write((int(columns.mean()), int(rows.mean())), name)

    def add_places(self, with_names: bool) -> None:
        camera, spec = self.camera, self.world.spec
        is_far = camera.y_scale < 1
        if with_names:
            for named in spec.islands if is_far else spec.settlements:
                if camera.shows(cell := camera.cell_of(centre(named.at))):
                    spot = self._open_water_near(cell, len(named.name))
                    # From afar the land is too crowded for a name to stay legible on it.
                    if spot or not is_far:
                        self._write(spot or (cell[0], cell[1] - 2), named.name)
        for place in self.world.land.places:
            if not is_far or place.kind in ("inn", "dock"):
                put(self.console, camera, camera.cell_of(place.at), looks.PLACES[place.kind])

    def _open_water_near(self, cell: Cell, length: int) -> Cell | None:
        """The middle of a name. On water it hides nothing, and nobody walks through it."""
        for dx, dy in _NAME_OFFSETS:
            column, row = cell[0] + dx + np.sign(dx) * (length // 2), cell[1] + dy
            left = column - length // 2 - 1
            if self.camera.shows((left, row)) and self.camera.shows((left + length + 1, row)):
                under = self.kinds[row, left : left + length + 2]
                is_free = not self._written[row, left : left + length + 2].any()
                if is_free and np.all((under == Kind.SHALLOWS) | (under >= Kind.COASTAL)):
                    return int(column), row
        return None

    def _write(self, middle: Cell, text: str) -> None:
        text = printable(text)
        # The console has one character in each cell, so a wide one would shift its row.
        if not self.camera.shows(middle) or any(cell_len(glyph) != 1 for glyph in text):
            return
        left = max(0, min(middle[0] - len(text) // 2, self.camera.columns - len(text)))
        cells = self._written[middle[1], max(0, left - 1) : left + len(text) + 1]
        if not cells.any():
            cells[:] = True
            self.console.print(left, middle[1], text, fg=looks.NAME_INK)


class Picture:
    """One frame of the map."""

    def __init__(self, backdrop: Backdrop, frame: Frame) -> None:
        self._backdrop, self._frame = backdrop, frame
        self._camera, self._world = backdrop.camera, backdrop.world
        self.console = tcod.console.Console(self._camera.columns, self._camera.rows)
        backdrop.console.blit(self.console)
        self.bold: Mask = np.zeros(self.console.ch.shape, np.bool_)
        self.actor_at: dict[Cell, Actor] = {}
        self._cell_of: dict[int, Cell] = {}

    def add_ring(self, actor: Actor, radius: float, tint: Tint) -> None:
        """The rules' circle, which in tall cells looks stretched unless the map is close up."""
        backdrop, (x, y) = self._backdrop, actor.walk.at(self._frame.tick)
        where = (backdrop.xs - x) ** 2 + (backdrop.ys - y) ** 2 <= radius * radius
        backdrop.tint(self.console, where & (backdrop.kinds != Kind.VOID), tint)

    def add_path(self, actor: Actor) -> None:
        cells = [self._camera.cell_of(point) for point in actor.walk.ahead(self._frame.tick)]
        places = {self._camera.cell_of(place.at) for place in self._world.land.places}
        for start, end in pairwise(cells):
            for column, row in tcod.los.bresenham(start, end).tolist():
                if (column, row) not in places:
                    put(self.console, self._camera, (column, row), looks.STEP)

    def add_nodes(self) -> None:
        sites = self._world.spec.nodes
        for node in self._frame.nodes() if self._camera.y_scale >= 1 else ():
            cell = self._camera.cell_of(centre(sites[node.site].at))
            put(self.console, self._camera, cell, looks.EMPTY if node.refills_at else looks.STOCKED)

    def add_actors(self, first: list[Actor]) -> None:
        """Those in `first` get their own cells. Others step aside, so a fight shows both sides."""
        camera, tick = self._camera, self._frame.tick
        is_far = camera.y_scale < 1
        actors = self._frame.actors()
        living = [actor for actor in actors if actor.state not in ("dead", "offline")]
        dead = [] if is_far else [actor for actor in actors if actor.state == "dead"]
        for actor in first + living + dead:
            at = actor.walk.at(tick)
            cell = camera.cell_of(at)
            if not camera.shows(cell) or actor.id in self._cell_of:
                continue
            if cell in self.actor_at:
                has_no_room = is_far or (actor.state == "dead" and actor not in first)
                if has_no_room or not (aside := self._free_cell_near(cell, at)):
                    continue
                cell = aside
            self.actor_at[cell], self._cell_of[actor.id] = actor, cell
            thing = look_of(actor, self._world)
            if is_far and type(actor) is Mob and actor not in first:
                thing = thing._replace(glyph="·")
            put(self.console, camera, cell, thing)
            self.bold[cell[1], cell[0]] = type(actor) is Adventurer or actor.state == "fighting"

    def add_candidates(self, check: Check) -> None:
        for found in check.candidates:
            cell = self._cell_of.get(found.id or 0) or (found.at and self._camera.cell_of(found.at))
            if cell:
                paper = looks.REJECTED if found.rejected else looks.CANDIDATE
                self.light(cell, looks.CHOSEN if found.chosen else paper)

    def light_actor(self, actor: Actor, paper: RGB, ink: RGB = looks.DARK) -> None:
        if cell := self._cell_of.get(actor.id):
            self.light(cell, paper, ink)

    def light(self, cell: Cell, paper: RGB, ink: RGB = looks.DARK) -> None:
        if self._camera.shows(cell):
            column, row = cell
            self.console.bg[row, column], self.console.fg[row, column] = paper, ink
            self.bold[row, column] = True

    def _free_cell_near(self, cell: Cell, at: Point) -> Cell | None:
        x, y = self.actor_at[cell].walk.at(self._frame.tick)
        for dx, dy in sorted(_NUDGES, key=lambda way: way[0] * (x - at[0]) + way[1] * (y - at[1])):
            aside = cell[0] + dx, cell[1] + dy
            is_free = self._camera.shows(aside) and aside not in self.actor_at
            if is_free and self._backdrop.kinds[aside[1], aside[0]] in _WALKABLE:
                return aside
        return None


def _edge(area: Mask) -> Mask:
    padded = np.pad(area, 1, mode="edge")
    return area & ~(padded[:-2, 1:-1] & padded[2:, 1:-1] & padded[1:-1, :-2] & padded[1:-1, 2:])


def put(console: tcod.console.Console, camera: Camera, cell: Cell, thing: Thing) -> None:
    """It replaces the glyph, and keeps the ground's colour behind it."""
    if camera.shows(cell):
        column, row = cell
        console.ch[row, column], console.fg[row, column] = ord(thing.glyph), thing.ink
