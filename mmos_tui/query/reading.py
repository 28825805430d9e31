"""Ways to read a history from end to end."""

from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter

from mmos_tui.history.frames import FrameReader
from mmos_tui.history.journal import Journal
from mmos_tui.history.timeline import EventPage, Timeline
from mmos_tui.model.events import AnyEvent
from mmos_tui.model.frame import Frame
from mmos_tui.model.ticks import NEVER
from mmos_tui.query.expressions import Condition


def each_tick(timeline: Timeline, first: int, last: int) -> Iterator[tuple[int, list[AnyEvent]]]:
    """Yield every tick from `first` to `last` that the game reported, with its events."""
    busy_ticks = groupby(timeline.events(first, last), attrgetter("tick"))
    busy, events = next(busy_ticks, (NEVER, iter(())))
    for tick in timeline.ticks(first, last):
        if tick < busy:
            yield tick, []
        else:
            yield tick, list(events)
            busy, events = next(busy_ticks, (NEVER, events))


def matching_pages(
    journal: Journal, timeline: Timeline, where: Condition | None, first: int = 0, last: int = NEVER
) -> Iterator[EventPage]:
    if where is None:
        yield from timeline.pages(first, last)
        return
    reader, world = FrameReader(), journal.world

    def frame_at(tick: int) -> Frame:
        return timeline.frame(tick, reader)

    for page in timeline.pages(first, last, kinds=where.kinds, actor=where.actor):
        yield page._replace(events=[e for e in page.events if where.matches(e, frame_at, world)])


def name_in(frame: Frame, actor_id: int | None) -> str:
    actor = frame.actor(actor_id)
    return actor.name if actor else ""
