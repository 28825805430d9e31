"""Stats, health, rest need and experience."""

from collections.abc import Iterator
from contextlib import contextmanager

from mmos_tui.model.entities import Actor, Adventurer, Mob
from mmos_tui.model.events import LevelUp
from mmos_tui.model.motion import Ramp
from mmos_tui.model.ticks import TICK_SECONDS
from mmos_tui.sim.goals.kind import is_attacking
from mmos_tui.sim.state import State
from mmos_tui.world.world import World


def nominal_stats(world: World, actor: Actor) -> dict[str, float]:
    """What the rules give an actor of its level and gear."""
    rules, gained = world.rules, actor.level - 1
    if isinstance(actor, Mob):
        species = world.spec.mobs[actor.species]
        return {
            "max_hp": round(species.health * (1 + rules.mob_health_growth * gained), 3),
            "damage": round(species.damage * (1 + rules.mob_damage_growth * gained), 3),
            "speed": species.speed,
        }
    return {
        "max_hp": rules.base_health + rules.health_per_level * gained + bonus(world, actor.armour),
        "damage": rules.base_damage + rules.damage_per_level * gained + bonus(world, actor.weapon),
        "speed": round(rules.move_speed * actor.speed_factor, 6),
        "attack_speed": rules.attack_speed,
        "reach": rules.reach,
        "detection": rules.detection_range,
    }


def bonus(world: World, item: str | None) -> float:
    return world.spec.items[item].bonus if item else 0.0


@contextmanager
def updating_stats(state: State, actor: Actor) -> Iterator[None]:
    """Wrap a change of level, gear or rules, to bring the actor's stats up to date after it.

    Each stat moves by the difference that the change makes, so an earlier `:set` is not undone.
    """
    before = nominal_stats(state.world, actor)
    yield
    for name, value in nominal_stats(state.world, actor).items():
        if value != before[name]:
            shifted = round(getattr(actor, name) + value - before[name], 6)
            set_stat(state, actor, name, max(0.001 if value else 0.0, shifted))


def set_stat(state: State, actor: Actor, name: str, value: float) -> None:
    gain = value - getattr(actor, name)
    setattr(actor, name, value)
    state.changed.add(actor.id)
    if name == "max_hp" and actor.state != "dead":
        delay = max(0, actor.hp.start - state.tick)
        set_health(state, actor, min(value, actor.hp.at(state.tick) + max(0.0, gain)), delay)
    elif name == "speed" and actor.state != "sailing":
        state.halt(actor, state.position(actor))  # it sets off again at the new speed


def set_health(state: State, actor: Actor, hp: float, regen_after_ticks: int = 0) -> None:
    if hp >= actor.max_hp or hp <= 0 or actor.state == "fighting":
        actor.hp = Ramp(hp)
    else:
        per_tick = actor.max_hp * state.rules.health_regen * TICK_SECONDS
        actor.hp = Ramp(hp, state.tick + regen_after_ticks, per_tick, actor.max_hp)
    state.changed.add(actor.id)


def delay_regen(state: State, actor: Actor, hp: float) -> None:
    set_health(state, actor, hp, state.lookups.regen_delay_ticks)


def set_rest_need(state: State, me: Adventurer, need: float | None = None) -> None:
    """Let the rest need build at the rate that fits what the adventurer is doing now."""
    rules = state.rules
    rate = rules.rest_need_fight_rate if is_attacking(me.goals) else rules.rest_need_rate
    per_tick = 0.0 if me.state == "offline" else rate * TICK_SECONDS
    if need is not None or per_tick != me.rest_need.per_tick:
        value = me.rest_need.at(state.tick) if need is None else need
        me.rest_need = Ramp(value, state.tick, per_tick, 1.0)
        state.changed.add(me.id)


def gain_xp(state: State, me: Adventurer, xp: float) -> None:
    me.xp += xp
    while 0 < (needed := state.world.xp_needed(me.level)) <= me.xp:
        me.xp -= needed
        with updating_stats(state, me):
            me.level += 1
        state.emit(LevelUp(me.id, me.level))
    if not needed:
        me.xp = 0.0
    state.changed.add(me.id)
