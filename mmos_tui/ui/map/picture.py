"""One frame of the map: the backdrop, with overlays, actors and names on it."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from itertools import chain, islice, pairwise

import numpy as np
import tcod.los
from numpy.typing import NDArray

from mmos_tui.game.view import ActorView, ShapeView
from mmos_tui.model.evidence import Check
from mmos_tui.model.frame import Frame
from mmos_tui.model.motion import Point, centre
from mmos_tui.ui.map import looks
from mmos_tui.ui.map.backdrop import Backdrop
from mmos_tui.ui.map.canvas import BOLD, UNDERLINE, Cell
from mmos_tui.ui.map.cast import involved_with
from mmos_tui.ui.map.ground import WATERS, Kind
from mmos_tui.ui.map.outlines import draw_outline
from mmos_tui.ui.map.paint import games_ink
from mmos_tui.ui.terminal import RGB
from mmos_tui.world.world import World

_SIDES = ((1, 0), (-1, 0), (0, 1), (0, -1))
_NO_FOOTING = frozenset((*WATERS, Kind.MOUNTAIN, Kind.VOID))
LONGEST_NAME = 12
_MOST_NAMED = 8
_MOST_SHAPES = 64  # in one picture
_CROWD = 200  # once this many actors are drawn, the rest no longer step aside for each other
_LONGEST_LINE = 2000  # in cells; a game may send a point that is absurdly far away


class Picture:
    """Draws on a copy of the backdrop, and remembers which cell each actor was given."""

    def __init__(self, backdrop: Backdrop) -> None:
        self._backdrop, self.camera, self.world = backdrop, backdrop.camera, backdrop.board.world
        self.canvas = backdrop.canvas.copy()
        self.actor_at: dict[Cell, ActorView] = {}
        self.cell_of: dict[int | None, Cell] = {}

    def add_sight(self, actor: ActorView) -> None:
        if (at := actor.at) and (radius := actor.ranges.sight):
            draw_outline(self.canvas, self.camera, ShapeView("circle", at, radius), looks.SIGHT)

    def add_comfort(self, actor: ActorView) -> None:
        """The ring drains with the actor's first gauge, which is its kite budget."""
        if (at := actor.at) and (radius := actor.ranges.comfort) and actor.is_present:
            budget = actor.gauges[0]
            share = budget.value / budget.maximum if budget.maximum else 1.0
            ink = looks.RING_DRAINING if budget.is_draining else looks.RING_READY
            ring = ShapeView("circle", at, radius)
            draw_outline(self.canvas, self.camera, ring, ink, share, looks.RING_DRAINED)

    def add_shapes(self, actors: Iterable[ActorView]) -> None:
        """The first actors' are drawn last, and so on top."""
        owners = (v for v in actors if v.is_present and self._is_near_the_view(v))
        for shape in reversed(list(islice((s for v in owners for s in v.shapes), _MOST_SHAPES))):
            draw_outline(self.canvas, self.camera, shape, games_ink(shape.color) or looks.SHAPE)

    def _is_near_the_view(self, actor: ActorView) -> bool:
        column, row = self.camera.cell_of(actor.at) if actor.at else (0, 0)
        columns, rows = self.camera.columns, self.camera.rows
        return -columns < column < 2 * columns and -rows < row < 2 * rows

    def add_path(self, actor: ActorView) -> None:
        for start, end in pairwise(map(self.camera.cell_of, actor.path)):
            for cell in line_of_cells(start, end):
                if self.canvas.is_free(cell):
                    self.canvas.put(cell, looks.STEP)

    def add_nodes(self, frame: Frame, world: World) -> None:
        for node in () if self.camera.is_far else frame.nodes():
            cell = self.camera.cell_of(centre(world.spec.nodes[node.site].at))
            self.canvas.put(cell, looks.EMPTY if node.refills_at else looks.STOCKED)

    def add_actors(self, first: list[ActorView], everybody: Sequence[ActorView]) -> None:
        """Those in `first` get their own cells. Others step aside, so a fight shows both sides."""
        world = self.world
        living = [v for v in everybody if not v.is_dead and looks.is_on_the_map(v, world)]
        self._place(first, crowd=_CROWD)
        if self.camera.is_far:
            self._place(living, crowd=0)
        else:
            self._place(living + [view for view in everybody if view.is_dead], _CROWD)
        if self.actor_at:
            in_view, ids = self.actor_at.values(), {view.id for view in first}
            self._draw_actors(involved_with(first, in_view) if self.camera.is_on_a_fight else ids)

    def add_candidates(self, check: Check) -> None:
        for found in check.candidates:
            at = self._backdrop.board.from_game_units(found.at) if found.at else None
            if cell := self.cell_of.get(found.id) or (at and self.camera.cell_of(at)):
                paper = looks.REJECTED if found.rejected else looks.CANDIDATE
                self.canvas.light(cell, looks.CHOSEN if found.chosen else paper)

    def add_names(self) -> None:
        for name, spots in self._backdrop.names:
            self.canvas.write(name, spots, looks.NAME_INK)

    def add_actors_names(self, besides: Collection[int]) -> None:
        """A feed's glyphs may all look alike, so a few actors are worth naming."""
        if len(self.actor_at) > _MOST_NAMED or self.camera.is_far:
            return
        for (column, row), view in self.actor_at.items():
            if view.id not in besides:
                name = view.name[:LONGEST_NAME]
                starts = (column + 2, row), (column - len(name) - 1, row)
                self.canvas.write(name, starts, looks.NAME_INK)

    def light_actor(self, actor: ActorView, paper: RGB) -> None:
        if cell := self.cell_of.get(actor.id):
            self.canvas.light(cell, paper)

    def _place(self, views: Sequence[ActorView], crowd: int) -> None:
        """An actor whose cell is taken steps aside, until there are `crowd` actors in all."""
        camera, actor_at, cell_of = self.camera, self.actor_at, self.cell_of
        for view in views:
            if view.id in cell_of or (at := view.at) is None:
                continue
            cell: Cell | None = camera.cell_of(at)
            if cell in actor_at:
                cell = self._free_cell_near(cell, at) if len(cell_of) < crowd else None
            if cell and camera.shows(cell):
                actor_at[cell], cell_of[view.id] = view, cell

    def _free_cell_near(self, cell: Cell, at: Point) -> Cell | None:
        """Prefers the side of the cell's occupant that the newcomer is really on."""
        x, y = self.actor_at[cell].at or at
        for dx, dy in sorted(_SIDES, key=lambda way: way[0] * (x - at[0]) + way[1] * (y - at[1])):
            aside = cell[0] + dx, cell[1] + dy
            is_free = self.camera.shows(aside) and aside not in self.actor_at
            if is_free and self._backdrop.kinds[aside[::-1]] not in _NO_FOOTING:
                return aside
        return None

    def _draw_actors(self, prominent: set[int]) -> None:
        """All at once, because there may be thousands."""
        canvas, views, is_far = self.canvas, list(self.actor_at.values()), self.camera.is_far
        columns, rows = _table(self.actor_at, 2).T
        things = [looks.look_of(view, self.world) for view in views]
        canvas.glyphs[rows, columns] = [ord(thing.glyph) for thing in things]
        canvas.inks[rows, columns] = _table([thing.ink for thing in things], 3)
        if is_far:
            is_minor = [not (view.is_principal or view.id in prominent) for view in views]
            canvas.glyphs[rows[is_minor], columns[is_minor]] = ord("·")
        canvas.claimed[rows, columns] = True
        if canvas.palette == "256":  # an overlay's flat colour would drown some of them
            canvas.papers[rows, columns] = self._backdrop.canvas.papers[rows, columns]
        is_bold = [(v.is_principal or v.target_id is not None) and not v.is_dead for v in views]
        canvas.emphasis[rows, columns] = np.where(is_bold, BOLD, 0)

        shares = np.array([1.0 if view.is_dead else view.health_share for view in views])
        if self.camera.is_on_a_fight:
            is_muted = np.array([view.id not in prominent for view in views])
            muted, shares[is_muted] = (rows[is_muted], columns[is_muted]), 1.0
            canvas.inks[muted] = (
                canvas.inks[muted].astype(int) + np.array(looks.MUTED) * 2
            ) // 4 + 24
            canvas.emphasis[muted] = 0
        wounded, near_death = shares < looks.WOUNDED_SHARE, shares < looks.NEAR_DEATH_SHARE
        if canvas.palette == "few":
            canvas.emphasis[rows[wounded], columns[wounded]] |= UNDERLINE
        else:
            canvas.papers[rows[wounded], columns[wounded]] = looks.WOUNDED
            canvas.papers[rows[near_death], columns[near_death]] = looks.NEAR_DEATH


def _table(rows: Iterable[tuple[int, ...]], width: int) -> NDArray[np.int64]:
    """Like `np.array`, which is several times slower on many short tuples."""
    return np.fromiter(chain.from_iterable(rows), np.int64).reshape(-1, width)


def line_of_cells(start: Cell, end: Cell) -> list[Cell]:
    """From one to the other, both included."""
    if max(map(abs, (*start, *end))) > _LONGEST_LINE:
        return []
    return [(column, row) for column, row in tcod.los.bresenham(start, end).tolist()]
