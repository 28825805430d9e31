"""Finds where two runs begin to differ, and what each came to."""

import dataclasses
from collections.abc import Generator, Iterator, Sequence
from heapq import merge
from itertools import groupby, zip_longest
from operator import itemgetter
from typing import TypeVar

from msgspec.structs import replace

from mmos_tui.analysis.diff.comparison import Comparison, Divergence, FieldDifference, Side
from mmos_tui.analysis.diff.pairing import Numbers, Renumbering
from mmos_tui.analysis.diff.results import totals_of
from mmos_tui.history.frames import FrameReader
from mmos_tui.history.timeline import Timeline
from mmos_tui.model.as_json import plain, same
from mmos_tui.model.entities import Adventurer, Entity, Mob
from mmos_tui.model.events import AnyEvent, CommandEvent, Decision, Plan
from mmos_tui.model.feed import FeedActor, LogLine
from mmos_tui.model.frame import Frame
from mmos_tui.model.ticks import NEVER
from mmos_tui.query.behaviour import behaviour_of, evidence_of
from mmos_tui.query.differences import in_feed_actors
from mmos_tui.query.reading import each_tick
from mmos_tui.query.scanning import Scan

Choices = dict[int, Decision | Plan]
_Found = TypeVar("_Found", Divergence | None, FieldDifference | None)


class _Run:
    """One of the two runs, standing at a tick. Its actors go by the numbers that both share."""

    def __init__(self, scan: Scan, shared: Numbers) -> None:
        self.timeline, self.ids = scan.timeline, Renumbering(scan, shared)
        self.tick = scan.timeline.oldest
        self.events: list[AnyEvent] = []
        self._reader = FrameReader()

    @property
    def frame(self) -> Frame:
        return self.timeline.frame(self.tick, self._reader)

    def actor(self, number: int | None) -> Entity | None:
        own = self.ids.own_id(number)
        return self.frame.entities.get(own) if own else None

    def feed_actors(self) -> dict[int, FeedActor]:
        return {self.ids.numbers[actor.id]: actor for actor in self.frame.feed_actors()}

    def state(self) -> object:
        fed = {
            n: replace(behaviour_of(a), id=n, target=None) for n, a in self.feed_actors().items()
        }
        return fed or list(map(behaviour_of, self.frame.actors()))

    def strands(self) -> dict[int | None, list[AnyEvent]]:
        """The events whose order counts. Actors with keys may be reported in any order."""
        strands: dict[int | None, list[AnyEvent]] = {}
        for event in self.events:
            strands.setdefault(event.actor if self.ids.numbers else None, []).append(event)
        return strands

    def choices(self, with_plans: bool) -> Choices:
        return {
            event.actor: event
            for event in self.events
            if isinstance(event, Decision) or (with_plans and isinstance(event, Plan))
        }

    def side(self, actor_id: int | None, event: AnyEvent | None) -> Side:
        match self.actor(actor_id):
            case Adventurer() as me:
                return Side(event, me.intent or me.state, me.goals)
            case Mob() as mob:
                return Side(event, mob.plan or mob.state, (), None if event else self._plan_of(mob))
            case FeedActor() as actor:
                return Side(event, actor.intent or "no intent")
        return Side(event, "absent")

    def _plan_of(self, mob: Mob) -> Plan | None:
        if mob.plan is None or mob.planned_at is None:
            return None
        events = self.timeline.events(mob.planned_at, mob.planned_at, backwards=True)
        return next((e for e in events if type(e) is Plan and e.actor == mob.id), None)


def compare(
    ours: Sequence[Scan], theirs: Sequence[Scan], until: int = NEVER
) -> Generator[int, None, Comparison]:
    """Compare two runs' episodes up to `until`. Yields each tick as it is reached.

    The differences are those of the first episode that has any. The totals are of them all.
    """
    for one, other in zip(ours, theirs, strict=False):
        found = yield from _differences(one, other, until)
        if not found.same:
            is_one_of_many = len(ours) > 1 or len(theirs) > 1
            episode = one.timeline.episode if is_one_of_many else None
            found = dataclasses.replace(found, episode=episode)
            break
    totals = (yield from totals_of(ours, until)), (yield from totals_of(theirs, until))
    return dataclasses.replace(found, totals=totals)


def _differences(ours: Scan, theirs: Scan, until: int) -> Generator[int, None, Comparison]:
    shared, a, b = Numbers(), ours.timeline, theirs.timeline
    one, other = _Run(ours, shared), _Run(theirs, shared)
    # A mob's plan counts as a decision once a user has a hand in it. Otherwise it is an event.
    with_plans = any(timeline.frame(timeline.newest).setup.brain for timeline in (a, b))
    spans = _shared_spans(a, b, until)
    event = choice = evidence = field = None
    for first, last in spans:
        # A stretch that starts in mid-run may lack the events that led to its first frame.
        is_cut = any(t.next_seq(first) > len(list(t.events(first, first))) for t in (a, b))
        for tick in _walk_together(one, other, first + is_cut, last):
            yield tick
            if choice or a.owner(tick) is b.owner(tick):
                continue
            if shared and not (event or field):
                field = _differing_field(one, other)
            event = event or _differing_event(one, other)
            with_plans = with_plans or any(map(_is_a_try, one.events + other.events))
            choices = one.choices(with_plans), other.choices(with_plans)
            if any(choices):
                for run in (one, other):
                    yield run.frame.tick  # reading a frame is slow enough for a slice of its own
                choice = _differing_choice(one, other, *choices)
                evidence = evidence or _differing_evidence(one, other, *choices)
        one.tick = other.tick = last
    parting = choice or evidence or event or field
    actor = parting.actor if parting else None

    def as_shown(found: _Found) -> _Found:
        """An actor that only the second run has goes by its number there."""
        own = found and (one.ids.own_id(found.actor) or other.ids.own_id(found.actor))
        return dataclasses.replace(found, actor=own) if found and own else found

    return Comparison(
        timelines=(a.id, b.id),
        spans=spans,
        extents=((a.oldest, min(a.newest, until)), (b.oldest, min(b.newest, until))),
        event=as_shown(event),
        decision=as_shown(choice or evidence),
        field=as_shown(field),
        own_ids=(one.ids.own_id(actor), other.ids.own_id(actor)),
        same_choices=choice is None,
        same_end=bool(spans) and same(one.state(), other.state()),
        times=a.times,
    )


def _shared_spans(a: Timeline, b: Timeline, until: int) -> list[tuple[int, int]]:
    overlaps = [(max(x[0], y[0]), min(x[1], y[1], until)) for x in a.spans() for y in b.spans()]
    return [(first, last) for first, last in overlaps if first <= last]


def _walk_together(one: _Run, other: _Run, first: int, last: int) -> Iterator[int]:
    """Stand both runs at each tick that either has, since a feed may skip ticks."""

    def ticks_of(run: _Run) -> Iterator[tuple[int, _Run, list[AnyEvent]]]:
        return ((tick, run, events) for tick, events in each_tick(run.timeline, first, last))

    merged = merge(ticks_of(one), ticks_of(other), key=itemgetter(0))
    for tick, present in groupby(merged, itemgetter(0)):
        one.tick, one.events, other.tick, other.events = tick, [], tick, []
        for _, run, events in present:
            # A game's own log lines often hold the time of day, so they are not compared.
            run.events = [run.ids.event(e) for e in events if not isinstance(e, LogLine)]
        yield tick


def _is_a_try(event: AnyEvent) -> bool:
    return type(event) is CommandEvent and event.text.startswith("try ")


def _what_happened(event: AnyEvent | None) -> AnyEvent | None:
    return event and replace(behaviour_of(event), seq=0)


def _differing_event(one: _Run, other: _Run) -> Divergence | None:
    if one.events == other.events:
        return None
    ours, theirs = one.strands(), other.strands()
    for strand in ours | theirs:
        for pair in zip_longest(ours.get(strand, ()), theirs.get(strand, ())):
            if not same(*map(_what_happened, pair)):
                return _divergence(one, other, (pair[0] or pair[1]).actor, *pair)
    return None


def _differing_choice(one: _Run, other: _Run, ours: Choices, theirs: Choices) -> Divergence | None:
    # A command later in the tick may have changed a stack, which was then not the brain's doing.
    edited = any(type(event) is CommandEvent for event in one.events + other.events)
    choices = ours | theirs
    # Adventurers choose before mobs do.
    for actor in sorted(choices, key=lambda actor: (type(choices[actor]) is Plan, actor)):
        first, second = ours.get(actor), theirs.get(actor)
        has_same_aims = edited or _aims(one, actor) == _aims(other, actor)
        if _what_happened(first) != _what_happened(second) or not has_same_aims:
            return _divergence(one, other, actor, first, second)
    return None


def _aims(run: _Run, actor: int) -> list[object]:
    goals = getattr(run.frame.actor(actor), "goals", ())
    return [(goal.kind, goal.target, goal.to, goal.duration_ticks, goal.effects) for goal in goals]


def _differing_evidence(
    one: _Run, other: _Run, ours: Choices, theirs: Choices
) -> Divergence | None:
    if ours == theirs:
        return None
    for actor in sorted(ours.keys() & theirs.keys()):
        # As plain values, a weight that is not a number equals itself.
        if plain(evidence_of(ours[actor])) != plain(evidence_of(theirs[actor])):
            return _divergence(one, other, actor, ours[actor], theirs[actor])
    return None


def _differing_field(one: _Run, other: _Run) -> FieldDifference | None:
    """A feed need not send an event for what changes, so its actors are compared on each tick."""
    ours, theirs = one.feed_actors(), other.feed_actors()
    if ours == theirs:
        return None
    for number, actor, found in in_feed_actors(ours, theirs):
        return FieldDifference(one.tick, number, actor.name, found.path, (found.one, found.other))
    return None


def _divergence(
    one: _Run, other: _Run, actor: int | None, ours: AnyEvent | None, theirs: AnyEvent | None
) -> Divergence:
    entity = one.actor(actor) or other.actor(actor)
    sides = one.side(actor, ours), other.side(actor, theirs)
    return Divergence(one.tick, actor, getattr(entity, "name", ""), sides)
