"""The act goal, which users' brains build with `act()`."""

from mmos_tui.model.entities import Actor, Adventurer, Goal
from mmos_tui.sim.effects import apply_effects, vet_effects
from mmos_tui.sim.goals.kind import DONE, GoalKind, Progress
from mmos_tui.sim.state import State


class Act(GoalKind):
    """Stand still until the time has passed, and then have the goal's effects."""

    name = "act"

    def vet(self, state: State, me: Actor, goal: Goal) -> None:
        vet_effects(state, me, goal)

    def run(self, state: State, me: Adventurer, goal: Goal) -> Progress:
        progress = super().run(state, me, goal)
        return (apply_effects(state, me, goal) or DONE) if progress == DONE else progress
