"""Finds the ticks on which conditions hold, or watched values change."""

from collections.abc import Generator, Iterable, Sequence
from typing import NamedTuple, TypeVar

from mmos_tui.game.description import Game
from mmos_tui.history.frames import LazyFrameReader
from mmos_tui.history.timeline import Timeline
from mmos_tui.model.as_json import same
from mmos_tui.model.events import AnyEvent
from mmos_tui.model.frame import Frame
from mmos_tui.model.ticks import NEVER
from mmos_tui.query.expressions import ActorExpression, Condition
from mmos_tui.query.reading import views_on
from mmos_tui.query.shortcuts import any_of

T = TypeVar("T")
Test = Condition | ActorExpression

# A search yields after about this many tests, so that a key press never waits long.
_TESTS_PER_SLICE = 500


class Match(NamedTuple):
    """An event that met conditions, or a change in a watched value."""

    tick: int
    actor: int | None
    tests: tuple[Test, ...]
    event: AnyEvent | None = None
    names: dict[int, str] | None = None  # of the event's actors
    change: tuple[object, object] | None = None  # a watched value, before and after


# Yields each tick that it reaches, and returns what it found.
Search = Generator[int, None, list[Match]]


class _Plan:
    """A set of tests, sorted so that each event meets only the conditions that it may match."""

    def __init__(self, tests: Sequence[Test]) -> None:
        self.tests = list(tests)
        self.watches = [test for test in tests if isinstance(test, ActorExpression)]
        self.conditions = [test for test in tests if isinstance(test, Condition)]
        self.kinds = any_of(condition.kinds for condition in self.conditions)
        actors = {condition.actor for condition in self.conditions}
        self.actor = actors.pop() if len(actors) == 1 else None
        self.reads_traces = any(condition.reads_traces for condition in self.conditions)
        self._by_kind: dict[str, list[Condition]] = {}

    def conditions_for(self, kind: str) -> list[Condition]:
        if kind not in self._by_kind:
            self._by_kind[kind] = [c for c in self.conditions if c.kinds is None or kind in c.kinds]
        return self._by_kind[kind]


class Searcher:
    """Searches the timelines of one game. It keeps what it decoded for the next search."""

    def __init__(self, game: Game) -> None:
        self._game, self._frames, self._plan = game, LazyFrameReader(), _Plan(())

    def nearest(
        self,
        timeline: Timeline,
        tests: Sequence[Test],
        start: int,
        backwards: bool,
        opening: Frame | None = None,
    ) -> Search:
        """All the matches of the first tick that has any, from `start` on or back.

        `opening` is the frame that came before the timeline's first, in an earlier episode.
        """
        tick = start
        while timeline.oldest <= tick <= timeline.newest:
            # A block can only be unpacked forwards, so each is searched that way.
            tick = timeline.nearest(tick, backwards)
            block = timeline.block_at(tick)
            assert block is not None
            if backwards:
                first, last = block.first, tick
            else:
                first, last = tick, min(block.last, _end(timeline, timeline.owner(tick)))
            before = opening if first == timeline.oldest else None
            found = yield from self.between(timeline, tests, first, last, not backwards, before)
            if found:
                wanted = found[-1 if backwards else 0].tick
                return [match for match in found if match.tick == wanted]
            tick = first - 1 if backwards else last + 1
        return []

    def between(
        self,
        timeline: Timeline,
        tests: Sequence[Test],
        first: int,
        last: int,
        earliest_only: bool = False,
        before: Frame | None = None,
    ) -> Search:
        """The matches in a range of ticks, in order. It may stop after the earliest tick's.

        Watches start from their values in `before`, which by default is the tick before `first`.
        """
        if list(tests) != self._plan.tests:
            self._plan = _Plan(tests)
        plan, found = self._plan, []
        if plan.conditions:
            found = yield from self._events(timeline, plan, first, last, earliest_only)
        if plan.watches:
            last = found[0].tick if found and earliest_only else last
            if before is None and timeline.block_at(first - 1):
                before = timeline.frame(first - 1, self._frames)
            ticks = timeline.ticks(first, last)
            found += yield from self._changes(timeline, plan.watches, before, ticks, earliest_only)
        return sorted(found, key=lambda match: match.tick)

    def _events(
        self, timeline: Timeline, plan: _Plan, first: int, last: int, earliest_only: bool
    ) -> Search:
        found: list[Match] = []
        view_at, tested = views_on(self._game, timeline, self._frames), 0
        traces = plan.reads_traces
        for page in timeline.pages(first, last, kinds=plan.kinds, actor=plan.actor, traces=traces):
            for event in page.events:
                if earliest_only and found and event.tick > found[0].tick:
                    return found
                conditions = plan.conditions_for(event.kind)
                if met := [each for each in conditions if each.test_of_kind(event, view_at)]:
                    (whole,) = timeline.with_traces([event])
                    found.append(Match(event.tick, event.actor, tuple(met), whole, page.names))
                tested += len(conditions)
                if tested >= _TESTS_PER_SLICE:
                    tested = 0
                    yield event.tick
            yield page.last
        return found

    def _changes(
        self,
        timeline: Timeline,
        watches: Sequence[ActorExpression],
        start: Frame | None,
        ticks: Iterable[int],
        earliest_only: bool,
    ) -> Search:
        def values_in(frame: Frame) -> list[object]:
            return [watch.value_in(self._game, frame) for watch in watches]

        found: list[Match] = []
        before = values_in(start) if start else []
        for tick in ticks:
            values = values_in(timeline.frame(tick, self._frames))
            for watch, was, now in zip(watches, before, values, strict=False):
                if not same(was, now):
                    found.append(Match(tick, watch.actor, (watch,), change=(was, now)))
            if earliest_only and found:
                break
            before = values
            yield tick
        return found


def finish(work: Generator[int, None, T]) -> T:
    """Run a short search to its end."""
    while True:
        try:
            next(work)
        except StopIteration as end:
            result: T = end.value
            return result


def _end(timeline: Timeline, owner: Timeline) -> int:
    """The last tick for which a timeline uses an ancestor's frames."""
    while timeline is not owner and timeline.parent:
        if timeline.parent is owner:
            return timeline.origin.fork_tick - 1
        timeline = timeline.parent
    return NEVER
