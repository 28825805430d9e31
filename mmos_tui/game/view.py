"""An actor as the debugger sees it, whichever game it comes from."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from mmos_tui.game.fields import Field
from mmos_tui.model.feed import Look
from mmos_tui.model.frame import Frame
from mmos_tui.model.motion import Point, distance, on_ground
from mmos_tui.model.shape import ShapeKind, Shapes
from mmos_tui.model.words import who


class GoalView(NamedTuple):
    """One step of what an actor is doing. Times are in seconds."""

    kind: str
    label: str = ""
    target: int | None = None
    elapsed: float | None = None  # None until it has started
    timeout: float | None = None
    depth: int = 0  # a deeper goal is a part of the one before it


class Gauge(NamedTuple):
    """A budget or meter that drains and refills, such as the kite budget."""

    name: str
    value: float
    maximum: float  # 0 if it has no limit
    phase: str = ""  # one word for what it is doing now
    unit: str = ""
    wait: float | None = None  # once it is spent, the seconds until it refills
    is_draining: bool = False


class Ranges(NamedTuple):
    """The distances that matter to an actor, in tiles. Each is None if it has no such range."""

    reach: float | None = None  # it can attack this far
    comfort: float | None = None  # it backs away from anybody nearer than this
    sight: float | None = None  # it notices others this far away


class ShapeView(NamedTuple):
    """An outline on the game's `Board`. Lengths are in tiles, and y grows downwards."""

    kind: ShapeKind
    at: Point  # the centre of a circle or a rect, or the tip of a cone
    radius: float = 0.0
    heading: float = 0.0  # in degrees, from the x axis towards the y axis
    angle: float = 360.0  # the whole opening of a cone
    size: Point = (0.0, 0.0)
    points: Sequence[Point] = ()  # every corner of a line, from its start
    color: str | None = None


def shape_views(
    shapes: Shapes,
    here: Point | None,
    place: Callable[[float, float], Point] = lambda x, y: (x, y),
    cell: float = 1.0,
    y_up: bool = False,
    up: str | None = None,
) -> Iterator[ShapeView]:
    """Lay an actor's shapes on the board. If it is nowhere, those that follow it are left out."""
    for shape in shapes:
        at = place(*on_ground(shape.at, up)) if shape.at else here
        points = tuple(place(*on_ground(point, up)) for point in shape.points)
        if len(points) > 1 and not shape.at:
            at = at or points[0]
        elif points and at:
            points = (at, *points)
        if at:
            width, height = on_ground(shape.size, up)
            radius, size = shape.radius / cell, (width / cell, height / cell)
            heading = -shape.heading if y_up else shape.heading
            yield ShapeView(shape.kind, at, radius, heading, shape.angle, size, points, shape.color)


class ActionView(NamedTuple):
    """A timed action that an actor is performing, such as a spell."""

    name: str
    share_done: float


class ActorView(ABC):
    """One actor in one frame. Making one is cheap, and each value is worked out when it is read.

    Reading a view never changes anything, and never runs a user's code.
    """

    __slots__ = ()

    id: int
    frame: Frame

    @property
    @abstractmethod
    def fields(self) -> Mapping[str, Field]:
        """The fields that this actor has, in the order in which they are shown."""

    @property
    @abstractmethod
    def name(self) -> str: ...

    @property
    @abstractmethod
    def kind(self) -> str:
        """What sort of actor it is, such as `adventurer` or `witch`."""

    @property
    @abstractmethod
    def at(self) -> Point | None:
        """Its position on the game's `Board`, in tiles, if it has one."""

    @property
    @abstractmethod
    def activity(self) -> str:
        """One word for what it is doing."""

    @property
    @abstractmethod
    def target(self) -> ActorView | None:
        """The actor that it is after."""

    @property
    def target_id(self) -> int | None:
        """The id of its target. Override it if that is cheaper than making the target's view."""
        return target.id if (target := self.target) else None

    @property
    def who(self) -> str:
        return who(self.name, self.id)

    @property
    def activity_words(self) -> str:
        """Its `activity` as a player would say it."""
        return self.activity

    @property
    def look(self) -> Look:
        """The glyph and colour that the game asks for, if it asks."""
        return Look()

    @property
    def is_principal(self) -> bool:
        """Whether it is an adventurer, or any actor of a feed.

        The lanes list these first, and the keys for the next and previous actor visit them.
        """
        return True

    @property
    def is_present(self) -> bool:
        """Whether it takes part in the game just now."""
        return True

    @property
    def is_online(self) -> bool:
        """True from its login to its logout, even while it is dead."""
        return True

    @property
    def is_dead(self) -> bool:
        return False

    @property
    def level(self) -> int | None:
        return None

    @property
    def group(self) -> str:
        """A word that sets it apart from others of its kind, such as its faction."""
        return ""

    @property
    def health(self) -> tuple[float, float] | None:
        """What it has now, and its maximum."""
        return None

    @property
    def hp(self) -> float | None:
        """Its health, even if the game gives no maximum."""
        return health[0] if (health := self.health) else None

    @property
    def health_share(self) -> float:
        """From 0 to 1, and 1 for an actor that has no health."""
        now, full = self.health or (0.0, 0.0)
        return now / full if full > 0 else 1.0

    @property
    def path(self) -> Sequence[Point]:
        """The way that it has still to go, starting where it stands."""
        return ()

    @property
    def goals(self) -> Sequence[GoalView]:
        """Its goal stack, with the running goal first. A goal's own parts follow it."""
        return ()

    @property
    def idle_words(self) -> str:
        """A sentence on why it has no goals."""
        return ""

    @property
    def fight_words(self) -> Sequence[str]:
        """A sentence on what it is doing in its fight and why, followed by any shorter forms."""
        return ()

    @property
    def gauges(self) -> Sequence[Gauge]:
        return ()

    @property
    def ranges(self) -> Ranges:
        return Ranges()

    @property
    def shapes(self) -> Sequence[ShapeView]:
        """Those that its brain or its game has given it."""
        return ()

    @property
    def action(self) -> ActionView | None:
        return None

    @property
    def decided_at(self) -> int | None:
        """The tick of its latest `decision` or `plan` event, which holds the trace."""
        return None

    @property
    def decides_first(self) -> bool:
        """Whether it decides from the previous frame, before anybody has moved."""
        return False

    @property
    def gap_to_target(self) -> float | None:
        return self.distance_to(target) if (target := self.target) else None

    def distance_to(self, other: ActorView) -> float | None:
        """In the game's own units of length, which for the built-in game are tiles."""
        here, there = self.at, other.at
        return distance(here, there) if here and there else None

    def values(self) -> dict[str, Any]:
        """Every field as a plain value, as `mmos state` prints it."""
        read = ((field, field.get(self)) for field in self.fields.values())
        return {field.name: v for field, v in read if v is not None or not field.is_optional}
