"""The sail goal."""

from mmos_tui.model import events
from mmos_tui.model.entities import Adventurer, Goal
from mmos_tui.model.motion import Walk, path_length
from mmos_tui.sim.goals import walking
from mmos_tui.sim.goals.kind import DONE, GoalKind, Progress
from mmos_tui.sim.goals.stack import go_ashore
from mmos_tui.sim.state import State


class Sail(GoalKind):
    """Cross by boat from the dock where the adventurer stands to another."""

    name = "sail"

    def timeout(self, state: State, goal: Goal) -> int:
        return 0

    def start(self, state: State, me: Adventurer, goal: Goal, since: int) -> int:
        land, here, speed = state.land, me.walk.at(since), state.rules.boat_speed
        docks = land.find("dock", land.ground.region(here))
        dock = next((dock for dock in docks if dock.at == here), None)
        port = next((port for port in land.ports.get(here, ()) if port.at == goal.to), None)
        if dock is None or port is None:
            return walking.journey_timeout(state, 0.0)  # it fails when it first runs
        route = (dock.at, *land.lane(dock, port), port.at)
        me.state = "sailing"
        state.move(me, Walk.along(route, since, speed))
        state.emit(events.Sail(me.id, "start", dock.name))
        # Never shorter than the crossing, since nobody can get off in mid-water.
        timeout = walking.journey_timeout(state, path_length(route) / speed)
        return max(timeout, me.walk.end - state.tick)

    def run(self, state: State, me: Adventurer, goal: Goal) -> Progress:
        if me.state != "sailing":
            return "no boat sails there from here"
        if state.tick < me.walk.end:
            return me.walk.end
        go_ashore(state, me, goal)
        return DONE

    def shortfall(self, state: State, me: Adventurer, goal: Goal) -> str:
        return walking.way_left(state, me, goal)
