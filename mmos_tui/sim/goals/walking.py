"""What the goals that move an adventurer have in common."""

from mmos_tui.model.entities import Adventurer, Goal, Node
from mmos_tui.model.motion import Point, Walk, distance, path_length
from mmos_tui.model.ticks import to_ticks
from mmos_tui.sim.chase import absence, in_reach, next_look, pursue
from mmos_tui.sim.goals.kind import DONE, KINDS, Progress
from mmos_tui.sim.state import State


def set_off(
    state: State, me: Adventurer, to: Point, since: int, fixed: bool = False
) -> float | None:
    """Start walking from where tick `since` left it. Returns the length, or None with no path."""
    route = state.land.ground.route(me.walk.at(since), to, fixed=fixed)
    if route is None:
        return None
    state.move(me, Walk.along(route, since, me.speed))
    return path_length(route)


def close_on(state: State, me: Adventurer, goal: Goal, is_attack: bool) -> Progress:
    """Follow the goal's target. Returns DONE once it is within reach."""
    tick, target = state.tick, state.actor(goal.target)
    if target is None or not target.present:
        return f"{goal.label} {absence(target)}"
    here, there = me.walk.at(tick - 1), state.position(target)
    is_pvp = type(target) is Adventurer and (is_attack or KINDS[me.goals[-1].kind].attacks)
    if is_pvp and not (state.world.is_pvp(here) and state.world.is_pvp(there)):
        return f"{goal.label if state.world.is_pvp(here) else me.name} is off PvP ground"

    if not in_reach(state, here, there, me.reach):
        if not pursue(state, me, here, there):
            return "there is no way"
        here = me.walk.at(tick)
        if is_pvp and not state.world.is_pvp(here):
            return f"{me.name} is off PvP ground"
        if not in_reach(state, here, there, me.reach):
            gap = 0.0 if is_pvp else distance(here, there) - me.reach
            return next_look(state, me, target, there, gap)
    state.halt(me, here)
    return DONE


def journey_timeout(state: State, seconds: float) -> int:
    """The ticks that are allowed for a walk or a crossing that should take that long."""
    return to_ticks(state.rules.walk_timeout_factor * seconds + state.rules.timeout_slack)


def way_left(state: State, me: Adventurer, goal: Goal) -> str:
    here = state.position(me)
    if target := state.actor(goal.target):
        return f"{distance(here, state.position(target)):.1f} tiles away"
    return "its target is gone" if goal.to is None else f"{distance(here, goal.to):.1f} tiles to go"


def node_problem(state: State, goal: Goal) -> str | None:
    node = state.entities.get(goal.target or 0)
    return "the node is empty" if type(node) is Node and node.refills_at is not None else None
