"""Runs an adventurer's turn: its top goal, or its wait to come back."""

from mmos_tui.model.entities import Adventurer
from mmos_tui.sim.adventurers import logins
from mmos_tui.sim.goals import kinds as kinds  # importing the package registers each kind
from mmos_tui.sim.goals.kind import DONE, KINDS
from mmos_tui.sim.goals.stack import end_intent, finish_goal
from mmos_tui.sim.state import State


def take_turn(state: State, me: Adventurer) -> int:
    """Returns the tick of its next turn."""
    if me.goals:
        return _run_top_goal(state, me)
    tick = state.tick
    if me.state == "online":
        return me.cooldown.end()
    if tick < me.until:
        return me.until
    if me.state == "dead":
        logins.revive(state, me)
    else:
        logins.log_in(state, me)
    return tick + 1


def _run_top_goal(state: State, me: Adventurer) -> int:
    goal = me.goals[0]
    progress = KINDS[goal.kind].run(state, me, goal)
    deadline = (goal.started or 0) + goal.timeout_ticks
    if me.state == "dead":
        pass  # its own action killed it, which has ended the intent
    elif isinstance(progress, str):
        end_intent(state, me, "failed", progress)
    elif progress == DONE and goal.action == "logout":
        me.goals = (goal,)  # no goal can follow this one
        finish_goal(state, me)
        logins.log_out(state, me)
    elif progress == DONE:
        finish_goal(state, me)
    elif state.tick >= deadline:
        end_intent(state, me, "timeout", "timed out")
    else:
        return progress if progress < deadline else deadline
    return state.tick + 1
