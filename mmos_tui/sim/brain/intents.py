"""Intents, and the goals that they are built from. Part of the public API."""

from collections.abc import Sequence
from math import floor
from typing import TYPE_CHECKING

from msgspec import Struct

from mmos_tui.model.entities import Goal
from mmos_tui.model.motion import Point
from mmos_tui.model.ticks import to_ticks
from mmos_tui.sim.brain.values import MAX_TEXT, as_actor_id, as_destination, as_number
from mmos_tui.world.map.land import Place

if TYPE_CHECKING:
    from mmos_tui.sim.brain.views import Seen

MAX_SECONDS = 1_000_000

# Each errand's intent, with the drive that weights it.
ERRAND_DRIVES = {
    "gather": "craft",
    "shop": "trade",
    "auction": "trade",
    "learn": "craft",
    "travelDock": "explore",
}


class Intent(Struct, frozen=True):
    """What a brain commits to: a name, and goals in the order in which they run."""

    name: str
    goals: Sequence[Goal]
    label: str = ""  # what it is aimed at, for the log

    @property
    def target(self) -> int | None:
        """The actor that it is aimed at."""
        for goal in self.goals:
            if goal.target and goal.to is None:
                return goal.target
        return None


def move_to(where: "Seen | Place | Point", label: str = "") -> Goal:
    """Walk to a place or an (x, y), or follow an actor until within reach."""
    if type(where) is Place:
        return Goal("move_to", label or where.name, to=where.at)
    if not isinstance(where, tuple) and hasattr(where, "id"):
        return Goal("move_to", label or where.name, target=as_actor_id(where))
    x, y = as_destination(where)
    return Goal("move_to", label or f"{floor(x)}, {floor(y)}"[:MAX_TEXT], to=(x, y))


def attack(target: "Seen") -> Goal:
    """Follow an actor, and swing at it until it dies."""
    target_id = as_actor_id(target)
    return Goal("attack", target.name, target=target_id)


def idle(seconds: float) -> Goal:
    """Stand still."""
    seconds = as_number("the seconds to idle for", seconds, 0, MAX_SECONDS)
    return Goal("idle", f"{seconds:.1f} s", duration_ticks=to_ticks(seconds))
