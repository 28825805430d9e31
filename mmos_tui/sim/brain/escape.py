"""Picks the spot that a fleeing adventurer runs to."""

from collections.abc import Sequence

from mmos_tui.model.motion import Point, centre, distance, path_length, tile_of
from mmos_tui.world.map.paths import Surface

# Sixteen directions. They come from whole numbers, since sines differ between machines.
_RING = [(x, y) for x in range(-2, 3) for y in range(-2, 3) if max(abs(x), abs(y)) == 2]
_DIRECTIONS = [(x / distance((0, 0), (x, y)), y / distance((0, 0), (x, y))) for x, y in _RING]
_LEAST_GAIN = 1.0  # tiles; a shorter run is not worth turning one's back for
_LONGEST_DETOUR = 1.5  # times the tiles that were asked for


def escape_spot(
    ground: Surface, here: Point, threats: Sequence[Point], tiles: float
) -> Point | None:
    """The spot within `tiles` that is furthest from the threats, and on this side of them."""

    def safety(spot: Point) -> float:
        return min(distance(spot, threat) for threat in threats)

    island, now = ground.region(here), safety(here)
    spots = {
        centre(tile_of(point))
        for way_x, way_y in _DIRECTIONS
        for share in (1, 0.75, 0.5, 0.25, 0.125)
        if ground.region(
            point := (here[0] + way_x * tiles * share, here[1] + way_y * tiles * share)
        )
        == island
    }
    for spot in sorted(spots, key=lambda spot: (-safety(spot), spot)):
        if safety(spot) < now + _LEAST_GAIN:
            break
        # A spot that a threat is much nearer to can be reached only by running past that threat.
        if safety(spot) + _LEAST_GAIN < distance(here, spot):
            continue
        route = ground.route(here, spot)
        if route and path_length(route) <= tiles * _LONGEST_DETOUR:
            return spot
    return None
