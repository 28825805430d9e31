"""One step away from a mob's target, for backing away and for fleeing."""

from math import sqrt

from mmos_tui.model.motion import Point, Walk, distance
from mmos_tui.model.ticks import TICK_SECONDS
from mmos_tui.sim.mobs.plan import FightTick

_DIAGONAL = sqrt(0.5)
_COMPASS = (
    *((1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0)),
    *((x, y) for x in (_DIAGONAL, -_DIAGONAL) for y in (_DIAGONAL, -_DIAGONAL)),
)
# A way along the shore needs this much room, or a cornered mob would shuffle inside its tile.
_SIDESTEP_ROOM = 0.75


def step_away(fight: FightTick, speed: float, stop_at: float | None = None) -> bool:
    """Take the step that `way_back` finds. Returns False if the mob cannot move."""
    state, to = fight.state, way_back(fight, speed, stop_at)
    if to is None:
        fight.stand()
        return False
    state.move(fight.mob, Walk((fight.here, to), state.tick - 1, state.tick, speed * TICK_SECONDS))
    return True


def way_back(fight: FightTick, speed: float, stop_at: float | None = None) -> Point | None:
    """Where one step leads: straight back, or else along the shore, and never beyond the leash.

    The step ends early at `stop_at` tiles from the target. Returns None if the mob is cornered.
    """
    here, gap, home = fight.here, fight.gap, fight.mob.home
    away_x, away_y = here[0] - fight.there[0], here[1] - fight.there[1]
    clear, leash = fight.state.land.ground.clear, fight.species.leash

    def outward(way: Point) -> float:
        return way[0] * away_x + way[1] * away_y

    def try_step(way: Point, room: float) -> Point | None:
        step = speed * TICK_SECONDS
        if stop_at is not None:
            along = outward(way)
            step = min(step, sqrt(along * along + stop_at * stop_at - gap * gap) - along)
        to = here[0] + way[0] * step, here[1] + way[1] * step
        ahead = to if step >= room else (here[0] + way[0] * room, here[1] + way[1] * room)
        return to if step > 0 and clear(here, ahead) and distance(to, home) <= leash else None

    if gap and (to := try_step((away_x / gap, away_y / gap), 0.0)):
        return to
    for way in sorted(_COMPASS, key=outward, reverse=True):
        if outward(way) >= 0 and (to := try_step(way, _SIDESTEP_ROOM)):
            return to
    return None
