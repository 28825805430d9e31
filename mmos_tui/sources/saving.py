"""The base of the sources that write their ticks to disk as they go."""

from mmos_tui.debug.source import Source
from mmos_tui.history.format.schema import SavedView
from mmos_tui.history.format.segment import StorageError
from mmos_tui.history.journal import Journal
from mmos_tui.history.recorder import Recorder
from mmos_tui.history.saved_runs import RunFolder
from mmos_tui.history.timeline import Timeline


class SavingSource(Source):
    """Keeps its journal in a saved run through a recorder, once it has one."""

    def __init__(self, journal: Journal, recorder: Recorder | None) -> None:
        super().__init__(journal)
        self.recorder = recorder

    @property
    def run(self) -> RunFolder | None:
        store = self.recorder.store if self.recorder else None
        return store if isinstance(store, RunFolder) else None

    @property
    def is_resumable(self) -> bool:
        return self.run is not None and self.run.is_resumable

    @property
    def save_is_due(self) -> bool:
        recorder = self.recorder
        return bool(self.run and recorder and recorder.flush_is_due and not self.disk_is_full)

    def save(self, view: SavedView) -> str | None:
        if self.recorder is None:
            return None
        if view.bookmarks or view.breakpoints or view.pins or self.journal.brains:
            self.keep()
        self.recorder.note_view(view)
        self.flush()
        return self.recorder.take_warning()

    def keep(self) -> None:
        if self.run:
            self.run.keep()

    def flush(self) -> None:
        """Raises StorageError if the disk is full."""
        try:
            if self.recorder:
                self.recorder.flush()
        except StorageError:
            self.disk_is_full = True
            raise
        self.disk_is_full = False

    def trim(self, timeline: Timeline, tick: int) -> bool:
        # A tick that begins a block has its events at the end of the block before.
        block = timeline.block_at(tick - 1) or timeline.block_at(tick)
        return bool(self.run and self.run.trim(self.journal, block.segment if block else None))

    def close(self) -> None:
        if self.recorder:
            self.recorder.close()
