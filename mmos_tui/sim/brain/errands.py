"""Which errands an adventurer could finish now, and the intent for each."""

from collections.abc import Callable
from math import ceil

from msgspec import Struct
from msgspec.structs import replace

from mmos_tui.model.entities import Adventurer, Goal, Node
from mmos_tui.model.motion import TOLERANCE, Point, centre, distance
from mmos_tui.model.ticks import to_seconds, to_ticks
from mmos_tui.sim.brain.intents import ERRAND_DRIVES, Intent
from mmos_tui.sim.economy.belongings import has_room, spare_items
from mmos_tui.sim.economy.professions import craftable, learnable
from mmos_tui.sim.economy.trade import auction_offer, free_listings, vendor_offer
from mmos_tui.sim.goals.journeys import interact, nearest_on_foot, voyage, walk_to
from mmos_tui.sim.state import State
from mmos_tui.world.map.land import Place

_AVERAGE_DRIVE = 0.5
_WEAKEST_DRIVE = 0.01

# An open errand's plan, or why it is closed.
_Finding = Callable[[], Intent] | str


class Errand(Struct, gc=False):
    """One of the five errands, weighted by its drive. Part of the public API."""

    name: str
    drive: str
    weight: float
    closed: str | None  # why it cannot be done now
    _plan: Callable[[], Intent] | None

    def intent(self) -> Intent | None:
        """None if it is closed."""
        return self._plan() if self._plan else None


class Errands:
    """Works out, for one adventurer at one moment, which errands are open."""

    def __init__(self, state: State, me: Adventurer) -> None:
        self._state, self._me, self._land, self._rules = state, me, state.land, state.rules
        self._here = me.walk.at(state.tick)
        self._island = state.land.ground.region(self._here)
        self._spare = spare_items(state, me) if me.bag else []
        self._craftable = craftable(state, me) if me.bag else None
        self._lessons = learnable(state, me) if me.gold >= state.rules.learn_cost else []

    def review(self) -> list[Errand]:
        ended, drives, errands = dict(self._me.errands_ended), self._me.drives, []
        for name, drive in ERRAND_DRIVES.items():
            weight = getattr(drives, drive)
            too_soon = self._too_soon(ended[name], weight) if name in ended else None
            found = too_soon or _FINDERS[name](self)
            if isinstance(found, str):
                errands.append(Errand(name, drive, weight, found, None))
            else:
                errands.append(Errand(name, drive, weight, None, found))
        return errands

    def _too_soon(self, ended_at: int, drive: float) -> str | None:
        # Any open errand beats wandering, so without a longer wait a weak drive would not show.
        wait = self._rules.errand_cooldown * max(1, _AVERAGE_DRIVE / max(drive, _WEAKEST_DRIVE))
        ago = to_seconds(self._state.tick + 1 - ended_at)
        return f"ended {int(ago)} s ago, waits {ceil(wait)} s" if ago < wait else None

    def _gather(self) -> _Finding:
        state, me, spec = self._state, self._me, self._state.world.spec
        levels = {
            s.profession: s.level for s in me.skills if spec.professions[s.profession].gathers
        }
        if not levels:
            return "no gathering profession"
        if not has_room(state, me):
            return "the bag is full"
        found, closed = [], "no stocked node nearby"
        for node_id in state.node_grid.around(self._here, me.detection):
            node = state.entities[node_id]
            assert type(node) is Node
            site = spec.nodes[node.site]
            if node.refills_at is not None:
                continue
            at = centre(site.at)
            gap = distance(self._here, at)
            if gap > me.detection + TOLERANCE:
                continue
            is_skilled = levels.get(site.profession, 0) >= site.level
            if is_skilled and self._land.ground.region(at) == self._island:
                found.append((gap, node_id, at, site.profession))
            else:
                closed = "no node nearby that it has the skill for and can walk to"
        for _, node_id, at, profession in sorted(found):
            # One that another is on the way to would be empty before the errand was finished.
            if not state.is_claimed(node_id, me):
                return lambda: self._harvest(node_id, at, profession)
        return "the nodes nearby are taken" if found else closed

    def _harvest(self, node_id: int, at: Point, profession: str) -> Intent:
        world = self._state.world
        label = f"{world.item_name(world.spec.professions[profession].gathers or '')} node"
        ticks = to_ticks(self._rules.gather_time)
        goals = (
            Goal("move_to", label, node_id, at),
            Goal("interact", "gather", node_id, at, "gather", profession, ticks),
        )
        return Intent("gather", goals, label)

    def _shop(self) -> _Finding:
        state, me = self._state, self._me
        vendors = self._land.find("vendor", self._island)
        if not vendors:
            return "no vendor on this island"
        buys = has_room(state, me) and vendor_offer(state, me)
        if buys or self._craftable or self._has_wares():
            return lambda: self._market_trip("shop", vendors)
        if self._spare:
            needed = self._rules.sell_threshold
            return f"nothing to buy, and has {len(self._spare)} of the {needed} items worth a trip"
        return "nothing to buy or sell" if has_room(state, me) else "the bag is full"

    def _has_wares(self) -> bool:
        return len(self._spare) >= max(1, self._rules.sell_threshold)

    def _auction(self) -> _Finding:
        state, me = self._state, self._me
        houses = self._land.find("auction", self._island)
        if not houses:
            return "no auction on this island"
        offer = auction_offer(state, me)
        if offer or ((self._spare or self._craftable) and free_listings(state, me)):
            return lambda: self._market_trip("auction", houses, offer.id if offer else None)
        if self._spare or self._craftable:
            return f"nothing to buy, and all its {self._rules.max_listings} listings are in use"
        return "nothing to buy or list"

    def _market_trip(self, name: str, places: list[Place], listing_id: int | None = None) -> Intent:
        place = nearest_on_foot(self._land, self._here, places)
        goals = [walk_to(place)]
        if self._craftable:
            item_name = self._state.world.item_name(self._craftable)
            goals.append(interact(place, "craft", self._rules.craft_time, item_name))
        goals.append(interact(place, name, self._rules.interact_time))
        return Intent(name, [replace(goal, target=listing_id) for goal in goals], place.name)

    def _learn(self) -> _Finding:
        if len(self._me.skills) >= self._rules.max_professions:
            return "knows enough professions"
        if self._me.gold < self._rules.learn_cost:
            return f"needs {self._rules.learn_cost} gold"
        if not self._lessons:
            return "knows every profession"
        for profession in self._lessons:
            if trainers := self._trainers(self._island, profession):
                return lambda: self._lesson(trainers, profession)
        if self._land.find("trainer", self._island):
            return "the trainers on this island teach nothing new"
        return "no trainer on this island"

    def _trainers(self, island: int, profession: str) -> list[Place]:
        return [
            place for place in self._land.find("trainer", island) if profession in place.teaches
        ]

    def _lesson(self, trainers: list[Place], profession: str) -> Intent:
        trainer = nearest_on_foot(self._land, self._here, trainers)
        lesson = interact(trainer, "learn", self._rules.interact_time, profession)
        return Intent("learn", [walk_to(trainer), lesson], profession)

    def _travel(self) -> _Finding:
        land, me = self._land, self._me
        if not land.find("dock", self._island):
            return "no dock on this island"
        needs: dict[str, Callable[[int], bool]] = {}
        if self._lessons:
            needs["a trainer"] = lambda isle: any(self._trainers(isle, p) for p in self._lessons)
        if self._has_wares() and free_listings(self._state, me):
            needs["a market"] = lambda isle: bool(land.find("auction", isle))
        if grounds := self._state.lookups.hunting_grounds(me.level):
            needs["mobs of its level"] = grounds.__contains__
        closed = "this island has all it needs"
        for need, is_met_on in needs.items():
            if not is_met_on(self._island):
                if any(map(is_met_on, land.joined_by_sea({self._island}))):
                    return lambda: self._voyage(need, is_met_on)
                closed = f"no route to {need}"
        return closed

    def _voyage(self, need: str, is_met_on: Callable[[int], bool]) -> Intent:
        goals = voyage(self._land, self._here, is_met_on)
        assert goals, "the errand is open only if there is a route"
        return Intent("travelDock", goals, f"{goals[-1].label}, for {need}")


_FINDERS = {
    "gather": Errands._gather,
    "shop": Errands._shop,
    "auction": Errands._auction,
    "learn": Errands._learn,
    "travelDock": Errands._travel,
}
