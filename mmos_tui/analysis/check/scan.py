"""Runs the checks over a timeline."""

from collections.abc import Generator, Iterator
from typing import NamedTuple

from mmos_tui.analysis.check.feed_watcher import FeedWatcher
from mmos_tui.analysis.check.findings import Finding, Findings
from mmos_tui.analysis.check.hints import Hint, Hints
from mmos_tui.analysis.check.idle_branches import never_won
from mmos_tui.analysis.check.watchers import BuiltInWatcher
from mmos_tui.history.journal import Journal
from mmos_tui.history.timeline import Timeline
from mmos_tui.model.ticks import NEVER
from mmos_tui.query.branch_counts import CHOICE_EVENTS, BranchTally, users_branches
from mmos_tui.query.scanning import Scan

Watcher = BuiltInWatcher | FeedWatcher  # the detectors for one unbroken stretch of ticks

PATIENCE_SECONDS = 20
_LEAST_PATIENCE, _LEAST_BUILT_IN_PATIENCE = 20, 100  # in ticks


class CheckReport(NamedTuple):
    findings: list[Finding]  # in the order in which they began
    hints: list[Hint]
    patience: int


def check(
    journal: Journal,
    timeline: Timeline,
    first: int = 0,
    last: int = NEVER,
    patience: int | None = None,
) -> Generator[int, None, CheckReport]:
    """Look for faults and foolish habits in those ticks. Yields the tick reached, now and then.

    `patience` is how many ticks without progress are too many.
    """
    scan = Scan(journal.game, timeline)
    findings, hints = Findings(scan, patience or _usual_patience(scan)), Hints(scan)
    # Counting branches needs the traces, which are slow to read.
    tally = BranchTally(journal) if any(users_branches(journal, timeline).values()) else None
    for start, end in timeline.spans(first, last):
        if scan.game.has_mobs:
            watcher: Watcher = BuiltInWatcher(scan, findings, hints, start)
        else:
            watcher = FeedWatcher(scan, findings, start, end)
        yield from _watch(scan, watcher, tally, start, end)
    idle = never_won(scan, tally) if tally else ()
    return CheckReport(findings.in_order(), [*idle, *hints.worth_giving()], findings.patience)


def _usual_patience(scan: Scan) -> int:
    """It goes by the whole timeline, so that a part of it is judged as the whole would be."""
    half = (scan.timeline.newest - scan.timeline.oldest) // 2
    # Our own actors pause for some seconds, however short the run is.
    least = _LEAST_BUILT_IN_PATIENCE if scan.game.has_mobs else _LEAST_PATIENCE
    return max(least, min(half, scan.times.ticks(PATIENCE_SECONDS)))


def _watch(
    scan: Scan, watcher: Watcher, tally: BranchTally | None, first: int, last: int
) -> Iterator[int]:
    """Give the watcher its events and its looks, in the order of their ticks."""
    due, handlers = first, watcher.handlers

    def look_before(tick: int) -> Iterator[int]:
        nonlocal due
        while due < tick and (due := scan.timeline.nearest(due)) < tick:
            looked, due = due, watcher.look(due)
            yield looked

    traces = bool(tally) or not scan.game.has_mobs  # a feed's say which node is running
    for page in scan.pages(first, last, {*handlers, *CHOICE_EVENTS}, traces):
        if tally:
            tally.add(page.events)
        for event in page.events:
            if event.tick > due:
                yield from look_before(event.tick)
            if handle := handlers.get(type(event)):
                handle(event)
        yield from look_before(page.last)
        yield page.last
    watcher.look(last)
    del watcher.handlers  # they refer back to it, which would keep its unpacked block alive
