"""Reading that is done a little at a time, so that keys are handled meanwhile."""

from abc import ABC, abstractmethod
from collections.abc import Iterator

from mmos_tui.history.timeline import EventPage
from mmos_tui.query.scanning import Scan


class GradualReader:
    """Its owner asks it for something, and then calls `work` for as long as it `is_reading`."""

    _work: Iterator[bool] | None = None

    @property
    def is_reading(self) -> bool:
        return self._work is not None

    def work(self) -> None:
        work, self._work = self._work, None  # a part that cannot be read ends the work
        if work and next(work, False):
            self._work = work


class Follower(GradualReader, ABC):
    """Reads each event of a timeline once, from its oldest tick, and keeps up as it grows."""

    def __init__(self, scan: Scan, wanted: set[type], actor: int | None = None) -> None:
        """With an `actor`, it reads only the events that involve it, and those with traces."""
        self._actor = actor
        self.timeline, self._scan, self._wanted = scan.timeline, scan, wanted
        self.reached = -1  # the newest tick that has been read
        self._seen = -1, -1  # the tick and `seq` of the last event, since a tick can still grow

    def catch_up(self) -> None:
        self._work = self._work or self._read()

    def _begin(self, tick: int) -> None:
        """An unbroken stretch of ticks begins."""

    @abstractmethod
    def _take(self, page: EventPage) -> None: ...

    def _read(self) -> Iterator[bool]:
        for first, last in self.timeline.spans():
            if first > self.reached:
                self._begin(first)
                self.reached = first
            actor = self._actor
            for page in self._scan.pages(self.reached, last, self._wanted, bool(actor), actor):
                new = [event for event in page.events if (event.tick, event.seq) > self._seen]
                self._seen = (new[-1].tick, new[-1].seq) if new else self._seen
                self._take(page._replace(events=new))
                self.reached = page.last
                if page.last < last:
                    yield True
            self.reached = max(self.reached, last)
