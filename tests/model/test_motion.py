import pytest
from hypothesis import given
from hypothesis import strategies as st

from mmos_tui.model.motion import Ramp, Walk, centre, distance, path_length, tile_of
from mmos_tui.model.ticks import NEVER

CORNER = Walk.along(((0, 0), (3, 0), (3, 4)), start=10, tiles_per_second=2)
POINTS = st.lists(st.tuples(st.floats(0, 20), st.floats(0, 20)), min_size=1, max_size=5).map(tuple)


def test_a_tile_has_its_centre_at_the_halves():
    assert centre((2, 3)) == (2.5, 3.5)
    assert tile_of((2.999, 3.0)) == (2, 3)


@pytest.mark.parametrize(
    ("tick", "at"),
    [(0, (0, 0)), (10, (0, 0)), (11, (0.2, 0)), (30, (3, 1)), (45, (3, 4)), (99, (3, 4))],
)
def test_a_walk_follows_its_waypoints(tick, at):
    assert CORNER.at(tick) == pytest.approx(at)


def test_rounding_does_not_cost_a_walk_a_tick():
    assert [Walk.along(((0, 0), (n * 0.3, 0)), 0, 3).end for n in range(1, 200)] == [*range(1, 200)]


def test_the_way_ahead_leaves_out_what_is_behind():
    assert CORNER.ahead(15) == [(1, 0), (3, 0), (3, 4)]
    assert CORNER.ahead(30) == [(3, 1), (3, 4)]
    assert CORNER.ahead(45) == [(3, 4)]


def test_with_no_speed_it_stands():
    assert Walk.along(((1, 1), (5, 5)), 0, 0).at(1000) == (1, 1)


@given(POINTS, st.floats(2, 50))
def test_a_walk_keeps_to_its_speed_and_arrives(points, speed):
    walk = Walk.along(points, 0, speed)
    for tick in range(walk.end):
        assert distance(walk.at(tick), walk.at(tick + 1)) <= speed / 10 + 1e-6
        assert path_length(walk.ahead(tick)) == pytest.approx(
            path_length(points) - tick * speed / 10, abs=1e-6
        )
    assert walk.at(walk.end) == points[-1]


@pytest.mark.parametrize(
    ("ramp", "values", "end"),
    [
        (Ramp(1.0, 2, 0.4, 2.0), [1, 1, 1, 1.4, 1.8, 2, 2], 5),
        (Ramp(0.3, 0, -0.1), [0.3, 0.2, 0.1, 0, 0], 3),
        (Ramp(0.5), [0.5, 0.5], NEVER),
        (Ramp(0.0), [0, 0], 0),
    ],
)
def test_a_ramp_holds_then_moves_to_its_limit(ramp, values, end):
    assert [ramp.at(tick) for tick in range(len(values))] == values
    assert ramp.end() == end


@given(st.integers(1, 10_000), st.integers(0, 10**7))
def test_a_countdown_is_at_zero_from_exactly_its_end(ticks, start):
    ramp = Ramp(ticks / 10, start, -0.1)
    assert ramp.end() == start + ticks
    assert ramp.at(ramp.end() - 1) > 0 == ramp.at(ramp.end())
