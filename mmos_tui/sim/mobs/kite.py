"""Runs a mob's kite budget, and stores it as ramps so that the mob can sleep meanwhile."""

from mmos_tui.model.entities import Kite, Mob
from mmos_tui.model.events import KitePhase
from mmos_tui.model.motion import TOLERANCE, Ramp
from mmos_tui.model.ticks import NEVER, TICK_SECONDS
from mmos_tui.sim.mobs.kite_budget import KiteBudget
from mmos_tui.sim.state import State
from mmos_tui.world.spec import MobSpec

_ZERO = Ramp(0.0)


def full_budget(species: MobSpec) -> Kite:
    return Kite(Ramp(species.kite_budget), _ZERO)


def reset_budget(state: State, mob: Mob) -> None:
    species = state.world.spec.mobs[mob.species]
    mob.kite = full_budget(species) if species.kites else None


def refit_budget(state: State, mob: Mob) -> None:
    """Carry a budget over a change of its settings."""
    kite, species = mob.kite, state.world.spec.mobs[mob.species]
    if kite is None or not species.kites:
        reset_budget(state, mob)
    elif mob.state != "dead":
        budget = _budget_after(kite, state.tick)
        if (
            mob.state != "fighting"
            or species.kite_budget <= 0
            or not (budget.remaining or kite.exhausted)
        ):
            budget.reset(species.kite_budget)
        budget.remaining = min(budget.remaining, species.kite_budget)
        budget.recovery_timer = min(budget.recovery_timer, species.kite_recovery)
        _store(state, mob, budget, kite.kiting)


def tick_budget(state: State, mob: Mob, kiting: bool) -> int:
    """Charge or refund the budget for this tick. Returns the tick on which it next needs this."""
    before = mob.kite
    if before is None:
        return NEVER
    tick, species = state.tick, state.world.spec.mobs[mob.species]
    if not (kiting or before.kiting):
        # Nothing happens that the ramps do not already say, until the hold runs out.
        if not before.exhausted:
            return NEVER
        if tick < before.recovery_timer.end():
            return before.recovery_timer.end()

    budget = _budget_after(before, tick - 1)
    if kiting and not before.kiting:
        state.emit(KitePhase(mob.id, "start", budget.remaining, mob.target))
    budget.tick(
        kiting,
        TICK_SECONDS,
        species.kite_budget,
        species.kite_recovery,
        refund_rate=state.rules.kite_refund_rate,
    )
    if budget.exhausted and not before.exhausted:
        state.emit(KitePhase(mob.id, "exhausted", budget.remaining, mob.target))
    elif before.exhausted and not budget.exhausted:
        state.emit(KitePhase(mob.id, "recovered", budget.remaining, mob.target))
    elif before.kiting and not kiting:
        state.emit(KitePhase(mob.id, "stop", budget.remaining, mob.target))
    elif before.kiting and abs(before.remaining.at(tick) - budget.remaining) < TOLERANCE:
        return NEVER  # draining as stored
    _store(state, mob, budget, kiting and not budget.exhausted)
    return tick + 1


def _budget_after(kite: Kite, tick: int) -> KiteBudget:
    remaining, timer = kite.remaining.at(tick), kite.recovery_timer.at(tick)
    return KiteBudget(remaining, timer, kite.exhausted, primed=True)


def _store(state: State, mob: Mob, budget: KiteBudget, kiting: bool) -> None:
    tick, full = state.tick, state.world.spec.mobs[mob.species].kite_budget
    if budget.exhausted:
        mob.kite = Kite(_ZERO, Ramp(budget.recovery_timer, tick, -TICK_SECONDS), exhausted=True)
    elif kiting:
        mob.kite = Kite(Ramp(budget.remaining, tick, -TICK_SECONDS), _ZERO, kiting=True)
    else:
        refund = state.rules.kite_refund_rate * TICK_SECONDS
        mob.kite = Kite(Ramp(budget.remaining, tick, refund, full), _ZERO)
    state.changed.add(mob.id)
