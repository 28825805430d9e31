"""The map panel: its camera, its cursor and the mouse."""

from __future__ import annotations

from itertools import islice
from typing import ClassVar, get_args

from textual import events
from textual.binding import BindingType
from textual.geometry import Offset
from textual.strip import Strip

from mmos_tui.debug.director import SHORTEST_STAY_SECONDS
from mmos_tui.game.board import Board
from mmos_tui.game.view import ActorView
from mmos_tui.history.frames import FrameReader
from mmos_tui.model.frame import Frame
from mmos_tui.model.motion import Point, Tile, centre, tile_of
from mmos_tui.ui.ink import Line
from mmos_tui.ui.keys import bind
from mmos_tui.ui.map import captions, looks
from mmos_tui.ui.map.backdrop import Backdrop
from mmos_tui.ui.map.camera import Camera
from mmos_tui.ui.map.canvas import Cell
from mmos_tui.ui.map.cast import discs_of, fighters_with
from mmos_tui.ui.map.effects import Effects
from mmos_tui.ui.map.ground import Landscape
from mmos_tui.ui.map.nameplates import add_doing, add_nameplates
from mmos_tui.ui.map.paint import palette_for
from mmos_tui.ui.map.picture import Picture
from mmos_tui.ui.panel import Framed
from mmos_tui.ui.scene import Scene, Zoom
from mmos_tui.ui.terminal import TerminalApp

_ZOOMS: tuple[Zoom, ...] = get_args(Zoom)
_MOST_ACTIONS = 100  # actors whose actions are looked for
_TOP_SPEED_FOR_FIGHTS = 4  # any faster, and the cuts would come too thick to follow


class MapPanel(Framed):
    """Shows the board around the selected actor, and lets the user look around and select."""

    TAB = "Map"
    ABOUT = (
        "The world around the selected actor, which is lit in gold. Click an actor to select it, "
        "drag to look around, and turn the wheel to zoom."
    )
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

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene, id="map")
        self.camera = Camera()
        self.shows_reason = True  # for the director's cuts; an export has captions for them
        self._centred_on: int | Point | None = None
        self._landscape: Landscape | None = None
        self._backdrop: tuple[object, Backdrop] | None = None
        self._picture: Picture | None = None
        self._effects = Effects(self.head)
        self._known_lines: dict[bytes, Line] = {}
        self._reader = FrameReader()
        self._held_at: Offset | None = None  # where the mouse is, while its button is down
        self._was_dragged = False

    def cell_of(self, actor_id: int | None) -> Cell | None:
        """Where an actor was last drawn, in the panel's content."""
        return self._picture.cell_of.get(actor_id) if self._picture else None

    def lines(self, width: int, height: int) -> list[Line]:
        head, frame = self.head, self._frame()
        if (board := head.game.board(frame)) is None:
            self._landscape = self._picture = None
            return []
        if self._landscape is None or self._landscape.board is not board:
            self._landscape = Landscape(board)
        me = head.game.view(frame, head.selected) or head.view
        scene = self.scene
        # An adventurer's decision is about everything in its sight, and not about one fight.
        is_choosing = scene.inspected is not None and me is not None and me.is_principal
        foes = fighters_with(scene, frame, me) if me and me.at and not is_choosing else []
        opponent = None if is_choosing else head.opponent_view
        opponent = opponent and head.game.view(frame, opponent.id)
        cast = list({view.id: view for view in (me, opponent, *foes) if view}.values())
        if scene.camera_on not in (None, self._centred_on):
            self.camera = Camera()  # a new camera starts with its subject in the middle
        self._centred_on = scene.camera_on
        if scene.zoomed_for != (head.selected,):
            scene.zoomed_for = None
        is_free = scene.is_following and not (scene.zoomed_for or scene.camera_on)
        if me and foes and is_free and not scene.cursor and self._speed <= _TOP_SPEED_FOR_FIGHTS:
            self.camera = self.camera.on_fight(width, height, board, discs_of([me, *foes]))
        elif not self._is_looking_at_a_fight(width, height):
            subjects = self._subjects(frame, me, opponent)
            self.camera = self.camera.aimed(width, height, board, scene.zoom, subjects)
        self._picture = picture = self._paint(self._landscape, frame, cast)
        self.label(self._title(me), self._footnote(self._landscape, picture))
        lines, self._known_lines = picture.canvas.to_lines(self._known_lines)
        return lines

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
        if (board := self._board) is None:
            return
        camera, me, (width, height) = self.camera, self.head.view, board.size
        at = me.at if me and self.scene.is_following else None
        middle = camera.tile_at(camera.columns // 2, camera.rows // 2)
        x, y = self.scene.cursor or (tile_of(at) if at else middle)
        x += columns * max(1, round(1 / camera.x_scale))
        y += rows * max(1, round(1 / camera.y_scale))
        self.scene.cursor = max(0, min(x, width - 1)), max(0, min(y, height - 1))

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
        if self._was_dragged or self._picture is None:
            return
        drawn, tile = self._picture.actor_at, self.camera.tile_at(x, y)
        # Actors move, so a click may miss by one column.
        if actor := drawn.get((x, y)) or drawn.get((x - 1, y)) or drawn.get((x + 1, y)):
            self.scene.select(actor.id)
        elif self._board and self._board.holds(tile):
            self.scene.cursor = tile

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self._held_at, self._was_dragged = event.screen_offset, False
        self.capture_mouse()

    def on_mouse_up(self) -> None:
        self._held_at = None
        self.release_mouse()

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self._held_at is not None and (moved := self._held_at - event.screen_offset):
            self._held_at, self._was_dragged = event.screen_offset, True
            self.scene.is_following, self.scene.cursor = False, None
            self.camera = self.camera.moved(*moved)
            self.draw()

    def on_mouse_scroll_up(self, event: events.MouseEvent) -> None:  # type: ignore[override]
        self._zoom_with_wheel(event, +1)

    def on_mouse_scroll_down(self, event: events.MouseEvent) -> None:  # type: ignore[override]
        self._zoom_with_wheel(event, -1)

    def _zoom_with_wheel(self, event: events.MouseEvent, step: int) -> None:
        """Unless the camera is following somebody, the ground under the pointer stays there."""
        event.prevent_default()
        scene, pointer = self.scene, event.get_content_offset_capture(self)
        under = self.camera.point_at(*pointer)
        now = _ZOOMS.index("close" if self.camera.is_on_a_fight else scene.zoom)
        scene.set_zoom(_ZOOMS[max(0, min(now + step, len(_ZOOMS) - 1))])
        if self._board and not (scene.is_following or scene.cursor):
            camera = self.camera.aimed(*self.size, self._board, scene.zoom, [])
            self.camera = camera.moved(*Offset(*camera.cell_of(under)) - pointer)
        self.draw()

    @property
    def _board(self) -> Board | None:
        return self.head.game.board(self.head.frame)

    @property
    def _speed(self) -> float:
        clock = self.session.clock
        return clock.speed if clock.running else 0

    @property
    def _fresh_reason(self) -> str:
        """Why the director came here, for as long as that is likely to be still true."""
        director, head = self.session.director, self.head
        if (me := head.view) is None or me.is_dead:
            return ""
        seconds = SHORTEST_STAY_SECONDS * max(1, self.session.clock.speed)
        if director.cut and 0 <= head.game.times.seconds(head.tick - director.cut.tick) < seconds:
            return director.reason
        return ""

    def _frame(self) -> Frame:
        """With the inspector open, this is the frame that the decision was made on."""
        timeline, inspected = self.head.timeline, self.scene.inspected
        if inspected and timeline.block_at(inspected.seen_at):
            return timeline.frame(inspected.seen_at, self._reader)
        return self.head.frame

    def _is_looking_at_a_fight(self, width: int, height: int) -> bool:
        """A drag or the cursor begins from the fight camera's picture, so it must not jump."""
        camera, scene = self.camera, self.scene
        if (
            not camera.is_on_a_fight
            or scene.zoomed_for
            or (width, height) != (camera.columns, camera.rows)
        ):
            return False
        return (
            camera.shows(camera.cell_of(centre(scene.cursor)))
            if scene.cursor
            else not scene.is_following
        )

    def _subjects(self, frame: Frame, *fighters: ActorView | None) -> list[Point]:
        """The points that the camera should keep in view, most important first."""
        scene = self.scene
        camera_on = scene.camera_on
        if scene.cursor:
            return [centre(scene.cursor)]
        if not scene.is_following:
            return []
        if isinstance(camera_on, tuple):
            return [camera_on]
        views = fighters if camera_on is None else [self.head.game.view(frame, camera_on)]
        return [at for view in views if view and (at := view.at)]

    def _backdrop_for(self, landscape: Landscape) -> Backdrop:
        app, world = TerminalApp.running(), landscape.board.world
        overlays = self.scene.overlays & {"zones", "names"}
        key = landscape, self.camera, app.colours, app.glyphs, overlays
        if self._backdrop is None or self._backdrop[0] != key:
            backdrop = Backdrop(
                landscape,
                self.camera,
                palette_for(app.colours),
                not app.ascii_only,
            )
            if world:
                if "zones" in overlays:
                    backdrop.add_zones(world)
                backdrop.add_places(world)
                if "names" in overlays:
                    backdrop.add_place_names(world)
            if self.camera.is_on_a_fight:
                backdrop.light_the_middle()
            self._backdrop = key, backdrop
        return self._backdrop[1]

    def _paint(self, landscape: Landscape, frame: Frame, cast: list[ActorView]) -> Picture:
        """`cast` is the selected actor, and then those whom it faces."""
        scene, overlays, me = self.scene, self.scene.overlays, cast[0] if cast else None
        picture = Picture(self._backdrop_for(landscape))
        everybody = scene.views if frame.tick == self.head.tick else self.head.game.views(frame)

        if me and ("range" in overlays or (scene.inspected and me.is_principal)):
            picture.add_sight(me)
        if "comfort" in overlays and not self.camera.is_far:
            # Several rings would be a tangle, so only the foremost kiter has one.
            for view in [view for view in cast if view.ranges.comfort and view.is_present][:1]:
                if not view.shapes:  # its own may lie right on the ring
                    picture.add_comfort(view)
        if me and "path" in overlays and not self.camera.is_on_a_fight:
            picture.add_path(me)
        if picture.world:
            picture.add_nodes(frame, picture.world)
        picture.add_actors(cast, everybody)
        # An action's shape concerns whoever stands in it, so that is always drawn.
        acting = (view for view in islice(picture.actor_at.values(), _MOST_ACTIONS) if view.action)
        owners = (*cast, *(everybody if "shapes" in overlays else acting))
        picture.add_shapes({view.id: view for view in owners}.values())

        if "path" in overlays:
            for foe in (view for view in cast[1:] if not view.is_dead):
                picture.light_actor(foe, looks.look_of(foe, picture.world).ink)
        if scene.inspected and scene.inspected.check:
            picture.add_candidates(scene.inspected.check)
        if me:
            picture.light_actor(me, looks.SELECTED)
        self._add_words(picture, cast)
        if scene.cursor:
            picture.canvas.light(self._cursor_cell(picture, scene.cursor), looks.CURSOR)
        return picture

    def _add_words(self, picture: Picture, cast: list[ActorView]) -> None:
        """Whatever is written first gets the best place."""
        overlays, plated = self.scene.overlays, set[int]()
        if "effects" in overlays and not self.camera.is_far:
            if len(cast) > 1 or self._fresh_reason:
                add_nameplates(picture, cast)
                plated = {view.id for view in cast}
            for view in islice(picture.actor_at.values(), _MOST_ACTIONS):
                if view.action and view.id not in plated:
                    add_doing(picture, view)
        if "effects" in overlays and not self.scene.inspected:
            self._effects.draw(picture, self._speed, {view.id for view in cast})
        picture.add_names()
        if "names" in overlays and self._board and self._board.is_blank:
            picture.add_actors_names(besides=plated)

    def _cursor_cell(self, picture: Picture, tile: Tile) -> Cell:
        """Close up a tile has several cells, and the cursor goes to one that holds an actor."""
        occupied = (cell for cell in picture.actor_at if self.camera.tile_at(*cell) == tile)
        return next(occupied, self.camera.cell_of(centre(tile)))

    def _actor_under(self, tile: Tile) -> ActorView | None:
        self.draw()
        picture = self._picture
        return picture.actor_at.get(self._cursor_cell(picture, tile)) if picture else None

    def _title(self, me: ActorView | None) -> str:
        scene = self.scene
        parts = captions.whereabouts(None if scene.zoom == "world" else me, self.head)
        if scene.inspected:
            parts = [
                f"As seen at {self.head.game.times.format(scene.inspected.choice.tick)}",
                parts[0],
            ]
        if not scene.is_following:
            parts.append("not following")
        return " · ".join(parts)

    def _footnote(self, landscape: Landscape, picture: Picture) -> str:
        if tile := self.scene.cursor:
            actor = picture.actor_at.get(self._cursor_cell(picture, tile))
            return captions.under_cursor(tile, actor, landscape, self.head)
        if self.shows_reason and (reason := self._fresh_reason):
            return f"AUTO: {reason}"
        return captions.short_legend(landscape.board, self.camera.columns)
