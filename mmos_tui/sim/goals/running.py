"""Runs an adventurer's turn: its top goal, or its wait to come back."""

from collections.abc import Callable

from mmos_tui.model.entities import Actor, Adventurer, Goal, Node
from mmos_tui.model.motion import distance
from mmos_tui.sim.adventurers import logins
from mmos_tui.sim.chase import in_reach, is_moving, next_look, pursue
from mmos_tui.sim.combat import swing
from mmos_tui.sim.economy import professions, trade
from mmos_tui.sim.goals.stack import end_intent, finish_goal, go_ashore, set_off
from mmos_tui.sim.state import State

# A goal's turn ends with the tick at which it next needs attention, DONE, or why it failed.
Progress = int | str
DONE = -1

_ARMS_LENGTH = 1.0
_GONE = {
    "dead": "died",
    "returning": "went home",
    "sailing": "sailed away",
    "offline": "logged out",
}
_ACTIONS: dict[str, Callable[[State, Adventurer, Goal], str | None]] = {
    "rest": logins.rest,
    "learn": professions.learn,
    "gather": professions.gather,
    "craft": professions.craft,
    "shop": trade.shop,
    "auction": trade.auction,
}


def act(state: State, me: Adventurer) -> int:
    """Take its turn, and return the tick of its next one."""
    tick = state.tick
    if me.goals:
        goal = me.goals[0]
        progress = _RUNNERS[goal.kind](state, me, goal)
        deadline = (goal.started or 0) + goal.timeout_ticks
        if isinstance(progress, str):
            end_intent(state, me, "failed", progress)
        elif progress == DONE:
            finish_goal(state, me)
            if goal.action == "logout":
                end_intent(state, me, "done")
                logins.log_out(state, me)
        elif tick >= deadline:
            end_intent(state, me, "timeout", "timed out")
        else:
            return min(progress, deadline)
    elif me.state == "online":
        return me.cooldown.end()
    elif tick < me.until:
        return me.until
    elif me.state == "dead":
        logins.revive(state, me)
    else:
        logins.log_in(state, me)
    return tick + 1


def _move_to(state: State, me: Adventurer, goal: Goal) -> Progress:
    if goal.to is None:
        return _close_on(state, me, goal)
    if problem := _node_problem(state, goal):
        return problem
    heading_there = me.walk.points[-1] == goal.to
    if not heading_there and set_off(state, me, goal.to, state.tick - 1, fixed=False) is None:
        return "there is no way"
    return DONE if state.tick >= me.walk.end else me.walk.end


def _close_on(state: State, me: Adventurer, goal: Goal) -> Progress:
    """Follow an actor. `move_to` is done once within reach, and `attack` swings there."""
    tick, target = state.tick, state.actor(goal.target)
    if target is None or not target.present:
        return f"{goal.label} {_GONE.get(target.state if target else '', 'is gone')}"
    here, there = me.walk.at(tick - 1), state.position(target)
    is_pvp = type(target) is Adventurer and "attack" in (goal.kind, me.goals[-1].kind)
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
    return DONE if goal.kind == "move_to" else _strike(state, me, target)


def _strike(state: State, me: Adventurer, target: Actor) -> Progress:
    swing(state, me, target, me.attack_speed)
    if target.state == "dead":
        return DONE
    return state.tick + 1 if is_moving(state, target) else me.next_swing


def _idle(state: State, me: Adventurer, goal: Goal) -> Progress:
    ends = (goal.started or 0) + goal.duration_ticks
    return DONE if state.tick >= ends else ends


def _interact(state: State, me: Adventurer, goal: Goal) -> Progress:
    if problem := _node_problem(state, goal):
        return problem
    if goal.to is not None and distance(state.position(me), goal.to) > _ARMS_LENGTH:
        return "it is not there"
    progress = _idle(state, me, goal)
    if progress == DONE and (action := _ACTIONS.get(goal.action)):
        return action(state, me, goal) or DONE
    return progress


def _sail(state: State, me: Adventurer, goal: Goal) -> Progress:
    if me.state != "sailing":
        return "no boat sails there from here"
    if state.tick < me.walk.end:
        return me.walk.end
    go_ashore(state, me, goal)
    return DONE


def _node_problem(state: State, goal: Goal) -> str | None:
    node = state.entities.get(goal.target or 0)
    return "the node is empty" if type(node) is Node and node.refills_at is not None else None


_RUNNERS: dict[str, Callable[[State, Adventurer, Goal], Progress]] = {
    "move_to": _move_to,
    "attack": _close_on,
    "idle": _idle,
    "interact": _interact,
    "sail": _sail,
}
GOAL_KINDS = frozenset(_RUNNERS)
