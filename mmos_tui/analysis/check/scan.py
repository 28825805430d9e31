"""Finds faults that no single event shows."""

from collections.abc import Generator

from mmos_tui.analysis.check.findings import Finding, Findings
from mmos_tui.analysis.check.patterns import Dithering, Flickering, Looping
from mmos_tui.analysis.check.stillness import SAMPLE_TICKS, Stillness
from mmos_tui.history.frames import FrameReader
from mmos_tui.history.timeline import Timeline
from mmos_tui.model.events import CommandEvent, Decision, Fight, IntentEnd, Plan
from mmos_tui.model.frame import Frame
from mmos_tui.query.reading import each_tick

# An actor that causes one of these is getting somewhere, however its movement looks.
_PROGRESS = frozenset(("hit", "gold", "item", "rested", "profession", "auction", "sail", "logout"))


def check(timeline: Timeline) -> Generator[int, None, list[Finding]]:
    """Yields each tick as it is reached. The findings are in the order in which they began."""
    reader, tick = FrameReader(), 0

    def frame() -> Frame:
        return timeline.frame(tick, reader)

    findings = Findings(frame)
    for first, last in timeline.spans():
        stillness, flickering = Stillness(findings), Flickering(findings)
        dithering, looping = Dithering(findings), Looping(findings)
        for tick, events in each_tick(timeline, first, last):
            for event in events:
                if type(event) is Plan or type(event) is Fight:
                    flickering.see(event)
                elif type(event) is Decision:
                    dithering.see(event, frame())
                    looping.see_start(event)
                elif type(event) is IntentEnd:
                    looping.see_end(event)
                elif event.actor and (event.kind in _PROGRESS or type(event) is CommandEvent):
                    for watcher in (stillness, dithering, looping):
                        watcher.forgive(event.actor)
            if tick % SAMPLE_TICKS == 0:
                stillness.see(frame())
            yield tick
    return findings.in_order()
