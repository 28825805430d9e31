"""Finds where two runs part ways, and what each came to."""

from collections.abc import Generator, Iterator
from itertools import zip_longest
from typing import TypeVar

from msgspec.structs import replace

from mmos_tui.analysis.diff.comparison import Comparison, Divergence, Side, comparison_lines
from mmos_tui.analysis.outcomes import Tally
from mmos_tui.analysis.releases import as_written_by
from mmos_tui.history.frames import FrameReader
from mmos_tui.history.timeline import Timeline
from mmos_tui.model.as_json import plain
from mmos_tui.model.entities import Adventurer
from mmos_tui.model.events import AnyEvent, CommandEvent, Decision
from mmos_tui.model.frame import Frame
from mmos_tui.query.reading import each_tick, name_in

__all__ = ["Comparison", "compare", "comparison_lines"]

T = TypeVar("T")


class _Run:
    """One of the two, standing at a tick."""

    def __init__(self, timeline: Timeline) -> None:
        self.timeline, self.tally = timeline, Tally()
        self.tick = 0
        self.events: list[AnyEvent] = []
        self._reader = FrameReader()

    def walk(self, first: int, last: int) -> Iterator[int]:
        for tick, events in each_tick(self.timeline, first, last):
            self.tick, self.events = tick, events
            self.tally.add(events)
            yield tick

    @property
    def frame(self) -> Frame:
        return self.timeline.frame(self.tick, self._reader)

    def decisions(self) -> dict[int, Decision]:
        return {event.actor: event for event in self.events if type(event) is Decision}

    def side(self, actor_id: int | None, event: AnyEvent | None) -> Side:
        actor = self.frame.actor(actor_id)
        if not isinstance(actor, Adventurer):
            return Side(event, actor.state if actor else "absent")
        return Side(event, actor.intent or actor.state, actor.goals)


def compare(
    a: Timeline, b: Timeline, release: str | None = None
) -> Generator[int, None, Comparison]:
    """Compare the ticks that both hold. Yields each tick as it is reached.

    If an older `release` recorded one of them, rewording and added fields are no difference.
    """
    one, other = _Run(a), _Run(b)
    spans = _shared_spans(a, b)
    event = choice = evidence = None
    for first, last in spans:
        # A stretch that starts in mid-run may lack the events that led to its first frame.
        start = first + 1 if first else 0
        for tick, _ in zip(one.walk(start, last), other.walk(start, last), strict=True):
            yield tick
            if choice or a.owner(tick) is b.owner(tick):
                continue
            if release and one.events != other.events:
                other.events = _aligned(release, one.events, other.events)
            event = event or _differing_event(one, other)
            if one.decisions() or other.decisions():
                for run in (one, other):
                    yield run.frame.tick  # reading a frame is slow enough for a slice of its own
                choice = _differing_choice(one, other)
                evidence = evidence or _differing_evidence(one, other)
        one.tick = other.tick = last
    return Comparison(
        spans=spans,
        extents=((a.oldest, a.newest), (b.oldest, b.newest)),
        event=event,
        decision=choice or evidence,
        same_choices=choice is None,
        same_end=bool(spans) and _same_actors(one.frame, other.frame, release),
        outcomes=(one.tally.outcomes, other.tally.outcomes),
        intents=(one.tally.intents, other.tally.intents),
    )


def _aligned(release: str | None, ours: list[T], theirs: list[T]) -> list[T]:
    """Replace each of theirs by ours where only the release differs. Either may be the older."""

    def alike(one: T, other: T) -> bool:
        ways = (one, other), (other, one)
        return any(as_written_by(release, old, new) == old for old, new in ways)

    pairs = zip(ours, theirs, strict=False)
    return [one if alike(one, other) else other for one, other in pairs] + theirs[len(ours) :]


def _same_actors(one: Frame, other: Frame, release: str | None) -> bool:
    return one.actors() == _aligned(release, one.actors(), other.actors())


def _shared_spans(a: Timeline, b: Timeline) -> list[tuple[int, int]]:
    overlaps = [(max(x[0], y[0]), min(x[1], y[1])) for x in a.spans() for y in b.spans()]
    return [(first, last) for first, last in overlaps if first <= last]


def _differing_event(one: _Run, other: _Run) -> Divergence | None:
    """Traces are left to `_differing_evidence`."""
    for pair in zip_longest(one.events, other.events):
        first, second = (replace(e, trace=()) if type(e) is Decision else e for e in pair)
        if first != second:
            return _parting(one, other, (first or second).actor, *pair)
    return None


def _differing_choice(one: _Run, other: _Run) -> Divergence | None:
    ours, theirs = one.decisions(), other.decisions()
    # A command later in the tick may have changed a stack, which was then not the brain's doing.
    edited = any(type(event) is CommandEvent for event in one.events + other.events)
    for actor in sorted(ours | theirs):
        pair = ours.get(actor), theirs.get(actor)
        first, second = (e and replace(e, seq=0, trace=()) for e in pair)
        if first != second or not (edited or _aims(one, actor) == _aims(other, actor)):
            return _parting(one, other, actor, *pair)
    return None


def _aims(run: _Run, actor: int) -> list[object]:
    goals = run.side(actor, None).goals
    return [(goal.kind, goal.target, goal.to, goal.duration_ticks) for goal in goals]


def _differing_evidence(one: _Run, other: _Run) -> Divergence | None:
    theirs = other.decisions()
    for actor, ours in one.decisions().items():
        twin = theirs.get(actor)
        # As plain values, a weight that is not a number equals itself.
        if twin and ours.trace != twin.trace and plain(ours.trace) != plain(twin.trace):
            return _parting(one, other, actor, ours, twin)
    return None


def _parting(
    one: _Run, other: _Run, actor: int | None, ours: AnyEvent | None, theirs: AnyEvent | None
) -> Divergence:
    name = name_in(one.frame, actor) or name_in(other.frame, actor)
    return Divergence(one.tick, actor, name, (one.side(actor, ours), other.side(actor, theirs)))
