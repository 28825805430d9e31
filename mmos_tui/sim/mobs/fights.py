"""How a mob's fight starts and ends."""

from mmos_tui.model.entities import Adventurer, Mob
from mmos_tui.model.events import Fight
from mmos_tui.model.evidence import Check
from mmos_tui.model.motion import Point
from mmos_tui.sim.mobs import retreat
from mmos_tui.sim.mobs.kite import reset_budget
from mmos_tui.sim.state import State
from mmos_tui.sim.stats import set_health


def start_fight(
    state: State,
    mob: Mob,
    target: Adventurer,
    here: Point,
    reason: str,
    trace: tuple[Check, ...] = (),
) -> None:
    """`trace` is that of the aggro hooks, if one of them chose the target."""
    mob.state, mob.target = "fighting", target.id
    set_health(state, mob, mob.hp.at(state.tick))
    reset_budget(state, mob)
    retreat.reset_retreat(state, mob)
    state.halt(mob, here)
    state.sentry_grid.remove(mob.id)
    state.watch(mob, target.id)
    state.scheduler.wake(mob)
    state.emit(
        Fight(mob.id, "start", target.id, reason, trace[-1].branch if trace else None, trace)
    )


def switch_target(state: State, mob: Mob, old: Adventurer, new: Adventurer) -> None:
    """End one fight and start another. The mob keeps its budgets as they are."""
    state.emit(Fight(mob.id, "end", old.id, "switched"))
    mob.target, mob.lost_since = new.id, None
    state.watch(mob, new.id)
    state.changed.add(mob.id)
    state.emit(Fight(mob.id, "start", new.id, "switched"))


def end_fight(state: State, mob: Mob, reason: str) -> None:
    """Leave the mob calm. The caller may then send it home, or mark it as dead."""
    if mob.retreat:
        retreat.stop(state, mob, "stop")
        retreat.reset_retreat(state, mob)
    if mob.target is not None:
        state.emit(Fight(mob.id, "end", mob.target, reason))
    mob.state, mob.until = "calm", state.tick + 1
    mob.target = mob.plan = mob.branch = mob.planned_at = None
    mob.lost_since = mob.action = mob.trying = None
    mob.reason, mob.shapes = "", ()  # no branch runs again that could remove them
    state.watch(mob, None)
    state.changed.add(mob.id)
