"""Blows, and what follows from a killing one."""

from mmos_tui.model.entities import Actor, Adventurer, Kite, Mob
from mmos_tui.model.events import Death, Hit, Kill
from mmos_tui.model.motion import Ramp
from mmos_tui.model.ticks import to_ticks
from mmos_tui.sim import dice
from mmos_tui.sim.economy.belongings import change_gold, has_room, receive
from mmos_tui.sim.goals.stack import end_intent
from mmos_tui.sim.mobs.fights import end_fight, start_fight
from mmos_tui.sim.state import State
from mmos_tui.sim.stats import delay_regen, gain_xp


def swing(state: State, attacker: Actor, target: Actor, swings_per_second: float) -> None:
    """Strike a target that is within reach, if the attack is ready."""
    tick = state.tick
    if tick < attacker.next_swing:
        return
    attacker.next_swing = tick + max(1, to_ticks(1 / swings_per_second))
    delay_regen(state, attacker, attacker.hp.at(tick))
    wound(state, attacker, target, attacker.damage)


def wound(
    state: State, attacker: Actor, target: Actor, damage: float, action: str | None = None
) -> None:
    """Take health from a target, by a blow or by the effect of an action."""
    tick = state.tick
    hp = round(target.hp.at(tick) - damage, 3)
    if not 0 < hp <= target.max_hp:
        hp = target.max_hp if hp > 0 else 0.0
    delay_regen(state, target, hp)
    state.emit(Hit(attacker.id, target.id, damage, hp, action))

    if isinstance(target, Adventurer):
        if attacker is not target:
            target.hit_at = tick
            if isinstance(attacker, Adventurer):
                target.attacker, target.attacked_at = attacker.id, tick
        if not hp:
            _adventurer_dies(state, target, attacker)
    elif not hp:
        _mob_dies(state, target, attacker)
    elif target.state == "calm" and isinstance(attacker, Adventurer):
        start_fight(state, target, attacker, state.position(target), "hit")


def _adventurer_dies(state: State, victim: Adventurer, killer: Actor) -> None:
    rules = state.rules
    state.emit(Death(victim.id, killer.id))
    end_intent(state, victim, "died", f"killed by {killer.name}")
    # It stays dead until every mob has had a turn in which to see that.
    victim.state, victim.until = "dead", state.tick + max(2, to_ticks(rules.revive_time))
    victim.deaths += 1
    victim.attacker, victim.shapes = None, ()
    state.stand(victim, state.position(victim))
    state.scheduler.wake(victim)
    if isinstance(killer, Adventurer) and killer is not victim:
        killer.fun += rules.pvp_kill_fun
        killer.kills += 1
        victim.fun += rules.pvp_death_fun
        state.emit(Kill(killer.id, victim.id, victim.level, xp=0.0, rested=False, pvp=True))


def _mob_dies(state: State, mob: Mob, killer: Actor) -> None:
    rules = state.rules
    state.emit(Death(mob.id, killer.id))
    end_fight(state, mob, "died")
    spawner = None if mob.spawner is None else state.world.spec.spawners[mob.spawner]
    mob.state = "dead"
    mob.until = state.tick + max(1, to_ticks(spawner.respawn if spawner else rules.revive_time))
    mob.kite = mob.kite and Kite(Ramp(0.0), Ramp(0.0))
    state.stand(mob, state.position(mob))
    state.scheduler.wake_at(mob, mob.until)
    if isinstance(killer, Adventurer):
        _reward(state, killer, mob)


def _reward(state: State, killer: Adventurer, mob: Mob) -> None:
    rules = state.rules
    rested = killer.rested_kills > 0
    xp = rules.xp_per_mob_level * mob.level * (rules.rested_multiplier if rested else 1)
    if rested:
        killer.rested_kills -= 1
    killer.kills += 1
    state.emit(Kill(killer.id, mob.id, mob.level, xp, rested, pvp=False))
    gain_xp(state, killer, xp)
    _loot(state, killer, mob)


def _loot(state: State, killer: Adventurer, mob: Mob) -> None:
    species = state.world.spec.mobs[mob.species]
    change_gold(
        state, killer, round(2 * state.roll(killer, "gold") * species.gold * mob.level), "loot"
    )
    if state.roll(killer, "gear") < species.gear_chance and has_room(state, killer):
        drops = [
            key
            for key, item in state.lookups.gear
            if item.drops_from and item.drops_from <= mob.level
        ]
        if drops:
            pick = dice.whole_between(state.roll(killer, "drop"), 0, len(drops) - 1)
            receive(state, killer, drops[pick], 1, "loot")
