"""Who acts in which tick, and in what order.

Sleep only saves work: waking an entity early never changes what happens. That is why the schedule
need not be stored, and a restored run simply wakes everybody.
"""

from collections import defaultdict
from collections.abc import Iterator
from heapq import heappop, heappush

from mmos_tui.model.entities import Adventurer, Entity
from mmos_tui.model.ticks import NEVER

# Adventurers go first, in id order, and then the rest.
_LATER = 1 << 40
_TICK_OVER = 1 << 41


def _rank(entity: Entity) -> int:
    return entity.id if type(entity) is Adventurer else entity.id + _LATER


class Scheduler:
    """Keeps the tick on which each entity next acts, so that a tick visits only those."""

    def __init__(self, tick: int) -> None:
        self._tick = tick
        self._due: dict[int, list[int]] = defaultdict(list)
        self._wakes_at: dict[int, int] = {}
        self._waiting: list[int] = []
        self._acting = _TICK_OVER

    def wake_at(self, entity: Entity, tick: int) -> None:
        """Wake it in that tick at the latest, and not before the next."""
        rank = entity.id if type(entity) is Adventurer else entity.id + _LATER
        if tick <= self._tick:
            tick = self._tick + 1
        if tick < self._wakes_at.get(rank, NEVER):
            self._wakes_at[rank] = tick
            self._due[tick].append(rank)

    def wake(self, entity: Entity) -> None:
        """Wake it in its very next turn."""
        rank = _rank(entity)
        if rank <= self._acting:
            self.wake_at(entity, self._tick + 1)
        elif self._wakes_at.get(rank) != self._tick:
            self._wakes_at[rank] = self._tick
            heappush(self._waiting, rank)

    @property
    def is_mid_tick(self) -> bool:
        return self._acting != _TICK_OVER

    def is_waiting(self, entity: Entity) -> bool:
        """Whether its turn in this tick is still to come."""
        return _rank(entity) > self._acting

    def adventurers_due_next(self) -> list[int]:
        return sorted({rank for rank in self._due.get(self._tick + 1, ()) if rank < _LATER})

    def open_next_tick(self) -> None:
        self._tick += 1
        self._waiting = sorted(self._due.pop(self._tick, ()))
        self._acting = 0

    def turns(self) -> Iterator[int]:
        """The ids of those who act in this tick, including any woken on the way."""
        waiting, wakes_at, tick = self._waiting, self._wakes_at, self._tick
        while waiting:
            rank = heappop(waiting)
            if wakes_at.get(rank) == tick:
                del wakes_at[rank]
                self._acting = rank
                yield rank % _LATER
        self._acting = _TICK_OVER
