"""Purse, bag and gear. Gold and items enter and leave the world only here, each with an event."""

from mmos_tui.model.entities import Adventurer
from mmos_tui.model.events import Equip, Gold, Item
from mmos_tui.sim.state import State
from mmos_tui.sim.stats import bonus, updating_stats


def change_gold(
    state: State, me: Adventurer, amount: int, reason: str, action: str | None = None
) -> None:
    if amount:
        me.gold += amount
        state.changed.add(me.id)
        state.emit(Gold(me.id, amount, reason, action))


def has_room(state: State, me: Adventurer) -> bool:
    return len(me.bag) < state.rules.bag_size


def receive(state: State, me: Adventurer, item: str, count: int, reason: str) -> None:
    """Bring new items into the world."""
    state.emit(Item(me.id, item, count, reason))
    for _ in range(count):
        stow(state, me, item)


def use_up(state: State, me: Adventurer, item: str, count: int, reason: str) -> None:
    """Take items from a bag out of the world."""
    state.emit(Item(me.id, item, -count, reason))
    for _ in range(count):
        take_out(state, me, item)


def stow(state: State, me: Adventurer, item: str) -> None:
    """Wear an item if it beats what is worn. Whatever is left over goes into the bag."""
    spec = state.world.spec.items[item]
    left_over: str | None = item
    if spec.kind != "material" and spec.bonus > bonus(state.world, getattr(me, spec.kind)):
        with updating_stats(state, me):
            left_over = getattr(me, spec.kind)
            setattr(me, spec.kind, item)
        state.emit(Equip(me.id, item, spec.kind))
    if left_over:
        me.bag = tuple(sorted((*me.bag, left_over)))
    state.changed.add(me.id)


def take_out(state: State, me: Adventurer, item: str) -> None:
    index = me.bag.index(item)
    me.bag = me.bag[:index] + me.bag[index + 1 :]
    state.changed.add(me.id)


def spare_items(state: State, me: Adventurer) -> list[str]:
    """What is in the bag beyond the materials that its own recipes take."""
    _, needs = state.lookups.recipes(me.skills)
    # The bag is sorted, so an item's distance from the first of its kind counts those before it.
    return [item for at, item in enumerate(me.bag) if at - me.bag.index(item) >= needs.get(item, 0)]


def declare_belongings(state: State, me: Adventurer, sign: int, reason: str) -> None:
    """Account for all that an adventurer brings into the world (+1) or takes out of it (-1)."""
    if me.gold:
        state.emit(Gold(me.id, sign * me.gold, reason))
    for item in filter(None, (*me.bag, me.weapon, me.armour)):
        state.emit(Item(me.id, item, sign, reason))
