"""An engine with its brain and its recorder. The app and every headless command run one."""

from __future__ import annotations

from contextlib import nullcontext

from mmos_tui.debug.status import FailedDecision
from mmos_tui.history.journal import Journal
from mmos_tui.history.recorder import Recorder
from mmos_tui.history.timeline import Timeline
from mmos_tui.model.change import Change
from mmos_tui.model.errors import InputError
from mmos_tui.model.frame import Frame
from mmos_tui.model.step import Step
from mmos_tui.model.text import printable
from mmos_tui.model.ticks import format_time
from mmos_tui.model.version import RULES
from mmos_tui.sim.brain.calling import BrainError
from mmos_tui.sim.engine import Engine
from mmos_tui.sources.live.brains import BrainFault, UserBrain, call_watched, users_traceback
from mmos_tui.world.world import World


class Runner:
    """Steps an engine, records each tick, and turns a failed branch into a `BrainFault`."""

    def __init__(
        self, engine: Engine, brain: UserBrain | None = None, is_watched: bool = True
    ) -> None:
        """`is_watched` puts the user's branches under the watchdog."""
        self.engine, self._is_watched = engine, is_watched
        self.recorder: Recorder | None = None
        self.brain: UserBrain | None = None
        if brain:
            self.use(brain)

    @staticmethod
    def start(
        world: World, seed: int, brain: UserBrain | None = None, recorder: Recorder | None = None
    ) -> Runner:
        """Begin at tick 0. A recorder must write to `Journal.begin(world, seed)`."""
        runner = Runner(Engine.start(world, seed, brain.digest if brain else None), brain)
        if recorder:
            recorder.begin(recorder.journal.timelines_by_id[1], runner.frame)
            runner.record_to(recorder)
        return runner

    @staticmethod
    def restore(
        journal: Journal, timeline: Timeline, tick: int, brain: UserBrain | None = None
    ) -> Runner:
        """Carry on from a stored frame. Raises InputError if that needs a brain and has none."""
        frame = timeline.frame(tick)
        if brain is None and frame.setup.brain:
            raise InputError(needs_brain(journal, frame.setup.brain))
        engine = Engine.restore(journal.world, journal.seed, frame, timeline.next_seq(tick))
        return Runner(engine, brain)

    @property
    def frame(self) -> Frame:
        """The live entities, which change with the next step."""
        return self.engine.frame

    @property
    def world(self) -> World:
        """The world, with the changed settings that are in force."""
        return self.engine.state.world

    def use(self, brain: UserBrain) -> None:
        self.brain = brain
        self.engine.brain, self.engine.mob_brain = brain.brain, brain.mob_brain
        if self._is_watched:
            self.engine.call = call_watched
        if self.recorder:
            self.recorder.note_brain(brain.stored)

    def record_to(self, recorder: Recorder) -> None:
        """Record from now on. The recorder's last frame must be this runner's."""
        self.recorder = recorder
        if self.brain:
            recorder.note_brain(self.brain.stored)

    def note_what_is_in_force(self) -> None:
        """After a restore, journal the rules and the brain if they are not those of the frame."""
        if self.frame.setup.rules != RULES:
            self.command(Change("rules", RULES))
        if self.brain and self.frame.setup.brain != self.brain.digest:
            self.command(Change("brain", self.brain.digest))

    def step(self) -> Step:
        """Run one tick. If it raises BrainFault, the world is as the last whole tick left it."""
        try:
            with self.brain.running() if self.brain else nullcontext():
                step = self.engine.step()
            return self._recorded(step)
        except BrainError as error:
            raise fault_of(error, self.frame, self.brain) from error

    def command(self, change: Change) -> Step:
        """Apply a change. If it raises, nothing has changed."""
        return self._recorded(self.engine.command(change))

    def _recorded(self, step: Step) -> Step:
        if self.recorder:
            self.recorder.append(step, self.engine.frame)
        return step


def fault_of(error: BrainError, frame: Frame, brain: UserBrain | None) -> BrainFault:
    """Put a failed branch into words, given the last whole frame."""
    if brain:
        brain.pin_source()
    actor = frame.actor(error.actor)
    return BrainFault(
        f'Branch "{error.branch}" failed for {actor.name if actor else ""} '
        f"#{error.actor} on tick {error.tick} ({format_time(error.tick)}).",
        users_traceback(error.__cause__ or error),
        FailedDecision(error.actor, error.tick, error.branch),
    )


def needs_brain(journal: Journal, digest: str) -> str:
    stored = journal.brains.get(digest)
    name = stored.name if stored else "FILE.py"
    return printable(f"A user's brain decided here. Start again with --brain {name} to run it.")
