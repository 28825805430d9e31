"""Which errands an adventurer could finish now, and the intent for each."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from mmos_tui.model.entities import Adventurer, Goal, Node
from mmos_tui.model.motion import TOLERANCE, centre, distance
from mmos_tui.model.ticks import to_seconds, to_ticks
from mmos_tui.sim.belongings import has_room, spare_items
from mmos_tui.sim.intents import ERRAND_DRIVES, Intent
from mmos_tui.sim.journeys import interact, nearest_on_foot, voyage, walk_to
from mmos_tui.sim.professions import craftable, learnable
from mmos_tui.sim.state import State
from mmos_tui.sim.trade import auction_offer, free_listings, vendor_offer
from mmos_tui.world.land import Place

# An open errand's plan, or why it is closed.
_Finding = Callable[[], Intent] | str


@dataclass(slots=True)
class Errand:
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
    def __init__(self, state: State, me: Adventurer) -> None:
        self._state, self._me, self._land, self._rules = state, me, state.land, state.rules
        self._here = me.walk.at(state.tick)
        self._island = state.land.ground.region(self._here)

    def review(self) -> list[Errand]:
        ended, wait = dict(self._me.errands_ended), to_ticks(self._rules.errand_cooldown)
        finders = (self._gather, self._shop, self._auction, self._learn, self._travel)
        errands = []
        for (name, drive), find in zip(ERRAND_DRIVES.items(), finders, strict=True):
            ago = self._state.tick + 1 - ended.get(name, -wait)
            found = f"ended {to_seconds(ago):.0f} s ago" if ago < wait else find()
            weight = getattr(self._me.drives, drive)
            if isinstance(found, str):
                errands.append(Errand(name, drive, weight, found, None))
            else:
                errands.append(Errand(name, drive, weight, None, found))
        return errands

    @cached_property
    def _spare(self) -> list[str]:
        return spare_items(self._state, self._me)

    @cached_property
    def _lessons(self) -> list[str]:
        return learnable(self._state, self._me) if self._me.gold >= self._rules.learn_cost else []

    def _gather(self) -> _Finding:
        state, me, spec = self._state, self._me, self._state.world.spec
        levels = {
            s.profession: s.level for s in me.skills if spec.professions[s.profession].gathers
        }
        if not levels:
            return "no gathering profession"
        if not has_room(state, me):
            return "the bag is full"
        found = []
        for node_id in state.node_grid.around(self._here, me.detection):
            node = state.entities[node_id]
            assert type(node) is Node
            site = spec.nodes[node.site]
            if node.refills_at is None and levels.get(site.profession, 0) >= site.level:
                at = centre(site.at)
                gap = distance(self._here, at)
                if gap <= me.detection + TOLERANCE and self._land.ground.region(at) == self._island:
                    found.append((gap, node_id, at, site.profession))
        if not found:
            return "no stocked node nearby"
        _, node_id, at, profession = min(found)
        label = f"{state.world.item_name(spec.professions[profession].gathers or '')} node"
        ticks = to_ticks(self._rules.gather_time)
        goals = (
            Goal("move_to", label, node_id, at),
            Goal("interact", "gather", node_id, at, "gather", profession, ticks),
        )
        return lambda: Intent("gather", goals, label)

    def _shop(self) -> _Finding:
        state, me = self._state, self._me
        vendors = self._land.find("vendor", self._island)
        if not vendors:
            return "no vendor on this island"
        sells = len(self._spare) >= max(1, self._rules.sell_threshold)
        if sells or craftable(state, me) or (has_room(state, me) and vendor_offer(state, me)):
            return lambda: self._market_trip("shop", vendors)
        return "nothing to buy or sell"

    def _auction(self) -> _Finding:
        state, me = self._state, self._me
        houses = self._land.find("auction", self._island)
        if not houses:
            return "no auction on this island"
        if (self._spare and free_listings(state, me)) or auction_offer(state, me):
            return lambda: self._market_trip("auction", houses)
        return "nothing to buy or list"

    def _market_trip(self, name: str, places: list[Place]) -> Intent:
        place, goals = nearest_on_foot(self._land, self._here, places), []
        if item := craftable(self._state, self._me):
            item_name = self._state.world.item_name(item)
            goals.append(interact(place, "craft", self._rules.craft_time, item_name))
        goals.append(interact(place, name, self._rules.interact_time))
        return Intent(name, [walk_to(place), *goals], place.name)

    def _learn(self) -> _Finding:
        if len(self._me.skills) >= self._rules.max_professions:
            return "knows enough professions"
        if self._me.gold < self._rules.learn_cost:
            return f"needs {self._rules.learn_cost} gold"
        for profession in self._lessons:
            if trainers := self._trainers(self._island, profession):
                return lambda: self._lesson(trainers, profession)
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
        if len(self._spare) >= max(1, self._rules.sell_threshold) and free_listings(
            self._state, me
        ):
            needs["a market"] = lambda isle: bool(land.find("auction", isle))
        if grounds := self._state.almanac.hunting_grounds(me.level):
            needs["mobs of its level"] = grounds.__contains__
        closed = "this island has all it needs"
        for need, is_met_on in needs.items():
            if not is_met_on(self._island):
                if goals := voyage(land, self._here, is_met_on):
                    intent = Intent("travelDock", goals, f"{goals[-1].label}, for {need}")
                    return lambda: intent
                closed = f"no route to {need}"
        return closed
