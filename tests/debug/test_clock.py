from math import inf

import pytest

from mmos_tui.debug.clock import Clock, parse_speed
from mmos_tui.model.errors import InputError
from tests.support.debugger import Debugger


@pytest.mark.parametrize(("speed", "frames"), [(0.25, 3), (1, 200), (16, 7), (64, 1)])
def test_the_events_are_the_same_at_any_speed(speed, frames):
    straight, played = Debugger.on(), Debugger.on()
    straight("goto 32")
    played(f"speed {speed}", "run")
    for _ in range(frames):
        played.session.advance(32 / speed / frames)
    assert played.head.tick == 320
    assert played.events() == straight.events()


def test_speeds_go_from_a_quarter_to_max_and_stop_there():
    clock, seen = Clock(), []
    for faster in [False] * 3 + [True] * 10:
        clock.change_speed(faster)
        seen.append(clock.speed)
    assert seen == [0.5, 0.25, 0.25, 0.5, 1, 2, 4, 8, 16, 32, 64, inf, inf]


@pytest.mark.parametrize(("ticks", "is_behind"), [(640, False), (100, True)])
def test_it_measures_the_speed_that_is_reached(ticks, is_behind):
    clock = Clock()
    clock.set(running=True, speed=64)
    for _ in range(ticks):
        clock.spend()
    clock.pass_time(1, is_virtual=False)
    assert (clock.reached, clock.is_behind) == (ticks / 10, is_behind)


def test_a_stall_is_not_caught_up_in_a_rush():
    user = Debugger.on()
    user("run")
    user.session.advance(3600, slice_seconds=inf)
    assert 0 < user.head.tick < 5


def test_a_slice_ends_even_at_max_speed():
    user = Debugger.on()
    user("speed max", "run")
    user.session.advance(1, slice_seconds=0)
    assert user.head.tick == 1
    assert user.session.is_busy


@pytest.mark.parametrize(("text", "speed"), [("4", 4), ("0.5x", 0.5), ("2×", 2), ("MAX", inf)])
def test_speeds_as_people_write_them(text, speed):
    assert parse_speed(text) == speed


@pytest.mark.parametrize("text", ["", "0", "-1", "nan", "inf", "65", "fast"])
def test_a_bad_speed_is_refused(text):
    with pytest.raises(InputError, match="A speed is from"):
        parse_speed(text)
