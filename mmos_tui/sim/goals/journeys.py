"""The goals that take an adventurer to a place, by boat if need be."""

from collections.abc import Callable, Sequence

from mmos_tui.model.entities import Goal
from mmos_tui.model.motion import Point, distance, path_length
from mmos_tui.model.ticks import to_ticks
from mmos_tui.world.map.land import Land, Place


def walk_to(place: Place) -> Goal:
    return Goal("move_to", place.name, to=place.at, action="visit")


def interact(place: Place, action: str, seconds: float, subject: str = "") -> Goal:
    label = f"{action} {subject}".strip()
    return Goal("interact", label, None, place.at, action, subject, to_ticks(seconds))


def crossing(dock: Place, port: Place) -> list[Goal]:
    return [walk_to(dock), Goal("sail", port.name, to=port.at)]


def nearest_on_foot(land: Land, here: Point, places: Sequence[Place]) -> Place:
    """The places must be on this island."""
    best, shortest = places[0], float("inf")
    for place in sorted(places, key=lambda place: distance(here, place.at)):
        if len(places) == 1 or distance(here, place.at) >= shortest:
            break
        length = path_length(land.ground.route(here, place.at, fixed=True) or ())
        if length < shortest:
            best, shortest = place, length
    return best


def voyage(land: Land, here: Point, wanted: Callable[[int], bool]) -> list[Goal] | None:
    """The fewest crossings, and then the shortest, to another island that is wanted."""
    start = land.ground.region(here)
    seen = {start}
    reached: list[tuple[float, Point, int, list[Goal]]] = [(0.0, here, start, [])]
    while reached:
        ways = [
            (length + distance(at, dock.at) + distance(dock.at, port.at), dock, port, goals)
            for length, at, island, goals in reached
            for dock in land.find("dock", island)
            for port in land.ports.get(dock.at, ())
            if port.island not in seen
        ]
        reached = []
        for length, dock, port, goals in sorted(ways, key=lambda way: way[0]):
            if port.island not in seen:
                seen.add(port.island)
                so_far = goals + crossing(dock, port)
                if wanted(port.island):
                    return so_far
                reached.append((length, port.at, port.island, so_far))
    return None


def way_to_inn(land: Land, here: Point) -> tuple[Place, list[Goal]] | None:
    goals: list[Goal] = []
    if not land.find("inn", land.ground.region(here)):
        goals = voyage(land, here, lambda island: bool(land.find("inn", island))) or []
        if not goals:
            return None
        here = goals[-1].to or here
    inn = nearest_on_foot(land, here, land.find("inn", land.ground.region(here)))
    return inn, [*goals, walk_to(inn)]
