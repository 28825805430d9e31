"""Runs `mmos check` for the lanes, a little at a time."""

from collections.abc import Iterator

from mmos_tui.analysis.check.findings import Finding
from mmos_tui.history.journal import Journal
from mmos_tui.history.timeline import Timeline
from mmos_tui.query.gradual import GradualReader


class Checker(GradualReader):
    """Holds the findings of one timeline, as far as it reached when it was last asked."""

    def __init__(self) -> None:
        self.findings: list[Finding] = []
        self._asked: tuple[Timeline, int] | None = None

    def ask(self, journal: Journal, timeline: Timeline, is_growing: bool) -> None:
        """A check cannot be carried on, so one that is out of date waits for a pause."""
        is_new = self._asked is None or self._asked[0] is not timeline
        if is_new or (
            self._asked != (timeline, timeline.newest) and not (is_growing or self.is_reading)
        ):
            self.findings = [] if is_new else self.findings
            self._asked, self._work = (timeline, timeline.newest), self._check(journal, timeline)

    def _check(self, journal: Journal, timeline: Timeline) -> Iterator[bool]:
        from mmos_tui.analysis.check.scan import check  # here, to keep it out of the start-up

        work = check(journal, timeline)
        try:
            while True:
                next(work)
                yield True
        except StopIteration as done:
            self.findings = done.value.findings
