"""The latest events of a few kinds, kept up to date by reading only the new ticks."""

from collections.abc import Collection

from mmos_tui.history.timeline import Timeline
from mmos_tui.model.events import AnyEvent


class Recent:
    """A window of `ticks` ticks that ends at the playhead, with the events of some kinds in it."""

    def __init__(self, kinds: Collection[str], ticks: int) -> None:
        self._kinds, self._ticks = kinds, ticks
        self._subject: tuple[Timeline, int | None] | None = None
        self._first = self._last = 0
        self._events: list[AnyEvent] = []
        self.names: dict[int, str] = {}

    def up_to(self, timeline: Timeline, actor: int | None, tick: int) -> list[AnyEvent]:
        """Return the events in the window that the actor did, or that were done to it."""
        first = tick - self._ticks
        if (timeline, actor) != self._subject or not self._first <= first < self._last:
            # Reading further back than is needed makes the next steps backwards free.
            is_rewinding = (timeline, actor) == self._subject and first < self._first
            self._subject, self._events, self.names = (timeline, actor), [], {}
            self._first = self._last = first - self._ticks // 4 if is_rewinding else first
        # The last tick is read again, since a command may have added to it.
        start, self._first = min(self._last, tick), max(self._first, first - self._ticks)
        self._events = [event for event in self._events if self._first <= event.tick < start]
        for page in timeline.pages(start, tick, kinds=self._kinds, actor=actor):
            self._events += page.events
            if page.events:
                self.names.update(page.names)
        self._last = tick
        return [event for event in self._events if event.tick >= first]
