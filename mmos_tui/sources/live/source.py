"""Writes the future of a session: simulates past the newest tick, applies commands, and forks."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from mmos_tui.history.format.schema import SavedView
from mmos_tui.history.format.segment import StorageError
from mmos_tui.history.journal import Journal
from mmos_tui.history.recorder import Recorder
from mmos_tui.history.saved_runs import RunFolder
from mmos_tui.history.timeline import Timeline
from mmos_tui.model.errors import InputError
from mmos_tui.sources.live.brains import UserBrain
from mmos_tui.sources.live.runner import Runner


class LiveSource:
    def __init__(
        self,
        journal: Journal,
        brain: UserBrain | None,
        recorder: Recorder | None = None,
        runner: Runner | None = None,
    ) -> None:
        """With no recorder it only reads, until something new needs a run to go into."""
        self.journal, self.recorder, self._runner = journal, recorder, runner
        self.brain = brain
        self.brains = {brain.digest: brain} if brain else {}  # every version that was loaded
        self.disk_is_full = False

    @property
    def run(self) -> RunFolder | None:
        store = self.recorder.store if self.recorder else None
        return store if isinstance(store, RunFolder) else None

    def use(self, brain: UserBrain) -> None:
        """Make it the newest, which new forks take. A `brain` command puts it in force."""
        self.brain = self.brains[brain.digest] = brain
        if self.recorder:
            self.recorder.note_brain(brain.stored)

    def step(self, timeline: Timeline) -> None:
        """Simulate the tick after a timeline's newest.

        A timeline keeps its own version of the brain, so that it stays a baseline to compare with.
        Only if that one is not loaded does the newest take over.
        """
        if not self._is_at_end_of(timeline):
            restored = Runner.restore(self.journal, timeline, timeline.newest, self.brain)
            self._take_up(timeline, restored, timeline.newest)
        runner = self._runner
        assert runner is not None
        self._put_in_force(runner, self.brains.get(runner.frame.setup.brain or "", self.brain))
        runner.step()

    def command(self, timeline: Timeline, tick: int, text: str, fork: bool = False) -> Timeline:
        """Change the world at a tick, and return the timeline that has the change.

        If it raises, nothing has changed.
        """
        fork = fork or tick < timeline.newest
        if self._runner and not fork and self._is_at_end_of(timeline):
            self._runner.command(text)
            return timeline
        runner = Runner.restore(self.journal, timeline, tick, self.brain)
        step = runner.command(text)
        timeline = self._take_up(timeline, runner, tick, text if fork else None)
        assert self.recorder is not None
        self.recorder.append(step, runner.frame)
        if fork:
            self._put_in_force(runner, self.brain)
        return timeline

    def catch_up(self, timeline: Timeline, tick: int) -> Iterator[int]:
        """Simulate any timeline up to a tick, if the brain that it has is at hand."""
        digest = timeline.frame(timeline.newest).setup.brain
        if self.recorder and (digest in self.brains if digest else self.brain is None):
            while timeline.newest < tick:
                self.step(timeline)
                yield timeline.newest

    @property
    def save_is_due(self) -> bool:
        recorder = self.recorder
        return bool(self.run and recorder and recorder.flush_is_due and not self.disk_is_full)

    def save(self, view: SavedView) -> None:
        if self.recorder is None:
            return
        self.recorder.note_view(view)
        try:
            self.recorder.flush()
        except StorageError as error:
            self.disk_is_full = True
            raise InputError(f"{error} Nothing is lost: make room, and carry on.") from None
        self.disk_is_full = False

    def seal(self) -> None:
        """Make every tick so far ready to be copied, which a full disk does not hinder."""
        if self.recorder:
            with suppress(StorageError):
                self.recorder.flush()

    def trim(self, timeline: Timeline, tick: int) -> bool:
        """Keep the run within its cap, sparing that tick. Returns whether any past was dropped."""
        block = timeline.block_at(tick)
        return bool(self.run and self.run.trim(self.journal, block.segment if block else None))

    @staticmethod
    def _put_in_force(runner: Runner, brain: UserBrain | None) -> None:
        if brain and runner.brain is not brain:
            runner.use(brain)
        if brain and runner.frame.setup.brain != brain.digest:
            runner.command(f"brain {brain.digest}")

    def _is_at_end_of(self, timeline: Timeline) -> bool:
        return bool(self._runner and self.recorder and self.recorder.is_at_end_of(timeline))

    def _take_up(
        self, timeline: Timeline, runner: Runner, tick: int, cause: str | None = None
    ) -> Timeline:
        if self.recorder is None:
            self.recorder = Recorder(self.journal, RunFolder.create(self.journal))
        frame, next_seq = timeline.frame(tick), timeline.next_seq(tick)
        if cause is not None:
            timeline = self.recorder.fork(timeline, frame, next_seq, cause)
        elif not self.recorder.is_at_end_of(timeline):
            self.recorder.begin(timeline, frame, next_seq)
        runner.record_to(self.recorder)
        self._runner = runner
        return timeline
