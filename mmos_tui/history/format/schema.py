"""What each type of record holds. docs/format.md describes the same for other programs."""

from enum import IntEnum
from typing import Annotated, Any

from msgspec import Meta, Raw, Struct, msgpack

from mmos_tui.model.events import AnyEvent
from mmos_tui.model.scalar import Scalar
from mmos_tui.model.ticks import NEVER

Whole = Annotated[int, Meta(ge=0, le=NEVER)]


class RecordType(IntEnum):
    HEADER = 1
    TIMELINE = 2
    KEYFRAME = 3
    CHUNK = 4
    VIEW = 5
    BRAIN = 6


class Mark(IntEnum):
    """A moment in an actor's life that the time bar shows."""

    DEATH = 0
    LEVEL_UP = 1
    TIMEOUT = 2
    EXHAUSTED = 3


class Header(Struct, frozen=True):
    """Says what was recorded. Its one part is a `StoredWorld`, which is empty for a feed."""

    world: str  # the name of the world, or of a feed's game
    seed: int
    engine: str  # the release of mmos that began the run
    is_feed: bool = False


class StoredWorld(Struct, frozen=True):
    """A world with every default filled in, and the text of its file."""

    spec: dict[str, Any]
    source: str


class TimelineOrigin(Struct, frozen=True):
    """Where a timeline begins. If it has a parent, it shares the ticks before `fork_tick`."""

    id: int = 1
    parent: int | None = None
    fork_tick: Whole = 0
    cause: str = ""  # the command that forked it
    # For an episode of a feed, the timeline at whose end it begins. By default that is the one
    # that its parent follows or, with no parent, the timeline that was added before it.
    follows: int | None = None


class Keyframe(Struct, frozen=True):
    """Begins a block. Its one part is `Entities`, with every entity of the frame."""

    timeline: int
    tick: Whole
    next_seq: Whole


class ChunkHead(Struct, frozen=True, array_like=True):
    """Describes a short run of ticks. Its parts are `ChunkEvents` and `Changes`."""

    timeline: int
    keyframe: int  # the tick of the keyframe that it follows
    number: int  # its place among that keyframe's chunks, by which a lost one is noticed
    first: Whole
    last: Whole
    marks: list[tuple[Whole, Whole, Whole]]  # tick, actor, Mark
    involved: Raw  # `Involved`, which only a search decodes
    ticks: list[Whole] | None = None  # those that the game reported, if it skipped any


class ChunkEvents(Struct, array_like=True):
    """The events of a chunk, in order."""

    events: list[AnyEvent]
    names: dict[int, str]  # of each actor that they mention, which may be gone from the frame


# By id, each as its own MessagePack value, so that a reader can pass over it without parsing it.
Entities = dict[int, bytes]
GONE = msgpack.encode(None)  # stands for an entity that has left the frame
Changes = list[tuple[int, Entities]]  # by tick; a command adds a second entry for its tick
Involved = dict[str, list[int]]  # for each kind of event, the actors that such events mention


class Bookmark(Struct, frozen=True):
    """A moment that the user has marked."""

    name: str
    tick: int
    timeline: int


class SavedBreakpoint(Struct, frozen=True):
    """A breakpoint or a watch, as the text that the user typed."""

    text: str
    selected: int | None = None  # who was selected when it was entered
    is_watch: bool = False
    enabled: bool = True
    hits: int = 0


class SavedPin(Struct, frozen=True):
    """An expression whose value is shown for one actor."""

    text: str
    actor: int


class SavedView(Struct, frozen=True):
    """Where the user was. The last one in a recording counts."""

    timeline: int = 1
    tick: int | None = None  # None is the newest
    selected: int | None = None
    breakpoints: tuple[SavedBreakpoint, ...] = ()
    bookmarks: tuple[Bookmark, ...] = ()
    pins: tuple[SavedPin, ...] = ()


class StoredBrain(Struct, frozen=True):
    """A user's brain, kept to be shown. Nothing ever runs it from here."""

    digest: str
    name: str
    source: str
    modules: dict[str, str] = {}  # the text of its own modules, by the names of their files
    params: dict[str, Scalar] = {}  # each default, by its name as a setting
    branches: dict[str, list[str]] = {}  # the user's own: decision, interrupt, plan and aggro
