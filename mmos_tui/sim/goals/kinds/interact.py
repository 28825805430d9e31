"""The interact goal: resting, learning, gathering, crafting, trading and logging out."""

from collections.abc import Callable

from mmos_tui.model.entities import Actor, Adventurer, Goal, Node
from mmos_tui.model.motion import distance
from mmos_tui.sim.adventurers import logins
from mmos_tui.sim.economy import professions, trade
from mmos_tui.sim.goals.kind import DONE, GoalKind, Progress
from mmos_tui.sim.goals.walking import node_problem
from mmos_tui.sim.state import State

_ARMS_LENGTH = 1.0
# Each returns why it failed, or None. Logging out ends the intent, so `running` does that.
_ACTIONS: dict[str, Callable[[State, Adventurer, Goal], str | None]] = {
    "rest": logins.rest,
    "learn": professions.learn,
    "gather": professions.gather,
    "craft": professions.craft,
    "shop": trade.shop,
    "auction": trade.auction,
}


class Interact(GoalKind):
    """Spend time at a place or a node, and then do the goal's `action` there."""

    name = "interact"

    def vet(self, state: State, me: Actor, goal: Goal) -> None:
        if goal.action == "gather" and type(state.entities.get(goal.target or 0)) is not Node:
            raise ValueError("only a node can be gathered")
        if goal.action == "learn" and goal.subject not in state.world.spec.professions:
            raise ValueError(f"there is no profession {goal.subject!r} to learn")

    def run(self, state: State, me: Adventurer, goal: Goal) -> Progress:
        if problem := node_problem(state, goal):
            return problem
        if goal.to is not None and distance(state.position(me), goal.to) > _ARMS_LENGTH:
            return "it is not there"
        progress = super().run(state, me, goal)
        if progress == DONE and (action := _ACTIONS.get(goal.action)):
            return action(state, me, goal) or DONE
        return progress
