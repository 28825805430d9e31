"""How a mob's fight starts and ends."""

from mmos_tui.model.entities import Adventurer, Mob
from mmos_tui.model.events import Fight
from mmos_tui.model.motion import Point
from mmos_tui.sim.mobs.kite import reset_budget
from mmos_tui.sim.state import State
from mmos_tui.sim.stats import set_health


def start_fight(state: State, mob: Mob, target: Adventurer, here: Point, reason: str) -> None:
    mob.state, mob.target = "fighting", target.id
    set_health(state, mob, mob.hp.at(state.tick))
    reset_budget(state, mob)
    state.halt(mob, here)
    state.sentry_grid.remove(mob.id)
    state.watch(mob, target.id)
    state.scheduler.wake(mob)
    state.emit(Fight(mob.id, "start", target.id, reason))


def end_fight(state: State, mob: Mob, reason: str) -> None:
    """Leave it calm. The caller may then send it home, or to its grave."""
    if mob.target is not None:
        state.emit(Fight(mob.id, "end", mob.target, reason))
    mob.state, mob.until = "calm", state.tick + 1
    mob.target = mob.plan = mob.lost_since = None
    mob.reason = ""
    state.watch(mob, None)
    state.changed.add(mob.id)
