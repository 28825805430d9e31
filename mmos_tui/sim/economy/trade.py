"""Vendors and the auction house. An action returns why it failed, or None."""

from collections import Counter

from mmos_tui.model.entities import Adventurer, Goal, Listing
from mmos_tui.model.events import Auction
from mmos_tui.model.ticks import to_ticks
from mmos_tui.sim import dice
from mmos_tui.sim.economy.belongings import (
    change_gold,
    has_room,
    receive,
    spare_items,
    stow,
    take_out,
    use_up,
)
from mmos_tui.sim.state import State


def vendor_offer(state: State, me: Adventurer) -> tuple[str, int] | None:
    """The best upgrade that it can afford from a vendor, and the price."""
    for key, item in state.lookups.upgrades(me.weapon, me.armour):
        if item.sold:
            price = round(item.value * state.rules.vendor_asks)
            if price <= me.gold:
                return key, price
    return None


def auction_offer(state: State, me: Adventurer) -> Listing | None:
    """The listing that it would buy: an upgrade, or else a material that its recipes lack."""
    if not (me.gold and has_room(state, me)):
        return None
    _, needs = state.lookups.recipes(me.skills)
    wanted = [key for key, _ in state.lookups.upgrades(me.weapon, me.armour)]
    wanted += [material for material, count in needs.items() if me.bag.count(material) < count]
    for item in wanted:
        for listing in state.market.offers(item):
            if listing.price > me.gold:
                break
            # What another is on the way to buy would be gone by the time that it got there.
            if listing.seller != me.id and not state.is_claimed(listing.id, me):
                return listing
    return None


def free_listings(state: State, me: Adventurer) -> int:
    return max(0, state.rules.max_listings - state.market.open_by_seller[me.id])


def shop(state: State, me: Adventurer, goal: Goal) -> str | None:
    items = state.world.spec.items
    for item, count in Counter(spare_items(state, me)).items():
        use_up(state, me, item, count, "vendor")
        change_gold(state, me, count * round(items[item].value * state.rules.vendor_pays), "vendor")
    while has_room(state, me) and (offer := vendor_offer(state, me)):
        change_gold(state, me, -offer[1], "vendor")
        receive(state, me, offer[0], 1, "vendor")
    return None


def auction(state: State, me: Adventurer, goal: Goal) -> str | None:
    bought = False
    while listing := auction_offer(state, me):
        _buy(state, me, listing)
        bought = True
    items = state.world.spec.items
    dearest_first = sorted(spare_items(state, me), key=lambda item: -items[item].value)
    for_sale = dearest_first[: free_listings(state, me)]
    for item in for_sale:
        _list(state, me, item)
    if not (bought or for_sale) and goal.target and goal.target not in state.entities:
        return "the listing is gone"
    return None


def expire(state: State, listing: Listing) -> None:
    """Hand an unsold item back, even to a full bag."""
    seller = _seller(state, listing)
    state.remove(listing)
    state.emit(Auction(seller.id, "expired", listing.id, listing.item, listing.price))
    stow(state, seller, listing.item)


def _seller(state: State, listing: Listing) -> Adventurer:
    seller = state.entities[listing.seller]
    assert isinstance(seller, Adventurer)
    return seller


def _buy(state: State, me: Adventurer, listing: Listing) -> None:
    state.remove(listing)
    state.emit(Auction(me.id, "bought", listing.id, listing.item, listing.price, listing.seller))
    change_gold(state, me, -listing.price, "auction")
    change_gold(state, _seller(state, listing), listing.price, "auction")
    stow(state, me, listing.item)


def _list(state: State, me: Adventurer, item: str) -> None:
    rules = state.rules
    share = dice.between(state.roll(me, "price"), 1 - rules.price_spread, 1 + rules.price_spread)
    price = max(1, round(state.world.spec.items[item].value * share))
    listing = Listing(state.new_id(), me.id, item, price, state.tick + to_ticks(rules.listing_time))
    take_out(state, me, item)
    state.add(listing)
    state.emit(Auction(me.id, "listed", listing.id, item, price))
