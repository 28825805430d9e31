"""Keeps up with a recording that another process is writing."""

from mmos_tui.debug.playhead import Playhead

_IDLE_LOOKS = 8  # about two seconds, in which a writer would have flushed four times


class Follower:
    def __init__(self, head: Playhead) -> None:
        self._head = head
        self._quiet_looks = 0

    @property
    def is_idle(self) -> bool:
        """Whether the writer has paused or ended. The file does not say which."""
        return self._quiet_looks >= _IDLE_LOOKS

    def catch_up(self, is_running: bool) -> str | None:
        """Returns words for the user if it has moved with the writer to another timeline."""
        head, journal = self._head, self._head.journal
        was, was_at_end = journal.timeline(), head.is_at_newest
        newest = was.newest
        journal.catch_up()
        active = journal.timeline()
        self._quiet_looks = self._quiet_looks + 1 if (active, active.newest) == (was, newest) else 0
        if active is was:
            return None
        if is_running and was_at_end and head.timeline is was:
            head.move(active.newest, active)
        return f"The writer has gone to timeline {active.id}."
