"""Runs the checks over a timeline."""

from collections.abc import Generator, Iterator
from typing import NamedTuple

from mmos_tui.analysis.check.findings import Finding, Findings
from mmos_tui.analysis.check.hints import Hint, Hints
from mmos_tui.analysis.check.idle_branches import never_won
from mmos_tui.analysis.check.watchers import BuiltInWatcher, FeedWatcher, Watcher
from mmos_tui.history.journal import Journal
from mmos_tui.history.timeline import Timeline
from mmos_tui.model.ticks import NEVER
from mmos_tui.query.branch_counts import CHOICE_EVENTS, BranchTally, users_branches
from mmos_tui.query.scanning import Scan


class CheckReport(NamedTuple):
    findings: list[Finding]  # in the order in which they began
    hints: list[Hint]


def check(
    journal: Journal, timeline: Timeline, first: int = 0, last: int = NEVER
) -> Generator[int, None, CheckReport]:
    """Look for faults and foolish habits. Yields the tick reached, now and then."""
    scan = Scan(journal.game, timeline)
    findings, hints = Findings(scan), Hints(scan)
    # Counting branches needs the traces, which are slow to read.
    tally = BranchTally(journal) if any(users_branches(journal, timeline).values()) else None
    for start, end in timeline.spans(first, last):
        if scan.game.has_mobs:
            watcher: Watcher = BuiltInWatcher(scan, findings, hints, start)
        else:
            watcher = FeedWatcher(scan, findings, start)
        yield from _watch(scan, watcher, tally, start, end)
    idle = never_won(scan, tally) if tally else ()
    return CheckReport(findings.in_order(), [*idle, *hints.worth_giving()])


def _watch(
    scan: Scan, watcher: Watcher, tally: BranchTally | None, first: int, last: int
) -> Iterator[int]:
    """Give the watcher its events and its looks, in the order of their ticks."""
    due, handlers = first, watcher.handlers

    def look_before(tick: int) -> None:
        nonlocal due
        while due < tick and (due := scan.timeline.nearest(due)) < tick:
            due = watcher.look(due)

    for page in scan.pages(first, last, {*handlers, *CHOICE_EVENTS}, traces=bool(tally)):
        if tally:
            tally.add(page.events)
        for event in page.events:
            if event.tick > due:
                look_before(event.tick)
            if handle := handlers.get(type(event)):
                handle(event)
        look_before(page.last)
        yield page.last
    watcher.look(last)
    del watcher.handlers  # they refer back to it, which would keep its unpacked block alive
