"""Following a target that may be moving. Adventurers and mobs share it."""

from math import trunc

from mmos_tui.model.entities import Actor
from mmos_tui.model.motion import TOLERANCE, Point, Walk, distance
from mmos_tui.sim.state import State

_LONGEST_AIM_TICKS = 10
_ABSENCES = {
    "dead": "died",
    "returning": "went home",
    "sailing": "sailed away",
    "offline": "logged out",
}


def absence(target: Actor | None) -> str:
    """Why a target cannot be found, as the words that follow its name."""
    return _ABSENCES.get(target.state if target else "", "is gone")


def in_reach(state: State, here: Point, there: Point, reach: float) -> bool:
    return distance(here, there) <= reach + TOLERANCE and state.land.sight.clear(here, there)


def is_moving(state: State, actor: Actor) -> bool:
    return actor.walk.end >= state.tick


def pursue(state: State, actor: Actor, here: Point, there: Point) -> bool:
    """Take this tick's step from `here` towards `there`. Returns False if no path exists."""
    walk, tick = actor.walk, state.tick
    if tick > walk.end or (walk.points[-1] != there and tick >= _aim_again_at(walk)):
        route = state.land.ground.route(here, there)
        if route is None or not actor.speed:
            state.halt(actor, here)
            return False
        state.move(actor, Walk.along(route, tick - 1, actor.speed))
    return True


def next_look(state: State, actor: Actor, target: Actor, there: Point, gap: float) -> int:
    """The first tick on which a pursuer may have closed `gap` tiles, or must aim again."""
    walk, closing, latest = actor.walk, actor.walk.tiles_per_tick, actor.walk.end + 1
    if is_moving(state, target):
        closing += target.walk.tiles_per_tick
        latest = _aim_again_at(walk)
    elif walk.points[-1] != there:
        latest = _aim_again_at(walk)
    closed_at = state.tick + trunc(gap / closing)
    return closed_at if closed_at < latest else latest


def _aim_again_at(walk: Walk) -> int:
    # It aims again half way there, which is often when it is close and seldom when it is far.
    half = (walk.end - walk.start) // 2
    return walk.start + 1 + (_LONGEST_AIM_TICKS if half > _LONGEST_AIM_TICKS else half or 1)
