"""Paths, islands, sea lanes and zones."""

from fractions import Fraction
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from mmos_tui.model.motion import centre
from mmos_tui.world.map import terrain
from mmos_tui.world.map.paths import Surface
from mmos_tui.world.map.regions import fill_polygon, label
from tests.world.samples import FERRY, ISLES, entry, load

MASKS = arrays(np.bool_, (7, 9), elements=st.sampled_from([True, True, False]), fill=st.nothing())
TILES = st.tuples(st.integers(0, 8), st.integers(0, 6))


def ground(drawing):
    return Surface(terrain.walkable(terrain.from_text(drawing)))


def flood(mask, start):
    """The tiles that side-by-side steps lead to."""
    open_tiles = {(x, y) for y, x in np.argwhere(mask).tolist()}
    found, edge = set(), {start} & open_tiles
    while edge:
        found |= edge
        sides = {s for x, y in edge for s in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1))}
        edge = sides & open_tiles - found
    return found


def touched(a, b):
    """Every tile that the line between two centres touches, if only at a corner."""
    (ax, ay), (bx, by) = a, b
    xs, ys = (range(int(min(p, q)), int(max(p, q)) + 1) for p, q in ((ax, bx), (ay, by)))
    for x, y in product(xs, ys):
        corners = product((x, x + 1), (y, y + 1))
        sides = [(bx - ax) * (cy - ay) - (by - ay) * (cx - ax) for cx, cy in corners]
        if min(sides) <= 0 <= max(sides):
            yield x, y


def test_open_ground_is_crossed_in_a_straight_line():
    assert ground("..T ,n:").route((0.2, 0.3), (2.9, 1.1)) == ((0.2, 0.3), (2.9, 1.1))


@pytest.mark.parametrize("drawing", [".^ ..", ".. ~."])
def test_a_corner_is_not_cut(drawing):
    _, turn, _ = ground(drawing).route((0.5, 0.5), (1.5, 1.5))
    assert turn == ((0.5, 1.5) if "^" in drawing else (1.5, 0.5))


def test_land_that_meets_only_at_a_corner_is_two_islands():
    assert ground(".~ ~.").route((0.5, 0.5), (1.5, 1.5)) is None


def test_a_detour_far_outside_the_first_search_is_found():
    route = ground(".^. " * 60 + "...").route((0.5, 0.5), (2.5, 0.5))
    assert route == ((0.5, 0.5), (0.5, 60.5), (2.5, 60.5), (2.5, 0.5))


@pytest.mark.parametrize("goal", [(-0.5, 0.5), (2.0, 0.5), (0.5, 9.0)])
def test_there_is_no_way_off_the_map(goal):
    assert ground("..").route((0.5, 0.5), goal) is None


@settings(deadline=None)
@given(MASKS, TILES, st.booleans())
def test_a_route_exists_just_where_steps_lead_and_touches_nothing_blocked(mask, start, fixed):
    mask[start[1], start[0]] = True
    surface, reachable = Surface(mask), flood(mask, start)
    for goal in product(range(9), range(7)):
        route = surface.route(centre(start), centre(goal), fixed=fixed)
        assert (route is not None) == (goal in reachable)
        if route:
            assert (route[0], route[-1]) == (centre(start), centre(goal))
            assert all(mask[y, x] for leg in pairwise(route) for x, y in touched(*leg))


@settings(deadline=None)
@given(MASKS, TILES)
def test_a_region_is_what_a_flood_fills(mask, start):
    mask[start[1], start[0]] = True
    labels = label(mask)
    same = np.argwhere(labels == labels[start[1], start[0]]).tolist()
    assert {(x, y) for y, x in same} == flood(mask, start)


def test_rock_blocks_sight_and_water_does_not():
    sight = load(ISLES).land.sight
    assert sight.clear((5.5, 2.5), (9.5, 2.5)) and not sight.clear((2.5, 2.5), (4.5, 2.5))


def test_islands_have_their_names_or_a_number():
    world = load(ISLES + entry("islands", name="Far", at=[12, 3]))
    assert [world.island_at((x, 1.5)) for x in (1.5, 7.5, 9.5)] == ["Island 1", None, "Far"]


def test_a_boat_sails_between_berths_and_back_the_same_way():
    land = load(ISLES + FERRY).land
    west, east = land.find("dock")
    assert land.ports == {west.at: [east], east.at: [west]}
    assert land.lane(west, east) == ((6.5, 1.5), (8.5, 1.5)) == land.lane(east, west)[::-1]


def test_a_dock_with_a_pond_behind_it_uses_the_sea():
    pond = ISLES.replace("..^..", ".~...") + FERRY.replace("[5, 1]", "[2, 1]")
    assert load(pond).land.berths[2.5, 1.5].at == (2.5, 0.5)


def zones(*polygons):
    labels = np.zeros((4, 6), np.int32)
    for number, corners in enumerate(polygons, 1):
        fill_polygon(labels, corners, number)
    return " ".join("".join(map(str, row)) for row in labels.tolist()).replace("0", ".")


@pytest.mark.parametrize(
    ("corners", "tiles"),
    [
        ([(1, 1), (4, 1), (4, 3), (1, 3)], "...... .111.. .111.. ......"),
        ([(1.6, 0), (3.4, 0), (3.4, 0.6), (1.6, 0.6)], "..1... ...... ...... ......"),
        ([(0, 0), (6, 0), (0, 4)], "11111. 1111.. 11.... 1....."),
        ([(0, 0), (6, 0), (6, 3), (4, 3), (4, 1), (0, 1)], "111111 ....11 ....11 ......"),
        ([(-9, -9), (2, -9), (2, 99), (-9, 99)], "11.... 11.... 11.... 11...."),
    ],
)
def test_a_tile_is_in_a_zone_if_its_centre_is(corners, tiles):
    assert zones(corners) == zones(corners[::-1]) == tiles


@given(st.lists(st.tuples(st.integers(-3, 9), st.integers(-3, 7)), min_size=3, max_size=7))
def test_any_polygon_agrees_with_exact_ray_casting(corners):
    rows = zones(corners).split()
    for x, y in product(range(6), range(4)):
        at_x, at_y = x + Fraction(1, 2), y + Fraction(1, 2)
        crossings = [
            x1 + (at_y - y1) * (x2 - x1) / (y2 - y1)
            for (x1, y1), (x2, y2) in pairwise([*corners, corners[0]])
            if (y1 > at_y) != (y2 > at_y)
        ]
        if at_x not in crossings:
            assert (rows[y][x] == "1") == (sum(cross > at_x for cross in crossings) % 2 == 1)


def test_zones_that_share_an_edge_leave_no_tile_out():
    assert "." not in zones([(0, 0), (6, 0), (6, 4), (4, 4)], [(0, 0), (4, 4), (0, 4)])


def test_the_later_zone_wins_and_narrows_its_spawners():
    world = load(
        ISLES
        + entry("zones", name="Wide", corners=[[0, 0], [7, 0], [7, 5], [0, 5]], pvp=True)
        + entry("zones", name="Yard", corners=[[0, 0], [3, 0], [3, 5], [0, 5]], levels=[3, 9])
        + entry("spawners", mob="rat", at=[2, 1], levels=[1, 5])
    )
    assert [world.zone_at((x, 1.5)).name for x in (2.9, 3.0)] == ["Yard", "Wide"]
    assert [world.is_pvp((x, 1.5)) for x in (2.9, 3.0, 9.5)] == [False, True, False]
    assert world.spawn_levels(world.spec.spawners[0]) == (3, 5)
