"""Runs the simulation for a session, and records each tick."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterator
from functools import partial

from mmos_tui.debug.source import ForkingSource
from mmos_tui.game.builtin.views import MobView
from mmos_tui.game.view import ActorView
from mmos_tui.history.journal import Journal
from mmos_tui.history.recorder import Recorder, SegmentStore
from mmos_tui.history.saved_runs import RunFolder
from mmos_tui.history.timeline import Timeline
from mmos_tui.model.change import Change
from mmos_tui.query.reading import each_tick
from mmos_tui.sim import dice
from mmos_tui.sources.live.brains import LoadedBrains, UserBrain
from mmos_tui.sources.live.rerun import Reruns
from mmos_tui.sources.live.runner import Runner
from mmos_tui.sources.saving import SavingSource


class LiveSource(SavingSource, ForkingSource):
    """Simulates past the newest tick, applies commands, and forks timelines."""

    def __init__(
        self,
        journal: Journal,
        brain: UserBrain | None,
        recorder: Recorder | None = None,
        runner: Runner | None = None,
    ) -> None:
        """With no recorder, it starts a new saved run when it first has something to write."""
        super().__init__(journal, recorder)
        self._runner = runner
        self.open_store: Callable[[], SegmentStore] = partial(RunFolder.create, journal)
        self.brains = LoadedBrains(brain)
        self.forking, self.rerunning = self, Reruns(journal, self.brains)

    @property
    def brain(self) -> UserBrain | None:
        return self.brains.newest

    def use(self, brain: UserBrain) -> None:
        """Make it the newest, which new forks take. A `brain` command puts it in force."""
        self.brains.add(brain)
        if self.recorder:
            self.recorder.note_brain(brain.stored)

    def produce(self, timeline: Timeline) -> bool:
        """Simulate the tick after a timeline's newest.

        A timeline keeps its own version of the brain, so that it stays a baseline to compare with.
        Only if that one is not loaded does the newest take over.
        """
        if self.disk_is_full:
            self.flush()
        if not self._is_at_end_of(timeline):
            restored = Runner.restore(self.journal, timeline, timeline.newest, self.brain)
            self._take_up(timeline, restored, timeline.newest)
        runner = self._runner
        assert runner is not None
        own = self.brains.versions.get(runner.frame.setup.brain or "")
        self._put_in_force(runner, timeline, own or self.brain)
        runner.step()
        return True

    def change(
        self, timeline: Timeline, tick: int, change: Change, fork: bool = False
    ) -> Generator[int, None, Timeline]:
        yield from ()
        fork = fork or tick < timeline.newest
        if self._runner and not fork and self._is_at_end_of(timeline):
            self._runner.command(change)
            return timeline
        runner = Runner.restore(self.journal, timeline, tick, self.brain)
        step = runner.command(change)
        timeline = self._take_up(timeline, runner, tick, change.text if fork else None)
        assert self.recorder is not None
        self.recorder.append(step, runner.frame)
        if fork:
            self._put_in_force(runner, timeline, self.brain)
        return timeline

    def catch_up(self, timeline: Timeline, tick: int) -> Iterator[int]:
        """Simulate any timeline up to a tick, if the brain that it has is at hand."""
        digest = timeline.frame(timeline.newest).setup.brain
        if self.recorder and (digest in self.brains.versions if digest else self.brain is None):
            while timeline.newest < tick:
                self.produce(timeline)
                yield timeline.newest

    def repeats(self, timeline: Timeline, first: int, last: int) -> Generator[int, None, bool]:
        if not any(start <= first and last <= end for start, end in timeline.spans()):
            return False
        runner = Runner.restore(self.journal, timeline, first, self.brain and self.brain.afresh())
        for tick, events in each_tick(timeline, first + 1, last):
            if runner.step().events != events:
                return False
            yield tick
        return True

    def roll_purposes(self, actor: ActorView) -> list[str]:
        if isinstance(actor, MobView):
            return list(dice.MOB_PURPOSES)
        return [*dice.BRAIN_PURPOSES, *dice.ADVENTURER_PURPOSES]

    def _put_in_force(self, runner: Runner, timeline: Timeline, brain: UserBrain | None) -> None:
        if brain and runner.brain is not (copy := self.brains.copy_for(timeline.id, brain)):
            runner.use(copy)
        runner.note_what_is_in_force()

    def _is_at_end_of(self, timeline: Timeline) -> bool:
        return bool(self._runner and self.recorder and self.recorder.is_at_end_of(timeline))

    def _take_up(
        self, timeline: Timeline, runner: Runner, tick: int, cause: str | None = None
    ) -> Timeline:
        if self.recorder is None:
            self.recorder = Recorder(self.journal, self.open_store())
        frame, next_seq = timeline.frame(tick), timeline.next_seq(tick)
        if cause is not None:
            timeline = self.recorder.fork(timeline, frame, next_seq, cause)
        elif not self.recorder.is_at_end_of(timeline):
            self.recorder.begin(timeline, frame, next_seq)
        runner.record_to(self.recorder)
        self._runner = runner
        return timeline
