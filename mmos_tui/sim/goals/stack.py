"""The goal stack: committing to an intent, starting each goal's clock, and ending the intent."""

from msgspec.structs import replace

from mmos_tui.model.entities import Adventurer, Goal
from mmos_tui.model.events import GoalDone, IntentEnd, Outcome, Sail
from mmos_tui.model.motion import Point, Ramp, Walk, distance, path_length
from mmos_tui.model.ticks import TICK_SECONDS, to_seconds, to_ticks
from mmos_tui.sim.brain.intents import ERRAND_DRIVES, Intent
from mmos_tui.sim.state import State
from mmos_tui.sim.stats import set_rest_need


def commit(state: State, me: Adventurer, intent: Intent) -> None:
    me.intent, me.target = intent.name, intent.target
    me.decisions += 1
    me.decided_at = state.tick
    me.cooldown = Ramp(state.rules.decision_cooldown)
    me.goals = tuple([_timed(state, goal) for goal in intent.goals])
    set_rest_need(state, me)
    _start_top_goal(state, me, state.tick - 1)


def finish_goal(state: State, me: Adventurer) -> None:
    state.emit(GoalDone(me.id, me.goals[0].kind, me.target))
    if len(me.goals) == 1:
        end_intent(state, me, "done")
    else:
        me.goals = me.goals[1:]
        _start_top_goal(state, me, state.tick)


def end_intent(state: State, me: Adventurer, outcome: Outcome, cause: str = "") -> None:
    if me.intent is None:
        return
    tick, goal = state.tick, me.goals[0]
    reason = "" if outcome == "done" else _post_mortem(state, me, goal, cause)
    seconds = to_seconds(tick - me.decided_at)
    state.emit(IntentEnd(me.id, me.intent, goal.kind, outcome, seconds, reason, me.target))
    if me.intent in ERRAND_DRIVES:
        me.errands_ended = tuple({**dict(me.errands_ended), me.intent: tick}.items())
    me.timeouts += outcome == "timeout"
    me.intent, me.target, me.goals = None, None, ()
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


def set_off(state: State, me: Adventurer, to: Point, since: int, fixed: bool) -> float | None:
    """Start walking from where tick `since` left it. Returns the length, or None with no way."""
    route = state.land.ground.route(me.walk.at(since), to, fixed=fixed)
    if route is None:
        return None
    state.move(me, Walk.along(route, since, me.speed))
    return path_length(route)


def _timed(state: State, goal: Goal) -> Goal:
    if goal.kind == "attack":
        return replace(goal, timeout_ticks=to_ticks(state.rules.attack_timeout))
    if goal.kind in ("idle", "interact"):
        return replace(
            goal, timeout_ticks=goal.duration_ticks + to_ticks(state.rules.timeout_slack)
        )
    return goal


def _start_top_goal(state: State, me: Adventurer, since: int) -> None:
    goal, rules = me.goals[0], state.rules
    timeout = goal.timeout_ticks
    if goal.kind in ("move_to", "sail"):
        seconds = (
            _set_sail(state, me, goal, since)
            if goal.kind == "sail"
            else _walk(state, me, goal, since)
        )
        timeout = to_ticks(rules.walk_timeout_factor * seconds + rules.timeout_slack)
    if me.state == "sailing":
        timeout = max(timeout, me.walk.end - state.tick)  # nobody gets off in mid-water
    me.goals = (replace(goal, started=state.tick, timeout_ticks=timeout), *me.goals[1:])
    state.watch(me, goal.target)
    state.changed.add(me.id)


def _walk(state: State, me: Adventurer, goal: Goal, since: int) -> float:
    """Returns the seconds that the way takes. With no way, the goal fails when it first runs."""
    length = None
    if goal.to is not None:
        length = set_off(state, me, goal.to, since, fixed=goal.action == "visit")
    elif target := state.actor(goal.target):
        route = state.land.ground.route(me.walk.at(since), state.position(target))
        length = path_length(route or ())
    return (length or 0.0) / me.speed


def _set_sail(state: State, me: Adventurer, goal: Goal, since: int) -> float:
    land, here = state.land, me.walk.at(since)
    docks = land.find("dock", land.ground.region(here))
    dock = next((dock for dock in docks if dock.at == here), None)
    port = next((port for port in land.ports.get(here, ()) if port.at == goal.to), None)
    if dock is None or port is None:
        return 0.0
    route = (dock.at, *land.lane(dock, port), port.at)
    me.state = "sailing"
    state.move(me, Walk.along(route, since, state.rules.boat_speed))
    state.emit(Sail(me.id, "start", dock.name))
    return path_length(route) / state.rules.boat_speed


def _post_mortem(state: State, me: Adventurer, goal: Goal, cause: str) -> str:
    """Which goal, after how long, and how far from done."""
    elapsed = state.tick - (goal.started or state.tick)
    here, target = state.position(me), state.actor(goal.target)
    if target is not None:
        left = f"{distance(here, state.position(target)):.1f} tiles away"
        if goal.kind == "attack":
            left += f"; it has {target.hp.at(state.tick):.0f} of {target.max_hp:.0f} health"
    elif goal.kind in ("move_to", "sail") and goal.to is not None:
        left = f"{distance(here, goal.to):.1f} tiles to go"
    else:
        left = f"{to_seconds(max(0, goal.duration_ticks - elapsed)):.1f} s to go"
    return f"{cause}, {to_seconds(elapsed):.1f} s into {goal.kind} {goal.label} ({left})"
