"""Simulates a recorded timeline again, and finds the first place where the two differ."""

from collections.abc import Generator, Iterator
from itertools import takewhile, zip_longest
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict, replace

from mmos_tui.analysis.releases import as_written_by
from mmos_tui.game.snapshot import describe_actor
from mmos_tui.history.frames import FrameReader
from mmos_tui.history.journal import Journal
from mmos_tui.history.timeline import Timeline
from mmos_tui.model.as_json import Mismatch, first_mismatch, plain, plain_event
from mmos_tui.model.entities import Actor, Adventurer, Entity
from mmos_tui.model.errors import InputError
from mmos_tui.model.events import AnyEvent, CommandEvent, Decision
from mmos_tui.model.frame import Frame
from mmos_tui.query.reading import each_tick, name_in
from mmos_tui.sim.engine import Engine
from mmos_tui.sources.live.brains import UserBrain
from mmos_tui.sources.live.runner import Runner, needs_brain
from mmos_tui.world.world import World


class Difference(Struct, frozen=True):
    tick: int
    actor: int | None
    name: str
    event: str | None  # the kind of the event that holds the field; None if the frame does
    field: str
    recorded: Any
    simulated: Any

    @property
    def is_evidence(self) -> bool:
        """Whether it is only in what a brain noted down, and not in what happened."""
        return self.field.startswith(("trace", "mob_trace", "memory"))


class Verdict(Struct):
    spans: list[tuple[int, int]]  # the ticks to simulate
    reload: int | None  # the tick of the brain's last reload, where they start
    evidence: Difference | None = None  # the first in a trace or a memory
    behaviour: Difference | None = None  # the first in anything else, which ends the search


def verify(
    journal: Journal, timeline: Timeline, brain: UserBrain | None
) -> Generator[int, None, Verdict]:
    """Yields each tick as it is reached. The brain need not be the one that was recorded."""
    reload = _last_reload(timeline)
    start = reload or 0
    spans = [(max(first, start), last) for first, last in timeline.spans() if last >= start]
    verdict, reader = Verdict(spans, reload), FrameReader()
    for first, last in spans:
        is_fresh = first == 0 and reload is None
        runner = _runner_at(journal, timeline, first, brain, is_fresh)
        for tick, events in each_tick(timeline, 0 if is_fresh else first + 1, last):
            frame = timeline.frame(tick, reader)
            for found in _replay(runner, frame, events, journal.header.engine):
                if not found.is_evidence:
                    verdict.behaviour = found
                    return verdict
                verdict.evidence = verdict.evidence or found
            yield tick
    return verdict


def _last_reload(timeline: Timeline) -> int | None:
    for event in timeline.events(kinds=("command",), backwards=True):
        if isinstance(event, CommandEvent) and event.text.startswith("brain "):
            return event.tick
    return None


def _runner_at(
    journal: Journal, timeline: Timeline, tick: int, brain: UserBrain | None, is_fresh: bool
) -> Runner:
    """It keeps the recorded digest, so that a brain is judged by what it does."""
    if not is_fresh:
        return Runner.restore(journal, timeline, tick, brain)
    digest = timeline.frame(0).setup.brain
    if digest and brain is None:
        raise InputError(needs_brain(journal, digest))
    return Runner(Engine.start(journal.world, journal.seed, digest), brain)


def _replay(
    runner: Runner, frame: Frame, events: list[AnyEvent], release: str
) -> Iterator[Difference]:
    """Run one recorded tick, and then its commands."""
    own = list(takewhile(lambda event: type(event) is not CommandEvent, events))
    yield from _in_events(frame, own, runner.step().events if frame.tick else [], release)
    commanded, again = events[len(own) :], []
    for event in commanded:
        if isinstance(event, CommandEvent):
            try:
                again += runner.command(event.text).events
            except InputError as error:
                refused = Mismatch("text", event.text, f"refused: {error}")
                yield _difference(frame, event.actor, event.kind, refused)
    yield from _in_events(frame, commanded, again, release)
    if frame.entities != runner.frame.entities:
        yield from _in_frames(frame, runner.frame, runner.world, release)


def _in_events(
    frame: Frame, recorded: list[AnyEvent], simulated: list[AnyEvent], release: str
) -> Iterator[Difference]:
    if recorded == simulated:
        return
    for was, today in zip_longest(recorded, simulated):
        now = as_written_by(release, was, today)
        if was == now:
            continue
        if not (was and now and (was.kind, was.actor) == (now.kind, now.actor)):
            whole = Mismatch("event", was and plain_event(was), now and plain_event(now))
            yield _difference(frame, (was or now).actor, None, whole)
            return
        # The trace goes last, so that a changed choice is named before its reasons.
        bare = (replace(e, trace=()) if type(e) is Decision else e for e in (was, now))
        for pair in (bare, (was, now)):
            if found := first_mismatch(*map(plain_event, pair)):
                yield _difference(frame, was.actor, was.kind, found)
                break


def _in_frames(
    recorded: Frame, simulated: Frame, world: World, release: str
) -> Iterator[Difference]:
    for key in recorded.entities | simulated.entities:
        was = recorded.entities.get(key)
        now = as_written_by(release, was, simulated.entities.get(key))
        pair = was, now
        if was == now:
            continue
        if was is None or now is None:
            found: Mismatch | None = Mismatch("exists", was is not None, now is not None)
        elif _forgetful(was) == _forgetful(now):
            found = first_mismatch(*({"memory": dict(getattr(e, "memory", ()))} for e in pair))
        else:
            found = first_mismatch(*(_fields(e, recorded.tick, world) for e in (was, now)))
        if found:
            is_actor = isinstance(was or now, Actor)
            yield _difference(recorded, key if is_actor else None, None, found)


def _forgetful(entity: Entity) -> Entity:
    return replace(entity, memory=()) if isinstance(entity, Adventurer) else entity


def _fields(entity: Entity, tick: int, world: World) -> Any:
    """The fields that `mmos state` shows come first, and then those that are only stored."""
    entity = _forgetful(entity)
    if isinstance(entity, Actor):
        return plain({**describe_actor(entity, tick, world), "stored": asdict(entity)})
    return plain({f"{type(entity).__name__.lower()}[{entity.id}]": asdict(entity)})


def _difference(frame: Frame, actor: int | None, kind: str | None, found: Mismatch) -> Difference:
    return Difference(frame.tick, actor, name_in(frame, actor), kind, *found)
