"""How an aggressive mob notices adventurers."""

from mmos_tui.model.entities import Adventurer, Mob
from mmos_tui.model.motion import TOLERANCE, Point, distance
from mmos_tui.model.ticks import NEVER, TICK_SECONDS
from mmos_tui.sim.state import State


def look_out(state: State, mob: Mob, here: Point, aggro: float) -> tuple[Adventurer | None, int]:
    """The nearest adventurer to pick a fight with, and the first tick when there may be one."""
    tick, walk, aggro = state.tick, mob.walk, aggro + TOLERANCE
    # It need only watch those already in its cells, since whoever enters them wakes it.
    state.sentry_grid.place(mob.id, walk.points, aggro)
    own_pace = walk.tiles_per_tick if walk.end >= tick else 0.0
    prey: list[tuple[float, int, Adventurer]] = []
    next_look = NEVER
    for adventurer_id in state.adventurer_grid.within(state.sentry_grid.spans[mob.id]):
        adventurer = state.entities[adventurer_id]
        assert type(adventurer) is Adventurer
        there = adventurer.walk.at(tick)
        gap = distance(here, there)
        if gap <= aggro and _is_fair_game(state, here, there):
            prey.append((gap, adventurer_id, adventurer))
        closing = own_pace + adventurer.speed * TICK_SECONDS + TOLERANCE
        next_look = min(next_look, tick + int((gap - aggro) / closing))
    return (min(prey)[2] if prey else None), next_look


def _is_fair_game(state: State, here: Point, there: Point) -> bool:
    by_an_inn = state.lookups.is_by_an_inn
    return not (by_an_inn(there) or by_an_inn(here)) and state.land.sight.clear(here, there)
