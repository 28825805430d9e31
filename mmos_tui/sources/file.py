"""A recording as a source: a finished one, or one that another process is still writing."""

from math import isinf

from mmos_tui.debug.clock import Clock
from mmos_tui.debug.playhead import Playhead
from mmos_tui.debug.source import Source
from mmos_tui.debug.status import Notice
from mmos_tui.history.journal import Journal
from mmos_tui.history.timeline import Timeline
from mmos_tui.sources.live.source import LiveSource

_IDLE_LOOKS = 8  # about two seconds, in which a writer would have flushed four times


class FileSource(Source):
    """Plays the ticks that a file holds, and never writes to it.

    If the recording is of the built-in game, `simulation` can fork it or carry it on in a new run.
    """

    def __init__(self, journal: Journal, simulation: LiveSource | None) -> None:
        super().__init__(journal)
        self.forking = simulation
        self.rerunning = simulation.rerunning if simulation else None

    def produce(self, timeline: Timeline) -> bool:
        return False

    @property
    def end_words(self) -> str | None:
        offer = " Go on from here to simulate a new run." if self.forking else ""
        return f"This is the end of the recording.{offer}"

    def status(self, head: Playhead, clock: Clock) -> str:
        return "replay"


class FollowedFile(FileSource):
    """Keeps up with a recording that another process is writing."""

    def __init__(self, journal: Journal, simulation: LiveSource | None) -> None:
        super().__init__(journal, simulation)
        self._quiet_looks = 0
        self._newest_before_look = journal.last_active.newest

    @property
    def end_words(self) -> str | None:
        return None

    @property
    def is_self_paced(self) -> bool:
        return True

    def poll(self, head: Playhead, clock: Clock) -> Notice | None:
        was = self.journal.last_active
        self._newest_before_look = was.newest
        goes_along = clock.running and head.timeline is was
        goes_along = goes_along and (head.is_at_newest or isinf(clock.speed))
        self.journal.catch_up()
        active = self.journal.last_active
        is_quiet = active is was and active.newest == self._newest_before_look
        self._quiet_looks = self._quiet_looks + 1 if is_quiet else 0
        if active is was:
            return None
        self._newest_before_look = active.newest
        if goes_along:
            head.move(active.newest, active)
        return Notice(f"The writer has gone to timeline {active.id}.")

    def status(self, head: Playhead, clock: Clock) -> str:
        active = self.journal.last_active
        if head.timeline is not active:
            return f"writer is on timeline {active.id}"
        if head.is_at_newest or (clock.running and head.tick >= self._newest_before_look):
            # The file does not say whether a quiet writer has paused or ended.
            return "following, idle" if self._quiet_looks >= _IDLE_LOOKS else "following"
        return f"{head.game.times.format(active.newest - head.tick)} behind"
