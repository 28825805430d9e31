"""The goal stack: committing to an intent, starting each goal's clock, and ending the intent."""

from msgspec.structs import replace

from mmos_tui.model.entities import Adventurer, Goal
from mmos_tui.model.events import GoalDone, IntentEnd, Outcome, Sail
from mmos_tui.model.motion import Ramp
from mmos_tui.model.ticks import TICK_SECONDS, to_seconds
from mmos_tui.sim.brain.intents import ERRAND_DRIVES, Intent
from mmos_tui.sim.goals.kind import KINDS
from mmos_tui.sim.state import State
from mmos_tui.sim.stats import set_rest_need


def commit(state: State, me: Adventurer, intent: Intent) -> None:
    me.intent, me.target = intent.name, intent.target
    me.decisions += 1
    me.decided_at = state.tick
    me.cooldown = Ramp(state.rules.decision_cooldown)
    top, *waiting = intent.goals
    me.goals = (top, *[_with_timeout(state, goal) for goal in waiting])
    set_rest_need(state, me)
    _start_top_goal(state, me, state.tick - 1)


def finish_goal(state: State, me: Adventurer) -> None:
    goal = me.goals[0]
    state.emit(GoalDone(me.id, goal.kind, me.target))
    if len(me.goals) == 1:
        end_intent(state, me, "done")
        return
    me.goals = me.goals[1:]
    if goal.action in ERRAND_DRIVES:
        _note_errand(state, me, goal)  # a user's intent may go on after an errand's goals
    if KINDS[goal.kind].attacks:
        set_rest_need(state, me)
    _start_top_goal(state, me, state.tick)


def end_intent(state: State, me: Adventurer, outcome: Outcome, cause: str = "") -> None:
    if me.intent is None:
        return
    tick, goal = state.tick, me.goals[0]
    reason = "" if outcome == "done" else _post_mortem(state, me, goal, cause)
    seconds = to_seconds(tick - me.decided_at)
    state.emit(IntentEnd(me.id, me.intent, goal.kind, outcome, seconds, reason, me.target))
    _note_errand(state, me, me.goals[-1])
    if outcome == "timeout":
        me.timeouts += 1
    me.intent, me.target, me.goals, me.interrupt = None, None, (), None
    # A long intent has already kept two decisions apart; after a short one the cooldown runs.
    cooldown = state.rules.decision_cooldown
    me.cooldown = Ramp(0.0) if seconds >= cooldown else Ramp(cooldown, tick, -TICK_SECONDS)
    if me.state == "sailing":
        go_ashore(state, me, goal)
    state.halt(me, state.position(me))
    state.watch(me, None)
    state.changed.add(me.id)
    set_rest_need(state, me)


def go_ashore(state: State, me: Adventurer, goal: Goal) -> None:
    me.state = "online"
    state.stand(me, me.walk.points[-1])
    state.emit(Sail(me.id, "end", goal.label))


def _start_top_goal(state: State, me: Adventurer, since: int) -> None:
    goal = me.goals[0]
    timeout = KINDS[goal.kind].start(state, me, goal, since)
    me.goals = (replace(goal, started=state.tick, timeout_ticks=timeout), *me.goals[1:])
    state.watch(me, goal.target)
    state.changed.add(me.id)


def _with_timeout(state: State, goal: Goal) -> Goal:
    timeout = KINDS[goal.kind].timeout(state, goal)
    return replace(goal, timeout_ticks=timeout) if timeout else goal


def _note_errand(state: State, me: Adventurer, goal: Goal) -> None:
    """Start an errand's wait, if `goal` is the one that the errand ends with."""
    errand: str | None = goal.action
    if goal.kind == "sail" and me.intent == "travelDock":
        errand = me.intent  # only its name tells this voyage from exploring
    if errand and errand in ERRAND_DRIVES:
        me.errands_ended = tuple({**dict(me.errands_ended), errand: state.tick}.items())


def _post_mortem(state: State, me: Adventurer, goal: Goal, cause: str) -> str:
    """Which goal, after how long, and how far from done."""
    elapsed = to_seconds(state.tick - (goal.started or state.tick))
    left = KINDS[goal.kind].shortfall(state, me, goal)
    return f"{cause}, {elapsed:.1f} s into {goal.kind} {goal.label} ({left})"
