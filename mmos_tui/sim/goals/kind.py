"""What every kind of goal defines. The kinds themselves are the files in `kinds/`."""

from __future__ import annotations

from collections.abc import Iterable
from typing import ClassVar

from mmos_tui.model.entities import Actor, Adventurer, Goal
from mmos_tui.model.ticks import to_seconds, to_ticks
from mmos_tui.sim.state import State

# A goal's turn ends with the tick at which it next needs attention, DONE, or why it failed.
Progress = int | str
DONE = -1

KINDS: dict[str, GoalKind] = {}


class GoalKind:
    """The behaviour of the goals whose `kind` is `name`. Defining a subclass registers it.

    The defaults suit a goal that takes `duration_ticks` and does not move.
    """

    name: ClassVar[str]
    attacks: ClassVar[bool] = False  # whether an intent that has such a goal is a fight

    def __init_subclass__(cls) -> None:
        KINDS[cls.name] = cls()

    def vet(self, state: State, me: Actor, goal: Goal) -> None:
        """Raise if a user's branch has built a goal that makes no sense."""

    def timeout(self, state: State, goal: Goal) -> int:
        """The ticks that it is allowed, if that is known before it starts, or else 0."""
        return goal.duration_ticks + to_ticks(state.rules.timeout_slack)

    def start(self, state: State, me: Adventurer, goal: Goal, since: int) -> int:
        """Begin, from where tick `since` left the adventurer. Returns the ticks it is allowed."""
        return goal.timeout_ticks or self.timeout(state, goal)

    def run(self, state: State, me: Adventurer, goal: Goal) -> Progress:
        """Do this tick's work."""
        ends = (goal.started or 0) + goal.duration_ticks
        return DONE if state.tick >= ends else ends

    def shortfall(self, state: State, me: Adventurer, goal: Goal) -> str:
        """How far from done it is, for the reason of an intent that ends early."""
        elapsed = state.tick - (goal.started or state.tick)
        return f"{to_seconds(max(0, goal.duration_ticks - elapsed)):.1f} s to go"


def is_attacking(goals: Iterable[Goal]) -> bool:
    for goal in goals:  # noqa: SIM110, as a generator would take twice as long
        if KINDS[goal.kind].attacks:
            return True
    return False
