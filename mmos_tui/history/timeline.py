"""Frames and events by tick, along one timeline and the past that it shares with its parents."""

from __future__ import annotations

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Iterator
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from mmos_tui.history.format.blocks import Block
from mmos_tui.history.format.packing import RecordingError
from mmos_tui.history.format.schema import Bookmark, Mark, TimelineOrigin
from mmos_tui.history.format.segment import Segment
from mmos_tui.history.frames import FrameReader
from mmos_tui.model.events import AnyEvent, other_id
from mmos_tui.model.frame import Census, Frame
from mmos_tui.model.ticks import NEVER, format_time

_FIRST, _LAST, _TICK = attrgetter("first"), attrgetter("last"), attrgetter("tick")
_MARKS = frozenset(Mark)


class EventPage(NamedTuple):
    """The wanted events of a short run of ticks, in order. Two pages can share a tick."""

    first: int
    last: int
    events: list[AnyEvent]
    names: dict[int, str]


class Timeline:
    def __init__(self, origin: TimelineOrigin, parent: Timeline | None) -> None:
        self.origin = origin
        self.id = origin.id
        self.parent = parent
        self.blocks: list[Block] = []
        self._marks = array("q")  # tick, actor and Mark in turn
        self._reader = FrameReader()

    @property
    def oldest(self) -> int:
        kept = (own.blocks[0].first for own, end in self._lineage() if own._starts_by(end))
        return next(kept, self.origin.fork_tick)

    @property
    def newest(self) -> int:
        if self.blocks:
            return self.blocks[-1].last
        # A run's cap has dropped its own ticks, perhaps while one of its parent's was in view.
        return max((last for _, last in self.spans()), default=self.origin.fork_tick)

    def owner(self, tick: int) -> Timeline:
        """The timeline that stores the frame for a tick."""
        timeline = self
        while timeline.parent and tick < timeline.origin.fork_tick:
            timeline = timeline.parent
        return timeline

    def passes(self, mark: Bookmark) -> bool:
        """Whether a bookmark's moment is part of this timeline."""
        return self.owner(mark.tick).id == mark.timeline

    def block_at(self, tick: int) -> Block | None:
        blocks = self.owner(tick).blocks
        index = bisect_right(blocks, tick, key=_FIRST) - 1
        return blocks[index] if index >= 0 and tick <= blocks[index].last else None

    def nearest(self, tick: int, backwards: bool = False) -> int:
        """That tick if it is kept. Else the closest that is, looking the given way first."""
        tick = max(self.oldest, min(tick, self.newest))
        if self.block_at(tick):
            return tick
        spans = self.spans()
        if backwards:
            return max((last for _, last in spans if last < tick), default=tick)
        return min((first for first, _ in spans if first > tick), default=tick)

    def spans(self) -> list[tuple[int, int]]:
        """The runs of ticks that are kept. Only damage, or a run's cap, makes more than one."""
        spans: list[tuple[int, int]] = []
        for block, end in self._blocks_between(0, NEVER):
            first = spans.pop()[0] if spans and spans[-1][1] + 1 >= block.first else block.first
            spans.append((first, min(block.last, end)))
        return spans

    def spans_in_words(self) -> str:
        spans = [f"{format_time(first)} to {format_time(last)}" for first, last in self.spans()]
        return ", ".join(spans[:5]) + " and more" * (len(spans) > 5) or "nothing"

    def frame(self, tick: int, reader: FrameReader | None = None) -> Frame:
        """The state after that tick. Pass a reader of your own to read far from the playhead."""
        if block := self.block_at(tick):
            return (reader or self._reader).read(block, tick)
        raise RecordingError(
            f"The recording has no frame at {format_time(tick)}. It holds {self.spans_in_words()}."
        )

    def pages(
        self,
        first: int = 0,
        last: int = NEVER,
        *,
        kinds: Collection[str] | None = None,
        actor: int | None = None,
        backwards: bool = False,
    ) -> Iterator[EventPage]:
        """Each takes little time to make, even if it is empty, so a search can stop between two.

        With `actor`, the events are those that it did and those that were done to it.
        """
        if first > last:
            return
        step = -1 if backwards else 1
        for block, end in self._blocks_between(first, last)[::step]:
            chunks, end = block.chunks, min(end, last)
            start = bisect_left(chunks, first, key=_LAST)
            for number in range(start, bisect_right(chunks, end, key=_FIRST))[::step]:
                low, high = max(first, chunks[number].first), min(end, chunks[number].last)
                if not block.may_hold(number, kinds, actor):
                    yield EventPage(low, high, [], {})
                    continue
                stored = block.chunk_events(number)
                events = stored.events[
                    bisect_left(stored.events, low, key=_TICK) : bisect_right(
                        stored.events, high, key=_TICK
                    )
                ]
                if actor is not None:
                    events = [e for e in events if e.actor == actor or other_id(e) == actor]
                if kinds is not None:
                    events = [e for e in events if e.kind in kinds]
                yield EventPage(low, high, events, stored.names)

    def events(
        self,
        first: int = 0,
        last: int = NEVER,
        *,
        kinds: Collection[str] | None = None,
        actor: int | None = None,
        backwards: bool = False,
    ) -> Iterator[AnyEvent]:
        for page in self.pages(first, last, kinds=kinds, actor=actor, backwards=backwards):
            yield from reversed(page.events) if backwards else page.events

    def next_seq(self, tick: int) -> int:
        """The `seq` that one more event in that tick would have."""
        block = self.block_at(tick)
        counted = block.keyframe.next_seq if block and block.first == tick else 0
        return max([counted, *(event.seq + 1 for event in self.events(tick, tick))])

    def marks(self, actor: int) -> list[tuple[int, Mark]]:
        found: list[tuple[int, Mark]] = []
        for own, end in self._lineage():
            rows = np.frombuffer(own._marks, np.int64).reshape(-1, 3)
            rows = rows[rows[:, 1] == actor]
            found += [(tick, Mark(mark)) for tick, _, mark in rows.tolist() if tick <= end]
        return found

    def censuses(self, last: int) -> list[Census]:
        """One for each full frame up to that tick."""
        by_tick = {block.first: block.keyframe.census for block, _ in self._blocks_between(0, last)}
        return list(by_tick.values())

    def add_marks(self, marks: Iterable[tuple[int, int, int]]) -> None:
        """Those of its newest block."""
        for mark in marks:
            if mark[2] in _MARKS:
                self._marks += array("q", mark)
                self.blocks[-1].mark_count += 1

    def forget(self, segment: Segment) -> None:
        kept, start = array("q"), 0
        for block in self.blocks:
            end = start + 3 * block.mark_count
            if block.segment is not segment:
                kept += self._marks[start:end]
            start = end
        self.blocks = [block for block in self.blocks if block.segment is not segment]
        self._marks = kept

    def _starts_by(self, tick: int) -> bool:
        return bool(self.blocks) and self.blocks[0].first <= tick

    def _lineage(self) -> list[tuple[Timeline, int]]:
        """Each ancestor and then itself, with the last tick that it lends."""
        lineage = [(self, NEVER)]
        while parent := lineage[0][0].parent:
            lineage.insert(0, (parent, min(lineage[0][1], lineage[0][0].origin.fork_tick - 1)))
        return lineage

    def _blocks_between(self, first: int, last: int) -> list[tuple[Block, int]]:
        found = []
        for own, end in self._lineage():
            if first <= end:
                start = bisect_left(own.blocks, first, key=_LAST)
                stop = bisect_right(own.blocks, min(end, last), key=_FIRST)
                found += [(block, end) for block in own.blocks[start:stop]]
        return found
