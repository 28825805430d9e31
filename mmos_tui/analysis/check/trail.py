"""Notices an actor that should be going somewhere, and stands still, paces or circles.

Nothing here knows a unit of length. Ground is compared with other ground that the actor covered.
"""

from collections.abc import Hashable
from math import dist, inf
from typing import NamedTuple

from mmos_tui.analysis.check.findings import Fault
from mmos_tui.model.motion import Place

# Multiples of the spot and of the patience. A healthy wander can stay near one spot for a while.
STILLNESSES = ((1, 1), (3, 4.5))
LAP_SECONDS, _LAP_MOVES = 2, 4  # a lap lasts for at least both
# A random walk soon leaves any ground that it can cover in one lap, and a patrol's round is longer.
_LAPS, _SAME_GROUND = 8, 0.7
_CROSSINGS = 8  # of its ground, on the way to an aim. A detour crosses its ground once or twice.


class Aim(NamedTuple):
    """Where an actor is going."""

    what: Hashable  # it differs once the aim has changed or moved
    gap: float


class Ground:
    """The box around some places."""

    __slots__ = ("high", "low")

    def __init__(self, at: Place) -> None:
        self.low = self.high = at

    def add(self, *places: Place) -> None:
        self.low = tuple(map(min, self.low, *places))
        self.high = tuple(map(max, self.high, *places))

    @property
    def size(self) -> float:
        return dist(self.low, self.high)


class Trail:
    """Where one actor has been since it last got something done."""

    def __init__(self, at: Place, tick: int, spot: float) -> None:
        self.at, self.began = at, tick
        self.spot = spot  # to stay within this distance is to stand still
        self._anchors = [(at, tick)] * len(STILLNESSES)
        self._lap, self._lap_began, self._lap_moves = Ground(at), tick, 0
        self._lap_walked = 0.0
        self._paced, self._paced_from, self._laps = Ground(at), tick, 0
        self._least = inf  # the size of the smallest of those laps
        self._aim: Aim | None = None  # as it was when the actor was nearest to it
        self._set_out(None, tick)

    def see(self, at: Place, tick: int, aim: Aim | None, lap_ticks: int) -> None:
        step, self.at = dist(at, self.at), at
        if aim is None:
            self._aim = None
        elif self._aim is None or aim.what != self._aim.what or aim.gap <= step / 2:
            self._set_out(aim, tick)
        elif aim.gap < self._aim.gap - max(self.spot, step / 2):
            self._set_out(aim, tick)
            self._laps = 0
        elif step:
            self._walked += step
            self._circled.add(at)
        if not step:
            return
        for index, (spots, _) in enumerate(STILLNESSES):
            if dist(at, self._anchors[index][0]) > spots * self.spot:
                self._anchors[index] = at, tick
        self._lap.add(at)
        self._lap_moves += 1
        self._lap_walked += step
        if self._lap_moves >= _LAP_MOVES and tick - self._lap_began >= lap_ticks:
            self._end_lap(tick)

    def fault(self, tick: int, patience: int) -> tuple[Fault, int, str] | None:
        """What is wrong, since which tick, and the first words on it."""
        for (spots, times), (at, since) in zip(STILLNESSES, self._anchors, strict=True):
            if tick - since >= times * patience:
                near = f"within {figure(spots * self.spot)} of" if at != self.at else "at"
                return Fault.STUCK, since, f"stayed {near} {place_words(at)}"
        is_late = tick - self._nearest_at >= patience
        if self._aim and is_late and self._walked > _CROSSINGS * self._circled.size:
            words = f"went round ground {figure(self._circled.size)} across, no nearer to its aim,"
            return Fault.PACES, self._nearest_at, words
        if self._laps >= _LAPS and self._lap_began - self._paced_from >= patience:
            across = figure(self._paced.size)
            return Fault.PACES, self._paced_from, f"kept to the same ground, {across} across,"
        return None

    def _set_out(self, aim: Aim | None, tick: int) -> None:
        self._aim, self._nearest_at = aim, tick
        self._circled, self._walked = Ground(self.at), 0.0

    def _end_lap(self, tick: int) -> None:
        lap = self._lap
        self._paced.add(lap.low, lap.high)
        self._least = min(self._least, lap.size)
        has_doubled_back, self._lap_walked = self._lap_walked > 1.5 * lap.size, 0.0
        if self._laps and has_doubled_back and self._least >= _SAME_GROUND * self._paced.size:
            self._laps += 1
        else:
            self._paced, self._paced_from, self._laps = lap, self._lap_began, 1
            self._least = lap.size
        self._lap, self._lap_began, self._lap_moves = Ground(self.at), tick, 0


def figure(length: float) -> str:
    """A length or a coordinate, at any scale."""
    return f"{length:.0f}" if abs(length) >= 100 else f"{length:.3g}"


def place_words(at: Place) -> str:
    return ", ".join(map(figure, at if any(at[2:]) else at[:2]))
