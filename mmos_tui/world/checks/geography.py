"""Checks that everything stands somewhere that makes sense."""

from collections.abc import Iterator

import numpy as np

from mmos_tui.model.motion import Tile, centre
from mmos_tui.world.file.problems import KeyPath, Problem, as_written
from mmos_tui.world.file.resolve import Draft
from mmos_tui.world.map.ground import Ground
from mmos_tui.world.map.land import Land

_NOUNS = {
    "islands": "island's name",
    "settlements": "inn",
    "docks": "dock",
    "nodes": "node",
    "spawners": "spawner",
    "adventurers": "start",
}
_SEARCH = 12  # tiles around a misplaced thing in which ground is suggested


def check_geography(draft: Draft, land: Land) -> Iterator[Problem]:
    for section, noun in _NOUNS.items():
        for number, entry in enumerate(getattr(draft.spec, section)):
            if not land.ground.region(centre(entry.at)):
                message = f"This {noun} at {as_written(entry.at)} is {_misplaced(entry.at, land)}"
                yield Problem((section, number, "at"), message)
    yield from _zones(draft, land)
    if "map" not in draft.incomplete:
        yield from _island_names(draft, land)
        yield from _docks(draft, land)
        yield from _unreachable(draft, land)


def _misplaced(tile: Tile, land: Land) -> str:
    x, y = tile
    if not (0 <= x < land.width and 0 <= y < land.height):
        return f"off the map, which runs from [0, 0] to [{land.width - 1}, {land.height - 1}]."
    where = "in the sea." if land.terrain[y, x] == Ground.WATER else "on a mountain."
    left, top = max(0, x - _SEARCH), max(0, y - _SEARCH)
    ys, xs = np.nonzero(land.ground.mask[top : y + _SEARCH + 1, left : x + _SEARCH + 1])
    if not xs.size:
        return where
    nearest = ((xs + left - x) ** 2 + (ys + top - y) ** 2).argmin()
    return f"{where} The nearest ground is [{xs[nearest] + left}, {ys[nearest] + top}]."


def _island_names(draft: Draft, land: Land) -> Iterator[Problem]:
    names: dict[int, str] = {}
    for number, isle in enumerate(draft.spec.islands):
        island = land.ground.region(centre(isle.at))
        if island and draft.written["islands"][number] is not None:
            if island in names:
                message = f"That island is already called {as_written(names[island])}."
                yield Problem(("islands", number, "at"), message)
            names[island] = isle.name


def _zones(draft: Draft, land: Land) -> Iterator[Problem]:
    zones = draft.spec.zones
    if not zones:
        return
    if written := [n for n, number in enumerate(draft.written["zones"]) if number is not None]:
        tiles = np.bincount(land.zone_numbers.ravel(), minlength=len(zones) + 1)
        for number in written:
            if len(zones[number].corners) >= 3 and not tiles[number + 1]:
                message = "No tile is in this zone: it is off the map, flat, or under later zones."
                yield Problem(("zones", number, "corners"), message)

    if any(len(zone.corners) < 3 for zone in zones[1:]):
        return  # it may be meant to cover the zone that a spawner seems to be in
    for number, spawner in enumerate(draft.spec.spawners):
        if not land.ground.region(centre(spawner.at)):
            continue
        if (index := int(land.zone_numbers[spawner.at[1], spawner.at[0]]) - 1) < 0:
            continue
        zone = zones[index]
        (low, high), (zone_low, zone_high) = spawner.levels, zone.levels
        if low <= high and zone_low <= zone_high and (high < zone_low or zone_high < low):
            message = (
                f"No {spawner.mob} could spawn at {as_written(spawner.at)}: the spawner's levels "
                f"{low}–{high} do not overlap levels {zone_low}–{zone_high} "
                f"of {as_written(zone.name)}."
            )
            paths: list[KeyPath] = [("spawners", number, "levels"), ("zones", index, "levels")]
            if draft.written["spawners"][number] is None:
                paths.reverse()
            yield Problem(paths[0], message, (paths[1],))


def _docks(draft: Draft, land: Land) -> Iterator[Problem]:
    for number, dock in enumerate(draft.spec.docks):
        if not land.ground.region(centre(dock.at)):
            continue
        if not (berth := land.berth_at(dock.at)):
            message = f"This dock at {as_written(dock.at)} has no water on any of its four sides."
            yield Problem(("docks", number, "at"), message)
        elif "docks" not in draft.incomplete and len(land.shores[berth.sea]) < 2:
            message = "This dock has no sea route: no other island has a dock on the same water."
            yield Problem(("docks", number, "at"), message)


def reached_islands(draft: Draft, land: Land) -> set[int]:
    """Where adventurers can walk or sail to. Empty if other problems leave that in doubt."""
    reached = {land.ground.region(centre(one.at)) for one in draft.spec.adventurers if one.count}
    if 0 in reached or draft.incomplete & {"adventurers", "docks", "map"}:
        return set()
    return land.joined_by_sea(reached)


def _unreachable(draft: Draft, land: Land) -> Iterator[Problem]:
    if not (reached := reached_islands(draft, land)):
        return
    for section in ("settlements", "docks", "nodes"):
        for number, entry in enumerate(getattr(draft.spec, section)):
            island = land.ground.region(centre(entry.at))
            if island and island not in reached:
                message = (
                    f"No adventurer can reach this {_NOUNS[section]} at {as_written(entry.at)}. "
                    "Join it to their land, or put a dock on both shores."
                )
                yield Problem((section, number, "at"), message)
