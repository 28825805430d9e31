"""Finds faults that no single event shows."""

from collections.abc import Generator

from mmos_tui.debug.analysis.findings import Finding, Findings
from mmos_tui.debug.analysis.patterns import Dithering, Flickering, Looping
from mmos_tui.debug.analysis.reading import each_tick
from mmos_tui.debug.analysis.stillness import SAMPLE_TICKS, Stillness
from mmos_tui.history.frames import FrameReader
from mmos_tui.history.timeline import History
from mmos_tui.model.events import Command, Decision, Fight, IntentEnd, Plan
from mmos_tui.model.frame import Frame

# An actor that causes one of these is getting somewhere, however its movement looks.
_PROGRESS = frozenset(("hit", "gold", "item", "rested", "profession", "auction", "sail", "logout"))


def check(history: History) -> Generator[int, None, list[Finding]]:
    """Yields each tick as it is reached. The findings are in the order in which they began."""
    reader, tick = FrameReader(), 0

    def frame() -> Frame:
        return history.frame(tick, reader)

    findings = Findings(frame)
    for first, last in history.spans():
        stillness, flickering = Stillness(findings), Flickering(findings)
        dithering, looping = Dithering(findings), Looping(findings)
        for tick, events in each_tick(history, first, last):
            for event in events:
                if type(event) is Plan or type(event) is Fight:
                    flickering.see(event)
                elif type(event) is Decision:
                    dithering.see(event, frame())
                    looping.see_start(event)
                elif type(event) is IntentEnd:
                    looping.see_end(event)
                elif event.actor and (event.kind in _PROGRESS or type(event) is Command):
                    for watcher in (stillness, dithering, looping):
                        watcher.forgive(event.actor)
            if tick % SAMPLE_TICKS == 0:
                stillness.see(frame())
            yield tick
    return findings.in_order()
