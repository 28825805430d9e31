"""How an aggressive mob notices adventurers."""

from mmos_tui.model.entities import Adventurer, Mob
from mmos_tui.model.motion import TOLERANCE, Point, distance
from mmos_tui.model.ticks import TICK_SECONDS
from mmos_tui.sim.state import State

# A mob looks this much beyond its aggro distance, to learn how long it can safely sleep.
_FORESIGHT = 7.0


def look_out(state: State, mob: Mob, here: Point, aggro: float) -> tuple[Adventurer | None, int]:
    """The nearest adventurer to pick a fight with, and the first tick when there may be one."""
    tick, nearest = state.tick, aggro + _FORESIGHT
    prey: list[tuple[float, int, Adventurer]] = []
    for adventurer_id in state.adventurer_grid.around(here, nearest):
        adventurer = state.entities[adventurer_id]
        assert type(adventurer) is Adventurer
        there = adventurer.walk.at(tick)
        gap = distance(here, there)
        if gap < nearest:
            nearest = gap
        if gap <= aggro + TOLERANCE and adventurer.present and _is_fair_game(state, here, there):
            prey.append((gap, adventurer_id, adventurer))
    if prey:
        return min(prey)[2], tick
    closing = state.top_speed * TICK_SECONDS + (
        mob.walk.tiles_per_tick if mob.walk.end >= tick else 0
    )
    return None, tick + int((nearest - aggro) / (closing + TOLERANCE))


def appear(state: State, me: Adventurer, at: Point) -> None:
    """Put an adventurer on the land out of nowhere, which no sleeping mob could foresee."""
    state.stand(me, at)
    if aggro := state.almanac.lookout_range:
        for mob_id in state.mob_grid.around(at, aggro + _FORESIGHT):
            state.agenda.wake(state.entities[mob_id])


def _is_fair_game(state: State, here: Point, there: Point) -> bool:
    safe = state.rules.inn_safe_radius + TOLERANCE
    return state.land.sight.clear(here, there) and not any(
        distance(inn.at, there) <= safe or distance(inn.at, here) <= safe
        for inn in state.land.find("inn")
    )
