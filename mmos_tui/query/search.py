"""Finds the ticks on which breakpoints hit. Its generators yield often, so keys get a turn."""

from collections.abc import Generator, Sequence
from functools import partial

from mmos_tui.history.frames import FrameReader
from mmos_tui.history.timeline import Timeline
from mmos_tui.model.ticks import NEVER
from mmos_tui.query.breakpoints import Breakpoint, BreakpointHit
from mmos_tui.query.expressions import ActorExpression, Condition
from mmos_tui.world.world import World

# Yields the tick that it has reached, and returns the hits.
Search = Generator[int, None, list[BreakpointHit]]

_EVENTS_PER_SLICE = 50


class Searcher:
    def __init__(self, world: World) -> None:
        self._world = world
        self._event_frames, self._watch_frames = FrameReader(), FrameReader()

    def nearest(
        self, timeline: Timeline, points: Sequence[Breakpoint], start: int, backwards: bool
    ) -> Search:
        """All the hits of the first tick that has any, from `start` on or back."""
        tick = start
        while timeline.oldest <= tick <= timeline.newest:
            # Frames are cheap to read only forwards, so each block is searched that way.
            tick = timeline.nearest(tick, backwards)
            owner, block = timeline.owner(tick), timeline.block_at(tick)
            assert block is not None
            first, last = (
                (block.first, tick) if backwards else (tick, min(block.last, _end(timeline, owner)))
            )
            if hits := (yield from self.between(timeline, points, first, last, not backwards)):
                wanted = hits[-1 if backwards else 0].tick
                return [hit for hit in hits if hit.tick == wanted]
            tick = first - 1 if backwards else last + 1
        return []

    def between(
        self,
        timeline: Timeline,
        points: Sequence[Breakpoint],
        first: int,
        last: int,
        earliest_only: bool = False,
    ) -> Search:
        hits = yield from self._conditions(timeline, points, first, last, earliest_only)
        last = hits[0].tick if hits and earliest_only else last
        hits += yield from self._watches(timeline, points, first, last, earliest_only)
        return sorted(hits, key=lambda hit: hit.tick)

    def _conditions(
        self,
        timeline: Timeline,
        points: Sequence[Breakpoint],
        first: int,
        last: int,
        earliest_only: bool,
    ) -> Search:
        tests = [(point, point.test) for point in points if isinstance(point.test, Condition)]
        hits: list[BreakpointHit] = []
        if not tests:
            return hits
        kinds = [test.kinds for _, test in tests if test.kinds is not None]
        actors = {test.actor for _, test in tests}
        frame_at = partial(timeline.frame, reader=self._event_frames)
        for page in timeline.pages(
            first,
            last,
            kinds=frozenset.union(*kinds) if len(kinds) == len(tests) else None,
            actor=actors.pop() if len(actors) == 1 else None,
        ):
            for count, event in enumerate(page.events, 1):
                if earliest_only and hits and event.tick > hits[0].tick:
                    return hits
                matched = [p for p, test in tests if test.matches(event, frame_at, self._world)]
                if matched:
                    hits.append(
                        BreakpointHit(event.tick, event.actor, tuple(matched), event, page.names)
                    )
                if count % _EVENTS_PER_SLICE == 0:
                    yield event.tick
            yield page.last
        return hits

    def _watches(
        self,
        timeline: Timeline,
        points: Sequence[Breakpoint],
        first: int,
        last: int,
        earliest_only: bool,
    ) -> Search:
        tests = [(point, point.test) for point in points if isinstance(point.test, ActorExpression)]
        hits: list[BreakpointHit] = []
        before: list[object] = []
        for tick in range(first - 1, last + 1) if tests else ():
            if not timeline.block_at(tick):
                continue
            frame = timeline.frame(tick, self._watch_frames)
            values = [test.value(frame, self._world) for _, test in tests]
            for (point, test), was, now in zip(tests, before, values, strict=False):
                if was != now:
                    hits.append(BreakpointHit(tick, test.actor, (point,), change=(was, now)))
            if earliest_only and hits:
                break
            before = values
            yield tick
        return hits


def finish(search: Search) -> list[BreakpointHit]:
    """Run a short search to its end."""
    while True:
        try:
            next(search)
        except StopIteration as end:
            hits: list[BreakpointHit] = end.value
            return hits


def _end(timeline: Timeline, owner: Timeline) -> int:
    """The last tick for which a timeline uses an ancestor's frames."""
    while timeline is not owner and timeline.parent:
        if timeline.parent is owner:
            return timeline.origin.fork_tick - 1
        timeline = timeline.parent
    return NEVER
