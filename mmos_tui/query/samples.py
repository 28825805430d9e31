"""The past of any value, read from stored frames. Gauges, pins and the time bar draw from it."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Generic, TypeVar

from mmos_tui.history.frames import LazyFrameReader
from mmos_tui.history.timeline import Timeline
from mmos_tui.model.frame import Frame
from mmos_tui.query.gradual import GradualReader

T = TypeVar("T")

_HOP_TICKS = 30  # a far tick is reached in hops of this many, so that a key can come between two


def column_ticks(now: int, stride: int, columns: int) -> list[int]:
    """Return a tick for each column of a chart that ends at `now`.

    All but the last are multiples of `stride`, so the chart slides and its samples can be reused.
    """
    return [min(now, (now // stride + 1 - back) * stride) for back in reversed(range(columns))]


def steady_ticks(first: int, last: int, columns: int) -> list[int]:
    """Return a tick for each column of a chart that spans those ticks.

    They stand on multiples of a power of two, so that they stay the same as the run grows.
    """
    per_column = (last - first) / max(1, columns - 1)
    stride = 1 << int(per_column).bit_length() if per_column > 1 else 1
    spots = (first + round(column * per_column) for column in range(columns))
    return [min(last, spot + -spot % stride) for spot in spots]


class Samples(GradualReader, Generic[T]):
    """Remembers one value at the ticks that were last asked for, and reads only the new ones."""

    def __init__(self) -> None:
        self._frames = LazyFrameReader()
        self._subject: tuple[Timeline, Hashable] | None = None
        self._values: dict[int, T | None] = {}
        self._unsettled: int | None = None  # the newest tick, which a command can still change
        self._reached = -1

    def read(
        self,
        timeline: Timeline,
        subject: Hashable,
        ticks: Sequence[int],
        value_in: Callable[[Frame], T | None],
    ) -> list[T | None]:
        """Return the value at each tick, or None where no frame is kept.

        `subject` must change whenever `value_in` would give other answers.
        """
        self.request(timeline, subject, ticks, value_in)
        while self.is_reading:
            self.work()
        return self.known(ticks)

    def request(
        self,
        timeline: Timeline,
        subject: Hashable,
        ticks: Sequence[int],
        value_in: Callable[[Frame], T | None],
    ) -> None:
        """Ask for those ticks without waiting: `work` then reads them, and `known` returns them.

        Use it in place of `read` for ticks that lie far apart, which take long to reach.
        """
        old = self._values if (timeline, subject) == self._subject else {}
        self._subject = timeline, subject
        self._values = {t: old[t] for t in ticks if t in old and t != self._unsettled}
        self._unsettled = timeline.newest
        missing = sorted(set(ticks) - self._values.keys())
        self._work = self._fill(timeline, missing, value_in) if missing else None

    def known(self, ticks: Sequence[int]) -> list[T | None]:
        return [self._values.get(tick) for tick in ticks]

    def _fill(
        self, timeline: Timeline, ticks: list[int], value_in: Callable[[Frame], T | None]
    ) -> Iterator[bool]:
        for tick in ticks:
            value = None
            if block := timeline.block_at(tick):
                start = self._reached if block.first <= self._reached <= tick else block.first
                hop = max(_HOP_TICKS, (tick - start) // 10)  # a game may skip many tick numbers
                for between in range(start + hop, tick, hop):
                    self._reached = self._frames.read(block, between).tick
                    yield True
                value, self._reached = value_in(self._frames.read(block, tick)), tick
            self._values[tick] = value
            if tick != ticks[-1]:
                yield True
