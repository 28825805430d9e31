"""Another game's agent as an actor view."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from math import hypot, isnan
from typing import Any, Protocol

from mmos_tui.game.feed.fields import fields_of, words_for
from mmos_tui.game.feed.layout import Layout
from mmos_tui.game.fields import Field
from mmos_tui.game.view import ActorView, Gauge, GoalView, ShapeView, shape_views
from mmos_tui.model.feed import (
    FARTHEST,
    FeedActor,
    FeedHello,
    Look,
    as_number,
    goal_rows,
    position_in,
)
from mmos_tui.model.frame import Frame
from mmos_tui.model.motion import Point, distance, on_ground
from mmos_tui.model.shape import shapes_as_table
from mmos_tui.model.text import printable
from mmos_tui.model.ticks import TimeScale

_NO_LOOK = Look()


class _Game(Protocol):
    """What a view needs from the `FeedGame` that made it."""

    hello: FeedHello

    @property
    def times(self) -> TimeScale: ...

    def layout(self, frame: Frame) -> Layout | None: ...

    def view(self, frame: Frame, actor_id: int | None) -> FeedView | None: ...


class FeedView(ActorView):
    """Reads the fields that a feed gives a meaning to. Their shapes were checked on the way in."""

    __slots__ = (
        "_game",
        "actor",
        "at",
        "frame",
        "height",
        "id",
        "is_dead",
        "is_present",
        "position",
        "target_id",
    )

    # Each picture reads these several times for every actor, so they are worked out at once.
    position: Point | None  # on the ground, in the game's own units; it may use only one axis
    height: float
    at: Point | None
    target_id: int | None
    is_dead: bool
    is_present: bool

    def __init__(self, actor: FeedActor, frame: Frame, game: _Game, layout: Layout | None) -> None:
        self.actor, self.id, self.frame, self._game = actor, actor.id, frame, game
        self.target_id = actor.target
        self.is_dead, self.is_present = actor.is_dead, not actor.is_dead
        self.position = self.at = None
        self.height = 0
        if layout and (place := position_in(actor.fields, layout.up)):
            x, y, z = place
            y, height = (z, y) if layout.up == "y" else (y, z)
            if x == x and abs(y) <= FARTHEST and abs(height) <= FARTHEST:  # NaN passes no test
                self.position, self.height, self.at = (x, y), height, layout.place(x, y)

    @property
    def fields(self) -> Mapping[str, Field]:
        return fields_of(self.actor.fields)

    @property
    def name(self) -> str:
        return self.actor.name

    @property
    def kind(self) -> str:
        return words_for(self.actor.fields.get("kind", "actor"))

    @property
    def look(self) -> Look:
        sent = self.actor.fields
        kinds = self._game.hello.kinds
        usual = kinds.get(str(sent.get("kind")), _NO_LOOK) if kinds else _NO_LOOK
        if "glyph" not in sent and "color" not in sent:
            return usual
        glyph, color = sent.get("glyph"), sent.get("color")
        return Look(
            printable(glyph) if glyph else usual.glyph, printable(color) if color else usual.color
        )

    @property
    def activity(self) -> str:
        state = self.actor.fields.get("state")
        if state is not None:
            return words_for(state)
        return "dead" if self.is_dead else self.actor.intent or ""

    @property
    def target(self) -> FeedView | None:
        return self._game.view(self.frame, self.actor.target)

    def distance_to(self, other: ActorView) -> float | None:
        if not (self.position and isinstance(other, FeedView) and other.position):
            return None
        return hypot(distance(self.position, other.position), self.height - other.height)

    @property
    def level(self) -> int | None:
        level = self.actor.fields.get("level")
        return level if type(level) is int else None

    @property
    def hp(self) -> float | None:
        return as_number(self.actor.fields.get("hp"))

    @property
    def health(self) -> tuple[float, float] | None:
        now, most = self.hp, as_number(self.actor.fields.get("max_hp")) or 0
        return (now, most) if now is not None and most > 0 else None

    @property
    def path(self) -> Sequence[Point]:
        here, layout = self.at, self._game.layout(self.frame)
        way = self.actor.fields.get("path")
        if not (here and layout and way):
            return ()
        known = (place for place in way if not isnan(sum(place)))
        return [here, *(layout.place(*on_ground(place, layout.up)) for place in known)]

    @property
    def goals(self) -> Sequence[GoalView]:
        return [self._goal(*row) for row in goal_rows(self.actor.fields.get("goals", ()))]

    @property
    def idle_words(self) -> str:
        if "goals" in self.actor.fields:
            return "It has no goals just now."
        return 'The game sends no "goals" for this actor.'

    @property
    def gauges(self) -> Sequence[Gauge]:
        return [
            Gauge(
                printable(name),
                gauge["value"],
                as_number(gauge.get("max")) or 0,
                printable(gauge.get("phase") or ""),
            )
            for name, gauge in self.actor.fields.get("gauges", {}).items()
        ]

    @property
    def shapes(self) -> Sequence[ShapeView]:
        if not (self.actor.shapes and (layout := self._game.layout(self.frame))):
            return ()
        lie = layout.place, layout.cell, layout.y_up, layout.up
        return list(shape_views(self.actor.shapes, self.at, *lie))

    @property
    def decided_at(self) -> int | None:
        return self.actor.decided_at

    def values(self) -> dict[str, Any]:
        """Every field under the game's own name for it, exactly as it was last sent."""
        actor = self.actor
        drawn = {"shapes": shapes_as_table(actor.shapes)} if actor.shapes else {}
        return {"id": actor.id, "key": actor.key, "name": actor.name, **actor.fields, **drawn}

    def _goal(self, depth: int, goal: dict[str, Any]) -> GoalView:
        kind, label = goal.get("kind"), goal.get("label")
        return GoalView(
            printable(kind or label or ""),
            printable(label) if kind and label else "",
            elapsed=self._seconds(as_number(goal.get("elapsed"))),
            timeout=self._seconds(as_number(goal.get("timeout"))) or None,
            depth=depth,
        )

    def _seconds(self, time: float | None) -> float | None:
        """A game that gives its ticks no length counts a goal's times in ticks."""
        times = self._game.times
        return time if time is None or times.tick_seconds else time / times.ticks_per_second
