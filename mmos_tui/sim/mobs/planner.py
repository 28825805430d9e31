"""A fighting mob's turn: its brain picks a plan, the plan is carried out, and the budgets pay."""

from mmos_tui.model.entities import Adventurer, Mob
from mmos_tui.model.events import Plan
from mmos_tui.model.motion import TOLERANCE, Point, distance
from mmos_tui.model.ticks import to_ticks
from mmos_tui.sim.brain.calling import Caller
from mmos_tui.sim.brain.selection import select
from mmos_tui.sim.brain.trace_builder import TraceBuilder
from mmos_tui.sim.figures import format_near
from mmos_tui.sim.mobs.brain import MobBrain
from mmos_tui.sim.mobs.fights import end_fight, switch_target
from mmos_tui.sim.mobs.kite import tick_budget
from mmos_tui.sim.mobs.plan import PLAN_TYPES, FightTick, MobPlan
from mmos_tui.sim.mobs.plans.hold import Hold
from mmos_tui.sim.mobs.retreat import tick_without_fleeing
from mmos_tui.sim.mobs.turn import MobTurn
from mmos_tui.sim.state import State
from mmos_tui.sim.stats import delay_regen
from mmos_tui.world.spec import MobSpec

# After these the mob calms down where it is. After any other ending it walks home.
_ENDINGS_IN_PLACE = ("target_gone", "escaped")


def fight_or_ending(state: State, mob: Mob, species: MobSpec) -> FightTick | str:
    """The fight as it stands on this tick. If it is over, the code of the reason instead."""
    target, here = state.entities.get(mob.target or 0), mob.walk.at(state.tick - 1)
    if type(target) is not Adventurer or target.state != "online":
        return "target_gone"
    if distance(here, mob.home) > species.leash + TOLERANCE:
        return "leash"
    return FightTick(state, mob, species, target, here)


def choose_plan(turn: MobTurn, brain: MobBrain, call: Caller) -> list[TraceBuilder]:
    """The branches that were tried. The last one's result is the plan. It changes nothing."""
    mob = turn._actor
    favoured = brain._named(mob.trying, mob) if mob.trying else None
    rows = select(turn, brain._branches_of(mob, turn.settings), call, favoured)
    if not rows or rows[-1].result is None:
        rows.append(TraceBuilder("none", Hold(), "no branch applies"))
    return rows


def take_fight_turn(state: State, mob: Mob, species: MobSpec, brain: MobBrain, call: Caller) -> int:
    """Returns the tick of its next turn."""
    tick, fight = state.tick, fight_or_ending(state, mob, species)
    if isinstance(fight, str):
        return _break_off(state, mob, mob.walk.at(tick - 1), fight)
    # The built-in branches choose the same again while nobody moves, unless fleeing, panic or a
    # `try` comes into it. Only then may the mob sleep for as long as its plan allows.
    is_predictable = brain._is_standard and not (
        mob.retreat or species.panic_fraction or mob.trying
    )
    turn = MobTurn(fight)
    rows = choose_plan(turn, brain, call)
    turn._save_to_actor()
    plan: MobPlan = rows[-1].result
    fight = _adopt(fight, turn, rows)

    next_turn = plan.carry_out(fight)
    if mob.state == "dead":
        return tick + 1  # its own action killed it
    if fight.ending:
        return _break_off(state, mob, mob.walk.at(tick) if fight.fled else fight.here, fight.ending)
    if (fight.is_lost or mob.lost_since) and _has_given_up(state, mob, fight.is_lost):
        return _break_off(state, mob, fight.here, "unreachable")
    if mob.retreat and not fight.fled:
        tick_without_fleeing(state, mob)
    if mob.kite:
        next_turn = min(next_turn, tick_budget(state, mob, fight.kited))
    # Starting or ceasing to fire changes its reach, so it has to choose again on the next tick.
    return next_turn if is_predictable and plan.engages == fight.is_engaged else tick + 1


def _adopt(fight: FightTick, turn: MobTurn, rows: list[TraceBuilder]) -> FightTick:
    """Store the chosen plan in the mob, with an event if it is new. Returns the fight it is for."""
    state, mob, winner = fight.state, fight.mob, rows[-1]
    plan: MobPlan = winner.result
    if (reason := winner.full_reason()) != mob.reason:
        mob.reason = reason
        state.changed.add(mob.id)
    if mob.trying and not any(row.was_passed_over for row in rows):
        mob.trying = None
        state.changed.add(mob.id)

    is_switch = plan.target is not None and plan.target != mob.target
    if not is_switch and plan.name == mob.plan and winner.branch == mob.mob_branch:
        return fight
    trace = turn._close(rows)
    if is_switch:
        fight = _turn_on(fight, plan.target or 0)
    if mob.plan and mob.plan != plan.name:
        PLAN_TYPES[mob.plan].abandon(fight)
    comfort, panic = fight.species.comfort, fight.species.comfort * fight.species.panic_fraction
    words = f"{format_near(fight.gap, fight.reach, comfort, panic)} tiles away, {mob.reason}"
    gap, target = round(fight.gap, 3), fight.target.id
    state.emit(Plan(mob.id, plan.name, mob.plan, target, gap, words, winner.branch, trace))
    mob.plan, mob.planned_at = plan.name, state.tick
    mob.branch = None if winner.branch == plan.name else winner.branch
    state.changed.add(mob.id)
    return fight


def _turn_on(fight: FightTick, target_id: int) -> FightTick:
    target = fight.state.entities[target_id]
    assert type(target) is Adventurer, "the plan was vetted"
    switch_target(fight.state, fight.mob, fight.target, target)
    fight.stand()
    return FightTick(fight.state, fight.mob, fight.species, target, fight.here)


def _has_given_up(state: State, mob: Mob, is_lost: bool) -> bool:
    since = (mob.lost_since or state.tick) if is_lost else None
    if since != mob.lost_since:
        mob.lost_since = since
        state.changed.add(mob.id)
    return since is not None and state.tick - since >= to_ticks(state.rules.give_up_time)


def _break_off(state: State, mob: Mob, here: Point, reason: str) -> int:
    tick_budget(state, mob, kiting=False)
    end_fight(state, mob, reason)
    if reason not in _ENDINGS_IN_PLACE:
        mob.state = "returning"
    delay_regen(state, mob, mob.hp.at(state.tick))
    state.stand(mob, here)
    return state.tick + 1
