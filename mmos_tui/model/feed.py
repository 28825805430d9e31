"""What frames and events hold when they come from another game's feed.

Names, kinds and the like are made printable as they are read. The values in a `fields` table are
kept exactly as the game sent them, so whoever shows one must escape it.
"""

from collections.abc import Iterable, Iterator
from typing import Any, Literal

from msgspec import Struct, field

from mmos_tui.model.event_base import Event
from mmos_tui.model.motion import Point
from mmos_tui.model.shape import Shapes

Key = str | int  # the game's own id for an actor
OWN_TABLE = "mmos_table"  # a key in the metadata of a Parquet file that mmos wrote

FARTHEST = 1e15  # of any coordinate

# A frame has at most one of each of these. Their ids are negative, so that actors count from 1.
HELLO_ID, MAP_ID, MAP_EDITS_ID, EXTENT_ID = -1, -2, -3, -4


class Look(Struct, frozen=True, array_like=True, gc=False):
    """How a game wants a kind of actor, or a character of its map, to be drawn."""

    glyph: str | None = None
    color: str | None = None  # a colour's name, or #rrggbb
    ground: str | None = None  # one of our kinds of ground, such as "water"


class FeedActor(Struct, tag=5, array_like=True, gc=False):
    """One of another game's agents."""

    id: int
    key: Key
    name: str
    fields: dict[str, Any]  # everything that the game has said of it, under the game's names
    target: int | None = None  # the id of the actor whose key is in its `target` field
    intent: str | None = None  # that of its latest decision
    decided_at: int | None = None
    is_dead: bool = False  # from a `death` event until it gains health or, having none, moves
    shapes: Shapes = ()  # a `shapes` field of any other form is in `fields`


class FeedHello(Struct, tag=6, array_like=True, gc=False):
    """What a game has said about itself."""

    id: int = HELLO_ID
    name: str | None = None
    tick_seconds: float | None = None
    y_up: bool = False
    cell: float | None = None  # the game's units of length in one cell of the map
    kinds: dict[str, Look] = {}
    up: Literal["y", "z"] | None = None  # told or inferred; with None, `z` is only a stat
    repeatable: bool = False
    commands: dict[str, str] = {}  # those that it takes, each with its description


class FeedMap(Struct, tag=7, array_like=True, gc=False):
    """A game's map, as rows of characters of equal length. The first row is drawn at the top."""

    id: int = MAP_ID
    rows: tuple[str, ...] = ()
    origin: Point = (0.0, 0.0)  # the corner with the lowest x and y, in the game's units
    legend: dict[str, Look] = {}


class FeedMapEdits(Struct, tag=8, array_like=True, gc=False):
    """The cells that differ from the `FeedMap`, kept apart so that a small change stays small."""

    id: int = MAP_EDITS_ID
    cells: tuple[tuple[int, int, str], ...] = ()  # column, row and character


class FeedExtent(Struct, tag=9, array_like=True, gc=False):
    """The box, in the game's units, around the positions so far that its map must reach."""

    id: int
    low: Point
    high: Point
    is_grid: bool  # whether every position was a pair of whole numbers


class GameEvent(Event, tag="game"):
    """An event of a kind that the game made up.

    Its `kind` is the game's word, which may be one that the built-in game uses too. So test an
    event's class, and not only its kind, before you read a field of it.
    """

    word: str
    actor: int | None = None
    target: int | None = None  # a target that is not an actor stays in `fields`
    fields: dict[str, Any] = field(default_factory=dict)
    killer: int | None = None  # the id of the actor whose key is in the `killer` field

    @property
    def kind(self) -> str:
        return self.word

    def number(self, name: str) -> float:
        """The value of a field, or 0 if it is missing or is not a number."""
        return as_number(self.fields.get(name)) or 0


class LogLine(Event, tag="log"):
    """A line of plain text from the game, or a remark by mmos on the game's feed."""

    text: str
    stream: Literal["stdout", "stderr", "mmos"]
    actor: None = None


def as_number(value: Any) -> float | None:
    """A value that a game sent, if it is a number. True, false and NaN are not."""
    return value if type(value) in (int, float) and value == value else None


def position_in(fields: dict[str, Any], up: str | None) -> tuple[float, float, float] | None:
    """An actor's x, y and z, any of which may be NaN. One that is missing is 0."""
    if "x" not in fields and "y" not in fields:
        return None
    z = fields["z"] if up and type(fields.get("z")) in (int, float) else 0
    return fields.get("x", 0), fields.get("y", 0), z


def running_goals(goals: list[Any]) -> Iterator[dict[str, Any]]:
    """The top goal, its first child, and so on to the innermost."""
    while goals:
        _, top = next(goal_rows(goals))
        yield top
        goals = top.get("children") or []


def goal_rows(goals: Iterable[Any], depth: int = 0) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each goal that a game sent, with its depth, followed by its children."""
    for goal in goals:
        yield depth, {"kind": goal} if isinstance(goal, str) else goal
        if not isinstance(goal, str) and goal.get("children"):
            yield from goal_rows(goal["children"], depth + 1)


FeedEntity = FeedActor | FeedHello | FeedMap | FeedMapEdits | FeedExtent
FeedEvent = GameEvent | LogLine
