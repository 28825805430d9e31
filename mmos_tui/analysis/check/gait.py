"""Learns how a feed's actor usually moves, which gives its scale and shows up a jump."""

from collections import deque
from math import dist
from statistics import median_low
from typing import NamedTuple

from mmos_tui.analysis.check.trail import Ground
from mmos_tui.model.motion import Place

_RECENT_STEPS = 9
_LEAP, _JUMP = 4, 20  # in usual steps. A leap may be a wrap round a small map.
_EDGE_STEPS = 3


class Jump(NamedTuple):
    tick: int
    start: Place
    end: Place
    usual_step: float


class Gait:
    """One actor's latest steps, and the ground that it has covered."""

    def __init__(self, at: Place, tick: int) -> None:
        self.at = self._home = at
        self.moved_at, self.moves = tick, 0
        self.ground = Ground(at)
        self.steps = deque[float](maxlen=_RECENT_STEPS)
        self._waits = deque[int](maxlen=_RECENT_STEPS)  # the ticks that each step took
        self._places: list[Place] = []  # those that are not yet part of `ground`
        self.reach = 0.0  # the furthest that it has got in one run of steps
        self.jump: Jump | None = None  # its last step, until the next shows it to be a new speed

    def step_to(self, at: Place, tick: int, world: Ground) -> bool:
        """Returns whether it was an ordinary step. `world` grows to hold the ground it covers."""
        start, steps, step, wait = self.at, self.steps, dist(at, self.at), tick - self.moved_at
        if (jump := self.jump) and min(step, dist(at, jump.start)) > steps[-1] / _LEAP:
            self.jump = None
        is_leap = len(steps) > 2 and step > _LEAP * steps[-1] and step > _LEAP * median_low(steps)
        if is_leap or len(self._places) == _RECENT_STEPS:
            self._cover(world)
        if is_leap:
            usual = median_low(steps)
            # A game that says nothing of an actor for a while may have been moving it all along.
            is_sudden = step / usual > _LEAP * min(wait / max(1, median_low(self._waits)), _JUMP)
            is_far = is_sudden and step > max(_JUMP * usual, _LEAP * max(steps))
            if is_far and not (dist(at, self._home) <= usual or self._wraps(at, world)):
                self.jump = self.jump or Jump(tick, start, at, usual)
        self._places.append(at)
        steps.append(step)
        self._waits.append(wait)
        self.at, self.moved_at = at, tick
        self.moves += 1
        return not is_leap

    def _cover(self, world: Ground) -> None:
        run = Ground(self.at)
        run.add(self.at, *self._places)
        if run.size > _LEAP * max(self.steps):  # it walked there, and did not leap or tremble
            self.reach = max(self.reach, run.size)
        self.ground.add(run.low, run.high)
        world.add(run.low, run.high)
        self._places = []

    def _wraps(self, at: Place, world: Ground) -> bool:
        """Whether it went from one edge of its ground to the other, or from corner to corner."""
        near = _EDGE_STEPS * max(self.steps)
        axes = [axis for axis, start in enumerate(self.at) if abs(at[axis] - start) > near]
        ground = self.ground if len(axes) == 1 else world
        for axis in axes:
            low, high, start, end = ground.low[axis], ground.high[axis], self.at[axis], at[axis]
            is_across = min(start, end) <= low + near and max(start, end) >= high - near
            never_went_that_way = self.ground.low[axis] == self.ground.high[axis]
            if not is_across or (never_went_that_way and self.moves > 2 * _RECENT_STEPS):
                return False
        return True
