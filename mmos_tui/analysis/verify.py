"""Simulates a recorded timeline again, and finds the first place where the two differ."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from itertools import takewhile
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict

from mmos_tui.game.description import Game
from mmos_tui.history.frames import FrameReader
from mmos_tui.history.journal import Journal
from mmos_tui.history.timeline import Timeline
from mmos_tui.model.as_json import Mismatch, first_mismatch, plain
from mmos_tui.model.change import Change
from mmos_tui.model.entities import Actor, Entity
from mmos_tui.model.errors import InputError
from mmos_tui.model.events import AnyEvent, CommandEvent
from mmos_tui.model.frame import Frame
from mmos_tui.model.version import VERSION
from mmos_tui.query.behaviour import behaviour_of, evidence_of
from mmos_tui.query.differences import Difference, Found, difference_at, in_events
from mmos_tui.query.reading import each_tick
from mmos_tui.sim.engine import Engine
from mmos_tui.sources.feed.options import FeedOptions
from mmos_tui.sources.feed.replay import ANSWER_SECONDS, Replay, Script, start_again
from mmos_tui.sources.live.brains import UserBrain
from mmos_tui.sources.live.runner import Runner, needs_brain


class Verdict(Struct):
    """What was compared, and the first differences that were found."""

    spans: list[tuple[int, int]]  # the ticks to simulate
    reload: int | None  # the tick of the brain's last reload, before which they cannot start
    new_rules: int | None  # likewise, the tick from which this release's rules were in force
    evidence: Difference | None = None  # the first in a trace or a memory
    behaviour: Difference | None = None  # the first in anything else, which ends the search
    timeline: int | None = None  # for another game, the episode in which the search ended
    early_end: str | None = None  # words, if that game ended before the recording does


def verify(
    journal: Journal, timeline: Timeline, brain: UserBrain | None
) -> Generator[int, None, Verdict]:
    """Yields each tick as it is reached. The brain need not be the one that was recorded."""
    if journal.game.world(timeline.frame(timeline.oldest)) is None:
        raise InputError(
            "This recording comes from another game, so give the command that starts it: "
            "mmos verify FILE -- COMMAND"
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


def verify_game(
    journal: Journal, timeline: Timeline, command: Sequence[str], options: FeedOptions
) -> Generator[int, None, Verdict]:
    """Start another game, and step it through every episode of that timeline's run."""
    if not timeline.is_episode:
        raise InputError("This recording is of the built-in game, so give no command after --.")
    run = timeline.whole_run()
    script = Script(run[-1], run[-1].newest, slowest=ANSWER_SECONDS)
    replay, intake = Replay(journal, script, ignores_evidence=True), start_again(command, options)
    with closing(intake.input):
        yield from replay.play(intake)
    if not intake.reader.tick_count:
        raise InputError(f"The game sent no tick. {intake.end_words}")
    spans = [span for episode in run for span in episode.spans()]
    found = replay.evidence, replay.behaviour, replay.episode.id, replay.early_end
    return Verdict(spans, None, None, *found)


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
) -> Iterator[Found]:
    """Run one recorded tick, and then its commands."""
    own = list(takewhile(lambda event: type(event) is not CommandEvent, events))
    yield from in_events(frame, own, runner.step().events if frame.tick else [])
    commanded, again = events[len(own) :], []
    for event in commanded:
        if isinstance(event, CommandEvent):
            try:
                again += runner.command(Change.read(event.text)).events
            except InputError as error:
                refused = Mismatch("text", event.text, f"refused: {error}")
                yield Found(difference_at(frame, event.actor, event.kind, refused))
    yield from in_events(frame, commanded, again)
    if frame.entities != runner.frame.entities:
        yield from _in_frames(frame, runner.frame, journal)


def _in_frames(recorded: Frame, simulated: Frame, journal: Journal) -> Iterator[Found]:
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
            yield Found(difference_at(recorded, actor, None, found), is_evidence)


def _fields(entity: Entity, frame: Frame, game: Game) -> Any:
    """The fields that `mmos state` shows come first, and then those that are only stored."""
    entity = behaviour_of(entity)
    if view := game.view(Frame(frame.tick, {**frame.entities, entity.id: entity}), entity.id):
        return plain({**view.values(), "stored": asdict(entity)})
    return plain({f"{type(entity).__name__.lower()}[{entity.id}]": asdict(entity)})
