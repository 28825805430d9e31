"""Finds the ticks on which breakpoints hit. Its generators yield often, so keys get a turn."""

from collections.abc import Generator, Sequence
from functools import partial

from mmos_tui.debug.breakpoints import Breakpoint, Hit
from mmos_tui.debug.expressions import Condition, Watched
from mmos_tui.history.frames import FrameReader
from mmos_tui.history.timeline import History
from mmos_tui.model.ticks import NEVER
from mmos_tui.world.world import World

# Yields the tick that it has reached, and returns the hits.
Search = Generator[int, None, list[Hit]]

_EVENTS_PER_SLICE = 50


class Searcher:
    def __init__(self, world: World) -> None:
        self._world = world
        self._event_frames, self._watch_frames = FrameReader(), FrameReader()

    def nearest(
        self, history: History, points: Sequence[Breakpoint], start: int, backwards: bool
    ) -> Search:
        """All the hits of the first tick that has any, from `start` on or back."""
        tick = start
        while history.oldest <= tick <= history.newest:
            # Frames are cheap to read only forwards, so each block is searched that way.
            tick = history.nearest(tick, backwards)
            owner, block = history.owner(tick), history.block_at(tick)
            assert block is not None
            first, last = (
                (block.first, tick) if backwards else (tick, min(block.last, _end(history, owner)))
            )
            if hits := (yield from self.between(history, points, first, last, not backwards)):
                wanted = hits[-1 if backwards else 0].tick
                return [hit for hit in hits if hit.tick == wanted]
            tick = first - 1 if backwards else last + 1
        return []

    def between(
        self,
        history: History,
        points: Sequence[Breakpoint],
        first: int,
        last: int,
        earliest_only: bool = False,
    ) -> Search:
        hits = yield from self._conditions(history, points, first, last, earliest_only)
        last = hits[0].tick if hits and earliest_only else last
        hits += yield from self._watches(history, points, first, last, earliest_only)
        return sorted(hits, key=lambda hit: hit.tick)

    def _conditions(
        self,
        history: History,
        points: Sequence[Breakpoint],
        first: int,
        last: int,
        earliest_only: bool,
    ) -> Search:
        tests = [(point, point.test) for point in points if isinstance(point.test, Condition)]
        hits: list[Hit] = []
        if not tests:
            return hits
        kinds = [test.kinds for _, test in tests if test.kinds is not None]
        actors = {test.actor for _, test in tests}
        frame_at = partial(history.frame, reader=self._event_frames)
        for page in history.pages(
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
                    hits.append(Hit(event.tick, event.actor, tuple(matched), event, page.names))
                if count % _EVENTS_PER_SLICE == 0:
                    yield event.tick
            yield page.last
        return hits

    def _watches(
        self,
        history: History,
        points: Sequence[Breakpoint],
        first: int,
        last: int,
        earliest_only: bool,
    ) -> Search:
        tests = [(point, point.test) for point in points if isinstance(point.test, Watched)]
        hits: list[Hit] = []
        before: list[object] = []
        for tick in range(first - 1, last + 1) if tests else ():
            if not history.block_at(tick):
                continue
            frame = history.frame(tick, self._watch_frames)
            values = [test.value(frame, self._world) for _, test in tests]
            for (point, test), was, now in zip(tests, before, values, strict=False):
                if was != now:
                    hits.append(Hit(tick, test.actor, (point,), change=(was, now)))
            if earliest_only and hits:
                break
            before = values
            yield tick
        return hits


def finish(search: Search) -> list[Hit]:
    """Run a short search to its end."""
    while True:
        try:
            next(search)
        except StopIteration as end:
            hits: list[Hit] = end.value
            return hits


def _end(history: History, owner: History) -> int:
    """The last tick for which a timeline uses an ancestor's frames."""
    while history is not owner and history.parent:
        if history.parent is owner:
            return history.timeline.fork_tick - 1
        history = history.parent
    return NEVER
