"""Writes the future of a session: simulates past the newest tick, applies commands, and forks."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from mmos_tui.debug.brains import UserBrain
from mmos_tui.debug.runner import Runner
from mmos_tui.history.journal import Journal
from mmos_tui.history.recorder import Recorder
from mmos_tui.history.runs import Run
from mmos_tui.history.schema import View
from mmos_tui.history.segment import StorageError
from mmos_tui.history.timeline import History
from mmos_tui.model.errors import InputError


class Author:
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
    def run(self) -> Run | None:
        shelf = self.recorder.shelf if self.recorder else None
        return shelf if isinstance(shelf, Run) else None

    def use(self, brain: UserBrain) -> None:
        """Make it the newest, which new forks take. A `brain` command puts it in force."""
        self.brain = self.brains[brain.digest] = brain
        if self.recorder:
            self.recorder.note_brain(brain.stored)

    def step(self, history: History) -> None:
        """Simulate the tick after a timeline's newest.

        A timeline keeps its own version of the brain, so that it stays a baseline to compare with.
        Only if that one is not loaded does the newest take over.
        """
        if not self._is_at_end_of(history):
            restored = Runner.restore(self.journal, history, history.newest, self.brain)
            self._take_up(history, restored, history.newest)
        runner = self._runner
        assert runner is not None
        self._put_in_force(runner, self.brains.get(runner.frame.setup.brain or "", self.brain))
        runner.step()

    def command(self, history: History, tick: int, text: str, fork: bool = False) -> History:
        """Change the world at a tick, and return the timeline that has the change.

        If it raises, nothing has changed.
        """
        fork = fork or tick < history.newest
        if self._runner and not fork and self._is_at_end_of(history):
            self._runner.command(text)
            return history
        runner = Runner.restore(self.journal, history, tick, self.brain)
        step = runner.command(text)
        history = self._take_up(history, runner, tick, text if fork else None)
        assert self.recorder is not None
        self.recorder.append(step, runner.frame)
        if fork:
            self._put_in_force(runner, self.brain)
        return history

    def catch_up(self, history: History, tick: int) -> Iterator[int]:
        """Simulate any timeline up to a tick, if the brain that it has is at hand."""
        digest = history.frame(history.newest).setup.brain
        if self.recorder and (digest in self.brains if digest else self.brain is None):
            while history.newest < tick:
                self.step(history)
                yield history.newest

    @property
    def save_is_due(self) -> bool:
        recorder = self.recorder
        return bool(self.run and recorder and recorder.flush_is_due and not self.disk_is_full)

    def save(self, view: View) -> None:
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

    def trim(self, history: History, tick: int) -> bool:
        """Keep the run within its cap, sparing that tick. Returns whether any past was dropped."""
        block = history.block_at(tick)
        return bool(self.run and self.run.trim(self.journal, block.segment if block else None))

    @staticmethod
    def _put_in_force(runner: Runner, brain: UserBrain | None) -> None:
        if brain and runner.brain is not brain:
            runner.use(brain)
        if brain and runner.frame.setup.brain != brain.digest:
            runner.command(f"brain {brain.digest}")

    def _is_at_end_of(self, history: History) -> bool:
        return bool(self._runner and self.recorder and self.recorder.is_at_end_of(history))

    def _take_up(
        self, history: History, runner: Runner, tick: int, cause: str | None = None
    ) -> History:
        if self.recorder is None:
            self.recorder = Recorder(self.journal, Run.create(self.journal))
        frame, next_seq = history.frame(tick), history.next_seq(tick)
        if cause is not None:
            history = self.recorder.fork(history, frame, next_seq, cause)
        elif not self.recorder.is_at_end_of(history):
            self.recorder.begin(history, frame, next_seq)
        runner.record_to(self.recorder)
        self._runner = runner
        return history
