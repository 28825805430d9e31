"""The part of a world that no command changes: ground, islands, places and sea lanes."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Literal

import numpy as np

from mmos_tui.model.motion import Point, Tile, centre, distance
from mmos_tui.world.map import terrain
from mmos_tui.world.map.ground import Ground
from mmos_tui.world.map.paths import Route, Surface
from mmos_tui.world.map.regions import Labels, fill_polygon
from mmos_tui.world.spec import SettlementSpec, WorldSpec

PlaceKind = Literal["inn", "vendor", "auction", "trainer", "dock"]

_SIDES = ((0, 1), (1, 0), (-1, 0), (0, -1))
_STALL_SPOTS = ((2, 0), (-2, 0), (0, 1), (0, -1), (1, 0), (-1, 0))
# A longer voyage calls at docks on the way, which keeps each leg's search small.
_LONGEST_LEG = 150


@dataclass(frozen=True, slots=True)
class Place:
    """Somewhere that an adventurer goes on purpose."""

    kind: PlaceKind
    name: str
    at: Point
    island: int
    teaches: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Berth:
    """Where a dock's boat lies."""

    at: Point
    sea: int


class Land:
    """A world's map and what is built on it, with tables that are worked out on first use."""

    def __init__(self, spec: WorldSpec) -> None:
        assert spec.map is not None, "the world is not resolved"
        self.spec = spec
        self.lane = cache(self._lane)
        self.terrain = terrain.from_text(spec.map.text)
        self.height, self.width = self.terrain.shape
        self.ground = Surface(terrain.walkable(self.terrain))

    @cached_property
    def sea(self) -> Surface:
        return Surface(self.terrain == Ground.WATER)

    @cached_property
    def sight(self) -> Surface:
        return Surface(self.terrain != Ground.MOUNTAIN)

    @cached_property
    def zone_numbers(self) -> Labels:
        """For each tile, 1 + the index of its zone, or 0. A later zone covers an earlier one."""
        numbers = np.zeros(self.terrain.shape, np.int32)
        for number, zone in enumerate(self.spec.zones, 1):
            fill_polygon(numbers, zone.corners, number)
        return numbers

    @cached_property
    def zone_view(self) -> memoryview[int]:
        """`zone_numbers` for reading one tile at a time, which numpy is slow at."""
        return self.zone_numbers.data

    @cached_property
    def island_names(self) -> dict[int, str]:
        return {self.ground.region(centre(isle.at)): isle.name for isle in self.spec.islands}

    @cached_property
    def places(self) -> list[Place]:
        places = [place for town in self.spec.settlements for place in self._buildings(town)]
        for dock in self.spec.docks:
            at = centre(dock.at)
            places.append(Place("dock", dock.name, at, self.ground.region(at)))
        return places

    def _buildings(self, town: SettlementSpec) -> list[Place]:
        inn, (x, y) = centre(town.at), town.at
        island = self.ground.region(inn)
        around = (centre((x + dx, y + dy)) for dx, dy in _STALL_SPOTS)
        spots = (spot for spot in around if self.ground.region(spot) == island)
        places = [Place("inn", f"{town.name} inn", inn, island)]
        if town.vendor:
            places.append(Place("vendor", f"{town.name} vendor", next(spots, inn), island))
        if town.auction:
            places.append(Place("auction", f"{town.name} auction", next(spots, inn), island))
        if town.trainers:
            name = f"{town.name} trainer"
            places.append(Place("trainer", name, next(spots, inn), island, town.trainers))
        return places

    @cached_property
    def _by_island(self) -> dict[tuple[str, int | None], list[Place]]:
        found: dict[tuple[str, int | None], list[Place]] = defaultdict(list)
        for place in self.places:
            found[place.kind, place.island].append(place)
            found[place.kind, None].append(place)
        return dict(found)

    def find(self, kind: PlaceKind, island: int | None = None) -> list[Place]:
        """The places of one kind on an island, or everywhere, in the file's order."""
        return self._by_island.get((kind, island), [])

    @cached_property
    def _sea_sizes(self) -> list[int]:
        sizes: list[int] = np.bincount(self.sea.labels.ravel()).tolist()
        return sizes

    def berth_at(self, tile: Tile) -> Berth | None:
        """On the largest water beside a tile, so that a pond behind a dock does not strand it."""
        sides = (centre((tile[0] + dx, tile[1] + dy)) for dx, dy in _SIDES)
        berths = [Berth(water, sea) for water in sides if (sea := self.sea.region(water))]
        return max(berths, key=lambda berth: self._sea_sizes[berth.sea], default=None)

    @cached_property
    def berths(self) -> dict[Point, Berth]:
        """By the position of the dock."""
        found = ((centre(dock.at), self.berth_at(dock.at)) for dock in self.spec.docks)
        return {at: berth for at, berth in found if berth}

    @cached_property
    def shores(self) -> dict[int, set[int]]:
        """For each sea, the islands that have a dock on it."""
        shores = defaultdict(set)
        for at, berth in self.berths.items():
            if island := self.ground.region(at):
                shores[berth.sea].add(island)
        return shores

    def joined_by_sea(self, islands: set[int]) -> set[int]:
        """Those islands, and all that any number of crossings can reach from them."""
        shores = self.shores.values()
        while further := [shore for shore in shores if shore & islands and shore - islands]:
            islands = islands.union(*further)
        return islands

    @cached_property
    def ports(self) -> dict[Point, list[Place]]:
        """By the position of a dock: the docks on other islands that it sails to, nearest first."""
        docks = [dock for dock in self.find("dock") if dock.at in self.berths]
        return {
            dock.at: sorted(
                (
                    port
                    for port in docks
                    if port.island != dock.island
                    and self.berths[port.at].sea == self.berths[dock.at].sea
                ),
                key=lambda port: distance(port.at, dock.at),
            )
            for dock in docks
        }

    def _lane(self, dock: Place, port: Place) -> Route:
        """The way by sea from one dock's berth to the berth of one of its ports."""
        if port.at < dock.at:
            return self.lane(port, dock)[::-1]

        def longer_leg(call: Place) -> float:
            return max(distance(dock.at, call.at), distance(call.at, port.at))

        direct = distance(dock.at, port.at)
        if direct > _LONGEST_LEG:
            call = min(self.ports[dock.at], key=longer_leg, default=port)
            if longer_leg(call) < 0.8 * direct:
                return self.lane(dock, call) + self.lane(call, port)[1:]
        route = self.sea.route(self.berths[dock.at].at, self.berths[port.at].at)
        assert route is not None, "ports share a sea"
        return route
