"""Describes a run of another game, from what its feed has said."""

from collections.abc import Mapping
from operator import attrgetter
from typing import TypeVar

from mmos_tui.game.board import Board
from mmos_tui.game.description import Game
from mmos_tui.game.feed.fields import COMMON_FIELDS, fields_of
from mmos_tui.game.feed.layout import Layout
from mmos_tui.game.feed.view import FeedView
from mmos_tui.game.fields import Field
from mmos_tui.game.view import ActorView
from mmos_tui.model.feed import (
    EXTENT_ID,
    HELLO_ID,
    MAP_EDITS_ID,
    MAP_ID,
    FeedActor,
    FeedExtent,
    FeedHello,
    FeedMap,
    FeedMapEdits,
)
from mmos_tui.model.frame import Frame
from mmos_tui.model.ticks import TimeScale

E = TypeVar("E")


class FeedGame(Game):
    """Any game that prints a feed.

    The hello and the extent of the positions are taken from the newest frame, and hold for every
    frame. So times read the same all through a run, and a blank map keeps its size on a rewind.
    """

    has_open_names = True

    def __init__(self, name: str, newest: Frame) -> None:
        """`name` is used if the game gives itself none."""
        self._default_name = name
        self._laid_out: tuple[FeedMap | None, Layout | None] | None = None
        self._drawn: tuple[object, Board] | None = None
        self._viewed: tuple[Frame | None, Layout | None, list[FeedView]] = None, None, []
        self.hello, self._times = FeedHello(), TimeScale(None)
        self._extent: FeedExtent | None = None
        self._kept_extent: FeedExtent | None = None
        self.catch_up(newest)

    def keep_extent(self) -> None:
        """The next frames are of another timeline, and the map must have room for both."""
        self._kept_extent = self._extent

    def catch_up(self, newest: Frame) -> None:
        """Take in a frame that is newer than any before it, while the run is still growing."""
        self._newest = newest
        hello = _entity(newest, HELLO_ID, FeedHello) or self.hello
        extent = _entity(newest, EXTENT_ID, FeedExtent)
        if (kept := self._kept_extent) and extent and hello.up == self.hello.up:
            xs, ys = zip(kept.low, kept.high, extent.low, extent.high, strict=True)
            is_grid = kept.is_grid and extent.is_grid
            extent = FeedExtent(EXTENT_ID, (min(xs), min(ys)), (max(xs), max(ys)), is_grid)
        if (hello, extent) != (self.hello, self._extent):
            self.hello, self._extent, self._laid_out = hello, extent, None
            self._times = TimeScale(hello.tick_seconds)

    @property
    def name(self) -> str:
        return self.hello.name or self._default_name

    @property
    def times(self) -> TimeScale:
        return self._times

    @property
    def fields(self) -> Mapping[str, Field]:
        actors = self._newest.feed_actors()
        tables = {id(table): table for table in (fields_of(actor.fields) for actor in actors)}
        return COMMON_FIELDS | {name: row for t in tables.values() for name, row in t.items()}

    def view(self, frame: Frame, actor_id: int | None) -> FeedView | None:
        actor = frame.entities.get(actor_id) if actor_id else None
        return (
            FeedView(actor, frame, self, self.layout(frame)) if type(actor) is FeedActor else None
        )

    def views(self, frame: Frame) -> list[ActorView]:
        layout = self.layout(frame)
        if self._viewed[0] is not frame or self._viewed[1] is not layout:
            # An actor that leaves and comes back keeps its id, so a frame may be out of order.
            actors = sorted(frame.feed_actors(), key=attrgetter("id"))
            self._viewed = frame, layout, [FeedView(actor, frame, self, layout) for actor in actors]
        return list(self._viewed[2])

    def opening_actor(self, frame: Frame) -> int | None:
        """The first that has made a decision, since the others have little to show."""
        first = min(self.views(frame), key=lambda view: view.decided_at is None, default=None)
        return first.id if first else None

    def layout(self, frame: Frame) -> Layout | None:
        """How the positions in that frame are placed on its board."""
        drawn = frame.entities.get(MAP_ID)
        if self._laid_out is None or self._laid_out[0] is not drawn:
            drawn = drawn if type(drawn) is FeedMap else None
            self._laid_out = drawn, Layout.around(self.hello, drawn, self._extent)
        return self._laid_out[1]

    def board(self, frame: Frame) -> Board | None:
        layout = self.layout(frame)
        if layout is None:
            return None
        drawn, edits = _entity(frame, MAP_ID, FeedMap), _entity(frame, MAP_EDITS_ID, FeedMapEdits)
        if self._drawn is None or self._drawn[0] != (layout, drawn, edits):
            self._drawn = (layout, drawn, edits), layout.board(drawn, edits)
        return self._drawn[1]


def _entity(frame: Frame, entity_id: int, kind: type[E]) -> E | None:
    entity = frame.entities.get(entity_id)
    return entity if isinstance(entity, kind) else None
