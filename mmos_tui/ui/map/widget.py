"""The map panel: its camera, its cursor, and turning the console into lines."""

from __future__ import annotations

from functools import lru_cache
from typing import ClassVar

import numpy as np
from rich.color import Color
from rich.segment import Segment
from rich.style import Style
from textual.binding import BindingType
from textual.strip import Strip

from mmos_tui.history.frames import FrameReader
from mmos_tui.model.entities import Actor, Adventurer, Mob
from mmos_tui.model.frame import Frame
from mmos_tui.model.motion import Tile, centre, tile_of
from mmos_tui.model.ticks import format_time
from mmos_tui.ui.ink import Line
from mmos_tui.ui.keys import bind
from mmos_tui.ui.map import looks
from mmos_tui.ui.map.camera import Camera
from mmos_tui.ui.map.picture import Backdrop, Picture
from mmos_tui.ui.panel import Framed
from mmos_tui.ui.scene import Scene
from mmos_tui.ui.terminal import Colours

_KEY = "@ adventurer · a-z mob · ⌂ inn · ≡ dock · * node · "
_CHANNELS = np.array([1 << 16, 1 << 8, 1], np.int64)


class MapPanel(Framed):
    TAB = "Map"
    HINTS = ("pick",)
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("left,h", "nudge(-1, 0)", "Cursor left", "← h"),
        bind("right,l", "nudge(1, 0)", "Cursor right", "→ l"),
        bind("up,k", "nudge(0, -1)", "Cursor up", "↑ k"),
        bind("down,j", "nudge(0, 1)", "Cursor down", "↓ j"),
        bind("shift+left", "nudge(-10, 0)", "Far left", "shift+←"),
        bind("shift+right", "nudge(10, 0)", "Far right", "shift+→"),
        bind("shift+up", "nudge(0, -5)", "Far up", "shift+↑"),
        bind("shift+down", "nudge(0, 5)", "Far down", "shift+↓"),
        bind("enter", "pick", "Select under the cursor"),
    ]

    def __init__(self, scene: Scene, colours: Colours) -> None:
        super().__init__(scene, id="map")
        self.colours = colours
        self.camera = Camera()
        self._kinds = looks.kinds_of(self.session.journal.world.land.terrain)
        self._backdrop: tuple[object, Backdrop] | None = None
        self._picture: Picture | None = None
        self._rows: dict[bytes, Line] = {}
        self._reader = FrameReader()

    def lines(self, width: int, height: int) -> list[Line]:
        frame = self._frame()
        me = frame.actor(self.head.selected) or self.head.actor
        opponent = None if self.scene.inspected else self.head.opponent
        subjects = [actor.walk.at(frame.tick) for actor in (me, opponent) if actor]
        if self.scene.cursor:
            subjects = [centre(self.scene.cursor)]
        elif not self.scene.is_following:
            subjects = []
        land = self.head.world.land
        self.camera = self.camera.aimed(
            width, height, (land.width, land.height), self.scene.zoom, subjects
        )
        self._picture = self._paint(frame, me, opponent)
        self.label(self._title(frame, me), self._footnote(width))
        return self._to_lines(self._picture)

    def to_strip(self, line: Line, width: int) -> Strip:
        return Strip(line, width)

    def escape(self) -> bool:
        was_away = self.scene.cursor is not None or self.scene.zoom == "world"
        if self.scene.cursor is None and self.scene.zoom == "world":
            self.scene.zoom = "normal"
        self.scene.cursor = None
        return was_away

    def action_move(self, steps: int) -> None:
        self.action_nudge(0, steps)

    def action_nudge(self, columns: int, rows: int) -> None:
        camera, me, land = self.camera, self.head.actor, self.head.world.land
        x, y = self.scene.cursor or (
            tile_of(me.walk.at(self.head.tick))
            if me and self.scene.is_following
            else camera.tile_at(camera.columns // 2, camera.rows // 2)
        )
        x += columns * max(1, round(1 / camera.x_scale))
        y += rows * max(1, round(1 / camera.y_scale))
        self.scene.cursor = max(0, min(x, land.width - 1)), max(0, min(y, land.height - 1))

    def action_pick(self) -> None:
        if self.scene.cursor is None:
            self.action_nudge(0, 0)
        elif actor := self._actor_under(self.scene.cursor):
            self.scene.select(actor.id)
        elif self.scene.zoom == "world":
            self.scene.zoom = "normal"
        else:
            self.session.say("Nobody is under the cursor.")

    def clicked(self, x: int, y: int) -> None:
        land, tile = self.head.world.land, self.camera.tile_at(x, y)
        drawn = self._picture.actor_at if self._picture else {}
        # A mouse is forgiven one column, since actors move.
        if actor := drawn.get((x, y)) or drawn.get((x - 1, y)) or drawn.get((x + 1, y)):
            self.scene.select(actor.id)
        elif 0 <= tile[0] < land.width and 0 <= tile[1] < land.height:
            self.scene.cursor = tile

    def _frame(self) -> Frame:
        """With the inspector open, the frame that the brain saw."""
        timeline = self.head.timeline
        if self.scene.inspected and timeline.block_at(seen := self.scene.inspected[0].tick - 1):
            return timeline.frame(seen, self._reader)
        return self.head.frame

    def _paint(self, frame: Frame, me: Actor | None, opponent: Actor | None) -> Picture:
        scene, world = self.scene, self.head.world
        key = self.camera, world, self.colours, "zones" in scene.overlays, "names" in scene.overlays
        if self._backdrop is None or self._backdrop[0] != key:
            backdrop = Backdrop(world, self._kinds, self.camera, self.colours)
            if "zones" in scene.overlays:
                backdrop.add_zones()
            backdrop.add_places("names" in scene.overlays)
            self._backdrop = key, backdrop
        picture = Picture(self._backdrop[1], frame)

        if me and ("range" in scene.overlays or scene.inspected):
            sight = me.detection if type(me) is Adventurer else world.spec.mobs[me.species].aggro  # type: ignore[union-attr]
            picture.add_ring(me, sight, looks.RANGE)
        for mob in (me, opponent) if "comfort" in scene.overlays else ():
            if type(mob) is Mob and mob.kite and mob.present:
                picture.add_ring(mob, world.spec.mobs[mob.species].comfort, looks.COMFORT)
        if me and "path" in scene.overlays:
            picture.add_path(me)
        picture.add_nodes()
        picture.add_actors([actor for actor in (me, opponent) if actor])

        if opponent and "path" in scene.overlays:
            picture.light_actor(opponent, looks.TARGET, looks.CURSOR)
        if scene.inspected and scene.inspected[1]:
            picture.add_candidates(scene.inspected[1])
        if me:
            picture.light_actor(me, looks.SELECTED)
        if scene.cursor:
            picture.light(self._cursor_cell(picture, scene.cursor), looks.CURSOR)
        return picture

    def _cursor_cell(self, picture: Picture, tile: Tile) -> tuple[int, int]:
        """Close up a tile has two cells, and an actor may be in either."""
        column, row = cell = self.camera.cell_of(centre(tile))
        is_left = self.camera.x_scale == 2 and (column - 1, row) in picture.actor_at
        return (column - 1, row) if is_left else cell

    def _actor_under(self, tile: Tile) -> Actor | None:
        self.draw()
        picture = self._picture
        return picture.actor_at.get(self._cursor_cell(picture, tile)) if picture else None

    def _title(self, frame: Frame, me: Actor | None) -> str:
        world, scene = self.head.world, self.scene
        if scene.zoom == "world" or me is None:
            parts = [world.name]
        else:
            at = me.walk.at(frame.tick)
            zone, island = world.zone_at(at), world.island_at(at)
            parts = [island or "At sea"]
            if zone and island:
                parts.append(zone.name + " · PvP" * zone.pvp)
        if scene.inspected:
            parts[1:] = [f"as seen at {format_time(scene.inspected[0].tick)}"]
        return " · ".join(parts + ["not following"] * (not scene.is_following))

    def _footnote(self, width: int) -> str:
        tile, world = self.scene.cursor, self.head.world
        if tile is None:
            return f"{_KEY * (width > len(_KEY) + 20)}L legend"
        picture = self._picture
        actor = picture.actor_at.get(self._cursor_cell(picture, tile)) if picture else None
        things = [f"{actor.name} #{actor.id} Lv {actor.level}"] if actor else []
        things += [place.name for place in world.land.places if tile_of(place.at) == tile]
        for node in self.head.frame.nodes():
            if (site := world.spec.nodes[node.site]).at == tile:
                things.append(f"{'empty ' * bool(node.refills_at)}{site.profession} node")
        kind = self._kinds[tile[1] + looks.MARGIN, tile[0] + looks.MARGIN]
        things.append(looks.GROUND_NAMES[looks.Kind(kind)])
        if zone := world.zone_at(centre(tile)):
            things.append(zone.name)
        return f"{tile[0]},{tile[1]} {' · '.join(things)}"

    def _to_lines(self, picture: Picture) -> list[Line]:
        """Rows that were on screen a frame ago are reused as they are."""
        console = picture.console
        pens = console.fg @ _CHANNELS << 25 | console.bg @ _CHANNELS << 1 | picture.bold
        known, self._rows = self._rows, {}
        lines = []
        for glyphs, row in zip(np.ascontiguousarray(console.ch, "<u4"), pens, strict=True):
            key = glyphs.tobytes() + row.tobytes()
            if (line := known.get(key)) is None:
                text = glyphs.tobytes().decode("utf-32-le")
                cuts = [0, *(np.flatnonzero(row[1:] != row[:-1]) + 1).tolist()]
                ends, styles = [*cuts[1:], len(text)], map(_style, row[cuts].tolist())
                line = [Segment(text[a:b], s) for a, b, s in zip(cuts, ends, styles, strict=True)]
            lines.append(self._rows.setdefault(key, line))
        return lines


@lru_cache(maxsize=4096)
def _style(pen: int) -> Style:
    ink, paper = (Color.from_rgb(*looks.rgb(part & 0xFFFFFF)) for part in (pen >> 25, pen >> 1))
    return Style(color=ink, bgcolor=paper, bold=bool(pen & 1))
