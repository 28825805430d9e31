"""Simulates a recorded timeline again, and finds the first place where the two differ."""

from collections.abc import Generator, Iterator
from itertools import takewhile, zip_longest
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import asdict

from mmos_tui.analysis.behaviour import behaviour_of, evidence_of
from mmos_tui.game.description import Game
from mmos_tui.history.frames import FrameReader
from mmos_tui.history.journal import Journal
from mmos_tui.history.timeline import Timeline
from mmos_tui.model.as_json import Mismatch, first_mismatch, plain, plain_event
from mmos_tui.model.change import Change
from mmos_tui.model.entities import Actor, Entity
from mmos_tui.model.errors import InputError
from mmos_tui.model.events import AnyEvent, CommandEvent
from mmos_tui.model.frame import Frame
from mmos_tui.model.version import VERSION
from mmos_tui.query.reading import each_tick
from mmos_tui.sim.engine import Engine
from mmos_tui.sources.live.brains import UserBrain
from mmos_tui.sources.live.runner import Runner, needs_brain


class Difference(Struct, frozen=True):
    """One field that is not the same in the recording and in the simulation."""

    tick: int
    actor: int | None
    name: str
    event: str | None  # the kind of the event that holds the field; None if the frame does
    field: str
    recorded: Any
    simulated: Any


class _Found(NamedTuple):
    difference: Difference
    is_evidence: bool = False  # it is only in what a brain noted down, not in what happened


class Verdict(Struct):
    """What was compared, and the first differences that were found."""

    spans: list[tuple[int, int]]  # the ticks to simulate
    reload: int | None  # the tick of the brain's last reload, before which they cannot start
    new_rules: int | None  # likewise, the tick from which this release's rules were in force
    evidence: Difference | None = None  # the first in a trace or a memory
    behaviour: Difference | None = None  # the first in anything else, which ends the search


def verify(
    journal: Journal, timeline: Timeline, brain: UserBrain | None
) -> Generator[int, None, Verdict]:
    """Yields each tick as it is reached. The brain need not be the one that was recorded."""
    if journal.game.world(timeline.frame(timeline.oldest)) is None:
        raise InputError(
            "This recording comes from a feed, and mmos cannot simulate that game again. "
            "Record it twice, and use mmos diff."
        )
    if release := journal.other_rules(timeline.frame(timeline.newest)):
        raise InputError(
            f"This run was recorded under the rules of mmos {release}, and those of {VERSION} "
            "differ, so it cannot be simulated again. Record it again to verify it."
        )
    reload, new_rules = _last_command(timeline, "brain"), _last_command(timeline, "rules")
    start = max(reload or 0, new_rules or 0)
    spans = [(max(first, start), last) for first, last in timeline.spans() if last >= start]
    verdict, reader = Verdict(spans, reload, new_rules), FrameReader()
    for first, last in spans:
        is_fresh = first == 0 and reload is None and new_rules is None
        runner = _runner_at(journal, timeline, first, brain, is_fresh)
        for tick, events in each_tick(timeline, 0 if is_fresh else first + 1, last):
            frame = timeline.frame(tick, reader)
            for found, is_evidence in _replay(runner, frame, events, journal):
                if not is_evidence:
                    verdict.behaviour = found
                    return verdict
                verdict.evidence = verdict.evidence or found
            yield tick
    return verdict


def _last_command(timeline: Timeline, verb: str) -> int | None:
    for event in timeline.events(kinds=("command",), backwards=True):
        if isinstance(event, CommandEvent) and event.text.startswith(f"{verb} "):
            return event.tick
    return None


def _runner_at(
    journal: Journal, timeline: Timeline, tick: int, brain: UserBrain | None, is_fresh: bool
) -> Runner:
    """The runner keeps the recorded brain's digest, so a brain is judged only by what it does."""
    if not is_fresh:
        return Runner.restore(journal, timeline, tick, brain)
    digest = timeline.frame(0).setup.brain
    if digest and brain is None:
        raise InputError(needs_brain(journal, digest))
    return Runner(Engine.start(journal.world, journal.seed, digest), brain)


def _replay(
    runner: Runner, frame: Frame, events: list[AnyEvent], journal: Journal
) -> Iterator[_Found]:
    """Run one recorded tick, and then its commands."""
    own = list(takewhile(lambda event: type(event) is not CommandEvent, events))
    yield from _in_events(frame, own, runner.step().events if frame.tick else [])
    commanded, again = events[len(own) :], []
    for event in commanded:
        if isinstance(event, CommandEvent):
            try:
                again += runner.command(Change.read(event.text)).events
            except InputError as error:
                refused = Mismatch("text", event.text, f"refused: {error}")
                yield _Found(_difference(frame, event.actor, event.kind, refused))
    yield from _in_events(frame, commanded, again)
    if frame.entities != runner.frame.entities:
        yield from _in_frames(frame, runner.frame, journal)


def _in_events(
    frame: Frame, recorded: list[AnyEvent], simulated: list[AnyEvent]
) -> Iterator[_Found]:
    if recorded == simulated:
        return
    for was, now in zip_longest(recorded, simulated):
        if was == now:
            continue
        if not (was and now and (was.kind, was.actor) == (now.kind, now.actor)):
            whole = Mismatch("event", was and plain_event(was), now and plain_event(now))
            yield _Found(_difference(frame, (was or now).actor, None, whole))
            return
        # Behaviour goes first, so that a changed choice is named before its reasons.
        if found := first_mismatch(*(plain_event(behaviour_of(e)) for e in (was, now))):
            yield _Found(_difference(frame, was.actor, was.kind, found))
        elif found := first_mismatch(*(plain(evidence_of(e)) for e in (was, now))):
            yield _Found(_difference(frame, was.actor, was.kind, found), is_evidence=True)


def _in_frames(recorded: Frame, simulated: Frame, journal: Journal) -> Iterator[_Found]:
    for key in recorded.entities | simulated.entities:
        was, now = recorded.entities.get(key), simulated.entities.get(key)
        if was == now:
            continue
        is_evidence = False
        if was is None or now is None:
            found: Mismatch | None = Mismatch("exists", was is not None, now is not None)
        elif is_evidence := behaviour_of(was) == behaviour_of(now):
            found = first_mismatch(*(plain(evidence_of(e)) for e in (was, now)))
        else:
            found = first_mismatch(*(_fields(e, recorded, journal.game) for e in (was, now)))
        if found:
            actor = key if isinstance(was or now, Actor) else None
            yield _Found(_difference(recorded, actor, None, found), is_evidence)


def _fields(entity: Entity, frame: Frame, game: Game) -> Any:
    """The fields that `mmos state` shows come first, and then those that are only stored."""
    entity = behaviour_of(entity)
    if view := game.view(Frame(frame.tick, {**frame.entities, entity.id: entity}), entity.id):
        return plain({**view.values(), "stored": asdict(entity)})
    return plain({f"{type(entity).__name__.lower()}[{entity.id}]": asdict(entity)})


def _difference(frame: Frame, actor: int | None, kind: str | None, found: Mismatch) -> Difference:
    named = frame.actor(actor)
    return Difference(frame.tick, actor, named.name if named else "", kind, *found)
