"""Frames and events by tick, along one timeline and the past that it shares with its parents."""

from __future__ import annotations

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from itertools import chain
from operator import attrgetter, itemgetter

from mmos_tui.history.format.blocks import Block, states_of
from mmos_tui.history.format.event_decoding import TRACED_CLASSES
from mmos_tui.history.format.packing import RecordingError
from mmos_tui.history.format.schema import Bookmark, Entities, Mark, TimelineOrigin
from mmos_tui.history.format.segment import Segment
from mmos_tui.history.frames import FrameReader, LazyFrameReader, unpack_entity
from mmos_tui.history.pages import EventPage as EventPage
from mmos_tui.history.pages import read_page
from mmos_tui.model.entities import Entity
from mmos_tui.model.events import AnyEvent
from mmos_tui.model.feed import HELLO_ID, FeedHello
from mmos_tui.model.frame import Frame
from mmos_tui.model.ticks import NEVER, TENTHS, TimeScale

_FIRST, _LAST = attrgetter("first"), attrgetter("last")
_MARKS = frozenset(Mark)
_RECENT_BLOCKS = 20


class Timeline:
    """One line of history. It reads the ticks before its fork from its parent, if it has one.

    A game may skip tick numbers. A skipped tick has the frame of the tick before it.
    """

    def __init__(
        self, origin: TimelineOrigin, parent: Timeline | None, reader: FrameReader, is_episode: bool
    ) -> None:
        self.is_episode = is_episode  # one of a feed's, which may follow another
        self.episode = 1  # its number in the run, which a fork shares with its parent
        self.before: Timeline | None = None  # the episode at whose end it begins
        self.after: Timeline | None = None  # and the one that begins at its end
        self.origin = origin
        self.id = origin.id
        self.parent = parent
        self.blocks: list[Block] = []
        self._marks = array("q")  # tick, actor and Mark in turn
        self._reader = reader

    @property
    def oldest(self) -> int:
        kept = (own.blocks[0].first for own, end in self._lineage if own._starts_by(end))
        return next(kept, self.origin.fork_tick)

    @property
    def newest(self) -> int:
        if self.blocks:
            return self.blocks[-1].last
        # A saved run has been trimmed of all this timeline's own ticks, but its parent's remain.
        return max((last for _, last in self.spans()), default=self.origin.fork_tick)

    @property
    def times(self) -> TimeScale:
        """How its times are written. Unlike `Game.times`, this works if the header is damaged."""
        if not (self.is_episode and self.blocks):
            return TENTHS
        try:
            hello = self.frame(self.newest, LazyFrameReader()).entities.get(HELLO_ID)
        except RecordingError:
            hello = None
        return TimeScale(hello.tick_seconds if isinstance(hello, FeedHello) else None)

    def earlier_episodes(self) -> Iterator[Timeline]:
        """The nearest comes first. Those that the run's cap has dropped are left out."""
        timeline = self
        while timeline.before:
            if (timeline := timeline.before).blocks:
                yield timeline

    def later_episodes(self) -> Iterator[Timeline]:
        timeline = self
        while timeline.after:
            if (timeline := timeline.after).blocks:
                yield timeline

    def whole_run(self) -> list[Timeline]:
        """The episodes that lead to it, itself, and those that follow it."""
        return [*reversed([*self.earlier_episodes()]), self, *self.later_episodes()]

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
        """The block that holds a tick, or None if that tick is not kept."""
        blocks = self.blocks if tick >= self.origin.fork_tick else self.owner(tick).blocks
        index = bisect_right(blocks, tick, key=_FIRST) - 1
        return blocks[index] if index >= 0 and tick <= blocks[index].last else None

    def nearest(self, tick: int, backwards: bool = False) -> int:
        """Return that tick, or the closest one the given way if it was skipped or is not kept."""
        tick = max(self.oldest, min(tick, self.newest))
        block = self.block_at(tick)
        if block is None:
            spans = self.spans()
            if backwards:
                return max((last for _, last in spans if last < tick), default=tick)
            return min((first for first, _ in spans if first > tick), default=tick)
        number = bisect_left(block.chunks, tick, key=_LAST)
        if tick == block.first or not block.chunks[number].skips_ticks:
            return tick
        chunk = block.chunks[number]
        ticks = [max(block.first, chunk.first - 1), *block.ticks(number), chunk.last]
        return ticks[bisect_right(ticks, tick) - 1 if backwards else bisect_left(ticks, tick)]

    def ticks(self, first: int = 0, last: int = NEVER) -> Iterator[int]:
        """Yield each tick in that range that is kept, leaving out those that the game skipped."""
        for block, end in self._blocks_between(first, last):
            chunks, end = block.chunks, min(end, last)
            numbers = range(
                bisect_left(chunks, first, key=_LAST), bisect_right(chunks, end, key=_FIRST)
            )
            for ticks in chain([[block.first]], map(block.ticks, numbers)):
                if wanted := ticks[bisect_left(ticks, first) : bisect_right(ticks, end)]:
                    yield from wanted
                    first = wanted[-1] + 1  # a tick can be in two chunks, or two blocks

    def spans(self, first: int = 0, last: int = NEVER) -> list[tuple[int, int]]:
        """The first and last tick of each unbroken stretch. Damage or trimming can make several."""
        spans: list[tuple[int, int]] = []
        for block, end in self._blocks_between(first, last):
            start = spans.pop()[0] if spans and spans[-1][1] + 1 >= block.first else block.first
            spans.append((max(first, start), min(block.last, end, last)))
        return spans

    def spans_in_words(self) -> str:
        written = self.times.format
        spans = [f"{written(first)} to {written(last)}" for first, last in self.spans()]
        if len(spans) > 5:
            return f"{', '.join(spans[:5])} and more"
        return ", ".join(spans) or "nothing"

    def frame(self, tick: int, reader: FrameReader | LazyFrameReader | None = None) -> Frame:
        """The state after that tick. Pass a reader of your own to read far from the playhead."""
        if block := self.block_at(tick):
            return (reader or self._reader).read(block, tick)
        time, held = self.times.format(tick), self.spans_in_words()
        raise RecordingError(f"The recording has no frame at {time}. It holds {held}.")

    def changes(self, first: int, last: int) -> Iterator[tuple[int, Entities]]:
        """Yield each tick in that range with the entities that it changed, still packed."""
        for block, end in self._blocks_between(first, last):
            states = states_of(block)
            for index in range(states.count_up_to(first - 1), states.count_up_to(min(end, last))):
                yield states.ticks[index], states.changes[index]

    def first_sightings(self) -> Iterator[Entity]:
        """Yield each entity once, as it was when it first appeared. It reads the whole run."""
        seen: set[int] = set()
        for block, end in self._blocks_between(0, NEVER):
            states = states_of(block)
            count = states.count_up_to(end)
            for stored in [states.keyframe, *states.changes[:count]]:
                for key in sorted(stored.keys() - seen):
                    if entity := unpack_entity(stored[key]):
                        seen.add(key)
                        yield entity

    def pages(
        self,
        first: int = 0,
        last: int = NEVER,
        *,
        kinds: Collection[str] | None = None,
        actor: int | None = None,
        backwards: bool = False,
        traces: bool = True,
    ) -> Iterator[EventPage]:
        """Yield the events a page at a time. Each page is quick to make, and may be empty.

        With `actor`, the events are those that it did and those that were done to it. Without
        `traces`, reading is much faster, and an event's trace may be empty.
        """
        if first > last:
            return
        step = -1 if backwards else 1
        for block, end in self._blocks_between(first, last)[::step]:
            chunks, end = block.chunks, min(end, last)
            start = bisect_left(chunks, first, key=_LAST)
            for number in range(start, bisect_right(chunks, end, key=_FIRST))[::step]:
                yield read_page(block, number, first, end, kinds, actor, traces)

    def events(
        self,
        first: int = 0,
        last: int = NEVER,
        *,
        kinds: Collection[str] | None = None,
        actor: int | None = None,
        backwards: bool = False,
        traces: bool = True,
    ) -> Iterator[AnyEvent]:
        """The events of `pages`, one by one."""
        pages = self.pages(
            first, last, kinds=kinds, actor=actor, backwards=backwards, traces=traces
        )
        for page in pages:
            yield from reversed(page.events) if backwards else page.events

    def with_traces(self, events: list[AnyEvent]) -> list[AnyEvent]:
        """Read in full some events of one page that was read without traces."""
        kinds = {event.kind for event in events if type(event) in TRACED_CLASSES}
        if not kinds:
            return events
        stored = self.events(events[0].tick, events[-1].tick, kinds=kinds)
        whole = {(event.tick, event.seq): event for event in stored}
        return [whole.get((event.tick, event.seq), event) for event in events]

    def recent_kinds(self) -> set[str]:
        """The kinds of event in its newest few blocks."""
        blocks = [block for block, _ in self._blocks_between(0, NEVER)[-_RECENT_BLOCKS:]]
        return {kind for b in blocks for n in range(len(b.chunks)) for kind in b.involved(n)}

    def next_seq(self, tick: int) -> int:
        """The `seq` that one more event in that tick would have."""
        block = self.block_at(tick)
        counted = block.keyframe.next_seq if block and block.first == tick else 0
        return max([counted, *(event.seq + 1 for event in self.events(tick, tick))])

    def marks(self, actor: int) -> list[tuple[int, Mark]]:
        """The notable moments of one actor, each with its tick."""
        import numpy as np  # slow to import, and a command that only records has no use for it

        found: list[tuple[int, Mark]] = []
        for own, end in self._lineage:
            if not own._marks:  # a long chain of forks has many such
                continue
            rows = np.frombuffer(own._marks, np.int64).reshape(-1, 3)
            rows = rows[rows[:, 1] == actor]
            found += [(tick, Mark(mark)) for tick, _, mark in rows.tolist() if tick <= end]
        return found

    def add_marks(self, marks: Iterable[tuple[int, int, int]]) -> None:
        """Index marks, each a tick, an actor and a `Mark`, that belong to its newest block."""
        for mark in marks:
            if mark[2] in _MARKS:
                self._marks += array("q", mark)
                self.blocks[-1].mark_count += 1

    def forget(self, segment: Segment) -> None:
        """Drop the blocks and the marks that a segment holds."""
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

    @cached_property
    def _lineage(self) -> list[tuple[Timeline, int]]:
        """Each ancestor that lends it any ticks, and then itself, with the last tick of each."""
        own, end = self, NEVER
        lineage = [(own, end)]
        while own.parent:
            own, end = own.parent, min(end, own.origin.fork_tick - 1)
            if own.origin.fork_tick <= end:
                lineage.append((own, end))
        return lineage[::-1]

    def _blocks_between(self, first: int, last: int) -> list[tuple[Block, int]]:
        """The blocks that hold those ticks, each with the last tick to take from its timeline."""
        found, lineage = [], self._lineage
        for own, end in lineage[bisect_left(lineage, first, key=itemgetter(1)) :]:
            start = bisect_left(own.blocks, first, key=_LAST)
            stop = bisect_right(own.blocks, min(end, last), key=_FIRST)
            found += [(block, end) for block in own.blocks[start:stop]]
            if end >= last:
                break
        return found
