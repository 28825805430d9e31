"""Runs a mob's retreat budget, which bounds how long it may flee in one fight."""

from typing import Literal

from msgspec.structs import replace

from mmos_tui.model.entities import Mob, Retreat
from mmos_tui.model.events import RetreatPhase
from mmos_tui.model.motion import Ramp
from mmos_tui.model.ticks import TICK_SECONDS
from mmos_tui.sim.state import State

_ZERO = Ramp(0.0)


def reset_retreat(state: State, mob: Mob) -> None:
    species = state.world.spec.mobs[mob.species]
    mob.retreat = Retreat(Ramp(species.retreat_budget)) if species.flee_below else None


def refit_retreat(state: State, mob: Mob) -> None:
    """Carry a budget over a change of its settings."""
    retreat, full = mob.retreat, _full(state, mob)
    if retreat is None or mob.state != "fighting":
        reset_retreat(state, mob)
    elif not retreat.recovery_timer.value:
        # An unlimited budget stores 0, and starts full if it is given a limit.
        left = min(full, retreat.remaining.at(state.tick) or full)
        remaining = _draining(left, state.tick) if retreat.fleeing else _refunding(state, mob, left)
        mob.retreat = replace(retreat, remaining=remaining)


def keep_fleeing(state: State, mob: Mob) -> int:
    """Charge this tick, starting a retreat if need be. Returns the ticks that it has lasted."""
    tick, retreat = state.tick, mob.retreat or Retreat(Ramp(_full(state, mob)))
    if retreat.fleeing_since is not None:
        return tick + 1 - retreat.fleeing_since
    left = retreat.remaining.at(tick - 1)
    state.emit(RetreatPhase(mob.id, "start", left, mob.target))
    started = Retreat(_draining(left, tick - 1), fleeing_since=tick, retreats=retreat.retreats + 1)
    _store(state, mob, started)
    return 1


def is_spent(state: State, mob: Mob) -> bool:
    return bool(mob.retreat and _full(state, mob) and not mob.retreat.remaining.at(state.tick))


def turn(
    state: State, mob: Mob, cause: Literal["too_long", "spent", "blocked", "roll"], reason: str
) -> None:
    """End the retreat to fight, and start the holds that keep the mob from fleeing again."""
    assert mob.retreat is not None
    tick, species = state.tick, state.world.spec.mobs[mob.species]
    left = mob.retreat.remaining.at(tick)
    remaining, recovery = _refunding(state, mob, left), _ZERO
    if cause == "spent":
        state.emit(RetreatPhase(mob.id, "exhausted", left, mob.target))
        recovery = _draining(species.retreat_recovery, tick)
        remaining = _ZERO if recovery.value else Ramp(species.retreat_budget)
    state.emit(RetreatPhase(mob.id, "turn", left, mob.target, cause, reason))
    hold = _draining(species.turn_hold, tick)
    exhausted = bool(recovery.value or hold.value)
    _store(state, mob, Retreat(remaining, recovery, hold, exhausted, None, mob.retreat.retreats))


def stop(state: State, mob: Mob, phase: Literal["stop", "escape"], reason: str = "") -> None:
    """End the retreat, if there is one, without a hold."""
    if mob.retreat and mob.retreat.fleeing:
        # An escape follows this tick's step, and a stop comes in place of it.
        left = mob.retreat.remaining.at(state.tick if phase == "escape" else state.tick - 1)
        state.emit(RetreatPhase(mob.id, phase, left, mob.target, reason=reason))
        _store(state, mob, Retreat(_refunding(state, mob, left), retreats=mob.retreat.retreats))


def tick_without_fleeing(state: State, mob: Mob) -> None:
    """Account for a tick of a fight in which the mob did not flee."""
    stop(state, mob, "stop")
    retreat, tick = mob.retreat, state.tick
    if retreat is None or not retreat.exhausted:
        return
    if retreat.recovery_timer.value and not retreat.recovery_timer.at(tick):
        retreat = replace(retreat, remaining=Ramp(_full(state, mob)), recovery_timer=_ZERO)
    if not retreat.hold_at(tick):
        retreat = replace(retreat, turn_timer=_ZERO, exhausted=False)
        state.emit(RetreatPhase(mob.id, "recovered", retreat.remaining.at(tick), mob.target))
    if retreat is not mob.retreat:
        _store(state, mob, retreat)


def _full(state: State, mob: Mob) -> float:
    return state.world.spec.mobs[mob.species].retreat_budget


def _draining(seconds: float, since: int) -> Ramp:
    return Ramp(seconds, since, -TICK_SECONDS) if seconds else _ZERO


def _refunding(state: State, mob: Mob, left: float) -> Ramp:
    return Ramp(left, state.tick, state.rules.retreat_refund_rate * TICK_SECONDS, _full(state, mob))


def _store(state: State, mob: Mob, retreat: Retreat) -> None:
    mob.retreat = retreat
    state.changed.add(mob.id)
