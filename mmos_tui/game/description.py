"""What a game tells the debugger about itself."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from mmos_tui.game.board import Board
from mmos_tui.game.causes import Cause, Steps, Transition
from mmos_tui.game.fields import Field
from mmos_tui.game.view import ActorView
from mmos_tui.model.frame import Frame
from mmos_tui.model.ticks import TimeScale
from mmos_tui.model.words import plural

if TYPE_CHECKING:
    from mmos_tui.world.world import World


class GameNames(ABC):
    """The names that expressions about a game can use."""

    # Whether the game makes up its own fields, kinds of event, branches and intents as it goes.
    # If so, a name that is not listed here need not be a mistake.
    has_open_names = False
    has_mobs = False  # whether some of its actors are not principals
    named_conditions: Mapping[str, str] = {"death": 'kind == "death"'}
    fields_by_type: Mapping[str, Mapping[str, Field]] = {}  # if its actors come in fixed types
    branches: tuple[str, ...] = ()  # those that decide when no user's brain does
    mob_branches: tuple[str, ...] = ()
    intents: Mapping[str, tuple[str, ...]] = {}  # each with the branches that can choose it

    @property
    @abstractmethod
    def fields(self) -> Mapping[str, Field]:
        """The fields that any of its actors may have, as far as they are known in advance."""

    @property
    def event_fields(self) -> Mapping[str, Sequence[Field]]:
        """Each kind of event with its fields, as far as they are known in advance."""
        return {}


class Game(GameNames):
    """Turns the stored frames of one run into views that the debugger can draw and query."""

    ends_intents = False  # whether an `intent_end` event says how each intent ended
    activity_words: Mapping[str, str] = {}  # what a player would call each activity
    length_word = ""  # its unit of length, if it has a name
    usual_gauge: tuple[str, str] | None = None  # its name and a sentence on it

    @property
    @abstractmethod
    def name(self) -> str: ...

    @property
    @abstractmethod
    def times(self) -> TimeScale:
        """How long a tick is, and how a time is written."""

    @property
    def words(self) -> Mapping[str, Collection[str]]:
        """By the name of a field, every word that it can hold or list in this run."""
        return {}

    @abstractmethod
    def view(self, frame: Frame, actor_id: int | None) -> ActorView | None:
        """The actor with that id, or None if the frame has none."""

    @abstractmethod
    def views(self, frame: Frame) -> list[ActorView]:
        """Every actor, in order of id."""

    @abstractmethod
    def board(self, frame: Frame) -> Board | None:
        """The map, or None if no actor has a position."""

    def headcount(self, views: Sequence[ActorView]) -> list[str]:
        """Who is about, in a few words. Any shorter forms follow."""
        return [plural(len(views), "actor")]

    def world(self, frame: Frame) -> World | None:
        """The world file's contents, with the settings in force. Only our own game has one."""
        return None

    def state(self, frame: Frame) -> dict[str, Any]:
        """The frame as plain values, as `mmos state` prints it."""
        return {"tick": frame.tick, "actors": [view.values() for view in self.views(frame)]}

    def explain(self, tick: Transition) -> Steps:
        """Why a field changed. Another game does not say, so its events are all that is known."""
        listed = "; ".join(tick.describe(event) for event in tick.events if event.kind != "log")
        cause = Cause(f"events in that tick: {listed}", f"events in each of {{n}} ticks: {listed}")
        yield tick.read(tick.new), cause if listed else Cause("no events")

    def opening_actor(self, frame: Frame) -> int | None:
        """The actor to select when the user has chosen nobody."""
        return next((view.id for view in self.views(frame)), None)
