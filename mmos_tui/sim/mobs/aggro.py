"""How a calm mob picks a fight: by its `aggro` distance, or by a user's aggro hooks."""

from math import inf

from mmos_tui.model.entities import Actor, Adventurer, Mob
from mmos_tui.model.motion import TOLERANCE, Point
from mmos_tui.model.ticks import NEVER, TICK_SECONDS
from mmos_tui.sim.brain.branch_list import Named
from mmos_tui.sim.brain.calling import Caller
from mmos_tui.sim.brain.selection import select
from mmos_tui.sim.mobs.brain import MobBrain
from mmos_tui.sim.mobs.fights import start_fight
from mmos_tui.sim.mobs.turn import AggroTurn
from mmos_tui.sim.state import State
from mmos_tui.world.spec import MobSpec


def seek_fight(state: State, mob: Mob, species: MobSpec, brain: MobBrain, call: Caller) -> int:
    """Start a fight, if there is one to start. Returns the next tick on which to look."""
    here = mob.walk.at(state.tick - 1)
    noticed, next_look = look_out(state, mob, here, species.aggro)
    periods = _hook_periods(brain, mob) if brain._with_triggers else None
    if not periods:
        if noticed:
            start_fight(state, mob, noticed, here, "aggro")
        return next_look

    if hooks := hooks_due(brain, mob, state.tick, noticed):
        turn = AggroTurn(state, mob, species, here, noticed)
        rows = select(turn, hooks, call)
        turn._save_to_actor()
        if chosen := rows[-1].result:
            prey = state.entities[chosen.id]
            assert type(prey) is Adventurer, "the hook's choice was vetted"
            start_fight(state, mob, prey, here, "aggro", turn._close(rows))
    waits = (period - (state.tick + mob.id) % period for period in periods.values())
    return min(next_look, state.tick + min(waits))


def hooks_due(brain: MobBrain, mob: Mob, tick: int, noticed: Adventurer | None) -> list[Named]:
    """The hooks that run on that tick. Mobs are staggered by id, to spread the work."""
    periods = _hook_periods(brain, mob)
    due = (name for name, period in periods.items() if noticed or (tick + mob.id) % period == 0)
    return [hook for name in due if (hook := brain._named(name, mob))]


def _hook_periods(brain: MobBrain, mob: Mob) -> dict[str, int]:
    return {
        name: trigger.every_ticks
        for name, (entry, trigger) in brain._with_triggers.items()
        if entry.branch_for(mob.species)
    }


def look_out(state: State, mob: Mob, here: Point, aggro: float) -> tuple[Adventurer | None, int]:
    """The nearest adventurer to pick a fight with, and the first tick when there may be one."""
    if not aggro:
        return None, NEVER
    tick, walk, aggro = state.tick, mob.walk, aggro + TOLERANCE
    # It need only watch those already in its cells, since whoever enters them wakes it.
    state.sentry_grid.place(mob.id, walk.points, aggro)
    in_its_cells = state.adventurer_grid.within(state.sentry_grid.spans[mob.id])
    if not in_its_cells:
        return None, NEVER
    nearby = sorted(state.within(in_its_cells, here, inf))
    if nearby[0][0] <= aggro:
        return _nearest_prey(state, here, aggro, nearby), tick + 1
    own_pace = walk.tiles_per_tick if walk.end >= tick else 0.0
    fastest = max([actor.speed for _, _, actor, _ in nearby])
    closing = own_pace + fastest * TICK_SECONDS + TOLERANCE
    return None, tick + int((nearby[0][0] - aggro) / closing)


def _nearest_prey(
    state: State, here: Point, aggro: float, nearby: list[tuple[float, int, Actor, Point]]
) -> Adventurer | None:
    """The nearest within `aggro` that it can see. No fight starts near an inn."""
    by_an_inn = state.lookups.is_by_an_inn
    if by_an_inn(here):
        return None
    for gap, _, actor, there in nearby:
        if gap > aggro:
            break
        if (
            type(actor) is Adventurer
            and not by_an_inn(there)
            and state.land.sight.clear(here, there)
        ):
            return actor
    return None
