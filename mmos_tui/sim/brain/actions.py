"""Actions, and the effects that they have. Part of the public API."""

from collections.abc import Iterable

from mmos_tui.model.entities import Effect, Goal
from mmos_tui.model.ticks import to_ticks
from mmos_tui.sim.brain.intents import MAX_SECONDS
from mmos_tui.sim.brain.values import as_actor_id, as_name, as_number
from mmos_tui.sim.brain.views import Seen

MAX_EFFECTS = 16
MAX_AMOUNT = 1_000_000


def act(name: str, seconds: float, effects: Iterable[Effect] = ()) -> Goal:
    """Stand still for that long, and then have the effects, in order."""
    seconds = as_number(f"the seconds of {name!r}", seconds, 0, MAX_SECONDS)
    listed = (effects,) if isinstance(effects, Effect) else tuple(effects)
    if len(listed) > MAX_EFFECTS:
        raise ValueError(f"an action has at most {MAX_EFFECTS} effects, not {len(listed)}")
    if not all(type(effect) is Effect for effect in listed):
        raise TypeError("an action's effects come from heal(), damage() and gold()")
    label = as_name("an action's name", name)
    return Goal("act", label, duration_ticks=to_ticks(seconds), effects=listed)


def heal(amount: float, target: Seen | None = None) -> Effect:
    """Restore that much health, to the target or else to whoever acts."""
    return Effect("heal", as_number("the health to heal", amount, 0, MAX_AMOUNT), id_of(target))


def damage(amount: float, target: Seen | None = None) -> Effect:
    """Take that much health, as a blow does, from the target or else from whoever acts."""
    return Effect("damage", as_number("the damage", amount, 0, MAX_AMOUNT), id_of(target))


def gold(amount: int, target: Seen | None = None) -> Effect:
    """Give gold to the target, or else to whoever acts. A negative amount takes gold away."""
    coins = as_number("the gold", amount, -MAX_AMOUNT, MAX_AMOUNT)
    if not coins.is_integer():
        raise ValueError(f"the gold is {coins}, and must be a whole number")
    return Effect("gold", coins, id_of(target))


def id_of(target: Seen | None) -> int | None:
    return None if target is None else as_actor_id(target)
