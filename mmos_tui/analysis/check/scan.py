"""Runs the checks over a timeline."""

from collections.abc import Generator, Iterator
from typing import NamedTuple

from mmos_tui.analysis.check.findings import Finding, Findings
from mmos_tui.analysis.check.hints import Hint, Hints
from mmos_tui.analysis.check.watchers import BuiltInWatcher, FeedWatcher, Watcher
from mmos_tui.history.journal import Journal
from mmos_tui.history.timeline import Timeline
from mmos_tui.query.scanning import Scan


class CheckReport(NamedTuple):
    findings: list[Finding]  # in the order in which they began
    hints: list[Hint]


def check(journal: Journal, timeline: Timeline) -> Generator[int, None, CheckReport]:
    """Look for faults and foolish habits. Yields the tick reached, now and then."""
    scan = Scan(journal.game, timeline)
    findings, hints = Findings(scan), Hints(scan)
    for first, last in timeline.spans():
        if scan.game.has_mobs:
            yield from _watch(scan, BuiltInWatcher(scan, findings, hints, first), first, last)
        else:
            yield from _watch(scan, FeedWatcher(scan, findings, first), first, last)
    return CheckReport(findings.in_order(), hints.worth_giving())


def _watch(scan: Scan, watcher: Watcher, first: int, last: int) -> Iterator[int]:
    """Give the watcher its events and its looks, in the order of their ticks."""
    due, handlers = first, watcher.handlers

    def look_before(tick: int) -> None:
        nonlocal due
        while due < tick and (due := scan.timeline.nearest(due)) < tick:
            due = watcher.look(due)

    for page in scan.pages(first, last, handlers):
        for event in page.events:
            if event.tick > due:
                look_before(event.tick)
            if handle := handlers.get(type(event)):
                handle(event)
        look_before(page.last)
        yield page.last
    watcher.look(last)
    del watcher.handlers  # they refer back to it, which would keep its unpacked block alive
