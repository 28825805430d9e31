"""Reads the events that a caller wants from one chunk, decoding as little as it can."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection
from operator import attrgetter
from typing import NamedTuple

from mmos_tui.history.format.blocks import Block
from mmos_tui.model.events import AnyEvent, other_id

_TICK = attrgetter("tick")


class EventPage(NamedTuple):
    """The wanted events of a short run of ticks, in order. Two pages can share a tick."""

    first: int
    last: int
    events: list[AnyEvent]
    names: dict[int, str]


def read_page(
    block: Block,
    number: int,
    first: int,
    last: int,
    kinds: Collection[str] | None,
    actor: int | None,
    traces: bool,
) -> EventPage:
    """Read a block's chunk of that number. The other arguments are those of `Timeline.pages`."""
    chunk = block.chunks[number]
    first, last = max(first, chunk.first), min(last, chunk.last)
    if not block.may_hold(number, kinds, actor):
        return EventPage(first, last, [], {})
    if (kinds is not None or not traces) and (first, last) == (chunk.first, chunk.last):
        stored = block.some_events(number, kinds, traces)
        events = stored.events
    else:
        # Whoever reads a part of a chunk will soon want the next part, so all of it is kept.
        stored = block.chunk_events(number)
        start = bisect_left(stored.events, first, key=_TICK)
        events = stored.events[start : bisect_right(stored.events, last, key=_TICK)]
    if kinds is not None:
        events = [event for event in events if event.kind in kinds]
    if actor is not None:
        events = [event for event in events if event.actor == actor or other_id(event) == actor]
    return EventPage(first, last, events, stored.names)
