"""The move_to goal."""

from mmos_tui.model.entities import Adventurer, Goal
from mmos_tui.model.motion import path_length
from mmos_tui.sim.goals import walking
from mmos_tui.sim.goals.kind import DONE, GoalKind, Progress
from mmos_tui.sim.state import State


class MoveTo(GoalKind):
    """Walk to a point, or follow an actor until it is within reach."""

    name = "move_to"

    def timeout(self, state: State, goal: Goal) -> int:
        return 0

    def start(self, state: State, me: Adventurer, goal: Goal, since: int) -> int:
        # If no path exists, the goal fails when it first runs.
        length = None
        if goal.to is not None:
            length = walking.set_off(state, me, goal.to, since, fixed=goal.action == "visit")
        elif target := state.actor(goal.target):
            route = state.land.ground.route(me.walk.at(since), state.position(target))
            length = path_length(route or ())
        return walking.journey_timeout(state, (length or 0.0) / me.speed)

    def run(self, state: State, me: Adventurer, goal: Goal) -> Progress:
        if goal.to is None:
            return walking.close_on(state, me, goal, is_attack=False)
        if goal.target and (problem := walking.node_problem(state, goal)):
            return problem
        is_heading_there = me.walk.points[-1] == goal.to
        if not is_heading_there and walking.set_off(state, me, goal.to, state.tick - 1) is None:
            return "there is no way"
        return DONE if state.tick >= me.walk.end else me.walk.end

    def shortfall(self, state: State, me: Adventurer, goal: Goal) -> str:
        return walking.way_left(state, me, goal)
