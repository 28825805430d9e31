"""A mob's turn: strolling, noticing adventurers, going home, and being replaced."""

from mmos_tui.model.entities import Mob
from mmos_tui.model.events import Spawn
from mmos_tui.model.motion import Walk
from mmos_tui.model.ticks import NEVER, to_ticks
from mmos_tui.sim import dice
from mmos_tui.sim.brain.calling import Caller
from mmos_tui.sim.mobs.aggro import seek_fight
from mmos_tui.sim.mobs.brain import MobBrain
from mmos_tui.sim.mobs.kite import tick_budget
from mmos_tui.sim.mobs.planner import take_fight_turn
from mmos_tui.sim.population import spawn_from
from mmos_tui.sim.state import State
from mmos_tui.sim.stats import set_health
from mmos_tui.world.spec import MobSpec


def take_turn(state: State, mob: Mob, brain: MobBrain, call: Caller) -> int:
    """Returns the tick of its next turn."""
    species = state.world.spec.mobs[mob.species]
    if mob.state == "fighting":
        return take_fight_turn(state, mob, species, brain, call)
    if mob.state == "dead":
        return _await_replacement(state, mob)
    if mob.state == "returning":
        return min(_go_home(state, mob), tick_budget(state, mob, kiting=False))
    next_turn = take_calm_turn(state, mob, species, brain, call)
    if mob.target is not None:
        return take_fight_turn(state, mob, species, brain, call)
    return min(next_turn, tick_budget(state, mob, kiting=False)) if mob.kite else next_turn


def take_calm_turn(state: State, mob: Mob, species: MobSpec, brain: MobBrain, call: Caller) -> int:
    """Stroll, and perhaps start a fight. Returns the tick of its next calm turn."""
    if state.tick >= mob.until:
        _stroll(state, mob)
    if species.aggro or brain._with_triggers:
        return min(mob.until, seek_fight(state, mob, species, brain, call))
    return mob.until


def _stroll(state: State, mob: Mob) -> None:
    rules, ground, tick = state.rules, state.land.ground, state.tick
    here = mob.walk.at(tick - 1)
    radius = 0.0 if mob.spawner is None else state.world.spec.spawners[mob.spawner].radius
    spot = dice.scatter(
        state.roll(mob, "stroll"), mob.home, radius, lambda to: ground.clear(here, to)
    )
    if spot != here and (route := ground.route(here, spot)):
        state.move(mob, Walk.along(route, tick - 1, mob.speed * rules.stroll_speed))
    elif not radius:
        mob.until = NEVER
        state.changed.add(mob.id)
        return
    pause = dice.between(state.roll(mob, "pause"), rules.stroll_pause_min, rules.stroll_pause_max)
    mob.until = max(tick, mob.walk.end) + max(1, to_ticks(pause))
    state.changed.add(mob.id)


def _go_home(state: State, mob: Mob) -> int:
    tick = state.tick
    if mob.walk.points[-1] != mob.home and (
        route := state.land.ground.route(mob.walk.at(tick - 1), mob.home)
    ):
        state.move(mob, Walk.along(route, tick - 1, mob.speed))
    if tick < mob.walk.end:
        return mob.walk.end
    mob.state = "calm"
    set_health(state, mob, mob.max_hp)
    return tick + 1


def _await_replacement(state: State, mob: Mob) -> int:
    if state.tick < mob.until:
        return mob.until
    state.remove(mob)
    if mob.spawner is not None:
        heir = spawn_from(state, mob.spawner)
        state.emit(Spawn(heir.id, heir.name, heir.level))
    return NEVER
