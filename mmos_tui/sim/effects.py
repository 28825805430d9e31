"""Applies the effects of an action: healing, damage and gold."""

from mmos_tui.model.entities import Actor, Adventurer, Effect, Goal, Mob
from mmos_tui.model.events import Heal
from mmos_tui.sim.brain.actions import MAX_AMOUNT, MAX_EFFECTS
from mmos_tui.sim.brain.values import as_number
from mmos_tui.sim.chase import absence
from mmos_tui.sim.combat import wound
from mmos_tui.sim.economy.belongings import change_gold
from mmos_tui.sim.state import State
from mmos_tui.sim.stats import set_health


def vet_effects(state: State, me: Actor, action: Goal) -> None:
    """Raise if an effect could never be applied."""
    as_number("the number of effects", len(action.effects), 0, MAX_EFFECTS)
    for effect in action.effects:
        least = -MAX_AMOUNT if effect.kind == "gold" else 0
        as_number(f"the amount of {effect.kind}", effect.amount, least, MAX_AMOUNT)
        if effect.kind == "gold" and type(_target(state, me, effect)) is Mob:
            raise ValueError("a mob has no purse: give gold() an adventurer as its target")


def apply_effects(state: State, me: Actor, action: Goal) -> str | None:
    """Apply all of an action's effects. If one is impossible, apply none, and return why."""
    if problem := _problem(state, me, action):
        return problem
    for effect in action.effects:
        target = _target(state, me, effect)
        # An earlier effect of this action may have killed either of them.
        if target is None or not (target.present and me.present):
            continue
        if effect.kind == "damage":
            wound(state, me, target, effect.amount, action.label)
        elif effect.kind == "heal":
            _heal(state, me, target, effect.amount, action.label)
        elif isinstance(target, Adventurer):
            change_gold(
                state, target, max(-target.gold, int(effect.amount)), "action", action.label
            )
    return None


def _target(state: State, me: Actor, effect: Effect) -> Actor | None:
    return me if effect.target is None else state.actor(effect.target)


def _problem(state: State, me: Actor, action: Goal) -> str | None:
    cost = 0
    for effect in action.effects:
        target = _target(state, me, effect)
        if target is None or not target.present:
            return f"{target.name if target else 'its target'} {absence(target)}"
        if not (isinstance(me, Adventurer) and isinstance(target, Adventurer)):
            continue
        if effect.kind == "gold" and target is me:
            cost -= int(effect.amount)
            if cost > me.gold:
                return f"has {me.gold} gold, and needs {cost}"
        elif effect.kind == "damage" and target is not me:
            for side in (me, target):
                if not state.world.is_pvp(state.position(side)):
                    return f"{side.name} is off PvP ground"
    return None


def _heal(state: State, me: Actor, target: Actor, amount: float, action: str) -> None:
    before = target.hp.at(state.tick)
    hp = max(before, min(target.max_hp, round(before + amount, 3)))
    set_health(state, target, hp, max(0, target.hp.start - state.tick))
    state.emit(Heal(me.id, target.id, round(hp - before, 3), hp, action))
